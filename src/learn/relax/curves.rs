//! A convex function is above the line through any two of its neighboring points.

use super::rows::{Row, UNBOUNDED};
use crate::learn::propagators::Convex;

impl Convex {
    fn slope(&self, at: usize) -> i64 {
        self.results[at + 1] - self.results[at]
    }

    fn line(&self, at: usize) -> Option<Row> {
        let most = i128::from(self.slope(at)) * at as i128 - i128::from(self.results[at]);
        Row::new([(self.slope(at), self.input), (-1, self.result)].into_iter(), -UNBOUNDED, most)
    }

    /// A few lines to start with. Those near the bottom matter most.
    pub fn outline(&self) -> impl Iterator<Item = Option<Row>> {
        let is_kept = move |&at: &usize| {
            let distance = at.abs_diff(self.bottom);
            distance % (1 + distance / 8).next_power_of_two() == 0
        };
        (0..self.results.len() - 1).filter(is_kept).map(|at| self.line(at))
    }

    /// The line that a fractional point is furthest below, if any.
    pub fn cut(&self, input: f64, result: f64) -> Option<Row> {
        let at = (input as usize).min(self.results.len() - 2);
        let height = self.results[at] as f64 + self.slope(at) as f64 * (input - at as f64);
        (result < height - 1e-3).then(|| self.line(at))?
    }
}
