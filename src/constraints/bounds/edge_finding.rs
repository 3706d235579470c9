//! Earliest starts on one machine: a task that cannot fit among those due by some deadline follows
//! them all. Latest starts are the same on the tasks' mirror images. One that may be absent is so
//! if it cannot follow them either.

use super::{Bounds, Propagator};
use crate::base::work::Work;
use crate::domain::{Lit, Number, Propagated, View};

#[derive(Clone, Copy)]
struct Window {
    start: Number,
    duration: i64,
    is_present: Lit,
    opens: i64,
    closes: i64,
    /// When it closes or, unless it is certainly present, never.
    due: i64,
}

pub struct EdgeFinding {
    windows: Vec<Window>,
}

impl EdgeFinding {
    /// Each task's start, a positive time that it lasts at least, and whether it is present.
    pub fn new(tasks: impl Iterator<Item = (Number, i64, Lit)>) -> Self {
        let window = |(start, duration, is_present)| Window {
            start,
            duration,
            is_present,
            opens: 0,
            closes: 0,
            due: 0,
        };
        Self { windows: tasks.map(window).collect() }
    }

    /// The tasks from one on that are due by a deadline.
    fn due(&self, from: usize, deadline: i64) -> impl Iterator<Item = (usize, &Window)> {
        self.windows.iter().enumerate().skip(from).filter(move |(_, it)| it.due <= deadline)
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

    fn check_deadline(&self, deadline: i64, bounds: &mut impl Bounds) -> Propagated {
        let (all_done, critical) = self.done(deadline);
        let late = self.windows[critical].opens;
        let within = |it: &Window, opens, closes| {
            [it.start.at_least(opens), it.start.at_most(closes - it.duration), it.is_present]
        };
        if all_done > deadline {
            let crowd =
                self.due(critical, deadline).flat_map(|(_, it)| within(it, late, all_done - 1));
            return bounds.infer(Lit::FALSE, |_| crowd);
        }
        let mut to_do: i64 = self.due(0, deadline).map(|(_, it)| it.duration).sum();
        let mut done = i64::MIN / 2;
        let mut first = 0;
        for (index, task) in self.windows.iter().enumerate() {
            let (begins, from) =
                if task.opens >= done { (task.opens, index) } else { (done, first) };
            if task.due <= deadline {
                done = begins + task.duration;
                first = from;
                to_do -= task.duration;
                continue;
            }
            let ends = begins + task.duration + to_do;
            if ends <= deadline {
                continue;
            }
            let early = self.windows[from].opens;
            let opens = |index| if index >= critical && from <= critical { late } else { early };
            let crowd = self.due(from, deadline);
            let crowd = crowd.flat_map(|(index, it)| within(it, opens(index), ends - 1));
            let given = |lit| crowd.chain([task.start.at_least(early), lit]);
            let follows = task.start.at_least(all_done);
            if task.closes <= deadline {
                let ends_sooner = task.start.at_most(ends - 1 - task.duration);
                bounds.infer(!task.is_present, |_| given(ends_sooner))?;
            } else if from <= critical && bounds.holds(task.is_present) {
                bounds.infer(follows, |_| given(task.is_present))?;
            } else if from <= critical && bounds.holds(!follows) {
                bounds.infer(!task.is_present, |_| given(!follows))?;
            }
        }
        Ok(())
    }
}

impl Propagator for EdgeFinding {
    const MAY_REST: bool = true;

    fn watched(&self) -> Vec<View> {
        self.windows
            .iter()
            .flat_map(|it| [it.start.view, -it.start.view, it.is_present.view])
            .collect()
    }

    fn propagate<B: Bounds>(&mut self, bounds: &mut B, work: &mut Work) -> Propagated {
        for it in &mut self.windows {
            it.opens = bounds.min(it.start);
            it.closes = bounds.max(it.start) + it.duration;
            it.due = if bounds.holds(it.is_present) { it.closes } else { i64::MAX };
        }
        self.windows.sort_by_key(|it| it.opens);
        for window in self.windows.iter().filter(|it| it.due < i64::MAX) {
            work.spend(2 * self.windows.len())?;
            self.check_deadline(window.closes, bounds)?;
        }
        Ok(())
    }
}
