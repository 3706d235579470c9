//! Two lists of positions undo each other. The scope is one, and then the other.

use super::bounds::Engine;
use super::{Decomposition, Kind, Operand, Posted, Rule};
use crate::base::work::{Result, Work};
use crate::domain::{Scope, Value};

pub struct Inverse;

impl Kind for Inverse {
    type Arguments = ();

    fn new((): (), _: Scope, _: &mut Work) -> Result<Self> {
        Ok(Self)
    }

    #[cfg(test)]
    fn sample(scope: Scope, _: &mut crate::base::random::Random) -> Option<()> {
        scope.arity().is_multiple_of(2).then_some(())
    }
}

impl Rule for Inverse {
    fn check(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<bool> {
        Ok(self.penalty(scope, tuple, work)? == 0)
    }

    fn decompose(&self, scope: Scope, steps: &Decomposition) -> Option<Operand> {
        let size = scope.arity() / 2;
        let is = |position, number: usize| steps.equal([(1, position)], number as i64);
        let comes_back = |i| steps.any((0..size).map(|j| steps.all([is(i, j), is(size + j, i)])));
        Some(steps.all((0..size).map(comes_back)))
    }

    fn has_propagators(&self) -> bool {
        true
    }

    fn post_propagators(&self, engine: &mut impl Engine) -> Posted {
        let size = engine.arity() / 2;
        for i in 0..size {
            let mut choices = Vec::new();
            for j in 0..size {
                let there = engine.indicator(i, j as i64)?;
                let back = engine.indicator(size + j, i as i64)?;
                engine.exactly(&[(1, there)], back)?;
                choices.push((1, -there));
            }
            engine.at_most(&choices, -1)?;
        }
        Ok(true)
    }

    /// The positions that do not lead back to themselves.
    fn penalty(&self, scope: Scope, tuple: &[Value], _: &mut Work) -> Result<u64> {
        let size = tuple.len() / 2;
        let comes_back = |&i: &usize| {
            let j = usize::try_from(scope.number(tuple, i)).ok().filter(|&j| j < size);
            j.is_some_and(|j| scope.number(tuple, size + j) == i as i64)
        };
        Ok((size - (0..size).filter(comes_back).count()) as u64)
    }
}
