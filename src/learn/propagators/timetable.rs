//! Cumulative: each task is kept clear of the load that the others certainly make.

use std::cmp::Reverse;
use std::ops::Range;

use crate::base::work::Work;
use crate::domain::Propagated;
use crate::learn::engine::{Lit, Number, Propagator, Trail};

/// Its demand is never negative.
#[derive(Clone, Copy)]
pub struct Task {
    pub start: Number,
    pub duration: Number,
    pub demand: Number,
}

pub struct Timetable {
    tasks: Vec<Task>,
    capacity: Number,
    /// The times that each task certainly held when this call began, and its demand.
    certain: Vec<(Range<i64>, i64)>,
    /// Rising stretches of time with their loads.
    profile: Vec<(Range<i64>, i64)>,
}

impl Timetable {
    pub fn new(mut tasks: Vec<Task>, capacity: Number, trail: &Trail) -> Self {
        // Large demands make short reasons.
        tasks.sort_by_key(|task| Reverse(trail.min(task.demand)));
        Self { tasks, capacity, certain: Vec::new(), profile: Vec::new() }
    }

    fn make_profile(&mut self, trail: &Trail) {
        let certain = |task: &Task| {
            (
                trail.max(task.start)..trail.min(task.start) + trail.min(task.duration),
                trail.min(task.demand),
            )
        };
        self.certain.clear();
        self.certain.extend(self.tasks.iter().map(certain));
        let held = self.certain.iter().filter(|(times, demand)| !times.is_empty() && *demand > 0);
        let mut changes: Vec<_> =
            held.flat_map(|(times, load)| [(times.start, *load), (times.end, -load)]).collect();
        changes.sort_unstable();
        self.profile.clear();
        let mut load = 0;
        for pair in changes.windows(2) {
            load += pair[0].1;
            if load > 0 && pair[0].0 < pair[1].0 {
                self.profile.push((pair[0].0..pair[1].0, load));
            }
        }
    }

    /// Why the load is at least `load` throughout some times of one stretch.
    fn reasons(&self, times: Range<i64>, mut load: i64, trail: &Trail) -> Vec<Lit> {
        let mut reasons = Vec::new();
        for (task, (held, demand)) in self.tasks.iter().zip(&self.certain) {
            if load > 0 && *demand > 0 && held.contains(&times.start) {
                load -= demand;
                let ends_late = task.start.at_least(times.end - trail.min(task.duration));
                reasons.extend([task.start.at_most(times.start), ends_late]);
                reasons.extend([trail.lower(task.duration), task.demand.at_least(*demand)]);
            }
        }
        reasons
    }

    fn keep_clear(&self, index: usize, trail: &mut Trail, work: &mut Work) -> Propagated {
        let Task { start, duration, demand } = self.tasks[index];
        let (length, room) = (trail.min(duration), trail.max(self.capacity) - trail.min(demand));
        let own = [trail.lower(duration), trail.lower(demand), trail.lower(-self.capacity)];
        if room < 0 {
            return trail.infer(duration.at_most(0), own[1..].iter().copied());
        }
        let is_in_the_way = |(times, load): &&(Range<i64>, i64)| {
            length > 0 && *load > room && !self.certain[index].0.contains(&times.start)
        };
        for (times, _) in self.profile.iter().filter(is_in_the_way) {
            if trail.min(start) < times.end && times.start < trail.min(start) + length {
                work.spend(4 * self.tasks.len())?;
                let from = times.end.min(trail.min(start) + length) - 1;
                let others = self.reasons(from..times.end, room + 1, trail).into_iter().chain(own);
                trail.infer(
                    start.at_least(times.end),
                    others.chain([start.at_least(from + 1 - length)]),
                )?;
            }
        }
        for (times, _) in self.profile.iter().rev().filter(is_in_the_way) {
            if trail.max(start) < times.end && times.start < trail.max(start) + length {
                work.spend(4 * self.tasks.len())?;
                let until = times.start.max(trail.max(start));
                let others =
                    self.reasons(times.start..until + 1, room + 1, trail).into_iter().chain(own);
                trail.infer(
                    start.at_most(times.start - length),
                    others.chain([start.at_most(until)]),
                )?;
            }
        }
        Ok(())
    }
}

impl Propagator for Timetable {
    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated {
        work.spend(8 * self.tasks.len())?;
        self.make_profile(trail);
        let (peak_times, peak) =
            self.profile.iter().max_by_key(|it| it.1).cloned().unwrap_or((0..1, 0));
        if peak > trail.min(self.capacity) {
            let (load, time) = (
                peak.min(trail.max(self.capacity) + 1),
                peak_times.start.midpoint(peak_times.end - 1),
            );
            trail.infer(self.capacity.at_least(load), self.reasons(time..time + 1, load, trail))?;
        }
        for index in 0..self.tasks.len() {
            if peak + trail.min(self.tasks[index].demand) > trail.max(self.capacity) {
                work.spend(self.profile.len())?;
                self.keep_clear(index, trail, work)?;
            }
        }
        Ok(())
    }
}
