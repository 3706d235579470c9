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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// One solution, or the best.
    Best,
    /// The same for what is left of a proposal, so that no heuristic is asked again.
    Completion,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub model: &'a Arc<Model>,
    pub givens: &'a [(Var, Value)],
    pub hint: &'a [(Var, Value)],
    pub objective: Option<&'a Objective>,
    pub aim: Aim,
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
pub type Setup = Result<Option<Box<dyn Contender>>>;

/// A job with its formulas taken apart, and its symmetry broken.
pub struct Expanded {
    pub model: Model,
    pub givens: Vec<(Var, Value)>,
    /// The objective's variable.
    pub total: Option<Var>,
}

impl Job<'_> {
    pub fn expanded(&self, purpose: Purpose, work: &mut Work) -> Result<Expanded> {
        let mut expansion = Expansion::of(self.model, purpose, work)?;
        let total = self.objective.map(|it| expansion.add_parts(&it.formula, &it.scope, work));
        let total = total.transpose()?.flatten();
        let mut expanded = Expanded { model: expansion.model, givens: self.givens.to_vec(), total };
        lower::break_symmetry(&mut expanded.model, &mut expanded.givens, total, work)?;
        Ok(expanded)
    }

    pub fn calls_host(&self) -> bool {
        self.model.has_predicates() || self.objective.is_some_and(|it| it.formula.calls_host)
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
    let Expanded { mut model, givens, total } = job.expanded(Purpose::DepthFirst, work)?;
    let total = total.map(|var| model.add_rising_copy(var));
    lower::add_precedences(&mut model, work)?;
    let network = Network::new(&Arc::new(model), work)?;
    Ok(match network.is_small() {
        true => {
            Splitter::<Copying>::new(network, &givens, total, work)?.map(|it| Box::new(it) as _)
        }
        false => {
            Splitter::<Trailing>::new(network, &givens, total, work)?.map(|it| Box::new(it) as _)
        }
    })
}

fn by_values<S: SearchStore>(network: Network, job: &Job, work: &mut Work) -> Setup {
    let space = Enumerator::<S>::new(Arc::new(network), job.givens, work)?;
    Ok(space.map(|space| Box::new(Search::new(space, true).with_restarts()) as _))
}

/// Pauses a search between steps, so that none is ever taken back, and at a solution.
#[derive(Default)]
struct Pausing {
    is_solved: bool,
    steps: u32,
}

impl<S> Observer<S> for Pausing {
    /// A search with no dead ends must still end its turn.
    fn assigned(&mut self, _: &S, _: Var, _: Value) -> bool {
        self.steps = (self.steps + 1) % 16;
        self.steps == 0
    }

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
        let mut pausing = Pausing::default();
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
    let Expanded { mut model, mut givens, total } = job.expanded(Purpose::Learning, work)?;
    if let Some(total) = total {
        lower::break_dominance(&mut model, &mut givens, total, work)?;
    }
    let mut learner = Learner::new(model, &givens, total, seed, work)?;
    learner.iter_mut().for_each(|learner| learner.follow(job.hint));
    Ok(learner.map(|learner| Box::new(Checked { learner, model: job.model.clone() }) as _))
}

impl Contender for Checked {
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Outcome> {
        let outcome = self.learner.run(until, work)?;
        if let Outcome::Found(values) = &outcome {
            self.model.is_solution(values, work)?.then_some(()).ok_or(Halt::Fault)?;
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
