//! Pruning by trying tuples, which works for any constraint that can be checked.

use crate::domain::{Store, Value};
use crate::model::{Constraint, Model};
use crate::work::{OnError, Result, Work};

fn first_tuple(constraint: &Constraint, store: &impl Store) -> Vec<Value> {
    constraint.scope.iter().map(|&var| store.first(var)).collect()
}

pub fn prune_last(
    model: &Model,
    constraint: &Constraint,
    position: usize,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    let mut tuple = first_tuple(constraint, store);
    store.retain(constraint.scope[position], |_, value| {
        tuple[position] = value;
        model.allows(constraint, &tuple, OnError::Allow, work)
    })
}

/// Keeps the values that are part of some allowed tuple.
pub fn prune_unsupported(
    model: &Model,
    constraint: &Constraint,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    let scope = &constraint.scope;
    let mut supported: Vec<_> = scope.iter().map(|&var| vec![false; model.size(var)]).collect();
    for (position, &var) in scope.iter().enumerate() {
        store.retain(var, |store, value| {
            let mut tuple = first_tuple(constraint, store);
            tuple[position] = value;
            while !supported[position][value] {
                if model.allows(constraint, &tuple, OnError::Allow, work)? {
                    supported.iter_mut().zip(&tuple).for_each(|(seen, &value)| seen[value] = true);
                } else if !advance(&mut tuple, constraint, position, store) {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        if store.size(var) == 0 {
            break;
        }
    }
    Ok(())
}

/// Steps to the next tuple like an odometer with one wheel held; false after the last.
fn advance(tuple: &mut [Value], constraint: &Constraint, held: usize, store: &impl Store) -> bool {
    (0..tuple.len()).rev().filter(|&wheel| wheel != held).any(|wheel| {
        let var = constraint.scope[wheel];
        let next = store.next(var, tuple[wheel] + 1);
        tuple[wheel] = next.unwrap_or(store.first(var));
        next.is_some()
    })
}
