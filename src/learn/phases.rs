//! The values that decisions aim at.

use super::engine::{Lit, Trail, View};

#[derive(Default)]
pub struct Phases {
    /// Each engine variable's value in the best solution.
    best: Vec<i64>,
    /// Until there is one: its value on the longest trail of this turn that met no conflict.
    calm: Vec<Option<i64>>,
    longest: usize,
    /// Its value that suits the objective, if it is a term of that.
    cheap: Vec<Option<i64>>,
    /// Half of the time those two are followed, and otherwise the value that it last had.
    is_bold: bool,
}

impl Phases {
    pub fn new(cheap_ends: &[Lit], trail: &Trail) -> Self {
        let mut cheap = vec![None; trail.variables()];
        cheap_ends.iter().for_each(|lit| cheap[lit.view.var()] = Some(lit.bound * lit.view.sign()));
        Self { cheap, calm: vec![None; trail.variables()], ..Self::default() }
    }

    pub fn has_best(&self) -> bool {
        !self.best.is_empty()
    }

    pub fn keep_as_best(&mut self, trail: &Trail) {
        self.best = (0..trail.variables()).map(|var| trail.low(View::of(var))).collect();
    }

    pub fn note_conflict(&mut self, trail: &Trail) {
        let calm = &trail.events[..trail.end_of(trail.level() - 1)];
        if self.is_bold && !self.has_best() && calm.len() > self.longest {
            self.longest = calm.len();
            calm.iter().for_each(|it| {
                self.calm[it.lit.view.var()] = Some(it.lit.bound * it.lit.view.sign())
            });
        }
    }

    pub fn alternate(&mut self) {
        (self.is_bold, self.longest) = (!self.is_bold, 0);
    }

    /// With most of a solution kept, the rest can afford to try for the cheapest values.
    pub fn aim(&self, view: View, is_near: bool) -> Option<i64> {
        match self.best.get(view.var()) {
            Some(&best) => {
                self.cheap[view.var()].filter(|_| is_near && self.is_bold).or(Some(best))
            }
            None => self.calm[view.var()].filter(|_| self.is_bold),
        }
    }
}
