//! Cumulative: no window holds more work than the capacity gives in that time.

use super::{Bounds, Propagator, Task};
use crate::base::audit::fired;
use crate::base::work::Work;
use crate::domain::{Lit, Number, Propagated, View};

pub struct Overload {
    pub tasks: Vec<Task>,
    pub capacity: Number,
}

/// A task that must do some work between two times.
struct Window {
    task: Task,
    opens: i64,
    closes: i64,
    energy: i128,
}

impl Propagator for Overload {
    const MAY_REST: bool = true;

    fn watched(&self) -> Vec<View> {
        self.tasks.iter().flat_map(Task::watched).chain([-self.capacity.view]).collect()
    }

    fn propagate<B: Bounds>(&mut self, bounds: &mut B, work: &mut Work) -> Propagated {
        let window = |&task: &Task| {
            let duration = bounds.min(task.duration);
            let energy = i128::from(duration) * i128::from(bounds.min(task.demand));
            let closes = bounds.max(task.start) + duration;
            let window = Window { task, opens: bounds.min(task.start), closes, energy };
            (energy > 0 && bounds.holds(task.is_present)).then_some(window)
        };
        let mut windows: Vec<_> = self.tasks.iter().filter_map(window).collect();
        windows.sort_unstable_by_key(|it| -it.opens);
        let mut deadlines: Vec<_> = windows.iter().map(|it| it.closes).collect();
        deadlines.sort_unstable();
        deadlines.dedup();
        let capacity = i128::from(bounds.max(self.capacity));
        for deadline in deadlines {
            work.spend(8 + windows.len())?;
            let due = windows.iter().filter(|it| it.closes <= deadline);
            let mut energy = 0;
            let overloaded = due.clone().position(|it| {
                energy += it.energy;
                energy > capacity * (i128::from(deadline) - i128::from(it.opens))
            });
            let Some(last) = overloaded else { continue };
            fired("overloaded resource");
            let crowd: Vec<_> = due.take(last + 1).collect();
            return bounds.infer(Lit::FALSE, |it| {
                let within = |&&Window { task, .. }: &&Window| {
                    let ends = task.start.at_most(deadline - it.min(task.duration));
                    let opens = task.start.at_least(crowd[last].opens);
                    [opens, ends, it.lower(task.duration), it.lower(task.demand), task.is_present]
                };
                crowd.iter().flat_map(within).chain([it.lower(-self.capacity)]).collect::<Vec<_>>()
            });
        }
        Ok(())
    }
}
