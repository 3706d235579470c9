//! The values that decisions try first.

use super::engine::{Lit, Number, Trail, View};

#[derive(Default)]
pub struct Phases {
    /// Each engine variable's value in the best solution.
    best: Vec<i64>,
    /// Until there is one, its target phase: its value on this turn's longest conflict-free trail.
    target: Vec<Option<i64>>,
    longest: usize,
    /// Its value that suits the objective, if it is a term of that.
    cheap: Vec<Option<i64>>,
    /// Half of the time those two are followed, and otherwise the value that it last had.
    overrides_saved: bool,
}

impl Phases {
    pub fn new(cheap_ends: &[Lit], trail: &Trail) -> Self {
        let mut cheap = vec![None; trail.variables()];
        cheap_ends.iter().for_each(|lit| cheap[lit.view.var()] = Some(lit.bound * lit.view.sign()));
        Self { cheap, target: vec![None; trail.variables()], ..Self::default() }
    }

    pub fn has_best(&self) -> bool {
        !self.best.is_empty()
    }

    pub fn keep_as_best(&mut self, trail: &Trail) {
        self.best = (0..trail.variables()).map(|var| trail.low(View::of(var))).collect();
    }

    /// How many variables the best solution has.
    pub fn variables(&self) -> usize {
        self.best.len()
    }

    /// In the best solution.
    pub fn number(&self, Number { view, offset }: Number) -> i64 {
        self.best[view.var()] * view.sign() + offset
    }

    pub fn holds(&self, lit: Lit) -> bool {
        self.number(lit.view.into()) >= lit.bound
    }

    pub fn note_conflict(&mut self, trail: &Trail) {
        let conflict_free = &trail.events[..trail.end_of(trail.level() - 1)];
        if self.overrides_saved && !self.has_best() && conflict_free.len() > self.longest {
            self.longest = conflict_free.len();
            conflict_free.iter().for_each(|it| {
                self.target[it.lit.view.var()] = Some(it.lit.bound * it.lit.view.sign())
            });
        }
    }

    pub fn alternate(&mut self) {
        self.overrides_saved = !self.overrides_saved;
        self.longest = 0;
    }

    /// With most of a solution kept, the rest can afford to try for the cheapest values.
    pub fn preferred_value(&self, view: View, is_lns: bool) -> Option<i64> {
        match self.best.get(view.var()) {
            Some(&best) => {
                let cheap = self.cheap.get(view.var()).filter(|_| is_lns && self.overrides_saved);
                cheap.copied().flatten().or(Some(best))
            }
            None => self.target.get(view.var())?.filter(|_| self.overrides_saved),
        }
    }
}
