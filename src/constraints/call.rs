//! A function of the host's, called during search.
//!
//! The scope is a flag, the inputs, and the result. If the flag is 0, some input is a mere filler,
//! so the function is not called.

use super::{Kind, Rule, Strength, arguments};
use crate::base::work::{Result, Work};
use crate::domain::{Context, Propagated, Scope, Store, Value, Values};

arguments! {
    pub struct Call {
        /// Its number among the host's.
        function: usize,
        /// No result is larger in size.
        largest: i64,
    }
}

impl Kind for Call {
    type Arguments = Self;

    fn new(arguments: Self, _: Scope, _: &mut Work) -> Result<Self> {
        Ok(arguments)
    }

    #[cfg(test)]
    fn sample(scope: Scope, random: &mut crate::base::random::Random) -> Option<Self> {
        (scope.arity() > 1).then(|| Self { function: random.below(9), largest: 2 })
    }
}

impl Rule for Call {
    fn check(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<bool> {
        let last = tuple.len() - 1;
        let result = self.result(scope, &tuple[..last], work)?;
        Ok(result.is_none_or(|result| result == scope.number(tuple, last)))
    }

    fn strength(&self) -> Strength {
        Strength::Partial
    }

    fn propagate(&self, context: &mut Context<impl Store>) -> Propagated {
        let last = context.arity() - 1;
        if (0..last).any(|input| context.size(input) > 1) {
            return Ok(());
        }
        let result = self.result(context.scope, &context.first_tuple()[..last], context.work)?;
        result.map_or(Ok(()), |result| context.fix(last, result))
    }

    fn result_values(&self, _: Scope) -> Option<Values> {
        Some(Values::interval(-self.largest, self.largest))
    }

    fn result(&self, scope: Scope, inputs: &[Value], work: &mut Work) -> Result<Option<i64>> {
        match &scope.numbers(inputs).collect::<Vec<_>>()[..] {
            [] | [0, ..] => Ok(Some(0)),
            [_, numbers @ ..] => work.evaluate(self.function, numbers),
        }
    }

    fn calls_host(&self) -> bool {
        true
    }
}
