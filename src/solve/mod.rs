//! Decides which engine runs.

mod contenders;
mod cores;
mod incumbent;
mod optimize;
mod projection;
mod race;
mod splitting;

use std::sync::Arc;

use contenders::Job;
pub use cores::Core;
pub use incumbent::{Improvement, Incumbent};
use num_bigint::BigUint;
pub use optimize::minimize;
use projection::Projection;
use race::{first_solution, size_of};

use crate::base::work::{Result, Work};
use crate::domain::{Value, Var};
use crate::model::{Model, Objective};
use crate::queens::bitboard::Bitboard;
use crate::queens::symmetry::Distinct;
use crate::schedule::tuning::race::{HINT, HINT_SETUPS};
use crate::search::{Lister, Search, Stats};
use crate::textbook::{Backtracking, Strategy};
use crate::{count, enumerate, lower};

/// A search that is yet to be set up.
pub struct Plan {
    pub model: Arc<Model>,
    pub givens: Vec<(Var, Value)>,
    /// Values to try first, for variables that are not given. They bind nothing.
    pub hint: Vec<(Var, Value)>,
    /// With none, the default method runs.
    pub strategy: Option<Strategy>,
    /// Whether the model is just a small queens board.
    pub on_bitboard: bool,
    /// The size of the board whose symmetric solutions are left out.
    pub distinct: Option<usize>,
    /// The variables that solutions are cut down to.
    pub over: Option<Vec<Var>>,
}

impl Plan {
    pub fn lister(&self, work: &mut Work) -> Result<Box<dyn Lister>> {
        let Self { model, givens, over, .. } = self;
        let mut all: Box<dyn Lister> = match &self.strategy {
            Some(strategy) => {
                Box::new(Backtracking::search(model.clone(), givens, strategy, None, work)?)
            }
            None if self.on_bitboard => {
                Box::new(Search::new(Bitboard::new(model.variables(), givens), true))
            }
            None => enumerate::lister(&lower::expand(model, work)?, givens, over.as_deref(), work)?,
        };
        if let Some(size) = self.distinct {
            all = Box::new(Distinct::new(all, size, self.on_bitboard));
        }
        if let Some(over) = over.clone() {
            all = Box::new(Projection {
                all,
                over,
                seen: self.strategy.is_some().then(Default::default),
            });
        }
        Ok(all)
    }

    pub fn solve(&self, threads: usize, work: &mut Work) -> Result<Option<Vec<Value>>> {
        if let Some(solution) = self.completed_hint(work)? {
            return Ok(Some(solution));
        }
        match self.strategy.is_some() || self.on_bitboard {
            true => self.lister(work)?.next(&mut Stats::default(), work),
            false => first_solution(&self.job(None), threads, work),
        }
    }

    fn job<'a>(&'a self, objective: Option<&'a Objective>) -> Job<'a> {
        Job { model: &self.model, givens: &self.givens, hint: &self.hint, objective }
    }

    /// A solution that has all of the hint's values, if one is soon found.
    fn completed_hint(&self, work: &mut Work) -> Result<Option<Vec<Value>>> {
        if self.hint.is_empty() {
            return Ok(None);
        }
        let givens = [&self.givens[..], &self.hint].concat();
        let job = Job { givens: &givens, hint: &[], ..self.job(None) };
        let budget = HINT + HINT_SETUPS * size_of(&self.model);
        work.within(budget, |work| first_solution(&job, 1, work)).map(Option::flatten)
    }

    pub fn count(&self, threads: usize, work: &mut Work) -> Result<BigUint> {
        let model = &self.model;
        let givens = &self.givens;
        if self.over.is_some() {
            let mut lister = self.lister(work)?;
            let mut count = 0u64;
            while lister.next(&mut Stats::default(), work)?.is_some() {
                count += 1;
            }
            return Ok(count.into());
        }
        match &self.strategy {
            Some(strategy) => count::by_listing(
                Backtracking::search(model.clone(), givens, strategy, None, work)?,
                work,
            ),
            None => count::count(lower::expand(model, work)?, givens, threads, work),
        }
    }
}
