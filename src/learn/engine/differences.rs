//! `condition → to >= from + gap`, of which schedules are made.

use super::{Lit, Reason, Trail, View};
use crate::domain::Propagated;

#[derive(Clone, Copy)]
pub struct Difference {
    pub condition: Lit,
    pub from: View,
    pub to: View,
    pub gap: i64,
}

impl Difference {
    /// The same, as it carries upper bounds.
    pub fn mirrored(self) -> Self {
        Self { from: -self.to, to: -self.from, ..self }
    }

    /// Why it set `lit` at an event.
    pub fn explain(self, is_push: bool, lit: Lit, event: usize, trail: &Trail) -> [Lit; 2] {
        if is_push {
            return [self.condition, self.from.at_least(lit.bound - self.gap)];
        }
        let (negated_most, _) = trail.before(-self.to, event);
        let most = -negated_most;
        [self.to.at_most(most), self.from.at_least(most + 1 - self.gap)]
    }

    /// `id` is its place among the engine's.
    #[inline(always)]
    pub fn propagate(self, id: u32, trail: &mut Trail) -> Propagated {
        let Self { condition, from, to, gap } = self;
        let pushed = to.at_least(trail.low(from) + gap);
        if trail.holds(pushed) {
            return Ok(());
        }
        if trail.fails(pushed) {
            return trail.set(!condition, Reason::Blocked(id));
        }
        match trail.holds(condition) {
            true => trail.set(pushed, Reason::Pushed(id)),
            false => Ok(()),
        }
    }
}
