//! Earliest starts on one machine: a task that cannot fit among those due by some deadline follows
//! them all. Latest starts are the same on the tasks' mirror images.

use crate::base::work::Work;
use crate::domain::Propagated;
use crate::learn::engine::{Lit, Number, Propagator, Trail};

const MAX_REST: u32 = 32;

#[derive(Clone, Copy)]
struct Window {
    start: Number,
    duration: i64,
    opens: i64,
    closes: i64,
}

/// It only adds to what the tasks' orders enforce, so it rests for longer while it finds nothing.
pub struct EdgeFinding {
    windows: Vec<Window>,
    misses: u32,
    rest: u32,
}

impl EdgeFinding {
    /// Each task's start, and a positive time that it lasts at least.
    pub fn new(tasks: impl Iterator<Item = (Number, i64)>) -> Self {
        let windows =
            tasks.map(|(start, duration)| Window { start, duration, opens: 0, closes: 0 });
        Self { windows: windows.collect(), misses: 0, rest: 0 }
    }

    /// The tasks from one on that are due by a deadline.
    fn due(&self, from: usize, deadline: i64) -> impl Iterator<Item = (usize, &Window)> {
        self.windows.iter().enumerate().skip(from).filter(move |(_, it)| it.closes <= deadline)
    }

    /// The time by which the tasks that are due can be done, with the first of those that decide it.
    fn done(&self, deadline: i64) -> (i64, usize) {
        self.due(0, deadline).fold((i64::MIN / 2, 0), |(done, first), (index, it)| {
            match it.opens >= done {
                true => (it.opens + it.duration, index),
                false => (done + it.duration, first),
            }
        })
    }

    fn check_deadline(&self, deadline: i64, trail: &mut Trail) -> Propagated {
        let (all_done, critical) = self.done(deadline);
        let late = self.windows[critical].opens;
        let within = |it: &Window, opens, closes| {
            [it.start.at_least(opens), it.start.at_most(closes - it.duration)]
        };
        if all_done > deadline {
            let crowd =
                self.due(critical, deadline).flat_map(|(_, it)| within(it, late, all_done - 1));
            return trail.infer(Lit::FALSE, crowd);
        }
        let mut to_do: i64 = self.due(0, deadline).map(|(_, it)| it.duration).sum();
        let (mut done, mut first) = (i64::MIN / 2, 0);
        for (index, task) in self.windows.iter().enumerate() {
            let (begins, from) =
                if task.opens >= done { (task.opens, index) } else { (done, first) };
            if task.closes <= deadline {
                (done, first, to_do) = (begins + task.duration, from, to_do - task.duration);
                continue;
            }
            let ends = begins + task.duration + to_do;
            if ends > deadline && from <= critical && all_done > trail.min(task.start) {
                let early = self.windows[from].opens;
                let opens = |index| if index >= critical { late } else { early };
                let crowd = self.due(from, deadline);
                let crowd = crowd.flat_map(|(index, it)| within(it, opens(index), ends - 1));
                trail.infer(
                    task.start.at_least(all_done),
                    crowd.chain([task.start.at_least(early)]),
                )?;
            }
        }
        Ok(())
    }
}

impl Propagator for EdgeFinding {
    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated {
        self.rest = self.rest.saturating_sub(1);
        if self.rest > 0 && trail.level() > 0 {
            return Ok(());
        }
        let (events, misses) = (trail.events.len(), self.misses);
        self.misses /= 2;
        for it in &mut self.windows {
            (it.opens, it.closes) = (trail.min(it.start), trail.max(it.start) + it.duration);
        }
        self.windows.sort_by_key(|it| it.opens);
        for index in 0..self.windows.len() {
            work.spend(2 * self.windows.len())?;
            self.check_deadline(self.windows[index].closes, trail)?;
        }
        if trail.events.len() == events {
            self.misses = (misses + 1).min(MAX_REST);
            self.rest = self.misses;
        }
        Ok(())
    }
}
