//! At no time do the tasks that hold it demand more than a capacity.
//!
//! The scope is the starts, the durations, the demands, any presences, and the capacity.

use super::bounds::{Engine, Load, Overload, Task, Timetable, profile};
use super::{Kind, Posted, Rule, arguments};
use crate::base::work::{Result, Work};
use crate::domain::{Scope, Value};

arguments! {
    pub struct Cumulative {
        /// Whether each task has a presence, and holds nothing unless that is positive.
        is_optional: Option<bool>,
    }
}

impl Cumulative {
    /// The positions of each task's start, duration, demand and presence.
    pub fn places(&self, arity: usize) -> impl Iterator<Item = [Option<usize>; 4]> + use<> {
        let lists = 3 + usize::from(self.is_optional == Some(true));
        let tasks = (arity - 1) / lists;
        (0..tasks)
            .map(move |task| [0, 1, 2, 3].map(|list| (list < lists).then_some(list * tasks + task)))
    }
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
        let numbers = engine.numbers(0..engine.arity());
        let tasks: Vec<_> = self.places(numbers.len()).map(|it| Task::at(it, &numbers)).collect();
        if tasks.iter().any(|task| engine.min(task.demand) < 0) {
            return Ok(false);
        }
        let capacity = numbers[numbers.len() - 1];
        Timetable::post(tasks.clone(), capacity, engine)?;
        engine.post(Overload { tasks, capacity }).map(|()| true)
    }

    /// The overload, added up over the stretches.
    fn penalty(&self, scope: Scope, tuple: &[Value], _: &mut Work) -> Result<u64> {
        let load = |places: [Option<usize>; 4]| {
            let [start, duration, load, presence] =
                places.map(|it| it.map_or(1, |at| scope.number(tuple, at)));
            (presence > 0).then_some(Load { times: start..start + duration, load })
        };
        let stretches = profile(self.places(tuple.len()).filter_map(load));
        let loads = stretches.map(|stretch| stretch.load).chain([0]);
        let capacity = scope.number(tuple, tuple.len() - 1);
        Ok(loads.map(|load| (load - capacity).max(0) as u64).fold(0, u64::saturating_add))
    }
}
