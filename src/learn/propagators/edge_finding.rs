//! Earliest starts on one machine: a task that cannot fit among those due by some deadline follows
//! them all. Latest starts are the same on the tasks' mirror images.

use crate::base::work::Work;
use crate::domain::Propagated;
use crate::learn::engine::{Lit, Number, Propagator, Trail};

#[derive(Clone, Copy)]
struct Window {
    start: Number,
    duration: i64,
    opens: i64,
    closes: i64,
}

pub struct EdgeFinding(Vec<Window>);

impl EdgeFinding {
    /// Each task's start, and a positive time that it lasts at least.
    pub fn new(tasks: impl Iterator<Item = (Number, i64)>) -> Self {
        Self(tasks.map(|(start, duration)| Window { start, duration, opens: 0, closes: 0 }).collect())
    }

    /// The tasks from one on that are due by a deadline.
    fn due(&self, from: usize, deadline: i64) -> impl Iterator<Item = (usize, &Window)> {
        self.0.iter().enumerate().skip(from).filter(move |(_, it)| it.closes <= deadline)
    }

    /// The time by which the tasks that are due can be done, with the first of those that decide it.
    fn done(&self, deadline: i64) -> (i64, usize) {
        self.due(0, deadline).fold((i64::MIN / 2, 0), |(done, first), (index, it)| match it.opens >= done {
            true => (it.opens + it.duration, index),
            false => (done + it.duration, first),
        })
    }

    fn check_deadline(&self, deadline: i64, trail: &mut Trail) -> Propagated {
        let (all_done, critical) = self.done(deadline);
        let late = self.0[critical].opens;
        let within = |it: &Window, opens, closes| [it.start.at_least(opens), it.start.at_most(closes - it.duration)];
        if all_done > deadline {
            let crowd = self.due(critical, deadline).flat_map(|(_, it)| within(it, late, all_done - 1));
            return trail.infer(Lit::FALSE, crowd);
        }
        let mut to_do: i64 = self.due(0, deadline).map(|(_, it)| it.duration).sum();
        let (mut done, mut first) = (i64::MIN / 2, 0);
        for (index, task) in self.0.iter().enumerate() {
            let (begins, from) = if task.opens >= done { (task.opens, index) } else { (done, first) };
            if task.closes <= deadline {
                (done, first, to_do) = (begins + task.duration, from, to_do - task.duration);
                continue;
            }
            let ends = begins + task.duration + to_do;
            if ends > deadline && from <= critical && all_done > trail.min(task.start) {
                let early = self.0[from].opens;
                let opens = |index| if index >= critical { late } else { early };
                let crowd = self.due(from, deadline);
                let crowd = crowd.flat_map(|(index, it)| within(it, opens(index), ends - 1));
                trail.infer(task.start.at_least(all_done), crowd.chain([task.start.at_least(early)]))?;
            }
        }
        Ok(())
    }
}

impl Propagator for EdgeFinding {
    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated {
        for it in &mut self.0 {
            (it.opens, it.closes) = (trail.min(it.start), trail.max(it.start) + it.duration);
        }
        self.0.sort_by_key(|it| it.opens);
        for index in 0..self.0.len() {
            work.spend(2 * self.0.len())?;
            self.check_deadline(self.0[index].closes, trail)?;
        }
        Ok(())
    }
}
