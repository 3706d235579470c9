//! The product of two numbers that are never negative, by their bounds.

use crate::base::work::Work;
use crate::domain::Propagated;
use crate::learn::engine::{Number, Propagator, Trail};

pub struct Product {
    pub factors: [Number; 2],
    pub result: Number,
}

impl Propagator for Product {
    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated {
        work.spend(24)?;
        let Self { factors: [a, b], result } = *self;
        let least = trail.min(a).saturating_mul(trail.min(b));
        trail.infer(result.at_least(least), [trail.lower(a), trail.lower(b)])?;
        let most = trail.max(a).saturating_mul(trail.max(b));
        trail.infer(result.at_most(most), [trail.lower(-a), trail.lower(-b)])?;
        for (own, other) in [(a, b), (b, a)] {
            if let low @ 1.. = trail.min(other) {
                let most = trail.max(result) / low;
                let reasons = [trail.lower(other), result.at_most((most + 1) * low - 1)];
                trail.infer(own.at_most(most), reasons)?;
            }
            if let (high @ 1.., needed @ 1..) = (trail.max(other), trail.min(result)) {
                let too_few = (needed - 1) / high;
                let reasons = [trail.lower(-other), result.at_least(too_few * high + 1)];
                trail.infer(own.at_least(too_few + 1), reasons)?;
            }
        }
        Ok(())
    }
}
