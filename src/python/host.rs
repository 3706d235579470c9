//! Runs the core for Python: releases the GIL, minds Ctrl-C and the clock, and calls predicates.

use std::cell::Cell;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::bridge::{LimitError, Listener, Orders, Progress, TimeLimitError};
use super::model::Model;
use crate::base::work::{self, Halt, Host, OnError, Position, Work};
use crate::solve::Improvement;

/// How often a running job comes back to Python for signals and progress.
const VISIT_INTERVAL: Duration = Duration::from_millis(20);
/// The work, under a millisecond, that is not worth releasing the GIL for.
const BRIEF: u64 = 1 << 17;
/// Setting up a search makes tables of up to so many bytes for each variable or constraint.
const TABLE_BYTES: usize = 256;

#[derive(Default)]
pub struct Runner {
    /// Only a model that has functions to call.
    model: Option<Py<Model>>,
    extra_headroom: usize,
    orders: Option<Orders>,
    deadline: Option<Instant>,
    progress: Option<Progress>,
    bounds: Option<(Option<i64>, i64)>,
    /// Any thread may find an improvement, but only this one calls Python.
    listener: Option<(Listener, Receiver<Improvement>)>,
    next_visit: Option<Instant>,
    error: Option<PyErr>,
}

impl Runner {
    pub fn new(model: &Bound<Model>) -> Self {
        let core = &model.get().core;
        let extra_headroom = TABLE_BYTES * core.variables().max(core.constraints().len());
        let model = (!model.get().calls.is_empty()).then(|| model.clone().unbind());
        Self { model, extra_headroom, ..Self::default() }
    }

    pub fn with_orders(self, orders: Option<Orders>) -> Self {
        Self { orders, ..self }
    }

    fn calls_python(&self) -> bool {
        self.model.is_some() || self.orders.is_some()
    }

    pub fn with_time_limit(self, seconds: Option<f64>) -> Self {
        let limit = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds.max(0.0)).ok());
        Self { deadline: limit.and_then(|limit| Instant::now().checked_add(limit)), ..self }
    }

    pub fn with_progress(self, progress: Option<Progress>) -> Self {
        Self { progress, ..self }
    }

    pub fn with_listener(self, listener: Option<(Listener, Receiver<Improvement>)>) -> Self {
        Self { listener, ..self }
    }

    /// Passes on the improvements that are waiting. After an error it passes on no more.
    pub fn tell_listener(&mut self, py: Python) -> PyResult<()> {
        let Some((listener, news)) = self.listener.take() else { return Ok(()) };
        let waiting: Vec<_> = news.try_iter().collect();
        waiting.into_iter().try_for_each(|improvement| listener.tell(py, improvement))?;
        self.listener = Some((listener, news));
        Ok(())
    }

    /// Runs a job without the GIL, unless it has users' functions to call.
    pub fn run<T: Send>(
        &mut self,
        py: Python,
        job: impl FnOnce(&mut Work) -> work::Result<T> + Send,
    ) -> PyResult<T> {
        if self.calls_python() {
            return self.run_here(py, job);
        }
        py.detach(|| job(&mut Work::new(self))).map_err(|halt| self.explain(halt))
    }

    /// Runs a job with the GIL, which it shares as the interpreter would.
    pub fn run_here<T>(
        &mut self,
        _: Python,
        job: impl FnOnce(&mut Work) -> work::Result<T>,
    ) -> PyResult<T> {
        job(&mut Work::new(self)).map_err(|halt| self.explain(halt))
    }

    /// Runs a job that is usually quick, and releases the GIL only if it is not. The job is then
    /// halted and called again.
    pub fn run_briefly<T: Send>(
        &mut self,
        py: Python,
        mut job: impl FnMut(&mut Work) -> work::Result<T> + Send,
    ) -> PyResult<T> {
        if !self.calls_python() {
            let outcome = Work::new(self).within(BRIEF, &mut job);
            if let Some(done) = outcome.map_err(|halt| self.explain(halt))? {
                return Ok(done);
            }
        }
        self.run(py, job)
    }

    fn explain(&mut self, halt: Halt) -> PyErr {
        self.error.take().filter(|_| halt == Halt::Host).unwrap_or_else(|| {
            if halt == Halt::Fault {
                return PyRuntimeError::new_err(
                    "csplab found a solution that fails its own check; please report this bug",
                );
            }
            if halt == Halt::UnknownRule {
                return PyRuntimeError::new_err("the core has no rule of this kind with such arguments; register it, and build again");
            }
            LimitError::new_err(match halt {
                Halt::TooWide => format!(
                    "going on would mean trying each value of a domain that has over {}; \
                     give that variable a narrower range",
                    crate::domain::MAX_LISTED
                ),
                Halt::Creeping => "some constraints keep narrowing each other's variables by a few \
                     values at a time, which would take too long; give those variables narrower ranges"
                    .into(),
                Halt::Beyond32Bits => "a sum or other part of an expression spans over 2**31 \
                     numbers, too many for a 32-bit Python such as a browser's; use smaller \
                     numbers, round any floats, or install csplab on your computer"
                    .into(),
                _ => "going on would take too much memory; try smaller domains or fewer variables"
                    .into(),
            })
        })
    }

    fn ask<T>(
        &mut self,
        ask: impl FnOnce(&Self, Python) -> Option<PyResult<T>>,
    ) -> work::Result<T> {
        self.check_clock()?;
        Python::attach(|py| ask(self, py)).ok_or(Halt::Host)?.map_err(|error| self.halt(error))
    }

    fn halt(&mut self, error: PyErr) -> Halt {
        self.error = Some(error);
        Halt::Host
    }

    fn check_clock(&mut self) -> work::Result<()> {
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(self.halt(out_of_time())),
            _ => Ok(()),
        }
    }

    fn visit(&mut self, py: Python, progress: f64) -> PyResult<()> {
        pause(py)?;
        self.tell_listener(py)?;
        self.progress.iter().try_for_each(|listener| listener.report(py, progress, self.bounds))
    }
}

/// Does what the interpreter does between bytecodes: notices Ctrl-C, and lets other threads run.
pub fn pause(py: Python) -> PyResult<()> {
    thread_local!(static LAST_TURN: Cell<Instant> = Cell::new(Instant::now()));
    // Python hands the GIL over only to a thread that has waited 5 ms without seeing it released,
    // so releasing it more often would starve that thread.
    if LAST_TURN.get().elapsed() >= VISIT_INTERVAL {
        py.detach(|| ());
        LAST_TURN.set(Instant::now());
    }
    py.check_signals()
}

pub fn out_of_time() -> PyErr {
    TimeLimitError::new_err("gave up: the time_limit ran out before the search had finished")
}

impl Host for Runner {
    fn poll(&mut self, progress: f64) -> work::Result<()> {
        self.check_clock()?;
        let now = Instant::now();
        if now < *self.next_visit.get_or_insert(now + VISIT_INTERVAL) {
            return Ok(());
        }
        let visited = Python::attach(|py| self.visit(py, progress));
        self.next_visit = Some(Instant::now() + VISIT_INTERVAL);
        visited.map_err(|error| self.halt(error))
    }

    fn extra_headroom(&self) -> usize {
        self.extra_headroom
    }

    fn test(&mut self, predicate: usize, tuple: &[usize], on_error: OnError) -> work::Result<bool> {
        self.ask(|this, py| {
            Some(this.model.as_ref()?.get().calls[predicate].test(py, tuple, on_error))
        })
    }

    fn evaluate(
        &mut self,
        function: usize,
        inputs: &[i64],
        on_error: OnError,
    ) -> work::Result<Option<i64>> {
        self.ask(|this, py| {
            Some(this.model.as_ref()?.get().calls[function].evaluate(py, inputs, on_error))
        })
    }

    fn report_bounds(&mut self, best: Option<i64>, bound: i64) {
        self.bounds = Some((best, bound));
    }

    fn choose_variable(&mut self, position: Position) -> work::Result<usize> {
        self.ask(|this, py| Some(this.orders.as_ref()?.choose_variable(py, position)))
    }

    fn order_values(&mut self, position: Position, var: usize) -> work::Result<Vec<usize>> {
        self.ask(|this, py| Some(this.orders.as_ref()?.order_values(py, position, var)))
    }
}
