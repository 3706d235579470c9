//! Decides which engine runs.

mod contenders;
mod cores;
mod incumbent;
mod listing;
mod optimize;
mod projection;
mod proposals;
mod race;
mod splitting;
#[cfg(test)]
mod tests;
mod windows;

use std::sync::Arc;

use contenders::{Aim, Job};
pub use cores::Core;
pub use incumbent::{Improvement, Incumbent};
use listing::{Fresh, Helped, by_learning};
use num_bigint::BigUint;
pub use optimize::minimize;
use projection::Projection;
use proposals::completed;
use race::{first_solution, size_of};

use crate::base::work::{Result, Work};
use crate::domain::{Value, Var};
use crate::model::{Model, Objective};
use crate::queens::bitboard::Bitboard;
use crate::queens::symmetry::Distinct;
use crate::schedule::tuning::listing::PATIENCE;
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
            None => {
                let over = over.as_deref();
                let plain = enumerate::lister(&lower::expand(model, work)?, givens, over, work)?;
                match model.has_predicates() {
                    true => plain,
                    false => Box::new(Helped::new(
                        plain,
                        Fresh::new(model, givens, over),
                        PATIENCE + size_of(model),
                    )),
                }
            }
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
        if let Some(solution) = self.completed_hint(None, work)? {
            return Ok(Some(solution));
        }
        match self.strategy.is_some() || self.on_bitboard {
            true => self.lister(work)?.next(&mut Stats::default(), work),
            false => first_solution(&self.job(None), threads, work),
        }
    }

    fn job<'a>(&'a self, objective: Option<&'a Objective>) -> Job<'a> {
        Job {
            model: &self.model,
            givens: &self.givens,
            hint: &self.hint,
            objective,
            aim: Aim::Best,
        }
    }

    /// A solution that has all of the hint's values, if one is soon found.
    fn completed_hint(
        &self,
        objective: Option<&Objective>,
        work: &mut Work,
    ) -> Result<Option<Vec<Value>>> {
        if self.hint.is_empty() {
            Ok(None)
        } else {
            completed(&self.job(objective), &self.hint, work)
        }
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
            None => count::count(lower::expand(model, work)?, givens, threads, &by_learning, work),
        }
    }
}
