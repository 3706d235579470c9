//! Schedules, built greedily: in some order, each task starts as early as it can, on the machine on
//! which it ends first. The order is then changed a little at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::structure::Basis;
use super::{Proposal, Proposer, Structure};
use crate::base::random::Random;
use crate::base::work::{Result, Work};
use crate::constraints::{AnyRule, Constraint, Relation};
use crate::domain::{Store, Value, Var};

const MAX_MODES: usize = 64;

/// What a task holds of one resource.
#[derive(Clone, Copy)]
struct Hold {
    resource: usize,
    duration: i64,
    demand: i64,
}

/// One way to do a task.
#[derive(Clone, Default)]
struct Mode {
    holds: Vec<Hold>,
    /// The tasks that follow it, each with the least time from start to start.
    successors: Vec<(usize, i64)>,
}

impl Mode {
    fn length(&self) -> i64 {
        self.holds.iter().map(|it| it.duration).max().unwrap_or(0)
    }
}

struct Task {
    start: Var,
    release: i64,
    /// The variable that chooses among its modes, if it has several. Its values index them.
    chooser: Option<Var>,
    modes: Vec<Option<Mode>>,
    predecessors: usize,
}

/// From each of some rising times on, the capacity that is left.
#[derive(Clone)]
struct Profile(Vec<(i64, i64)>);

impl Profile {
    fn at(&self, time: i64) -> usize {
        let Self(steps) = self;
        steps.partition_point(|&(from, _)| from <= time) - 1
    }

    fn earliest(
        &self,
        mut start: i64,
        Hold { duration, demand, .. }: Hold,
        cost: &mut usize,
    ) -> i64 {
        let Self(steps) = self;
        for pair in steps[self.at(start)..].windows(2) {
            let [(from, left), (until, _)] = [pair[0], pair[1]];
            *cost += 1;
            if from >= start + duration {
                break;
            } else if left < demand {
                start = until;
            }
        }
        start
    }

    fn take(&mut self, start: i64, Hold { duration, demand, .. }: Hold) {
        let [first, end] = [start, start + duration].map(|time| {
            let at = self.at(time);
            let Self(steps) = self;
            let (from, left) = steps[at];
            if from < time {
                steps.insert(at + 1, (time, left));
            }
            at + usize::from(from < time)
        });
        let Self(steps) = self;
        steps[first..end].iter_mut().for_each(|(_, left)| *left -= demand);
    }
}

#[derive(Clone, Default)]
struct Schedule {
    /// Each task's start and mode.
    placed: Vec<(i64, Value)>,
    /// When the last task ends, and then the sum of all ends, which tells near misses apart.
    score: (i64, i64),
}

pub struct Schedules {
    tasks: Vec<Task>,
    resources: Vec<Profile>,
    /// Each start's first number. Its others count up from that.
    firsts: Vec<(i64, usize)>,
    current: Option<Schedule>,
    proposed: i64,
    random: Random,
}

/// Gathers the tasks from a model's constraints.
struct Reader<'a> {
    structure: &'a Structure,
    tasks: Vec<Task>,
    index_of: FxHashMap<Var, usize>,
}

impl Reader<'_> {
    fn task(&mut self, start: Var) -> Option<usize> {
        let Structure { model, derivation, domains, .. } = self.structure;
        let is_free = derivation.sources[start].is_none();
        model.values(start).consecutive_from().filter(|_| is_free)?;
        Some(*self.index_of.entry(start).or_insert_with(|| {
            let release = model.number(start, domains.first(start));
            let modes = vec![Some(Mode::default())];
            self.tasks.push(Task { start, release, chooser: None, modes, predecessors: 0 });
            self.tasks.len() - 1
        }))
    }

    /// Has a task's modes decide some variables. Each must depend on its one chooser, or on nothing.
    fn decide(&mut self, task: usize, vars: impl IntoIterator<Item = Var>) -> Option<()> {
        let Structure { model, domains, bases, .. } = self.structure;
        let task = &mut self.tasks[task];
        for var in vars {
            match (bases[var], task.chooser) {
                (Basis::None, _) => {}
                (Basis::One(free), Some(chooser)) if free == chooser => {}
                (Basis::One(free), None) if model.size(free) <= MAX_MODES => {
                    let mode =
                        |value| task.modes[0].clone().filter(|_| domains.contains(free, value));
                    task.modes = (0..model.size(free)).map(mode).collect();
                    task.chooser = Some(free);
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn modes(&mut self, task: usize) -> impl Iterator<Item = (Value, &mut Mode)> {
        self.tasks[task]
            .modes
            .iter_mut()
            .enumerate()
            .filter_map(|(at, mode)| Some((at, mode.as_mut()?)))
    }

    /// Gives its capacity. `places` has each task's start, duration, demand and presence.
    fn resource(
        &mut self,
        resource: usize,
        scope: &[Var],
        places: Vec<[Option<usize>; 4]>,
    ) -> Option<()> {
        let structure = self.structure;
        for places in places {
            let [start, amounts @ ..] = places.map(|it| it.map(|position| scope[position]));
            let task = self.task(start?)?;
            self.decide(task, amounts.into_iter().flatten())?;
            for (at, mode) in self.modes(task) {
                let [duration, demand, presence] =
                    amounts.map(|it| it.map_or(1, |var| structure.number(var, at)));
                if duration > 0 && demand > 0 && presence > 0 {
                    mode.holds.push(Hold { resource, duration, demand });
                }
            }
        }
        Some(())
    }

    /// Notes a constraint if it says that one start is at least some time after another.
    fn precedence(&mut self, constraint: &Constraint) -> Option<()> {
        let structure = self.structure;
        let sum = structure
            .model
            .as_plain_sum(constraint)
            .filter(|it| it.relation == Relation::AtMost)?;
        let (terms, constant) =
            structure.opened(sum.coefficients.into_iter().zip(constraint.scope.clone()));
        let is_start = |&(_, var): &(i64, Var)| {
            self.index_of.contains_key(&var)
                || structure.bases[var] == Basis::One(var) && structure.model.size(var) > MAX_MODES
        };
        let (mut starts, lags): (Vec<_>, Vec<_>) = terms.into_iter().partition(is_start);
        starts.sort_unstable();
        let [(-1, later), (1, earlier)] = starts[..] else { return None };
        let [later, earlier] = [self.task(later)?, self.task(earlier)?];
        self.decide(earlier, lags.iter().map(|&(_, var)| var))?;
        self.tasks[later].predecessors += 1;
        for (at, mode) in self.modes(earlier) {
            let lag: i64 =
                lags.iter().map(|&(weight, var)| weight * structure.number(var, at)).sum();
            mode.successors.push((later, lag + constant - sum.constant));
        }
        Some(())
    }
}

impl Schedules {
    pub fn find(structure: &Structure, work: &mut Work) -> Result<Option<Self>> {
        let Structure { model, domains, .. } = structure;
        let mut reader = Reader { structure, tasks: Vec::new(), index_of: FxHashMap::default() };
        let mut resources = Vec::new();
        for Constraint { scope, rule, .. } in model.constraints() {
            let arity = scope.len();
            let (places, capacity) = match rule {
                AnyRule::NoOverlap(it) => (it.places(arity).collect(), 1),
                AnyRule::Cumulative(it) => {
                    let capacity = scope[arity - 1];
                    (it.places(arity).collect(), model.number(capacity, domains.last(capacity)))
                }
                _ => continue,
            };
            work.spend(64 * arity)?;
            if reader.resource(resources.len(), scope, places).is_none() {
                return Ok(None);
            }
            resources.push(Profile(vec![(i64::MIN, capacity)]));
        }
        for constraint in model.constraints().iter().filter(|_| !resources.is_empty()) {
            work.spend(64 + 32 * constraint.scope.len())?;
            reader.precedence(constraint);
        }
        let tasks = reader.tasks;
        let firsts =
            tasks.iter().map(|it| (model.number(it.start, 0), model.size(it.start))).collect();
        let this = Self {
            tasks,
            resources,
            firsts,
            current: None,
            proposed: i64::MAX,
            random: Random::new(0),
        };
        Ok((!this.tasks.is_empty()).then_some(this))
    }

    /// Takes the tasks by rising key, as their predecessors allow, each in the mode that is wished
    /// for or else the one that ends first. `None` if the precedences go in a circle.
    fn build(
        &self,
        keys: &[i64],
        wishes: &[Option<Value>],
        work: &mut Work,
    ) -> Result<Option<Schedule>> {
        let mut profiles = self.resources.clone();
        let mut releases: Vec<_> = self.tasks.iter().map(|it| it.release).collect();
        let mut waits: Vec<_> = self.tasks.iter().map(|it| it.predecessors).collect();
        let free = (0..self.tasks.len()).filter(|&task| waits[task] == 0);
        let mut ready: BinaryHeap<_> = free.map(|task| Reverse((keys[task], task))).collect();
        let mut schedule =
            Schedule { placed: vec![(0, 0); self.tasks.len()], score: (i64::MIN, 0) };
        while let Some(Reverse((_, task))) = ready.pop() {
            let mut cost = 64;
            let modes = self.tasks[task].modes.iter().enumerate();
            let modes = modes.filter(|&(at, _)| wishes[task].is_none_or(|wish| wish == at));
            let fits = modes.filter_map(|(at, mode)| {
                let mode = mode.as_ref()?;
                let mut start = releases[task];
                loop {
                    let fit = |start, &hold: &Hold| {
                        profiles[hold.resource].earliest(start, hold, &mut cost)
                    };
                    let later = mode.holds.iter().fold(start, fit);
                    if std::mem::replace(&mut start, later) == later || mode.holds.len() == 1 {
                        return Some((start + mode.length(), start, at, mode));
                    }
                }
            });
            let Some((end, start, at, mode)) = fits.min_by_key(|&(end, ..)| end) else {
                return Ok(None);
            };
            work.spend(cost + 32 * mode.holds.len() + 8 * mode.successors.len())?;
            mode.holds.iter().for_each(|&hold| profiles[hold.resource].take(start, hold));
            for &(later, lag) in &mode.successors {
                releases[later] = releases[later].max(start.saturating_add(lag).min(1 << 61));
                waits[later] -= 1;
                ready.extend((waits[later] == 0).then_some(Reverse((keys[later], later))));
            }
            let (last, total) = schedule.score;
            schedule.placed[task] = (start, at);
            schedule.score = (last.max(end), total.saturating_add(end));
        }
        Ok(waits.iter().all(|&it| it == 0).then_some(schedule))
    }

    /// At first, the tasks with the most work after them go first.
    fn first_keys(&self, work: &mut Work) -> Result<Vec<i64>> {
        let mut order: Vec<_> = (0..self.tasks.len()).collect();
        let mut keys = vec![0_i64; self.tasks.len()];
        if let Some(any) = self.build(&keys, &vec![None; keys.len()], work)? {
            order.sort_by_key(|&task| Reverse(any.placed[task]));
        }
        for task in order {
            let tail = |mode: &Mode| {
                let tails =
                    mode.successors.iter().map(|&(later, lag)| lag.saturating_sub(keys[later]));
                tails.fold(mode.length(), i64::max)
            };
            keys[task] = -self.tasks[task].modes.iter().flatten().map(tail).min().unwrap_or(0);
        }
        Ok(keys)
    }

    /// Moves a task or two in the order, and lets some choose their modes again.
    fn step(&mut self, work: &mut Work) -> Result<()> {
        let count = self.tasks.len();
        let (keys, wishes) = match &self.current {
            None => (self.first_keys(work)?, vec![None; count]),
            Some(current) => {
                let mut keys: Vec<_> = current.placed.iter().map(|&(start, _)| start).collect();
                let mut wishes: Vec<_> =
                    current.placed.iter().map(|&(_, mode)| Some(mode)).collect();
                for _ in 0..=self.random.below(3) {
                    let task = self.random.below(count);
                    keys[task] = keys[self.random.below(count)] - 1;
                    let modes = &self.tasks[task].modes;
                    wishes[task] = Some(self.random.below(2 * modes.len()))
                        .filter(|&at| modes.get(at).is_some_and(Option::is_some));
                }
                (keys, wishes)
            }
        };
        let built = self.build(&keys, &wishes, work)?;
        let is_as_good =
            |new: &Schedule| self.current.as_ref().is_none_or(|old| new.score <= old.score);
        self.current = built.filter(is_as_good).or(self.current.take());
        work.spend(16 * count)
    }
}

impl Proposer for Schedules {
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Proposal> {
        let is_first = self.current.is_none();
        while work.spent() < until && !(is_first && self.current.is_some()) {
            self.step(work)?;
        }
        let Some(Schedule { placed, score: (last, _) }) = &self.current else {
            return Ok(Proposal::Paused);
        };
        let mut values = Vec::new();
        for ((task, &(start, mode)), &(first, size)) in
            self.tasks.iter().zip(placed).zip(&self.firsts)
        {
            let value = usize::try_from(start - first).ok().filter(|&value| value < size);
            let Some(value) = value.filter(|_| *last < self.proposed) else {
                return Ok(Proposal::Paused);
            };
            values.push((task.start, value));
            values.extend(task.chooser.map(|var| (var, mode)));
        }
        self.proposed = *last;
        Ok(Proposal::Values(values))
    }
}
