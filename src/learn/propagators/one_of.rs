//! A number is at least one of some others whose literal holds: half of a minimum or an element.

use crate::base::work::Work;
use crate::domain::Propagated;
use crate::learn::engine::{Lit, Number, Propagator, Trail};

pub struct OneOf {
    pub target: Number,
    pub options: Vec<(Lit, Number)>,
}

impl OneOf {
    /// Why each option but one is ruled out or is at least a bound.
    fn reasons(&self, bound: i64, but: Option<usize>, trail: &Trail) -> Vec<Lit> {
        let others = self.options.iter().enumerate().filter(|(index, _)| Some(*index) != but);
        let reason = |&(lit, number): &(Lit, Number)| match trail.min(number) >= bound {
            true => number.at_least(bound),
            false => !lit,
        };
        others.map(|(_, option)| reason(option)).collect()
    }
}

impl Propagator for OneOf {
    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated {
        work.spend(2 * self.options.len())?;
        let most = trail.max(self.target);
        let (mut least, mut able, mut last) = (most + 1, 0, 0);
        for (index, &(lit, number)) in self.options.iter().enumerate() {
            if !trail.fails(lit) && trail.min(number) <= most {
                (least, able, last) = (least.min(trail.min(number)), able + 1, index);
            }
        }
        if least > trail.min(self.target) {
            trail.infer(self.target.at_least(least), self.reasons(least, None, trail))?;
        }
        if able == 1 && trail.max(self.options[last].1) > most {
            let reasons = self.reasons(most + 1, Some(last), trail);
            let reasons = reasons.into_iter().chain([self.target.at_most(most)]);
            trail.infer(self.options[last].1.at_most(most), reasons)?;
        }
        Ok(())
    }
}
