//! Cumulative: each task is kept clear of the load that the others certainly make.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Bounds, Engine, Propagator};
use crate::base::work::Work;
use crate::domain::{Lit, Number, Propagated, View};

/// Its demand is never negative.
#[derive(Clone, Copy)]
pub struct Task {
    pub start: Number,
    pub duration: Number,
    pub demand: Number,
    /// An absent task holds nothing.
    pub is_present: Lit,
}

impl Task {
    /// `places` has the positions among `numbers` of its fields, in order. Any left out is 1.
    pub fn at(places: [Option<usize>; 4], numbers: &[Number]) -> Self {
        let [start, duration, demand, presence] =
            places.map(|it| it.map_or(Number::constant(1), |at| numbers[at]));
        Self { start, duration, demand, is_present: presence.at_least(1) }
    }

    pub fn watched(&self) -> [View; 5] {
        let Self { start, duration, demand, is_present } = self;
        [start.view, -start.view, duration.view, demand.view, is_present.view]
    }
}

#[derive(Clone)]
pub struct Load {
    pub times: Range<i64>,
    pub load: i64,
}

/// The total of some loads, in rising stretches of time during which it is the same and not zero.
pub fn profile(loads: impl Iterator<Item = Load>) -> impl Iterator<Item = Load> {
    let held = loads.filter(|it| !it.times.is_empty() && it.load != 0);
    let mut changes: Vec<_> =
        held.flat_map(|Load { times, load }| [(times.start, load), (times.end, -load)]).collect();
    changes.sort_unstable();
    let mut load = 0;
    let stretches = (1..changes.len()).map(move |next| {
        let [(start, change), (end, _)] = [changes[next - 1], changes[next]];
        load += change;
        Load { times: start..end, load }
    });
    stretches.filter(|it| !it.times.is_empty() && it.load != 0)
}

pub struct Timetable {
    tasks: Vec<Task>,
    capacity: Number,
    /// The times that each task certainly held when this call began, with its demand.
    certain: Vec<Load>,
    profile: Vec<Load>,
}

impl Timetable {
    pub fn post(mut tasks: Vec<Task>, capacity: Number, engine: &mut impl Engine) -> Propagated {
        // Large demands make short reasons.
        tasks.sort_by_key(|task| Reverse(engine.min(task.demand)));
        engine.post(Self { tasks, capacity, certain: Vec::new(), profile: Vec::new() })
    }

    fn make_profile(&mut self, bounds: &impl Bounds) {
        let certain = |task: &Task| Load {
            times: bounds.max(task.start)..bounds.min(task.start) + bounds.min(task.duration),
            load: if bounds.holds(task.is_present) { bounds.min(task.demand) } else { 0 },
        };
        self.certain.clear();
        self.certain.extend(self.tasks.iter().map(certain));
        self.profile.clear();
        self.profile.extend(profile(self.certain.iter().cloned()));
    }

    /// Why the load is at least `load` throughout some times of one stretch.
    fn reasons(&self, times: Range<i64>, mut load: i64, bounds: &impl Bounds) -> Vec<Lit> {
        let mut reasons = Vec::new();
        for (task, certain) in self.tasks.iter().zip(&self.certain) {
            if load > 0 && certain.load > 0 && certain.times.contains(&times.start) {
                load -= certain.load;
                let ends_late = task.start.at_least(times.end - bounds.min(task.duration));
                reasons.extend([task.start.at_most(times.start), ends_late, task.is_present]);
                reasons.extend([bounds.lower(task.duration), task.demand.at_least(certain.load)]);
            }
        }
        reasons
    }

    /// A task that may be absent is so if it fits nowhere. Its start may serve elsewhere, and stays.
    fn check_fit(&self, task: Task, bounds: &mut impl Bounds) -> Propagated {
        let Task { start, duration, demand, is_present } = task;
        let length = bounds.min(duration);
        let room = bounds.max(self.capacity) - bounds.min(demand);
        let mut earliest = bounds.min(start);
        let mut obstacles = Vec::new();
        for Load { times, .. } in self.profile.iter().filter(|it| it.load > room && room >= 0) {
            if earliest <= bounds.max(start)
                && earliest < times.end
                && times.start < earliest + length
            {
                obstacles.push(times.end.min(earliest + length) - 1..times.end);
                earliest = times.end;
            }
        }
        if length <= 0 || (room >= 0 && earliest <= bounds.max(start)) {
            return Ok(());
        }
        bounds.infer(!is_present, |it| {
            let own = [start, -start, duration, demand, -self.capacity].map(|own| it.lower(own));
            let others = obstacles.into_iter().flat_map(|times| self.reasons(times, room + 1, it));
            others.chain(own).collect::<Vec<_>>()
        })
    }

    fn keep_clear<B: Bounds>(&self, index: usize, bounds: &mut B, work: &mut Work) -> Propagated {
        let Task { start, duration, demand, is_present } = self.tasks[index];
        let length = bounds.min(duration);
        let room = bounds.max(self.capacity) - bounds.min(demand);
        let own = [
            bounds.lower(duration),
            bounds.lower(demand),
            bounds.lower(-self.capacity),
            is_present,
        ];
        if room < 0 {
            return bounds.infer(duration.at_most(0), |_| own[1..].iter().copied());
        }
        if length <= 0 || bounds.min(start) == bounds.max(start) {
            return Ok(());
        }
        let is_in_the_way = |Load { times, load }: &&Load| {
            *load > room && !self.certain[index].times.contains(&times.start)
        };
        let reason = |times, near, bounds: &B| {
            self.reasons(times, room + 1, bounds).into_iter().chain(own).chain([near])
        };
        let first = self.profile.partition_point(|it| it.times.end <= bounds.min(start));
        for stretch @ Load { times, .. } in &self.profile[first..] {
            let is_met = times.start < bounds.min(start) + length;
            if !(is_met || B::HAS_HOLES) {
                break;
            } else if !is_in_the_way(&stretch) {
                continue;
            } else if is_met {
                work.spend(4 * self.tasks.len())?;
                let from = times.end.min(bounds.min(start) + length) - 1;
                let near = start.at_least(from + 1 - length);
                bounds.infer(start.at_least(times.end), |it| reason(from..times.end, near, it))?;
            }
            bounds.rule_out(start, times.start - length + 1..=times.end - 1)?;
        }
        let end = self.profile.partition_point(|it| it.times.start < bounds.max(start) + length);
        for stretch @ Load { times, .. } in self.profile[..end].iter().rev() {
            if times.end <= bounds.max(start) {
                break;
            } else if is_in_the_way(&stretch) && times.start < bounds.max(start) + length {
                work.spend(4 * self.tasks.len())?;
                let until = times.start.max(bounds.max(start));
                let near = start.at_most(until);
                let ends_before = start.at_most(times.start - length);
                bounds.infer(ends_before, |it| reason(times.start..until + 1, near, it))?;
            }
        }
        Ok(())
    }
}

impl Propagator for Timetable {
    fn watched(&self) -> Vec<View> {
        self.tasks.iter().flat_map(Task::watched).chain([-self.capacity.view]).collect()
    }

    fn propagate<B: Bounds>(&mut self, bounds: &mut B, work: &mut Work) -> Propagated {
        work.spend(8 * self.tasks.len())?;
        self.make_profile(bounds);
        let peak = self.profile.iter().max_by_key(|it| it.load).cloned();
        let peak = peak.unwrap_or(Load { times: 0..1, load: 0 });
        if peak.load > bounds.min(self.capacity) {
            let load = peak.load.min(bounds.max(self.capacity) + 1);
            let time = peak.times.start.midpoint(peak.times.end - 1);
            bounds
                .infer(self.capacity.at_least(load), |it| self.reasons(time..time + 1, load, it))?;
        }
        for (index, &task) in self.tasks.iter().enumerate() {
            let may_clash = peak.load + bounds.min(task.demand) > bounds.max(self.capacity);
            if may_clash && !bounds.holds(!task.is_present) {
                work.spend(4 + self.profile.len() / 2)?;
                match bounds.holds(task.is_present) {
                    true => self.keep_clear(index, bounds, work)?,
                    false => self.check_fit(task, bounds)?,
                }
            }
        }
        Ok(())
    }
}
