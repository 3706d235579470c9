//! The searches that run to their end in one call.

use num_bigint::BigUint;
use pyo3::prelude::*;

use super::host::Runner;
use super::mappings::Assignment;
use super::model::{Givens, Textbook, model_of};
use crate::count::threads::ALL_CORES;
use crate::cpu::Level;
use crate::queens::{counter, large};
use crate::search::history::Move;
use crate::search::{local, methods, recorder};

type Found<'py> = PyResult<Option<Bound<'py, Assignment>>>;

fn found<'py>(definition: &Bound<'py, PyAny>, values: Option<Vec<u32>>) -> Found<'py> {
    values.map(|values| Assignment::create(definition, values)).transpose()
}

#[pyfunction]
pub fn count(
    definition: &Bound<PyAny>,
    givens: Givens,
    textbook: Option<Textbook>,
    threads: Option<usize>,
    time_limit: Option<f64>,
    progress: Option<Py<PyAny>>,
) -> PyResult<BigUint> {
    let model = model_of(definition)?;
    let strategy = textbook.map(|options| options.strategy()).transpose()?;
    let mut runner =
        Runner::new(definition, &model)?.with_time_limit(time_limit).with_progress(progress);
    runner.run(definition.py(), |work| match strategy {
        Some(strategy) => {
            crate::count::by_listing(methods::textbook(model, &givens, strategy, work)?, work)
        }
        None => crate::count::count(model, &givens, threads.unwrap_or(ALL_CORES), work),
    })
}

#[pyfunction]
pub fn trace(
    definition: &Bound<PyAny>,
    givens: Givens,
    textbook: Textbook,
    all_solutions: bool,
    max_steps: usize,
    time_limit: Option<f64>,
) -> PyResult<(Vec<Move>, bool)> {
    let (model, strategy) = (model_of(definition)?, textbook.strategy()?);
    Runner::new(definition, &model)?.with_time_limit(time_limit).run(definition.py(), |work| {
        recorder::trace(
            methods::textbook(model, &givens, strategy, work)?,
            all_solutions,
            max_steps,
            work,
        )
    })
}

#[pyfunction]
pub fn min_conflicts<'py>(
    definition: &Bound<'py, PyAny>,
    seed: u64,
    max_steps: u64,
    time_limit: Option<f64>,
) -> Found<'py> {
    let model = model_of(definition)?;
    let mut runner = Runner::new(definition, &model)?.with_time_limit(time_limit);
    found(
        definition,
        runner.run(definition.py(), |work| local::min_conflicts(&model, seed, max_steps, work))?,
    )
}

#[pyfunction]
pub fn queens_min_conflicts<'py>(
    definition: &Bound<'py, PyAny>,
    size: usize,
    seed: u64,
    max_steps: u64,
    time_limit: Option<f64>,
) -> Found<'py> {
    let mut runner = Runner::default().with_time_limit(time_limit);
    found(
        definition,
        runner.run(definition.py(), |work| large::min_conflicts(size, seed, max_steps, work))?,
    )
}

#[pyfunction]
pub fn queens_by_formula<'py>(definition: &Bound<'py, PyAny>, size: u32) -> Found<'py> {
    found(definition, definition.py().detach(|| large::by_formula(size)))
}

/// The tables for counting one size of empty board, part by part.
#[pyclass(frozen, module = "csplab._core")]
pub struct QueensCounter(counter::Counter);

#[pymethods]
impl QueensCounter {
    #[new]
    fn new(py: Python, size: usize, time_limit: Option<f64>) -> PyResult<Self> {
        let mut runner = Runner::default().with_time_limit(time_limit);
        runner.run(py, |work| counter::Counter::new(size, Level::best(), work)).map(Self)
    }

    #[staticmethod]
    fn parts(size: usize) -> usize {
        counter::parts(size)
    }

    fn count(
        &self,
        py: Python,
        parts: (usize, usize),
        threads: Option<usize>,
        time_limit: Option<f64>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<BigUint> {
        let mut runner = Runner::default().with_time_limit(time_limit).with_progress(progress);
        runner.run(py, |work| self.0.count(parts.0..parts.1, threads.unwrap_or(ALL_CORES), work))
    }
}
