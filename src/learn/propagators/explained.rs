//! Runs a rule's own propagator on the trail, which keeps its reasons.

use crate::base::work::Work;
use crate::constraints::bounds::{self, Bounds};
use crate::domain::Propagated;
use crate::learn::engine::{Lit, Number, Propagator, Trail};

/// The most calls that a propagator is skipped for.
const MAX_REST: u32 = 32;

impl Bounds for Trail {
    #[inline]
    fn min(&self, number: Number) -> i64 {
        Trail::min(self, number)
    }

    #[inline]
    fn infer<R: IntoIterator<Item = Lit>>(
        &mut self,
        lit: Lit,
        reason: impl FnOnce(&Self) -> R,
    ) -> Propagated {
        if self.holds(lit) {
            return Ok(());
        }
        let reason = reason(self);
        Trail::infer(self, lit, reason)
    }
}

pub struct Explained<P> {
    propagator: P,
    /// It rests for longer, the more calls in a row have found nothing.
    misses: u32,
    rest: u32,
}

impl<P> Explained<P> {
    pub fn new(propagator: P) -> Self {
        Self { propagator, misses: 0, rest: 0 }
    }
}

impl<P: bounds::Propagator> Propagator for Explained<P> {
    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated {
        self.rest = self.rest.saturating_sub(1);
        if self.rest > 0 && trail.level() > 0 && !trail.is_thorough {
            return Ok(());
        }
        let events = trail.events.len();
        let misses = self.misses;
        self.misses /= 2;
        self.propagator.propagate(trail, work)?;
        if P::MAY_REST && trail.events.len() == events {
            self.misses = (misses + 1).min(MAX_REST);
            self.rest = self.misses;
        }
        Ok(())
    }
}
