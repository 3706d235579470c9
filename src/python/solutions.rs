//! `Solutions`: a lazy iterator that owns its search.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use super::host::{Runner, out_of_time, pause};
use super::lock::claim;
use super::mappings::Assignment;
use super::model::{Givens, Textbook, model_of};
use crate::model::Model;
use crate::queens::bitboard::Bitboard;
use crate::queens::symmetry::Distinct;
use crate::search::methods::{self, Strategy};
use crate::search::{self, Lister, Search};
use crate::work::{self, Work};

/// Which search to set up when the first solution is asked for.
struct Plan {
    model: Arc<Model>,
    givens: Givens,
    strategy: Option<Strategy>,
    on_bitboard: bool,
    /// The size of the board whose symmetric solutions are left out.
    distinct: Option<usize>,
}

impl Plan {
    fn start(&self, work: &mut Work) -> work::Result<Box<dyn Lister>> {
        let (model, givens) = (self.model.clone(), &self.givens);
        let all: Box<dyn Lister> = match self.strategy {
            Some(strategy) => Box::new(methods::textbook(model, givens, strategy, work)?),
            None if self.on_bitboard => {
                Box::new(Search::new(Bitboard::new(model.variables(), givens), true))
            }
            None => methods::fast(model, givens, work)?,
        };
        Ok(match self.distinct {
            Some(size) => Box::new(Distinct::new(all, size, self.on_bitboard)),
            None => all,
        })
    }
}

#[derive(Default)]
struct Progress {
    lister: Option<Box<dyn Lister>>,
    stats: search::Stats,
    solutions: u64,
    /// Seconds spent searching since the start or the last time-out.
    seconds: f64,
}

/// An iterator over solutions, found as they are asked for. See `Problem.solutions`.
///
/// After Ctrl-C or a time-out, it goes on with no solution lost or repeated.
///
/// >>> solutions = Queens(8).solutions(inference="forward")
/// >>> next(solutions).to_list()
/// [0, 4, 7, 5, 2, 6, 1, 3]
/// >>> solutions.stats.assignments
/// 88
#[pyclass(frozen, module = "csplab._core")]
pub struct Solutions {
    definition: Py<PyAny>,
    plan: Plan,
    time_limit: Option<f64>,
    progress: Mutex<Progress>,
}

#[pymethods]
impl Solutions {
    #[staticmethod]
    #[pyo3(signature = (definition, givens, textbook, time_limit, on_bitboard=false, distinct=None))]
    fn _of(
        definition: Bound<PyAny>,
        givens: Givens,
        textbook: Option<Textbook>,
        time_limit: Option<f64>,
        on_bitboard: bool,
        distinct: Option<usize>,
    ) -> PyResult<Self> {
        let strategy = textbook.map(|options| options.strategy()).transpose()?;
        let plan = Plan { model: model_of(&definition)?, givens, strategy, on_bitboard, distinct };
        let progress = Mutex::default();
        Ok(Self { definition: definition.unbind(), plan, time_limit, progress })
    }

    /// The work done so far.
    #[getter]
    fn stats(&self, py: Python) -> PyResult<Stats> {
        let Progress { stats, solutions, .. } = *claim(py, &self.progress, "iterator")?;
        Ok(Stats::new(stats.assignments, stats.backtracks, stats.prunings, solutions))
    }

    fn __iter__(slf: Bound<Self>) -> Bound<Self> {
        slf
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, Assignment>>> {
        // `list(solutions)` runs no bytecode, so nothing else would pause.
        pause(py)?;
        let definition = self.definition.bind(py);
        let mut progress = claim(py, &self.progress, "iterator")?;
        let Progress { lister, stats, solutions, seconds } = &mut *progress;
        let left = self.time_limit.map(|limit| limit - *seconds);
        if left.is_some_and(|left| left < 0.0) {
            *seconds = 0.0;
            return Err(out_of_time());
        }
        let started = left.map(|_| Instant::now());
        let mut runner = Runner::new(definition, &self.plan.model)?.with_time_limit(left);
        let found = runner.run_briefly(py, |work| match lister {
            Some(lister) => lister.next(stats, work),
            None => lister.insert(self.plan.start(work)?).next(stats, work),
        });
        let found = found.inspect_err(|_| *seconds = 0.0)?;
        let found = found.map(|values| Assignment::create(definition, values)).transpose()?;
        *solutions += u64::from(found.is_some());
        let spent = started.map_or(0.0, |started| started.elapsed().as_secs_f64());
        *seconds = if found.is_some() { *seconds + spent } else { 0.0 };
        Ok(found)
    }

    fn __repr__(&self, py: Python) -> String {
        let found = self
            .stats(py)
            .map_or_else(|_| "searching".into(), |s| format!("{} found so far", s.solutions));
        format!("<Solutions, {found}: use next(), list() or csplab.gallery()>")
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.definition)
    }
}

/// How much work a search has done.
///
/// >>> solutions = Queens(4).solutions(inference="forward")
/// >>> _ = next(solutions)
/// >>> solutions.stats
/// Stats(assignments=8, backtracks=4, prunings=21, solutions=1)
#[pyclass(frozen, eq, hash, get_all, module = "csplab._core")]
#[derive(PartialEq, Hash)]
pub struct Stats {
    /// Consistent values placed, also those that then wiped a domain out.
    assignments: u64,
    /// Assignments undone.
    backtracks: u64,
    /// Values that moves removed from other unassigned variables.
    prunings: u64,
    solutions: u64,
}

#[pymethods]
impl Stats {
    #[new]
    fn new(assignments: u64, backtracks: u64, prunings: u64, solutions: u64) -> Self {
        Self { assignments, backtracks, prunings, solutions }
    }

    fn __getnewargs__(&self) -> (u64, u64, u64, u64) {
        (self.assignments, self.backtracks, self.prunings, self.solutions)
    }

    fn __repr__(&self) -> String {
        let Self { assignments, backtracks, prunings, solutions } = self;
        format!(
            "Stats(assignments={assignments}, backtracks={backtracks}, prunings={prunings}, solutions={solutions})"
        )
    }
}
