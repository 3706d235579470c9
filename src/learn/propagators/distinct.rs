//! All-different by lower bounds: an interval that as many numbers fill is closed to the others.

use crate::base::work::Work;
use crate::domain::Propagated;
use crate::learn::engine::{Number, Propagator, Trail};

pub struct Distinct {
    /// Each with its bounds when the last call began, by rising upper bound.
    spans: Vec<(i64, i64, Number)>,
    /// Rising runs of keys that the numbers so far take, each as early as it can.
    taken: Vec<(i64, i64)>,
    /// Rising intervals that are full.
    full: Vec<(i64, i64)>,
    inside: Vec<(i64, Number)>,
}

impl Distinct {
    pub fn new(numbers: impl Iterator<Item = Number>) -> Self {
        let spans = numbers.map(|number| (0, 0, number)).collect();
        Self { spans, taken: Vec::new(), full: Vec::new(), inside: Vec::new() }
    }

    /// Gives the first free key from `low` on, and the run that it is then in.
    fn take(&mut self, low: i64) -> (i64, i64) {
        let at = self.taken.partition_point(|run| run.1 + 1 < low);
        match self.taken.get_mut(at).filter(|run| run.0 <= low) {
            Some(run) => run.1 += 1,
            None => self.taken.insert(at, (low, low)),
        }
        if self.taken.get(at + 1).is_some_and(|next| next.0 == self.taken[at].1 + 1) {
            self.taken[at].1 = self.taken.remove(at + 1).1;
        }
        self.taken[at]
    }

    /// Pushes a number past a full interval. The reason is the shortest end of it that is full too.
    fn push(&mut self, index: usize, (start, end): (i64, i64), trail: &mut Trail) -> Propagated {
        let (low, _, number) = self.spans[index];
        let inside = self.spans[..index].iter().filter(|span| span.0 >= start && span.1 <= end);
        self.inside.clear();
        self.inside.extend(inside.map(|span| (span.0, span.2)));
        self.inside.sort_unstable_by_key(|it| -it.0);
        let is_full = |&(count, it): &(i64, &(i64, Number))| it.0 <= low && count > end - it.0;
        let Some((count, &(start, _))) = (1..).zip(&self.inside).find(is_full) else {
            return Ok(());
        };
        let within = self.inside[..count as usize]
            .iter()
            .flat_map(|it| [it.1.at_least(start), it.1.at_most(end)]);
        trail.infer(number.at_least(end + 1), within.chain([number.at_least(start)]))
    }
}

impl Propagator for Distinct {
    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated {
        work.spend(8 * self.spans.len())?;
        self.spans
            .iter_mut()
            .for_each(|span| (span.0, span.1) = (trail.min(span.2), trail.max(span.2)));
        self.spans.sort_by_key(|span| span.1);
        self.taken.clear();
        self.full.clear();
        for index in 0..self.spans.len() {
            let (low, high, _) = self.spans[index];
            let at = self.full.partition_point(|interval| interval.1 < low);
            if let Some(&interval) = self.full.get(at).filter(|interval| interval.0 <= low) {
                work.spend(2 * index)?;
                self.push(index, interval, trail)?;
            }
            let (start, end) = self.take(low);
            if end == high {
                self.full.truncate(self.full.partition_point(|interval| interval.0 < start));
                self.full.push((start, end));
            }
        }
        Ok(())
    }
}
