//! Lets a heuristic take part in a race. What it proposes is completed and checked here.

use std::sync::Arc;

use super::Incumbent;
use super::contenders::{Aim, Contender, Job, Setup};
use super::race::{race, size_of};
use crate::base::work::{Halt, Result, Work};
use crate::domain::{Value, Var};
use crate::heuristics::{Proposal, Proposer, Structure, proposer};
use crate::learn::Outcome;
use crate::lower::Purpose;
use crate::model::{Model, Objective};
use crate::schedule::tuning::race::{COMPLETION, COMPLETION_SETUPS};

struct Proposals {
    proposer: Box<dyn Proposer>,
    model: Arc<Model>,
    givens: Vec<(Var, Value)>,
    objective: Option<Objective>,
    is_last_valid: bool,
}

/// It drops out as too large where there is no heuristic.
pub fn heuristic(job: &Job, work: &mut Work) -> Setup {
    let expanded = job.expanded(Purpose::Learning, work)?;
    let mut model = expanded.model;
    let total = expanded.total.map(|var| model.add_rising_copy(var));
    let structure = Structure::new(model, &expanded.givens, total, work)?.ok_or(Halt::TooLarge)?;
    Ok(Some(Box::new(Proposals {
        proposer: proposer(structure, work)?.ok_or(Halt::TooLarge)?,
        model: job.model.clone(),
        givens: job.givens.to_vec(),
        objective: job.objective.cloned(),
        is_last_valid: false,
    })))
}

/// A solution that has some values besides the givens, if one is soon found. With an objective, it
/// is the best that is.
pub fn completed(
    job: &Job,
    values: &[(Var, Value)],
    work: &mut Work,
) -> Result<Option<Vec<Value>>> {
    let model = job.model;
    let declared = values.iter().filter(|&&(var, _)| var < model.variables());
    let givens: Vec<_> = declared.chain(job.givens).copied().collect();
    let mut known: Vec<_> =
        (0..model.variables()).map(|var| (model.size(var) == 1).then_some(0)).collect();
    givens.iter().for_each(|&(var, value)| known[var] = Some(value));
    if let Some(solution) = known.into_iter().collect::<Option<Vec<_>>>() {
        let is_valid = model.is_solution(&solution, work)?;
        let value =
            job.objective.filter(|_| is_valid).map(|it| it.value(|var| solution[var], work));
        return Ok((is_valid && value.transpose()? != Some(None)).then_some(solution));
    }
    let rest = Job { givens: &givens, hint: &[], aim: Aim::Completion, ..*job };
    let mut best = Incumbent::default();
    work.within(COMPLETION + COMPLETION_SETUPS * size_of(model), |work| {
        race(&rest, 1, &mut best, work)
    })?;
    Ok(best.solution)
}

impl Contender for Proposals {
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Outcome> {
        let objective = self.objective.as_ref();
        let job =
            Job { model: &self.model, givens: &self.givens, hint: &[], objective, aim: Aim::Best };
        loop {
            match self.proposer.run(until, work)? {
                Proposal::Values(values) => {
                    let solution = completed(&job, &values, work)?;
                    self.is_last_valid = solution.is_some();
                    if let Some(solution) = solution {
                        return Ok(Outcome::Found(solution));
                    }
                }
                Proposal::Optimal if self.is_last_valid => return Ok(Outcome::Refuted),
                Proposal::Optimal => return Err(Halt::TooLarge),
                Proposal::Paused => return Ok(Outcome::Paused),
            }
        }
    }

    fn beat(&mut self, solution: &[Value], value: i64, work: &mut Work) -> Result<()> {
        self.proposer.beat(solution, value, work)
    }
}
