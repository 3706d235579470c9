//! Arc consistency as in the textbook (AC-3), generalized to constraints of any arity.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{linear, predicate, table};
use crate::domain::{Cause, Store, Trailed, Value, Var};
use crate::model::{Link, Model, Rule};
use crate::work::{Result, Work};

/// Prunes from the `changed` variables until every value has support or a domain is wiped out.
/// The domains are forward checked, and none is empty.
pub fn propagate(
    model: &Model,
    assignment: &[Option<u32>],
    changed: impl Iterator<Item = Var>,
    store: &mut Trailed,
    work: &mut Work,
) -> Result<()> {
    let mut queued = FxHashSet::default();
    let mut queue: VecDeque<_> = changed.filter(|&var| queued.insert(var)).collect();
    let mut links = Vec::new();
    while let Some(var) = queue.pop_front() {
        queued.remove(&var);
        let seen = store.trail().len();
        links.clear();
        links.extend(model.links(var).filter(|link| assignment[link.other].is_none()));
        links.sort_by_key(|link| link.other);
        work.spend(1 + 4 * links.len())?;
        if !revise_around(model, assignment, var, &links, store, work)? {
            break;
        }
        let changed = store.trail()[seen..].iter().map(|change| change.var());
        queue.extend(changed.filter(|&var| queued.insert(var)));
    }
    Ok(())
}

/// Revises everything that depends on `var`; false at a wipe-out.
fn revise_around(
    model: &Model,
    assignment: &[Option<u32>],
    var: Var,
    links: &[Link],
    store: &mut Trailed,
    work: &mut Work,
) -> Result<bool> {
    for place in model.uses(var) {
        let constraint = &model.constraints()[place.constraint];
        let (scope, before) = (&constraint.scope, store.trail().len());
        store.cause = Cause::Unsupported(place.constraint as u32);
        match &constraint.rule {
            Rule::AllDifferent(_) => continue,
            _ if scope.len() == 1 => continue,
            Rule::Linear(sum) => linear::prune_unsupported(model, scope, sum, store, work)?,
            Rule::Table(rows) => table::prune_unsupported(model, scope, rows, store, work)?,
            _ if scope.len() == 2 => continue,
            _ => predicate::prune_unsupported(model, constraint, store, work)?,
        }
        if scope.iter().any(|&var| store.size(var) == 0) {
            // Nothing satisfies the constraint. That must show on an unassigned variable.
            store.rewind(before);
            scope
                .iter()
                .rfind(|&&var| assignment[var].is_none())
                .inspect(|&&var| store.wipe_out(var));
            return Ok(false);
        }
    }
    store.cause = Cause::NoPartner(var as u32);
    for arc in links.chunk_by(|a, b| a.other == b.other) {
        revise(model, var, arc, store, work)?;
        if store.size(arc[0].other) == 0 {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Keeps the neighbor's values that go with some value of `var` under all of the arc's links.
fn revise(
    model: &Model,
    var: Var,
    arc: &[Link],
    store: &mut Trailed,
    work: &mut Work,
) -> Result<()> {
    let rule = |link: &Link| &model.constraints()[link.constraint].rule;
    let revised_above =
        matches!(arc, [link] if matches!(rule(link), Rule::Linear(_) | Rule::Table(_)));
    let forbids_one_each = arc.iter().all(|link| matches!(rule(link), Rule::AllDifferent(_)));
    if revised_above || (forbids_one_each && store.size(var) > arc.len()) {
        return Ok(());
    }
    let candidates: Vec<Value> = store.values(var).collect();
    let mut last_found = 0;
    store.retain(arc[0].other, |_, theirs| {
        // Neighboring values tend to have neighboring supports, so look outwards from the last.
        'candidates: for step in 0..candidates.len() {
            let ahead = if step % 2 == 1 { step / 2 + 1 } else { candidates.len() - step / 2 };
            let index = (last_found + ahead) % candidates.len();
            for &link in arc {
                if !model.compatible(link, candidates[index], theirs, work)? {
                    continue 'candidates;
                }
            }
            last_found = index;
            return Ok(true);
        }
        Ok(false)
    })
}
