//! The second number is the first plus an offset. Unlike a sum, this carries holes across.

use super::{AnyRule, Kind, Linear, Relation, Rule, Strength, Term, arguments};
use crate::base::work::{Result, Work};
use crate::domain::{Context, Propagated, Scope, Store, Value};

/// Holes are carried across from a domain of up to this many values.
const MAX_COMPARED: usize = 1 << 10;

arguments! {
    pub struct Equal {
        pub offset: i64,
    }
}

/// Prunes two positions so that `b == a + offset`.
pub fn keep_equal(
    a: usize,
    b: usize,
    offset: i64,
    context: &mut Context<impl Store>,
) -> Propagated {
    for (from, to, offset) in [(a, b, offset), (b, a, -offset)] {
        let (low, high) = context.bounds(from);
        context.keep_between(to, low + offset, high + offset)?;
        let has_holes = low.abs_diff(high) >= context.size(from) as u64;
        if has_holes && context.size(from) <= MAX_COMPARED {
            let numbers: Vec<_> = context.numbers(from).map(|number| number + offset).collect();
            context.keep_numbers(to, &numbers)?;
        }
    }
    context.work.spend(8).map_err(Into::into)
}

impl Equal {
    pub fn as_linear(&self, relation: Relation, scope: Scope) -> Linear {
        let terms = vec![Term::new(-1, scope.values(0)), Term::new(1, scope.values(1))];
        Linear::of_terms(terms, relation, self.offset, scope)
    }
}

impl Kind for Equal {
    type Arguments = Self;

    fn new(arguments: Self, _: Scope, _: &mut Work) -> Result<Self> {
        Ok(arguments)
    }

    #[cfg(test)]
    fn sample(scope: Scope, random: &mut crate::base::random::Random) -> Option<Self> {
        (scope.arity() == 2).then(|| Self { offset: random.below(5) as i64 - 2 })
    }
}

impl Rule for Equal {
    fn check(&self, scope: Scope, tuple: &[Value], _: &mut Work) -> Result<bool> {
        Ok(scope.number(tuple, 1) == scope.number(tuple, 0) + self.offset)
    }

    fn strength(&self) -> Strength {
        Strength::Complete
    }

    fn propagate(&self, context: &mut Context<impl Store>) -> Propagated {
        keep_equal(0, 1, self.offset, context)
    }

    fn prune_last(&self, position: usize, context: &mut Context<impl Store>) -> Propagated {
        let offset = if position == 1 { self.offset } else { -self.offset };
        context.fix(position, context.min(1 - position) + offset)
    }

    fn penalty(&self, scope: Scope, tuple: &[Value], _: &mut Work) -> Result<u64> {
        Ok(Linear::miss(scope.number(tuple, 1).abs_diff(scope.number(tuple, 0) + self.offset)))
    }

    fn is_entailed(&self, context: &Context<impl Store>) -> Option<bool> {
        let (a_low, a_high) = context.bounds(0);
        let (b_low, b_high) = context.bounds(1);
        match (context.fixed(0), context.fixed(1)) {
            (Some(a), Some(b)) => Some(b == a + self.offset),
            (Some(a), None) => (!context.contains(1, a + self.offset)).then_some(false),
            (None, Some(b)) => (!context.contains(0, b - self.offset)).then_some(false),
            (None, None) => {
                (b_high < a_low + self.offset || a_high + self.offset < b_low).then_some(false)
            }
        }
    }

    fn negation(&self, scope: Scope) -> Option<AnyRule> {
        Some(self.as_linear(Relation::NotEqual, scope).into())
    }

    fn result(&self, scope: Scope, inputs: &[Value], _: &mut Work) -> Result<Option<i64>> {
        Ok(Some(scope.number(inputs, 0) + self.offset))
    }
}
