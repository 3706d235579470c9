//! Replaces formulas by their parts, with helpers shared between them where they can be.

use std::sync::Arc;

use super::lookups::{condensed, is_nonlinear};
use super::parts::Definitions;
use crate::base::work::{Result, Work};
use crate::constraints::{Answers, AnyRule, Constraint, Formula, Part};
use crate::domain::{Var, WORD};
use crate::model::Model;

/// A formula with up to this many tuples prunes better as a table than as its parts.
const MAX_TABULATED: usize = 1 << 10;

/// The model as the default method takes it.
pub fn expand(model: &Arc<Model>, work: &mut Work) -> Result<Arc<Model>> {
    match model.constraints().iter().any(|it| matches!(it.rule, AnyRule::Formula(_))) {
        true => Ok(Arc::new(Expansion::of(model, Purpose::DepthFirst, work)?.model)),
        false => Ok(model.clone()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    DepthFirst,
    /// This does better with the parts of logic and sums, and with tables for other arithmetic.
    Learning,
}

pub struct Expansion {
    pub model: Model,
    purpose: Purpose,
    defined: Definitions,
}

impl Expansion {
    pub fn of(model: &Model, purpose: Purpose, work: &mut Work) -> Result<Self> {
        let mut this =
            Self { model: model.unconstrained(), purpose, defined: Definitions::default() };
        for constraint in model.constraints() {
            work.spend(16 + constraint.scope.len())?;
            let sizes = constraint.scope.iter().map(|&var| model.size(var));
            let tuples = sizes.clone().fold(1, usize::saturating_mul);
            let has_masks = sizes.len() == 2 && sizes.clone().all(|size| size <= WORD);
            match &constraint.rule {
                AnyRule::Formula(formula) if !formula.calls_host => {
                    // Yes-or-no variables lose nothing by their parts.
                    if (has_masks || tuples <= MAX_TABULATED && !counts(formula))
                        && sizes.clone().any(|size| size > 2)
                        && (purpose == Purpose::DepthFirst || computes(formula))
                    {
                        let are_allowed = formula.answers(work)?;
                        this.model.add(Constraint::new(
                            constraint.scope.clone(),
                            Answers { are_allowed },
                        ));
                    } else {
                        this.add_parts(formula, &constraint.scope, work)?;
                    }
                }
                _ => this.model.add(constraint.clone()),
            }
        }
        Ok(this)
    }

    /// Gives the variable for the formula's result, if it has one.
    pub fn add_parts(
        &mut self,
        formula: &Formula,
        scope: &[Var],
        work: &mut Work,
    ) -> Result<Option<Var>> {
        let mut vars: Vec<_> = scope.iter().copied().map(Some).collect();
        vars.resize(formula.declared.len(), None);
        let mut own = |model: &mut Model, local: Var, shared: Option<Var>| {
            let values = &formula.declared[local];
            *vars[local]
                .get_or_insert_with(|| shared.unwrap_or_else(|| model.add_helper(values.clone())))
        };
        let parts = (self.purpose == Purpose::Learning && computes(formula))
            .then(|| condensed(formula, work))
            .transpose()?;
        for Part { constraint, identity, .. } in parts.as_ref().unwrap_or(&formula.parts) {
            work.spend(32 + 4 * constraint.scope.len())?;
            let inputs =
                &constraint.scope[..constraint.scope.len() - usize::from(identity.is_some())];
            let mut scope: Vec<_> =
                inputs.iter().map(|&var| own(&mut self.model, var, None)).collect();
            if let Some(identity) = identity {
                let key = (identity.clone(), scope.clone());
                let shared = self.defined.get(&key).copied();
                let result = own(&mut self.model, constraint.scope[inputs.len()], shared);
                if self.defined.insert(key, result).is_some() {
                    continue;
                }
                scope.push(result);
            }
            self.model.add(Constraint::new(scope, constraint.rule.clone()));
        }
        Ok(formula.result.map(|local| own(&mut self.model, local, None)))
    }
}

/// A count prunes exactly as it is.
fn counts(formula: &Formula) -> bool {
    formula.parts.iter().any(|part| matches!(part.constraint.rule, AnyRule::Count(_)))
}

fn computes(formula: &Formula) -> bool {
    formula.parts.iter().any(|part| is_nonlinear(&part.constraint.rule))
}
