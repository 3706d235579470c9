//! No two tasks hold the same time. The scope is the starts, the durations, and any presences.
//!
//! A task holds `start..start + duration`, so one that lasts no time holds nothing.

use super::bounds::{self, EdgeFinding, Engine, Task};
use super::decomposition::{Decomposition, Operand, pairs};
use super::{Kind, Posted, Rule, arguments};
use crate::base::work::{Result, Work};
use crate::domain::{Context, Lit, Number, Propagated, Scope, Store, Value};

arguments! {
    pub struct NoOverlap {
        /// Whether each task has a presence, and holds nothing unless that is positive.
        is_optional: Option<bool>,
    }
}

impl NoOverlap {
    pub fn count(&self, arity: usize) -> usize {
        arity / (2 + usize::from(self.is_optional == Some(true)))
    }

    pub fn presence(&self, task: usize, arity: usize) -> Option<usize> {
        (self.is_optional == Some(true)).then(|| 2 * self.count(arity) + task)
    }

    /// The positions of each task's start, duration, demand and presence.
    pub fn places(&self, arity: usize) -> impl Iterator<Item = [Option<usize>; 4]> {
        let count = self.count(arity);
        (0..count).map(move |at| [Some(at), Some(count + at), None, self.presence(at, arity)])
    }

    /// `numbers` are those of the scope.
    pub fn tasks(&self, numbers: &[Number]) -> Vec<Task> {
        self.places(numbers.len()).map(|places| Task::at(places, numbers)).collect()
    }
}

const NEVER: i64 = i64::MIN / 2;

/// A task that certainly takes time, at its shortest, and the window that it must fit in.
#[derive(Clone, Copy)]
struct Window {
    task: usize,
    opens: i64,
    closes: i64,
    duration: i64,
}

impl Window {
    fn mirrored(self) -> Self {
        Self { opens: -self.closes, closes: -self.opens, ..self }
    }
}

/// Detectable precedences: a task follows all that must start before it can end. Gives each task
/// with the time by which those can be done.
fn earliest_starts(mut windows: Vec<Window>, work: &mut Work) -> Result<Vec<(usize, i64)>> {
    windows.sort_unstable_by_key(|window| window.opens);
    let start = |window: &Window| {
        work.spend(2 * windows.len())?;
        let ends = window.opens + window.duration;
        let others = windows.iter().filter(|other| other.task != window.task);
        let earlier = others.filter(|other| other.closes - other.duration < ends);
        let done = earlier.fold(NEVER, |done, other| done.max(other.opens) + other.duration);
        Ok((window.task, done.max(window.opens)))
    };
    windows.iter().map(start).collect()
}

impl Kind for NoOverlap {
    type Arguments = Self;

    fn new(arguments: Self, _: Scope, _: &mut Work) -> Result<Self> {
        Ok(arguments)
    }

    #[cfg(test)]
    fn sample(scope: Scope, _: &mut crate::base::random::Random) -> Option<Self> {
        let is_optional = scope.arity().is_multiple_of(3);
        let fits = is_optional || scope.arity().is_multiple_of(2);
        fits.then_some(Self { is_optional: Some(is_optional) })
    }
}

impl Rule for NoOverlap {
    fn check(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<bool> {
        Ok(self.penalty(scope, tuple, work)? == 0)
    }

    fn decompose(&self, scope: Scope, steps: &Decomposition) -> Option<Operand> {
        let tasks = self.count(scope.arity());
        let is_empty = |task| {
            let causes = self.presence(task, scope.arity()).into_iter().chain([tasks + task]);
            steps.any(causes.map(|position| steps.at_most([(1, position)], 0)))
        };
        let are_empty: Vec<_> = (0..tasks).map(is_empty).collect();
        let precedes = |a, b| steps.at_most([(1, a), (1, tasks + a), (-1, b)], 0);
        let are_apart =
            |(a, b)| steps.any([precedes(a, b), precedes(b, a), are_empty[a], are_empty[b]]);
        Some(steps.all(pairs(tasks).map(are_apart)))
    }

    fn has_propagators(&self) -> bool {
        true
    }

    fn post_propagators(&self, engine: &mut impl Engine) -> Posted {
        let tasks = self.tasks(&engine.numbers(0..engine.arity()));
        let shortest = tasks.iter().map(|it| (it.start, engine.min(it.duration), it.is_present));
        let may_last = |&(_, length, is_present): &(Number, i64, Lit)| {
            length > 0 && -engine.min((-is_present.view).into()) >= is_present.bound
        };
        let lasting: Vec<_> = shortest.filter(may_last).collect();
        if lasting.len() > 2 || self.is_optional == Some(true) {
            let mirror_images = lasting
                .iter()
                .map(|&(start, length, is_present)| (-start.plus(length), length, is_present));
            engine.post(EdgeFinding::new(lasting.iter().copied()))?;
            engine.post(EdgeFinding::new(mirror_images))?;
        }
        Ok(false)
    }

    /// Depth-first search has no literals for the tasks' orders, so it detects those too.
    fn propagate(&self, context: &mut Context<impl Store>) -> Propagated {
        let tasks = self.count(context.arity());
        context.work.spend(8 * tasks)?;
        let window = |task| {
            let (opens, latest) = context.bounds(task);
            let duration = context.min(tasks + task);
            let is_present =
                self.presence(task, context.arity()).is_none_or(|it| context.min(it) > 0);
            (duration > 0 && is_present).then_some(Window {
                task,
                opens,
                closes: latest + duration,
                duration,
            })
        };
        let windows: Vec<_> = (0..tasks).filter_map(window).collect();
        for (task, start) in earliest_starts(windows.clone(), context.work)? {
            context.at_least(task, start)?;
        }
        let mirror_image = windows.into_iter().map(Window::mirrored).collect();
        for (task, mirrored) in earliest_starts(mirror_image, context.work)? {
            context.at_most(task, -mirrored - context.min(tasks + task))?;
        }
        bounds::propagate(self, context)
    }

    /// The tasks that start before an earlier one has ended.
    fn penalty(&self, scope: Scope, tuple: &[Value], _: &mut Work) -> Result<u64> {
        let count = self.count(tuple.len());
        let number = |position| scope.number(tuple, position);
        let is_present =
            |&at: &usize| self.presence(at, tuple.len()).is_none_or(|it| number(it) > 0);
        let tasks = (0..count).filter(is_present).map(|at| (number(at), number(count + at)));
        let mut tasks: Vec<_> = tasks.filter(|&(_, duration)| duration > 0).collect();
        tasks.sort_unstable();
        let mut busy_until = i64::MIN;
        let mut early = 0;
        for (start, duration) in tasks {
            early += u64::from(start < busy_until);
            busy_until = busy_until.max(start + duration);
        }
        Ok(early)
    }
}
