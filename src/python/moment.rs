//! Moments in a history of moves: what a `State` and its `Step`s have in common.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use super::host::Runner;
use super::lock::claim;
use super::mappings::{Assignment, Domains};
use super::model::Givens;
use super::view::{Object, View, ask, definition, variables};
use crate::domain::{Cause, Store, Value, Var};
use crate::model::Model;
use crate::search::history::{self, History, Move};
use crate::search::stepper::Stepper;
use crate::work::{self, Work};

/// How a history began.
pub struct Origin {
    pub model: Arc<Model>,
    pub givens: Givens,
    pub inference: String,
}

/// A point in a history: after a number of steps, or after all that there are by now.
#[pyclass(frozen, subclass, extends = View, module = "csplab._core")]
pub struct Moment {
    pub origin: Arc<Origin>,
    pub history: Arc<Mutex<History>>,
    pub steps: Option<usize>,
}

impl Moment {
    pub fn with_history<T: Send>(
        slf: &Bound<Self>,
        mut job: impl FnMut(&mut History, &mut Work) -> work::Result<T> + Send,
    ) -> PyResult<T> {
        let mut runner = Runner::new(&definition(slf)?, &slf.get().origin.model)?;
        let history = &mut *claim(slf.py(), &slf.get().history, "state")?;
        runner.run_briefly(slf.py(), |work| job(history, work))
    }

    pub fn look<T: Send>(slf: &Bound<Self>, read: impl Fn(&Stepper) -> T + Sync) -> PyResult<T> {
        let steps = slf.get().steps;
        Self::with_history(slf, |history, work| {
            Ok(read(history.after(steps.unwrap_or(history.steps().len()), work)?))
        })
    }

    fn names<'py>(
        slf: &Bound<'py, Self>,
        which: impl Fn(&Stepper) -> Vec<Var> + Sync,
    ) -> Object<'py> {
        variables(slf)?.call_method1("names_at", (Self::look(slf, which)?,))
    }

    fn at(slf: &Bound<Self>, steps: usize) -> PyResult<PyClassInitializer<Self>> {
        let (origin, history) = (slf.get().origin.clone(), slf.get().history.clone());
        Ok(View::of(&definition(slf)?).add_subclass(Self { origin, history, steps: Some(steps) }))
    }
}

#[pymethods]
impl Moment {
    /// Each variable's remaining values; `[]` for an assigned one.
    #[getter]
    fn domains<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Domains>> {
        let now = Self::_after(slf, slf.get()._length(slf.py())?)?;
        Domains::create(&definition(slf)?, Self::look(&now, Stepper::printed)?, Some(now.into()))
    }

    /// The assigned variables and their values.
    #[getter]
    fn assignment<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Assignment>> {
        Assignment::create(
            &definition(slf)?,
            Self::look(slf, |now| Assignment::partial(now.assignment()))?,
        )
    }

    /// The variables that have no value yet.
    #[getter]
    fn unassigned<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        Self::names(slf, |now| {
            (0..now.model.variables()).filter(|&var| now.value(var).is_none()).collect()
        })
    }

    /// The unassigned variables that have no value left: any one makes this a dead end.
    #[getter]
    fn wiped_out<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        Self::names(slf, Stepper::wiped_out)
    }

    /// Whether every variable has a value.
    #[getter]
    fn is_solved(slf: &Bound<Self>) -> PyResult<bool> {
        Self::look(slf, |now| now.assignment().iter().rev().all(Option::is_some))
    }

    /// A sentence on what ruled the value out, or `None` if nothing has.
    ///
    /// >>> Queens(8).start({7: 2}).why(3, 6)
    /// 'column 3 cannot take row 6: the queen at column 7, row 2 attacks it along a diagonal'
    fn why<'py>(
        slf: &Bound<'py, Self>,
        variable: &Bound<'py, PyAny>,
        value: &Bound<'py, PyAny>,
    ) -> Object<'py> {
        definition(slf)?.call_method1("why", (slf, variable, value))
    }

    /// Whether some variable has no legal value left, shown or not.
    fn _is_stuck(slf: &Bound<Self>) -> PyResult<bool> {
        Self::look(slf, |now| (0..now.model.variables()).any(|var| now.legal().size(var) == 0))
    }

    fn _values(slf: &Bound<Self>, scope: Vec<Var>) -> PyResult<Vec<Option<Value>>> {
        Self::look(slf, |now| scope.iter().map(|&var| now.value(var)).collect())
    }

    fn _cause(slf: &Bound<Self>, var: Var, value: Value) -> PyResult<Option<(&'static str, u32)>> {
        Ok(Self::look(slf, |now| now.legal().cause_of(var, value))?.map(|cause| match cause {
            Cause::Assigned => ("assigned", 0),
            Cause::Breaks(constraint) => ("breaks", constraint),
            Cause::Unsupported(constraint) => ("unsupported", constraint),
            Cause::NoPartner(var) => ("no partner", var),
        }))
    }

    /// The givens and the inference that the history began with.
    fn _origin(&self) -> (Givens, &str) {
        (self.origin.givens.clone(), &self.origin.inference)
    }

    fn _length(&self, py: Python) -> PyResult<usize> {
        self.steps.map_or_else(|| Ok(claim(py, &self.history, "state")?.steps().len()), Ok)
    }

    /// The moves up to this moment, `None` for an undo.
    fn _moves(&self, py: Python) -> PyResult<Vec<Move>> {
        let length = self._length(py)?;
        let made = |step: &history::Step| (!step.is_undo).then_some((step.var, step.value));
        Ok(claim(py, &self.history, "state")?.steps()[..length].iter().map(made).collect())
    }

    /// The moment after this many steps.
    pub fn _after<'py>(slf: &Bound<'py, Self>, steps: usize) -> PyResult<Bound<'py, Self>> {
        Bound::new(slf.py(), Self::at(slf, steps)?)
    }

    pub fn _step<'py>(slf: &Bound<'py, Self>, index: usize) -> PyResult<Bound<'py, Step>> {
        let step = claim(slf.py(), &slf.get().history, "state")?.steps()[index];
        Bound::new(slf.py(), Self::at(slf, index + 1)?.add_subclass(Step(step)))
    }

    fn __repr__<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        ask(slf, "summary")
    }
}

/// One move, with the domains and the assignment after it.
///
/// >>> step = Queens(4).start().assign(0, 1)
/// >>> step.kind, step.variable, step.value, step.pruned
/// ('assign', 0, 1, {1: [0, 1, 2], 2: [1, 3], 3: [1]})
#[pyclass(frozen, extends = Moment, module = "csplab._core")]
pub struct Step(history::Step);

#[pymethods]
impl Step {
    /// `"assign"` or `"undo"`.
    #[getter]
    fn kind(&self) -> &'static str {
        if self.0.is_undo { "undo" } else { "assign" }
    }

    #[getter]
    fn variable<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        variables(slf)?.getattr("names")?.get_item(slf.get().0.var)
    }

    #[getter]
    fn value<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        variables(slf)?.call_method1("value_at", (slf.get().0.var, slf.get().0.value))
    }

    /// The values that the move took from each other variable; empty for an undo.
    #[getter]
    fn pruned<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        let (pruned, variables) = (PyDict::new(slf.py()), variables(slf)?);
        if !slf.get().0.is_undo {
            let lost = Moment::look(slf.as_super(), |now| now.shown().recently_pruned())?;
            for lost in lost.chunk_by(|a, b| a.0 == b.0) {
                let (var, values) =
                    (lost[0].0, PyList::new(slf.py(), lost.iter().map(|cell| cell.1))?);
                let name = variables.getattr("names")?.get_item(var)?;
                pruned.set_item(name, variables.call_method1("values_at", (var, values))?)?;
            }
        }
        Ok(pruned)
    }

    fn __eq__(slf: &Bound<Self>, other: &Bound<Self>) -> PyResult<bool> {
        for field in ["kind", "variable", "value", "assignment", "domains"] {
            if !slf.getattr(field)?.eq(other.getattr(field)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
