//! Flattens expressions, and rewrites a model for the default method. Its solutions stay the same,
//! one for one, except where a symmetry or a dominance is broken.

mod cliques;
mod dominance;
pub mod flatten;
mod formulas;
pub mod gaps;
mod long_sums;
mod lookups;
mod packings;
mod parts;
mod precedences;
mod simplify;
mod symmetry;

pub use dominance::break_dominance;
pub use formulas::{Expansion, Purpose, expand};
pub use long_sums::split_long_sums;
pub use lookups::{FEW_PRODUCTS, is_nonlinear};
pub use precedences::add_precedences;
pub use symmetry::break_symmetry;

use crate::base::work::{Result, Work};
use crate::constraints::{AllDifferent, Constraint, Rule, Strength};
use crate::model::Model;

/// Constraints that follow from the model's own, and that prune what those cannot.
pub fn implied(model: &Model, work: &mut Work) -> Result<Vec<Constraint>> {
    let mut implied = Vec::new();
    let mut differences = Vec::new();
    let mut counts_keys = false;
    for constraint in model.constraints() {
        work.spend(8 + constraint.scope.len())?;
        implied.extend(packings::find(model, constraint, work)?);
        implied.extend(gaps::find(model, constraint));
        if model.is_plain_difference(constraint) {
            differences.push(constraint);
        }
        let rule = &constraint.rule;
        counts_keys |= rule.offsets().is_some() && rule.strength() != Strength::None;
    }
    if !counts_keys && !differences.is_empty() {
        for clique in cliques::find(model, &differences, work)? {
            let rule =
                AllDifferent::of(vec![0; clique.len()], false, model.scope_of(&clique), work)?;
            if rule.strength() != Strength::None {
                implied.push(Constraint::new(clique, rule));
            }
        }
    }
    Ok(implied)
}
