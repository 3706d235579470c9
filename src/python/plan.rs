//! A search that is yet to run, with its options read from their names in Python.

use num_bigint::BigUint;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use super::bridge::{Listener, Orders, Progress};
use super::host::Runner;
use super::mappings::Assignment;
use super::model::Model;
use super::optimize::{Minimum, Objective};
use crate::base::threads::ALL_CORES;
use crate::base::work::Work;
use crate::domain::{Value, Var};
use crate::solve;
use crate::textbook::{Counted, Inference, Strategy, ValueOrder, VariableOrder};

pub type Givens = Vec<(Var, Value)>;

#[derive(FromPyObject)]
struct Textbook {
    inference: String,
    variable_order: String,
    value_order: String,
    backjump: bool,
    seed: u64,
    /// For the variable order "listed": each variable's place in the list.
    ranks: Vec<usize>,
    /// For the orders "own".
    orders: Option<Py<PyAny>>,
}

impl Textbook {
    fn strategy(&self) -> PyResult<Strategy> {
        let variable_orders = [
            ("static", VariableOrder::Static),
            ("mrv", VariableOrder::Mrv),
            ("degree", VariableOrder::Degree(Counted::Unassigned)),
            ("degree-all", VariableOrder::Degree(Counted::All)),
            ("mrv+degree", VariableOrder::MrvDegree(Counted::Unassigned)),
            ("mrv+degree-all", VariableOrder::MrvDegree(Counted::All)),
            ("random", VariableOrder::Random),
            ("listed", VariableOrder::Ranked(self.ranks.clone())),
            ("own", VariableOrder::Host),
        ];
        let value_orders = [
            ("static", ValueOrder::Static),
            ("lcv", ValueOrder::Lcv),
            ("random", ValueOrder::Random),
            ("own", ValueOrder::Host),
        ];
        Ok(Strategy {
            inference: inference(&self.inference)?,
            variable_order: named(&self.variable_order, variable_orders)?,
            value_order: named(&self.value_order, value_orders)?,
            backjump: self.backjump,
            seed: self.seed,
        })
    }
}

pub fn inference(name: &str) -> PyResult<Inference> {
    let choices = [
        ("none", Inference::None),
        ("forward", Inference::Forward),
        ("forward-whole", Inference::ForwardWhole),
        ("singleton", Inference::Singleton),
        ("singleton-all", Inference::SingletonAll),
        ("arc", Inference::Arc),
        ("gac", Inference::Gac),
    ];
    named(name, choices)
}

pub fn named<T, const N: usize>(name: &str, choices: [(&str, T); N]) -> PyResult<T> {
    let choice = choices.into_iter().find(|&(known, _)| known == name);
    choice.map(|(_, choice)| choice).ok_or_else(|| PyValueError::new_err(name.to_owned()))
}

#[pyclass(frozen, module = "csplab._core")]
pub struct Plan {
    pub core: solve::Plan,
    model: Py<Model>,
    orders: Option<Py<PyAny>>,
}

impl Plan {
    pub fn runner(&self, py: Python, time_limit: Option<f64>) -> Runner {
        let orders = self.orders.as_ref().map(|orders| Orders { object: orders.clone_ref(py) });
        Runner::new(self.model.bind(py)).with_orders(orders).with_time_limit(time_limit)
    }
}

#[pymethods]
impl Plan {
    #[new]
    #[pyo3(signature = (model, givens, textbook, on_bitboard=false, distinct=None, over=None, hint=Vec::new()))]
    fn new(
        model: Py<Model>,
        givens: Givens,
        textbook: Option<Textbook>,
        on_bitboard: bool,
        distinct: Option<usize>,
        over: Option<Vec<Var>>,
        hint: Givens,
    ) -> PyResult<Self> {
        let strategy = textbook.as_ref().map(Textbook::strategy).transpose()?;
        let core = solve::Plan {
            model: model.get().core.clone(),
            givens,
            hint,
            strategy,
            on_bitboard,
            distinct,
            over,
        };
        Ok(Self { core, model, orders: textbook.and_then(|textbook| textbook.orders) })
    }

    fn solve<'py>(
        &self,
        definition: &Bound<'py, PyAny>,
        threads: usize,
        time_limit: Option<f64>,
    ) -> PyResult<Option<Bound<'py, Assignment>>> {
        let py = definition.py();
        let mut runner = self.runner(py, time_limit);
        let job = |work: &mut Work| self.core.solve(threads, work);
        let found = if threads > 1 { runner.run(py, job) } else { runner.run_briefly(py, job) }?;
        found.map(|values| Assignment::full(definition, values)).transpose()
    }

    fn minimize(
        &self,
        definition: &Bound<PyAny>,
        objective: &Objective,
        threads: usize,
        time_limit: Option<f64>,
        progress: Option<Progress>,
        listener: Option<Listener>,
    ) -> PyResult<Minimum> {
        let py = definition.py();
        let mut known = solve::Incumbent::default();
        let (sender, news) = std::sync::mpsc::channel();
        known.listener = listener.is_some().then_some(sender);
        let runner = self.runner(py, time_limit).with_progress(progress);
        let mut runner = runner.with_listener(listener.zip(Some(news)));
        let outcome = runner
            .run(py, |work| solve::minimize(&self.core, &objective.0, threads, &mut known, work));
        Minimum::of(definition, known, runner.tell_listener(py).and(outcome))
    }

    fn count(
        &self,
        py: Python,
        threads: Option<usize>,
        time_limit: Option<f64>,
        progress: Option<Progress>,
    ) -> PyResult<BigUint> {
        let mut runner = self.runner(py, time_limit).with_progress(progress);
        runner.run(py, |work| self.core.count(threads.unwrap_or(ALL_CORES), work))
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.model)?;
        visit.call(&self.orders)
    }
}
