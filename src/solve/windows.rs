//! Products over vast ranges can narrow each other by a few values at a time, for ages. Their small
//! solutions are found at once if the ranges are cut short, so that is tried first.

use std::sync::Arc;

use super::Incumbent;
use super::contenders::{Aim, Job};
use super::race::race;
use crate::base::work::{Result, Work};
use crate::constraints::{AnyRule, Constraint, Member};
use crate::domain::Value;
use crate::lower::is_nonlinear;
use crate::schedule::tuning::race::{COMPLETION, WINDOWS};

pub fn small_solution(job: &Job, work: &mut Work) -> Result<Option<Vec<Value>>> {
    let model = job.model;
    let multiplies = |it: &&Constraint| match &it.rule {
        AnyRule::Formula(formula) => {
            formula.parts.iter().any(|it| is_nonlinear(&it.constraint.rule))
        }
        _ => false,
    };
    let scopes = model.constraints().iter().filter(multiplies).flat_map(|it| &it.scope);
    let widest = WINDOWS[WINDOWS.len() - 1] as usize;
    let mut vast: Vec<_> = scopes.copied().filter(|&var| model.size(var) > 4 * widest).collect();
    vast.sort_unstable();
    vast.dedup();
    for width in WINDOWS.into_iter().filter(|_| !vast.is_empty()) {
        let mut narrowed = model.as_ref().clone();
        for &var in &vast {
            let (low, high) = model.values(var).bounds();
            let middle = 0.clamp(low, high);
            narrowed
                .add(Constraint::new(vec![var], Member::of([(middle - width, middle + width)])));
        }
        let within = Job { model: &Arc::new(narrowed), aim: Aim::Completion, ..*job };
        let mut known = Incumbent::default();
        work.within(COMPLETION, |work| race(&within, 1, &mut known, work))?;
        if known.solution.is_some() {
            return Ok(known.solution);
        }
    }
    Ok(None)
}
