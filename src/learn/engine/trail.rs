//! The current bounds, and each rise of one with its reason.

use super::{Lit, Number, View};
use crate::domain::{Propagated, Stop};

pub const NONE: u32 = u32::MAX;

/// Why a literal holds. Most are turned into literals only if a conflict needs them.
#[derive(Clone, Copy, Debug)]
pub enum Reason {
    Decision,
    Lit(Lit),
    /// The clause's other literals are false.
    Clause(u32),
    /// A range of the trail's stored literals.
    Stored(u32, u32),
    /// A difference pushed its target.
    Pushed(u32),
    /// A difference cannot hold, so its condition is false.
    Blocked(u32),
    /// A sum and the term that it bounded, or `NONE` if it cannot hold.
    Sum(u32, u32),
}

#[derive(Clone, Copy)]
pub struct Event {
    pub lit: Lit,
    /// The view's event and its bound before this one.
    pub previous: u32,
    pub old: i64,
    /// How many earlier events its view has, and one of them by which to skip back in few steps.
    depth: u32,
    skip: u32,
    pub level: u32,
    pub reason: Reason,
}

/// How many events and stored literals came before a decision.
struct LevelStart {
    events: usize,
    stored: usize,
}

pub struct Trail {
    bounds: Vec<i64>,
    /// The bounds that hold whatever is decided.
    floors: Vec<i64>,
    latest: Vec<u32>,
    pub events: Vec<Event>,
    pub stored: Vec<Lit>,

    levels: Vec<LevelStart>,
    /// After a conflict: the false literal that had to hold.
    pub failure: (Lit, Reason),
    /// Whether even the propagators that seldom find anything must run.
    pub is_thorough: bool,
}

impl Default for Trail {
    fn default() -> Self {
        let bounds = vec![0; 2];
        let floors = vec![0; 2];
        let latest = vec![NONE; 2];
        let events = Vec::new();
        let stored = Vec::new();
        let levels = Vec::new();
        let failure = (Lit::FALSE, Reason::Decision);
        Self { bounds, floors, latest, events, stored, levels, failure, is_thorough: false }
    }
}

impl Trail {
    pub fn add_variable(&mut self, low: i64, high: i64) -> View {
        self.bounds.extend([low, -high]);
        self.floors.extend([low, -high]);
        self.latest.extend([NONE; 2]);
        View::of(self.variables() - 1)
    }

    pub fn variables(&self) -> usize {
        self.bounds.len() / 2
    }

    pub fn level(&self) -> usize {
        self.levels.len()
    }

    /// The first event above a level.
    pub fn end_of(&self, level: usize) -> usize {
        self.levels.get(level).map_or(self.events.len(), |start| start.events)
    }

    #[inline(always)]
    pub fn low(&self, view: View) -> i64 {
        self.bounds[view.index()]
    }

    #[inline(always)]
    pub fn high(&self, view: View) -> i64 {
        -self.low(-view)
    }

    #[inline(always)]
    pub fn floor(&self, view: View) -> i64 {
        self.floors[view.index()]
    }

    pub fn min(&self, number: Number) -> i64 {
        self.low(number.view) + number.offset
    }

    pub fn max(&self, number: Number) -> i64 {
        self.high(number.view) + number.offset
    }

    /// The literal that states a number's lower bound.
    pub fn lower(&self, number: Number) -> Lit {
        number.view.at_least(self.low(number.view))
    }

    pub fn is_fixed(&self, view: View) -> bool {
        self.low(view) == self.high(view)
    }

    /// Whether it had two values left at the root.
    pub fn is_boolean(&self, view: View) -> bool {
        self.floor(view) + 1 == -self.floor(-view)
    }

    /// At the root: the number that is 1 if a literal holds and otherwise 0, if there is one.
    pub fn indicator(&self, lit: Lit) -> Option<Number> {
        if self.holds(lit) || self.fails(lit) {
            return Some(Number::constant(self.holds(lit).into()));
        }
        self.is_boolean(lit.view).then_some(Number { view: lit.view, offset: 1 - lit.bound })
    }

    #[inline(always)]
    pub fn holds(&self, lit: Lit) -> bool {
        self.low(lit.view) >= lit.bound
    }

    #[inline(always)]
    pub fn fails(&self, lit: Lit) -> bool {
        self.high(lit.view) < lit.bound
    }

    pub fn always_holds(&self, lit: Lit) -> bool {
        self.floor(lit.view) >= lit.bound
    }

    #[inline(always)]
    pub fn set(&mut self, lit: Lit, reason: Reason) -> Propagated {
        let index = lit.view.index();
        let old = self.low(lit.view);
        if old >= lit.bound {
            return Ok(());
        }
        if self.fails(lit) {
            self.failure = (lit, reason);
            return Err(Stop::Conflict);
        }
        self.bounds[index] = lit.bound;
        if self.levels.is_empty() {
            self.floors[index] = lit.bound;
        }
        let own = self.events.len() as u32;
        let level = self.levels.len() as u32;
        let previous = std::mem::replace(&mut self.latest[index], own);
        let (depth, skip) = if previous == NONE { (0, own) } else { self.after(previous) };
        self.events.push(Event { lit, previous, old, depth, skip, level, reason });
        Ok(())
    }

    /// The depth and the skip of the event that follows one, as in Myers's random-access stack.
    #[inline]
    fn after(&self, previous: u32) -> (u32, u32) {
        let near = &self.events[previous as usize];
        let middle = &self.events[near.skip as usize];
        let is_even =
            near.depth - middle.depth == middle.depth - self.events[middle.skip as usize].depth;
        (near.depth + 1, if is_even { middle.skip } else { previous })
    }

    /// Stores literals that hold now, as a reason.
    pub fn because(&mut self, lits: impl IntoIterator<Item = Lit>) -> Reason {
        let start = self.stored.len() as u32;
        let floors = &self.floors;
        self.stored.extend(lits.into_iter().filter(|lit| floors[lit.view.index()] < lit.bound));
        Reason::Stored(start, self.stored.len() as u32)
    }

    /// Sets a literal that others imply. They are not looked at if it holds already.
    pub fn infer(&mut self, lit: Lit, reasons: impl IntoIterator<Item = Lit>) -> Propagated {
        if self.holds(lit) {
            return Ok(());
        }
        let reason = self.because(reasons);
        self.set(lit, reason)
    }

    pub fn open_level(&mut self) {
        self.levels.push(LevelStart { events: self.events.len(), stored: self.stored.len() });
    }

    /// A view's earliest event that passes a test, which its later ones all pass.
    #[inline(always)]
    fn earliest(&self, view: View, passes: impl Fn(usize) -> bool) -> usize {
        let mut index = self.latest[view.index()] as usize;
        loop {
            let Event { previous, skip, .. } = self.events[index];
            if previous == NONE || !passes(previous as usize) {
                return index;
            }
            index = if passes(skip as usize) { skip } else { previous } as usize;
        }
    }

    /// The first event by which a literal holds. It does not always hold.
    #[inline(always)]
    pub fn event_of(&self, lit: Lit) -> usize {
        self.earliest(lit.view, |index| self.events[index].lit.bound >= lit.bound)
    }

    /// A view's bound just before an event, and the event that gave it that, or `NONE`.
    #[inline(always)]
    pub fn before(&self, view: View, event: usize) -> (i64, u32) {
        let latest = self.latest[view.index()];
        if latest == NONE || (latest as usize) < event {
            return (self.low(view), latest);
        }
        let Event { old, previous, .. } = self.events[self.earliest(view, |index| index >= event)];
        (old, previous)
    }

    pub fn backtrack(&mut self, level: usize) {
        let Some(&LevelStart { events, stored }) = self.levels.get(level) else { return };
        for Event { lit, previous, old, .. } in self.events.drain(events..).rev() {
            self.bounds[lit.view.index()] = old;
            self.latest[lit.view.index()] = previous;
        }
        self.stored.truncate(stored);
        self.levels.truncate(level);
    }

    /// At the root, what has been propagated needs no record.
    pub fn forget(&mut self) {
        self.events.drain(..).for_each(|event| self.latest[event.lit.view.index()] = NONE);
        self.stored.clear();
    }
}
