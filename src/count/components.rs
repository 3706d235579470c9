//! Splits a model into parts that share no constraint, so that their counts multiply.

use std::sync::Arc;

use crate::domain::{Value, Var};
use crate::model::{Constraint, Model};
use crate::work::{Result, Work};

type Component = (Arc<Model>, Vec<(Var, Value)>);

/// The connected components with their share of `givens`, the smallest first.
pub fn split(
    model: Arc<Model>,
    givens: &[(Var, Value)],
    work: &mut Work,
) -> Result<Vec<Component>> {
    let mut leader: Vec<_> = (0..model.variables()).collect();
    for constraint in model.constraints() {
        work.spend(constraint.scope.len())?;
        for &var in &constraint.scope {
            let (a, b) = (find(&mut leader, var), find(&mut leader, constraint.scope[0]));
            leader[a.max(b)] = a.min(b);
        }
    }
    if (0..model.variables()).all(|var| find(&mut leader, var) == 0) {
        return Ok(vec![(model, givens.to_vec())]);
    }

    let mut parts: Vec<(Model, Vec<_>)> = Vec::new();
    // Each variable's component, and its index there.
    let mut homes: Vec<(usize, Var)> = Vec::new();
    for var in 0..model.variables() {
        work.spend(16)?;
        let part = homes.get(find(&mut leader, var)).map_or(parts.len(), |home| home.0);
        parts.resize_with(parts.len().max(part + 1), Default::default);
        homes.push((part, parts[part].0.variables()));
        parts[part].0.add_variable(model.values(var).clone());
    }
    for Constraint { scope, rule, .. } in model.constraints() {
        work.spend(16 * scope.len())?;
        parts[homes[scope[0]].0]
            .0
            .add(scope.iter().map(|&var| homes[var].1).collect(), rule.clone());
    }
    for &(var, value) in givens {
        parts[homes[var].0].1.push((homes[var].1, value));
    }
    parts.sort_by_key(|(model, _)| model.variables());
    Ok(parts.into_iter().map(|(model, givens)| (Arc::new(model), givens)).collect())
}

fn find(leader: &mut [Var], mut var: Var) -> Var {
    while leader[var] != var {
        leader[var] = leader[leader[var]];
        var = leader[var];
    }
    var
}
