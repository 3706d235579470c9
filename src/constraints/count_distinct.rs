//! How many different numbers the items have.

use rustc_hash::FxHashSet;

use super::function::distinct;
use super::{Decomposition, Function, Operand};
use crate::domain::{Context, Propagated, Scope, Store, Value, Values};

pub struct CountDistinct;

/// Whether going through an item's values costs about as little as going through the other items.
fn is_narrow(size: usize, items: usize) -> bool {
    size <= 16 + 2 * items
}

impl Function for CountDistinct {
    type Arguments = ();

    fn with((): (), _: Scope) -> Self {
        Self
    }

    fn values(&self, inputs: Scope) -> Values {
        Values::interval(inputs.arity().min(1) as i64, inputs.arity() as i64)
    }

    fn apply(&self, scope: Scope, inputs: &[Value]) -> i64 {
        // Most are small, and local search asks this at every move.
        let mut small = 0_u128;
        let mut others = FxHashSet::default();
        for number in scope.numbers(inputs) {
            match number {
                0..128 => small |= 1 << number,
                _ => drop(others.insert(number)),
            }
        }
        i64::from(small.count_ones()) + others.len() as i64
    }

    fn narrow(&self, context: &mut Context<impl Store>) -> Propagated {
        let items = context.arity() - 1;
        let taken: FxHashSet<_> = (0..items).filter_map(|item| context.fixed(item)).collect();
        let open: Vec<_> = (0..items).filter(|&item| context.size(item) > 1).collect();
        context.work.spend(2 * open.len() * taken.len())?;
        let known = taken.len() as i64;
        let taken: Vec<_> = taken.into_iter().collect();
        let shared = |item| taken.iter().filter(|&&it| context.contains(item, it)).count();
        let must_add = open.iter().any(|&item| shared(item) == 0);
        let may_add = open.iter().filter(|&&item| shared(item) < context.size(item)).count();
        context.keep_between(items, known + i64::from(must_add), known + may_add as i64)?;
        if context.max(items) == known {
            open.iter().try_for_each(|&item| context.keep_numbers(item, &taken))?;
        }
        Ok(())
    }

    /// It counts the numbers that some item has or, if they are many, the items that are new.
    fn spell_out(&self, scope: Scope, steps: &Decomposition) -> Option<Operand> {
        let items = scope.arity() - 1;
        let domains = scope.each_values().take(items);
        let are_narrow = domains.clone().all(|values| is_narrow(values.size(), items));
        let numbers = are_narrow.then(|| distinct(domains.flat_map(Values::numbers)));
        let is_taken = |number| steps.any((0..items).map(|at| steps.equal([(1, at)], number)));
        let is_new =
            |at| steps.not(steps.any((0..at).map(|it| steps.equal([(1, at), (-1, it)], 0))));
        let mut terms: Vec<_> = match numbers.filter(|it| is_narrow(it.size(), items)) {
            Some(numbers) => numbers.numbers().map(|number| (1, is_taken(number))).collect(),
            None => (0..items).map(|item| (1, is_new(item))).collect(),
        };
        terms.push((-1, items));
        Some(steps.equal(terms, 0))
    }

    #[cfg(test)]
    fn example(_: Scope, _: &mut crate::base::random::Random) -> Option<()> {
        Some(())
    }
}
