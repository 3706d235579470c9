//! Propagators on bounds, each written once for every engine.
//!
//! Each inference comes with its reason, as a closure. The learner calls that. Depth-first search
//! does not, so there it costs nothing.

mod arcs;
mod domains;
mod edge_finding;
mod hall_intervals;
mod overload;
mod supply;
mod timetable;

use std::ops::{Range, RangeInclusive};

pub use arcs::{Arcs, Path};
pub use domains::propagate;
pub use edge_finding::EdgeFinding;
pub use hall_intervals::HallIntervals;
pub use overload::Overload;
pub use supply::{Link, Supply};
pub use timetable::{Load, Task, Timetable, profile};

use crate::base::work::Work;
use crate::domain::{Lit, Number, Propagated, Stop, View};

/// The current bounds, as a propagator sees them.
pub trait Bounds {
    /// Whether `rule_out` does anything.
    const HAS_HOLES: bool = false;

    fn min(&self, number: Number) -> i64;

    fn max(&self, number: Number) -> i64 {
        -self.min(-number)
    }

    fn holds(&self, lit: Lit) -> bool {
        self.min(lit.view.into()) >= lit.bound
    }

    /// The literal that states a number's lower bound.
    fn lower(&self, number: Number) -> Lit {
        number.at_least(self.min(number))
    }

    /// Sets a literal. The reason gives literals that hold, and that imply it.
    fn infer<R: IntoIterator<Item = Lit>>(
        &mut self,
        lit: Lit,
        reason: impl FnOnce(&Self) -> R,
    ) -> Propagated;

    /// Removes values between the bounds, in an engine that needs no reason.
    fn rule_out(&mut self, _number: Number, _values: RangeInclusive<i64>) -> Propagated {
        Ok(())
    }
}

pub trait Propagator: Send + 'static {
    /// Whether others enforce the rule anyway, so that this may rest while it finds nothing.
    const MAY_REST: bool = false;

    /// It runs again when one of these rises, even by its own doing.
    fn watched(&self) -> Vec<View>;

    fn propagate<B: Bounds>(&mut self, bounds: &mut B, work: &mut Work) -> Propagated;
}

/// What a rule hands its propagators to. The learner keeps them, and depth-first search runs them.
pub trait Engine {
    fn arity(&self) -> usize;

    fn number(&mut self, position: usize) -> Number;

    fn numbers(&mut self, positions: Range<usize>) -> Vec<Number> {
        positions.map(|position| self.number(position)).collect()
    }

    /// 1 if a position has this number, and otherwise 0.
    fn indicator(&mut self, position: usize, number: i64) -> Result<Number, Stop>;

    fn min(&self, number: Number) -> i64;

    /// Requires a sum to be at most a constant. No weight is negative: negate the number instead.
    fn at_most(&mut self, terms: &[(i64, Number)], most: i64) -> Propagated;

    fn between(&mut self, terms: &[(i64, Number)], least: Number, most: Number) -> Propagated {
        self.at_most(&[terms, &[(1, -most)]].concat(), 0)?;
        let negated = terms.iter().map(|&(weight, number)| (weight, -number));
        self.at_most(&negated.chain([(1, least)]).collect::<Vec<_>>(), 0)
    }

    fn exactly(&mut self, terms: &[(i64, Number)], total: Number) -> Propagated {
        self.between(terms, total, total)
    }

    fn post(&mut self, propagator: impl Propagator) -> Propagated;
}
