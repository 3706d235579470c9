//! `State`: the latest moment of a history, which can add to it.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::host::{ConflictError, Runner};
use super::lock::claim;
use super::model::{Givens, inference, model_of};
use super::moment::{Moment, Origin, Step};
use super::view::{Object, View, ask, definition, variables};
use crate::domain::{Store, Value, Var};
use crate::search::history::{History, Move};
use crate::search::stepper::Stepper;
use crate::work::Work;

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
