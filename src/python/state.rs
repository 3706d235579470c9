//! `State` and `Step`: moments in one history of moves.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use super::host::{ConflictError, Runner};
use super::lock::claim;
use super::mappings::{Assignment, Domains};
use super::model::{Givens, inference, model_of};
use super::view::{Object, View, ask, definition, variables};
use crate::domain::{Cause, Store, Value, Var};
use crate::model::Model;
use crate::search::history::{self, History, Move};
use crate::search::stepper::Stepper;
use crate::work::{self, Work};

/// How a history began.
struct Origin {
    model: Arc<Model>,
    givens: Givens,
    inference: String,
}

/// A point in a history: after a number of steps, or after all that there are by now.
#[pyclass(frozen, subclass, extends = View, module = "csplab._core")]
pub struct Moment {
    origin: Arc<Origin>,
    history: Arc<Mutex<History>>,
    steps: Option<usize>,
}

impl Moment {
    fn with_history<T: Send>(
        slf: &Bound<Self>,
        mut job: impl FnMut(&mut History, &mut Work) -> work::Result<T> + Send,
    ) -> PyResult<T> {
        let mut runner = Runner::new(&definition(slf)?, &slf.get().origin.model)?;
        let history = &mut *claim(slf.py(), &slf.get().history, "state")?;
        runner.run_briefly(slf.py(), |work| job(history, work))
    }

    fn look<T: Send>(slf: &Bound<Self>, read: impl Fn(&Stepper) -> T + Sync) -> PyResult<T> {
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
    fn _after<'py>(slf: &Bound<'py, Self>, steps: usize) -> PyResult<Bound<'py, Self>> {
        Bound::new(slf.py(), Self::at(slf, steps)?)
    }

    fn _step<'py>(slf: &Bound<'py, Self>, index: usize) -> PyResult<Bound<'py, Step>> {
        let step = claim(slf.py(), &slf.get().history, "state")?.steps()[index];
        Bound::new(slf.py(), Self::at(slf, index + 1)?.add_subclass(Step(step)))
    }

    fn __repr__<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        ask(slf, "summary")
    }
}

/// A partial assignment that you extend and take back one move at a time. See `Problem.start`.
///
/// >>> state = Queens(8).start()
/// >>> state.assign(7, 2).pruned[6]
/// [1, 2, 3]
/// >>> state.count()
/// 16
#[pyclass(frozen, extends = Moment, module = "csplab._core")]
pub struct State;

impl State {
    fn create<'py>(
        definition: &Bound<'py, PyAny>,
        origin: Arc<Origin>,
        history: History,
    ) -> PyResult<Bound<'py, Self>> {
        let moment = Moment { origin, history: Arc::new(Mutex::new(history)), steps: None };
        Bound::new(definition.py(), View::of(definition).add_subclass(moment).add_subclass(Self))
    }

    fn search<'py>(
        slf: &Bound<'py, Self>,
        method: &str,
        options: Option<&Bound<'py, PyDict>>,
    ) -> Object<'py> {
        let givens: Givens = Moment::look(slf.as_super(), |now| {
            (0..now.model.variables()).filter_map(|var| Some((var, now.value(var)?))).collect()
        })?;
        let options = options.map_or_else(|| PyDict::new(slf.py()), Bound::clone);
        definition(slf)?.call_method1(method, (givens, options))
    }
}

#[pymethods]
impl State {
    /// The state after `givens` and `moves`, with the index of the first given that is ruled out.
    #[staticmethod]
    fn _start<'py>(
        definition: &Bound<'py, PyAny>,
        givens: Givens,
        inference: String,
        moves: Vec<Move>,
    ) -> PyResult<(Bound<'py, Self>, Option<usize>)> {
        let (model, kind) = (model_of(definition)?, self::inference(&inference)?);
        let start = |work: &mut Work| Stepper::new(model.clone(), kind, &givens, work);
        let (stepper, conflict) = Runner::new(definition, &model)?.run(definition.py(), start)?;
        let mut history = History::new(stepper);
        moves.into_iter().for_each(|made| _ = history.record(made));
        Ok((
            Self::create(definition, Arc::new(Origin { model, givens, inference }), history)?,
            conflict,
        ))
    }

    /// Makes a move and gives its `Step`. One that is ruled out raises `ConflictError`.
    ///
    /// >>> Queens(4).start().assign(0, 1).domains
    /// {0: [], 1: [3], 2: [0, 2], 3: [0, 2, 3]}
    fn assign<'py>(
        slf: &Bound<'py, Self>,
        variable: &Bound<'py, PyAny>,
        value: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, Step>> {
        let (var, value): (Var, Value) =
            variables(slf)?.call_method1("locate", (variable, value))?.extract()?;
        let made = Moment::with_history(slf.as_super(), |history, work| {
            let index = history.steps().len();
            let now = history.after(index, work)?;
            if now.value(var).is_some() || !now.legal().contains(var, value) {
                return Ok(Err(index));
            }
            history.assign(var, value, work).map(|()| Ok(index))
        })?;
        made.map_or_else(
            |steps| {
                let then = Moment::_after(slf.as_super(), steps)?;
                Err(ConflictError::new_err(
                    definition(slf)?.call_method1("refusal", (then, var, value))?.unbind(),
                ))
            },
            |index| Moment::_step(slf.as_super(), index),
        )
    }

    /// Takes back the last move that still stands, and gives the `Step` of doing so.
    ///
    /// >>> state = Queens(4).start()
    /// >>> _ = state.assign(0, 1)
    /// >>> state.undo().unassigned
    /// [0, 1, 2, 3]
    fn undo<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Step>> {
        let mut history = claim(slf.py(), &slf.as_super().get().history, "state")?;
        let index = history.steps().len();
        if !history.record(None) {
            return Err(ConflictError::new_err("there is no move to undo"));
        }
        drop(history);
        Moment::_step(slf.as_super(), index)
    }

    /// The `Trace` of the moves so far, undos included.
    #[getter]
    fn trace<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        ask(slf, "trace_of")
    }

    /// An independent state with the same moves.
    ///
    /// >>> state = Queens(4).start()
    /// >>> _ = state.copy().assign(0, 1)
    /// >>> state.assignment
    /// {}
    fn copy<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        let moment = slf.as_super().get();
        let history = claim(slf.py(), &moment.history, "state")?.clone();
        Self::create(&definition(slf)?, moment.origin.clone(), history)
    }

    fn __copy__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        Self::copy(slf)
    }

    /// As `Problem.solve`, going on from this state.
    ///
    /// >>> Queens(4).start({0: 2}).solve().to_list()
    /// [2, 0, 3, 1]
    #[pyo3(signature = (**options))]
    fn solve<'py>(slf: &Bound<'py, Self>, options: Option<&Bound<'py, PyDict>>) -> Object<'py> {
        Self::search(slf, "solve", options)
    }

    /// As `Problem.solutions`, going on from this state.
    ///
    /// >>> list(Queens(4).start({0: 2}).solutions())
    /// [{0: 2, 1: 0, 2: 3, 3: 1}]
    #[pyo3(signature = (**options))]
    fn solutions<'py>(slf: &Bound<'py, Self>, options: Option<&Bound<'py, PyDict>>) -> Object<'py> {
        Self::search(slf, "solutions", options)
    }

    /// As `Problem.count`, going on from this state.
    ///
    /// >>> Queens(8).start({7: 2, 0: 7}).count()
    /// 0
    #[pyo3(signature = (**options))]
    fn count<'py>(slf: &Bound<'py, Self>, options: Option<&Bound<'py, PyDict>>) -> Object<'py> {
        Self::search(slf, "count", options)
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
