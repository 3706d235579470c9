//! The best solution so far, and the bound that none can beat.

use std::sync::mpsc::Sender;
use std::time::Instant;

use crate::base::work::Work;
use crate::domain::Value;

/// The seconds that a better solution took, its values, and its objective.
pub type Improvement = (f64, Vec<Value>, i64);

/// It outlives a search that is halted.
pub struct Incumbent {
    started: Instant,
    pub solution: Option<Vec<Value>>,
    /// Seconds and value, for each better solution and for each rise of the lower bound.
    pub values: Vec<(f64, i64)>,
    pub bounds: Vec<(f64, i64)>,
    pub listener: Option<Sender<Improvement>>,
}

impl Default for Incumbent {
    fn default() -> Self {
        Self {
            started: Instant::now(),
            solution: None,
            values: Vec::new(),
            bounds: Vec::new(),
            listener: None,
        }
    }
}

impl Incumbent {
    pub(super) fn best(&self) -> Option<i64> {
        self.values.last().map(|&(_, value)| value)
    }

    pub(super) fn improve(&mut self, solution: &[Value], value: i64) {
        if self.best().is_none_or(|best| value < best) {
            self.solution = Some(solution.to_vec());
            let seconds = self.started.elapsed().as_secs_f64();
            self.values.push((seconds, value));
            self.listener.iter().for_each(|it| _ = it.send((seconds, solution.to_vec(), value)));
        }
    }

    /// `bound` holds for the solutions that are better than the best.
    pub(super) fn raise_bound(&mut self, bound: i64) {
        let bound = bound.min(self.best().unwrap_or(bound));
        if self.bounds.last().is_none_or(|&(_, last)| last < bound) {
            self.bounds.push((self.started.elapsed().as_secs_f64(), bound));
        }
    }

    /// The best solution and its value, if there have been more than `heard` improvements.
    pub(super) fn since(&self, heard: &mut usize) -> Option<(Vec<Value>, i64)> {
        let is_news = std::mem::replace(heard, self.values.len()) < self.values.len();
        self.solution.as_ref().filter(|_| is_news).cloned().zip(self.best())
    }

    pub(super) fn report(&self, work: &mut Work) {
        if let Some(&(_, bound)) = self.bounds.last() {
            work.host.report_bounds(self.best(), bound);
        }
    }
}
