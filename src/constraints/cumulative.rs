//! At no time do the tasks that hold it demand more than a capacity.
//!
//! The scope is the starts, the durations, the demands, any presences, and the capacity.

use std::ops::Range;

use super::bounds::{self, Engine, Load, Task, Timetable, profile};
use super::{Kind, Posted, Rule, arguments};
use crate::base::work::{Result, Work};
use crate::domain::{Context, Lit, Propagated, Scope, Store, Value};

arguments! {
    pub struct Cumulative {
        /// Whether each task has a presence, and holds nothing unless that is positive.
        is_optional: Option<bool>,
    }
}

impl Cumulative {
    fn tasks(&self, arity: usize) -> usize {
        (arity - 1) / (3 + usize::from(self.is_optional == Some(true)))
    }

    fn presence(&self, task: usize, arity: usize) -> Option<usize> {
        (self.is_optional == Some(true)).then(|| 3 * self.tasks(arity) + task)
    }
}

/// Whether some window cannot hold the work of the tasks that must lie within it.
fn is_overloaded(
    mut tasks: Vec<(Range<i64>, i128)>,
    capacity: i128,
    work: &mut Work,
) -> Result<bool> {
    tasks.sort_unstable_by_key(|(window, _)| window.start);
    let mut deadlines: Vec<_> = tasks.iter().map(|(window, _)| window.end).collect();
    deadlines.sort_unstable();
    deadlines.dedup();
    for deadline in deadlines {
        work.spend(tasks.len())?;
        let due = tasks.iter().filter(|(window, _)| window.end <= deadline);
        let done = due.fold(i128::MIN, |done, (window, energy)| {
            done.max(capacity * i128::from(window.start)) + energy
        });
        if done > capacity * i128::from(deadline) {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Kind for Cumulative {
    type Arguments = Self;

    fn new(arguments: Self, _: Scope, _: &mut Work) -> Result<Self> {
        Ok(arguments)
    }

    #[cfg(test)]
    fn sample(scope: Scope, _: &mut crate::base::random::Random) -> Option<Self> {
        let is_optional = scope.arity() % 3 != 1;
        (!is_optional || scope.arity() % 4 == 1).then_some(Self { is_optional: Some(is_optional) })
    }
}

impl Rule for Cumulative {
    fn check(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<bool> {
        Ok(self.penalty(scope, tuple, work)? == 0)
    }

    fn has_propagators(&self) -> bool {
        true
    }

    fn post_propagators(&self, engine: &mut impl Engine) -> Posted {
        let arity = engine.arity();
        let numbers = engine.numbers(0..arity);
        let count = self.tasks(arity);
        let task = |at| Task {
            start: numbers[at],
            duration: numbers[count + at],
            demand: numbers[2 * count + at],
            is_present: self.presence(at, arity).map_or(Lit::TRUE, |it| numbers[it].at_least(1)),
        };
        let tasks: Vec<_> = (0..count).map(task).collect();
        if tasks.iter().any(|task| engine.min(task.demand) < 0) {
            return Ok(false);
        }
        Timetable::post(tasks, numbers[arity - 1], engine).map(|()| true)
    }

    /// With no learning to find them, it pays to look for overloaded windows too.
    fn propagate(&self, context: &mut Context<impl Store>) -> Propagated {
        bounds::propagate(self, context)?;
        let tasks = self.tasks(context.arity());
        let capacity = context.arity() - 1;
        let mut energies = Vec::with_capacity(tasks);
        for task in 0..tasks {
            let duration = context.min(tasks + task);
            let demand = context.min(2 * tasks + task);
            let presence = self.presence(task, context.arity());
            if demand < 0 {
                return Ok(());
            } else if duration > 0 && presence.is_none_or(|it| context.min(it) > 0) {
                let (earliest, latest) = context.bounds(task);
                energies
                    .push((earliest..latest + duration, i128::from(duration) * i128::from(demand)));
            }
        }
        let is_overloaded = is_overloaded(energies, context.max(capacity).into(), context.work)?;
        context.require(!is_overloaded)
    }

    /// The overload, added up over the stretches.
    fn penalty(&self, scope: Scope, tuple: &[Value], _: &mut Work) -> Result<u64> {
        let tasks = self.tasks(tuple.len());
        let number = |position| scope.number(tuple, position);
        let task = |at| Load {
            times: number(at)..number(at) + number(tasks + at),
            load: number(2 * tasks + at),
        };
        let is_present =
            |&at: &usize| self.presence(at, tuple.len()).is_none_or(|it| number(it) > 0);
        let stretches = profile((0..tasks).filter(is_present).map(task));
        let loads = stretches.map(|stretch| stretch.load).chain([0]);
        let capacity = number(tuple.len() - 1);
        Ok(loads.map(|load| (load - capacity).max(0) as u64).fold(0, u64::saturating_add))
    }
}
