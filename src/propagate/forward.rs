//! Forward checking: pruning through a constraint that has one unassigned variable left.

use super::{all_different, linear, predicate};
use crate::domain::{Cause, Store, Trailed, Var};
use crate::model::{Constraint, Model, Rule, Use};
use crate::work::{Result, Work};

/// Prunes after the variable at `place` took its value. Assigned variables have one value left.
pub fn check(
    model: &Model,
    place: Use,
    is_assigned: impl Fn(Var) -> bool,
    store: &mut Trailed,
    work: &mut Work,
) -> Result<()> {
    let constraint = &model.constraints()[place.constraint];
    store.cause = Cause::Breaks(place.constraint as u32);
    if let Rule::AllDifferent(offsets) = &constraint.rule {
        return all_different::prune(model, place, offsets, |var| !is_assigned(var), store, work);
    }
    match last_open(constraint, |var| !is_assigned(var), work)? {
        Open::One(position) => prune_last(model, constraint, position, store, work),
        Open::None | Open::Many => Ok(()),
    }
}

/// The same for the default method, where every variable with one value counts as assigned.
pub fn check_fixed(
    model: &Model,
    place: Use,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    let constraint = &model.constraints()[place.constraint];
    if let Rule::AllDifferent(offsets) = &constraint.rule {
        return all_different::prune(model, place, offsets, |_| true, store, work);
    }
    match last_open(constraint, |var| store.size(var) != 1, work)? {
        Open::None => prune_last(model, constraint, place.position, store, work),
        Open::One(position) => prune_last(model, constraint, position, store, work),
        Open::Many => Ok(()),
    }
}

/// Applies what a constraint says about single variables.
pub fn check_unary(
    model: &Model,
    constraint: &Constraint,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    work.spend(constraint.scope.len())?;
    match &constraint.rule {
        Rule::AllDifferent(offsets) => all_different::prune_repeats(constraint, offsets, store),
        _ if constraint.scope.len() == 1 => prune_last(model, constraint, 0, store, work)?,
        _ => {}
    }
    Ok(())
}

enum Open {
    None,
    One(usize),
    Many,
}

fn last_open(
    constraint: &Constraint,
    is_open: impl Fn(Var) -> bool,
    work: &mut Work,
) -> Result<Open> {
    let scope = &constraint.scope;
    let mut open = (0..scope.len()).rev().filter(|&position| is_open(scope[position]));
    let (last, before) = (open.next(), open.next());
    work.spend(scope.len() - before.unwrap_or(0))?;
    Ok(match (last, before) {
        (None, _) => Open::None,
        (Some(position), None) => Open::One(position),
        _ => Open::Many,
    })
}

/// Prunes the variable at `position`, when every other in the scope has one value.
fn prune_last(
    model: &Model,
    constraint: &Constraint,
    position: usize,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    match &constraint.rule {
        Rule::Linear(sum) => {
            linear::prune_last(model, &constraint.scope, sum, position, store, work)
        }
        _ => predicate::prune_last(model, constraint, position, store, work),
    }
}
