//! Sets up each search that can take part in a race.

use std::sync::Arc;

use super::splitting::Splitter;
use crate::base::work::{Halt, Result, Work};
use crate::constraints::{Constraint, Strength};
use crate::domain::{Value, Var, WORD};
use crate::enumerate::{Copying, Enumerator, Network, SearchStore, Trailing};
use crate::learn::{Learner, Outcome};
use crate::lower::{self, Expansion, Purpose};
use crate::model::{Model, Objective};
use crate::search::{Observer, Search, Space};

pub struct Job<'a> {
    pub model: &'a Arc<Model>,
    pub givens: &'a [(Var, Value)],
    pub hint: &'a [(Var, Value)],
    pub objective: Option<&'a Objective>,
}

pub trait Contender {
    /// Searches on until the meter says `until`.
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Outcome>;

    /// From now on, only solutions that are better than this one count.
    fn beat(&mut self, _solution: &[Value], _value: i64, _work: &mut Work) -> Result<()> {
        Ok(())
    }

    /// No solution that still counts has a lower objective.
    fn bound(&self) -> Option<i64> {
        None
    }

    /// A rough guess at how much of its search is behind it.
    fn progress(&self) -> f64 {
        0.0
    }
}

/// `None` if setting it up shows that there is no solution.
type Setup = Result<Option<Box<dyn Contender>>>;

impl Job<'_> {
    /// The model with its formulas taken apart, and the objective's variable.
    fn expanded(&self, purpose: Purpose, work: &mut Work) -> Result<(Model, Option<Var>)> {
        let mut expansion = Expansion::of(self.model, purpose, work)?;
        let Some(Objective { formula, scope }) = self.objective else {
            return Ok((expansion.model, None));
        };
        let total = expansion.add_parts(formula, scope, work)?;
        Ok((expansion.model, total))
    }
}

/// Wide domains under arithmetic or schedules are split in two. Elsewhere values are tried in turn.
pub fn depth_first(job: &Job, work: &mut Work) -> Setup {
    let splits = |constraint: &Constraint| {
        constraint.rule.strength() == Strength::Partial
            && constraint.rule.offsets().is_none()
            && constraint.scope.iter().any(|&var| job.model.size(var) > WORD / 2)
    };
    if job.objective.is_none() && !job.model.constraints().iter().any(splits) {
        let network = Network::new(&lower::expand(job.model, work)?, work)?;
        return match network.is_small() {
            true => by_values::<Copying>(network, job, work),
            false => by_values::<Trailing>(network, job, work),
        };
    }
    let (mut model, total) = job.expanded(Purpose::DepthFirst, work)?;
    let total = total.map(|var| model.add_rising_copy(var));
    lower::add_precedences(&mut model, work)?;
    let network = Network::new(&Arc::new(model), work)?;
    Ok(match network.is_small() {
        true => {
            Splitter::<Copying>::new(network, job.givens, total, work)?.map(|it| Box::new(it) as _)
        }
        false => {
            Splitter::<Trailing>::new(network, job.givens, total, work)?.map(|it| Box::new(it) as _)
        }
    })
}

fn by_values<S: SearchStore>(network: Network, job: &Job, work: &mut Work) -> Setup {
    let space = Enumerator::<S>::new(Arc::new(network), job.givens, work)?;
    Ok(space.map(|space| Box::new(Search::new(space, true).with_restarts()) as _))
}

/// Pauses a search after each dead end, so that no step is ever taken back, and at a solution.
struct Pausing {
    is_solved: bool,
}

impl<S> Observer<S> for Pausing {
    fn undone(&mut self, _: &S) -> bool {
        true
    }

    fn solved(&mut self, _: &S) -> bool {
        self.is_solved = true;
        true
    }
}

impl<S: SearchStore> Contender for Search<Enumerator<S>> {
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Outcome> {
        let mut pausing = Pausing { is_solved: false };
        while work.spent() < until {
            if !Search::run(self, &mut pausing, work)? {
                return Ok(Outcome::Refuted);
            } else if pausing.is_solved {
                return Ok(Outcome::Found(self.space.solution()));
            }
        }
        Ok(Outcome::Paused)
    }

    fn progress(&self) -> f64 {
        self.fraction_done()
    }
}

/// The learner, with the declared model to judge its solutions by.
struct Checked {
    learner: Learner,
    model: Arc<Model>,
}

pub fn learner(job: &Job, seed: u64, work: &mut Work) -> Setup {
    let (model, total) = job.expanded(Purpose::Learning, work)?;
    let mut learner = Learner::new(model, job.givens, total, seed, work)?;
    learner.iter_mut().for_each(|learner| learner.follow(job.hint));
    Ok(learner.map(|learner| Box::new(Checked { learner, model: job.model.clone() }) as _))
}

impl Contender for Checked {
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Outcome> {
        let outcome = self.learner.run(until, work)?;
        let model = &self.model;
        if let Outcome::Found(values) = &outcome {
            model.raise_errors(model.every_constraint(), |var| Some(values[var]), work)?;
            for constraint in model.constraints() {
                let tuple: Vec<_> = constraint.scope.iter().map(|&var| values[var]).collect();
                if !model.allows(constraint, &tuple, work)? {
                    return Err(Halt::Fault);
                }
            }
        }
        Ok(outcome)
    }

    fn beat(&mut self, solution: &[Value], value: i64, work: &mut Work) -> Result<()> {
        self.learner.beat(solution, value, work)
    }

    fn bound(&self) -> Option<i64> {
        self.learner.bound()
    }
}
