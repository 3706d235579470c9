//! Searches that look for good solutions and, but for the knapsack's, prove nothing.
//!
//! Each sees only the part of a model that it understands, so what it proposes must be checked.

mod descent;
mod knapsack;
mod rows;
mod schedules;
mod structure;
mod tours;

pub use structure::Structure;

use crate::base::work::{Result, Work};
use crate::constraints::{AnyRule, Constraint};
use crate::domain::{Value, Var};
use crate::model::Model;

pub enum Proposal {
    /// Values for some free variables, better than those before by the proposer's own measure.
    Values(Vec<(Var, Value)>),
    /// No solution is better than the last proposal.
    Optimal,
    Paused,
}

pub trait Proposer {
    /// Searches on until the meter says `until`.
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Proposal>;

    /// Tells it of the best solution so far, with its value.
    fn beat(&mut self, _solution: &[Value], _value: i64, _work: &mut Work) -> Result<()> {
        Ok(())
    }
}

fn is_special(rule: &AnyRule) -> bool {
    use AnyRule::*;
    match rule {
        Formula(formula) => formula.parts.iter().any(|part| is_special(&part.constraint.rule)),
        _ => matches!(rule, Circuit(_) | Routes(_) | NoOverlap(_) | Cumulative(_)),
    }
}

/// Whether a method for its very kind may soon have a good solution. Its formulas may be whole.
pub fn suits(model: &Model) -> bool {
    let has_tasks_or_tour = |it: &Constraint| is_special(&it.rule);
    matches!(model.constraints(), [only] if only.rule.as_sum().is_some())
        || model.constraints().iter().any(has_tasks_or_tour)
}

pub fn proposer(structure: Structure, work: &mut Work) -> Result<Option<Box<dyn Proposer>>> {
    if let Some(knapsack) = knapsack::Knapsack::find(&structure) {
        return Ok(Some(Box::new(knapsack)));
    }
    if let Some(tours) = tours::Tours::find(&structure, work)? {
        return Ok(Some(Box::new(tours)));
    }
    if let Some(schedules) = schedules::Schedules::find(&structure, work)? {
        return Ok(Some(Box::new(schedules)));
    }
    Ok(descent::Descent::new(structure, work)?.map(|it| Box::new(it) as _))
}
