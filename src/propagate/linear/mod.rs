//! Linear constraints under forward checking and arc consistency.

mod bounds;
mod equation;
mod term;

pub use bounds::Bounds;
use bounds::totals;
use term::Term;

use crate::domain::{Store, Var};
use crate::model::{Linear, Model, Relation};
use crate::work::{Result, Work};

/// Prunes the variable at `position`, when every other has one value or no weight.
pub fn prune_last(
    model: &Model,
    scope: &[Var],
    sum: &Linear,
    position: usize,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    let term = |place: usize| Term::new(model, scope[place], sum.coefficients[place]);
    let others = (0..scope.len()).filter(|&place| place != position);
    let rest: i64 = others.map(|place| term(place).at(model, store.first(scope[place]))).sum();
    let (last, target) = (term(position), sum.constant - rest);
    match sum.relation {
        _ if last.coefficient == 0 && sum.holds(rest) => {}
        _ if last.coefficient == 0 => store.wipe_out(last.var),
        Relation::Equal => last.keep(model, target, target, store),
        Relation::AtMost => last.keep(model, -(1 << 62), target, store),
        Relation::NotEqual => last.solve(model, target).into_iter().for_each(|value| {
            store.remove(last.var, value);
        }),
    }
    let walked = if model.values(last.var).is_monotone() { 0 } else { model.size(last.var) };
    work.spend(scope.len() + walked)
}

/// Keeps the values that are part of some tuple that meets the constraint.
pub fn prune_unsupported(
    model: &Model,
    scope: &[Var],
    sum: &Linear,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    let varies = |&place: &usize| sum.coefficients[place] != 0 && store.size(scope[place]) > 1;
    let mut varying = (0..scope.len()).filter(varies);
    if let (place, None) = (varying.next(), varying.next()) {
        return prune_last(model, scope, sum, place.unwrap_or(0), store, work);
    }
    let bounds = Bounds::new(model, scope, sum);
    work.spend(bounds.cost)?;
    if sum.relation != Relation::NotEqual
        && !bounds.tighten(totals(&bounds.terms, model, store), model, store)
    {
        store.wipe_out(scope[0]);
    }
    if sum.relation != Relation::Equal || scope.iter().any(|&var| store.size(var) == 0) {
        return Ok(());
    }
    equation::prune(model, bounds.terms, sum.constant, store, work)
}
