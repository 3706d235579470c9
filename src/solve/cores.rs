//! Shrinks constraints and moves that cannot all hold to a minimal set, by leaving some out.

use std::sync::Arc;

use super::{Aim, Job, first_solution};
use crate::base::work::{Result, Work};
use crate::domain::{Value, Var};
use crate::model::Model;

/// The work that a first trial gets. One that needs more waits until the set is smaller.
const FIRST_BUDGET: u64 = 1 << 21;

/// It has no solution at any time, so a search that is halted leaves a true answer.
pub struct Core {
    pub constraints: Vec<usize>,
    pub moves: Vec<(Var, Value)>,
}

fn is_solvable(
    model: &Model,
    kept: &[usize],
    moves: &[(Var, Value)],
    work: &mut Work,
) -> Result<bool> {
    let mut part = model.unconstrained();
    work.spend(8 * (model.variables() + kept.len()))?;
    kept.iter().for_each(|&index| part.add(model.constraints()[index].clone()));
    let job =
        Job { model: &Arc::new(part), givens: moves, hint: &[], objective: None, aim: Aim::Best };
    Ok(first_solution(&job, 1, work)?.is_some())
}

impl Core {
    /// The moves go first, so that they are minimal for the whole problem too.
    pub fn minimize(
        &mut self,
        model: &Model,
        keep_constraints: bool,
        work: &mut Work,
    ) -> Result<()> {
        work.forgives_errors = true;
        let Self { constraints, moves } = self;
        shrink(moves, |moves, work| is_solvable(model, constraints, moves, work), work)?;
        if keep_constraints {
            return Ok(());
        }
        shrink(constraints, |kept, work| is_solvable(model, kept, moves, work), work)
    }
}

/// Leaves out runs of items, the latest first, in ever shorter runs.
fn shrink<T: Clone>(
    items: &mut Vec<T>,
    is_solvable: impl Fn(&[T], &mut Work) -> Result<bool>,
    work: &mut Work,
) -> Result<()> {
    let mut length = items.len().div_ceil(2);
    let mut budget = FIRST_BUDGET;
    let mut is_needed = vec![false; items.len()];
    while is_needed.contains(&false) {
        let mut end = items.len();
        while end > 0 {
            let run = end.saturating_sub(length)..end;
            end = run.start;
            if is_needed[run.start] {
                continue;
            }
            let rest = [&items[..run.start], &items[run.end..]].concat();
            match work.within(budget, |work| is_solvable(&rest, work))? {
                Some(false) => {
                    *items = rest;
                    is_needed.drain(run);
                }
                Some(true) if length == 1 => is_needed[run.start] = true,
                _ => {}
            }
        }
        match length {
            1 => budget = budget.saturating_mul(4),
            _ => length = length.min(items.len()).div_ceil(2).max(1),
        }
    }
    Ok(())
}
