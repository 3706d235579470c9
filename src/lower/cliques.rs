//! Finds all-differents that a model only implies: cliques of variables that must differ.

use std::cmp::Reverse;

use crate::base::work::{Result, Work};
use crate::constraints::Constraint;
use crate::domain::Var;
use crate::model::{Model, graph};

/// Looking is a gamble, so it gets a fixed amount of work.
const EFFORT: u64 = 1 << 24;
const MAX_CLIQUES: usize = 48;

/// Greedy cliques with at least as many variables as values. If one has more, it alone is given.
pub fn find(model: &Model, differences: &[&Constraint], work: &mut Work) -> Result<Vec<Vec<Var>>> {
    let mut cliques = Vec::new();
    work.within(EFFORT, |work| {
        let scopes = differences.iter().map(|constraint| &constraint.scope);
        let Some(neighbors) = graph::adjacency(model.variables(), scopes, work)? else {
            return Ok(());
        };
        for seed in 0..model.variables() {
            let values = model.size(seed);
            if values < 3 || neighbors[seed].len() + 1 < values {
                continue;
            }
            let clique = grow(seed, &neighbors, work)?;
            if clique.len() > values {
                cliques = vec![clique];
                break;
            }
            if clique.len() == values && cliques.len() < MAX_CLIQUES && !cliques.contains(&clique) {
                cliques.push(clique);
            }
        }
        Ok(())
    })?;
    Ok(cliques)
}

pub fn grow(seed: Var, neighbors: &[Vec<Var>], work: &mut Work) -> Result<Vec<Var>> {
    let mut clique = vec![seed];
    let mut candidates = neighbors[seed].clone();
    while let Some(&next) = candidates.iter().min_by_key(|&&var| Reverse(neighbors[var].len())) {
        work.spend(4 * candidates.len())?;
        candidates.retain(|var| neighbors[next].binary_search(var).is_ok());
        clique.push(next);
    }
    clique.sort_unstable();
    Ok(clique)
}
