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
    pub level: u32,
    pub reason: Reason,
}

pub struct Trail {
    bounds: Vec<i64>,
    /// The bounds that hold whatever is decided.
    floors: Vec<i64>,
    latest: Vec<u32>,
    pub events: Vec<Event>,
    pub stored: Vec<Lit>,
    /// The events and the stored literals before each decision.
    levels: Vec<(usize, usize)>,
    /// After a conflict: the false literal that had to hold.
    pub failure: (Lit, Reason),
}

impl Default for Trail {
    fn default() -> Self {
        let (bounds, floors, latest) = (vec![0; 2], vec![0; 2], vec![NONE; 2]);
        let (events, stored, levels) = Default::default();
        let failure = (Lit::FALSE, Reason::Decision);
        Self { bounds, floors, latest, events, stored, levels, failure }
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
        self.levels.get(level).map_or(self.events.len(), |start| start.0)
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
        let (index, old) = (lit.view.index(), self.low(lit.view));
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
        let previous = std::mem::replace(&mut self.latest[index], self.events.len() as u32);
        self.events.push(Event { lit, previous, old, level: self.levels.len() as u32, reason });
        Ok(())
    }

    /// Stores literals that hold now, as a reason.
    pub fn because(&mut self, lits: impl IntoIterator<Item = Lit>) -> Reason {
        let (start, floors) = (self.stored.len() as u32, &self.floors);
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
        self.levels.push((self.events.len(), self.stored.len()));
    }

    /// The first event by which a literal holds. It does not always hold.
    #[inline(always)]
    pub fn event_of(&self, lit: Lit) -> usize {
        let mut index = self.latest[lit.view.index()] as usize;
        while self.events[index].old >= lit.bound {
            index = self.events[index].previous as usize;
        }
        index
    }

    /// A view's bound just before an event.
    #[inline(always)]
    pub fn low_before(&self, view: View, event: usize) -> i64 {
        let (mut bound, mut index) = (self.low(view), self.latest[view.index()]);
        while index != NONE && index as usize >= event {
            Event { old: bound, previous: index, .. } = self.events[index as usize];
        }
        bound
    }

    /// A view's last event before another, or `NONE`.
    pub fn event_before(&self, view: View, event: usize) -> u32 {
        let mut index = self.latest[view.index()];
        while index != NONE && index as usize >= event {
            index = self.events[index as usize].previous;
        }
        index
    }

    pub fn backtrack(&mut self, level: usize) {
        let Some(&(events, stored)) = self.levels.get(level) else { return };
        for Event { lit, previous, old, .. } in self.events.drain(events..).rev() {
            (self.bounds[lit.view.index()], self.latest[lit.view.index()]) = (old, previous);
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
