//! Every call from the core into Python. The protocols in `_core.pyi` type the other side.

use std::ops::Range;

use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyList, PyTuple};
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::base::work::{OnError, Position};
use crate::domain::{Value, Var};
use crate::solve::Improvement;

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

pyo3::import_exception!(csplab, ConflictError);
pyo3::import_exception!(csplab, LimitError);
pyo3::import_exception!(csplab, TimeLimitError);

/// Rising intervals of values, as Python takes them.
pub type Runs = Vec<(Value, Value)>;

pub fn runs(ranges: impl IntoIterator<Item = Range<Value>>) -> Runs {
    ranges.into_iter().map(|range| (range.start, range.end)).collect()
}

/// The table between users' names and values and the core's indices.
pub struct Labels<'py> {
    object: Bound<'py, PyAny>,
}

impl<'py> Labels<'py> {
    pub fn of(definition: &Bound<'py, PyAny>) -> PyResult<Self> {
        definition.getattr(intern!(definition.py(), "variables")).map(|object| Self { object })
    }

    pub fn find(&self, name: &Bound<PyAny>) -> PyResult<Option<Var>> {
        self.object.call_method1(intern!(self.object.py(), "find"), (name,))?.extract()
    }

    pub fn names(&self) -> Object<'py> {
        self.object.getattr(intern!(self.object.py(), "names"))
    }

    pub fn names_at(&self, vars: &[Var]) -> Object<'py> {
        self.object.call_method1(intern!(self.object.py(), "names_at"), (vars,))
    }

    pub fn value_at(&self, var: Var, value: Value) -> Object<'py> {
        self.object.call_method1(intern!(self.object.py(), "value_at"), (var, value))
    }

    /// A list of the values, unless they are too many.
    pub fn values_in(&self, var: Var, runs: Runs) -> Object<'py> {
        self.object.call_method1(intern!(self.object.py(), "values_in"), (var, runs))
    }

    /// A value for each variable, from indices with -1 for none.
    pub fn decode(&self, values: Bound<'py, PyList>, missing: Option<Py<PyAny>>) -> Object<'py> {
        let method = intern!(self.object.py(), "decode");
        match missing {
            Some(missing) => self.object.call_method1(method, (values, missing)),
            None => self.object.call_method1(method, (values,)),
        }
    }

    /// The same as a dict, without the variables that have no value.
    pub fn assigned(&self, values: Bound<'py, PyList>) -> PyResult<Bound<'py, PyDict>> {
        Ok(self
            .object
            .call_method1(intern!(self.object.py(), "assigned"), (values,))?
            .cast_into()?)
    }

    /// Whether equal indices mean equal things in both.
    pub fn same_as(&self, other: &Self) -> PyResult<bool> {
        self.object.call_method1("same_as", (&other.object,))?.is_truthy()
    }
}

/// Calls one of the functions that word, draw and pickle the core's classes.
pub fn shown<'py>(py: Python<'py>, function: &str, arguments: impl PyCallArgs<'py>) -> Object<'py> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let module =
        MODULE.get_or_try_init(py, || py.import("csplab._views.snapshots").map(Bound::unbind))?;
    module.bind(py).getattr(function)?.call1(arguments)
}

pub fn copy_of<'py>(view: &Bound<'py, PyAny>) -> Object<'py> {
    view.call_method0(intern!(view.py(), "__copy__"))
}

/// A node of an expression.
pub struct Node<'py> {
    pub object: Bound<'py, PyAny>,
}

impl<'py> Node<'py> {
    pub fn items(&self) -> Object<'py> {
        self.object.getattr(intern!(self.object.py(), "_items"))
    }

    pub fn kind(&self) -> Object<'py> {
        self.object.getattr(intern!(self.object.py(), "_kind"))
    }

    pub fn arguments(&self) -> Object<'py> {
        self.object.getattr(intern!(self.object.py(), "_arguments"))
    }

    pub fn form(&self) -> Object<'py> {
        self.object.getattr(intern!(self.object.py(), "_form"))
    }

    /// Equal for two objects that are one variable: its problem, its name and its domain.
    pub fn variable_key(&self) -> PyResult<Bound<'py, PyTuple>> {
        let node = &self.object;
        let py = self.object.py();
        let domain = node.getattr(intern!(py, "_domain"))?.as_ptr().addr();
        (node.getattr(intern!(py, "_problem_id"))?, node.getattr(intern!(py, "name"))?, domain)
            .into_pyobject(py)
    }
}

/// Keeps Python's collector of cycles off until it is dropped. Steps are no garbage, but making so
/// many would have it go through the whole model again and again.
pub struct CollectorPause<'py> {
    gc: Bound<'py, PyModule>,
}

impl<'py> CollectorPause<'py> {
    /// `None` if it is off already.
    pub fn begin(py: Python<'py>) -> PyResult<Option<Self>> {
        let gc = py.import("gc")?;
        if !gc.call_method0("isenabled")?.is_truthy()? {
            return Ok(None);
        }
        gc.call_method0("disable")?;
        Ok(Some(Self { gc }))
    }
}

impl Drop for CollectorPause<'_> {
    fn drop(&mut self) {
        _ = self.gc.call_method0("enable");
    }
}

/// A user's function that is called during search.
pub struct Call {
    call: Py<PyAny>,
    function: Py<PyAny>,
    /// The labels of each variable's values.
    domains: Vec<Py<PyAny>>,
}

impl FromPyObject<'_, '_> for Call {
    type Error = PyErr;

    fn extract(call: Borrowed<PyAny>) -> PyResult<Self> {
        let function = call.getattr("function")?.unbind();
        let domains = call.getattr("domains")?.extract()?;
        Ok(Self { call: call.to_owned().unbind(), function, domains })
    }
}

impl Call {
    pub fn test(&self, py: Python, tuple: &[Value], on_error: OnError) -> PyResult<bool> {
        let labels =
            self.domains.iter().zip(tuple).map(|(labels, &at)| labels.bind(py).get_item(at));
        let arguments = PyTuple::new(py, labels.collect::<PyResult<Vec<_>>>()?)?;
        let ask = |method, second: Option<Bound<PyAny>>| {
            self.call.call_method1(py, method, (&arguments, second))?.is_truthy(py)
        };
        let allowed = match self.function.bind(py).call1(&arguments) {
            Ok(answer) if answer.is_exact_instance_of::<PyBool>() => answer.is_truthy()?,
            Ok(answer) => ask("judge", Some(answer))?,
            Err(error) if !error.is_instance_of::<PyException>(py) => return Err(error),
            Err(error) => {
                let may_wait = on_error == OnError::Allow
                    && self.call.call_method1(py, "raises_again", (&arguments,))?.is_truthy(py)?;
                may_wait || ask("fail", Some(error.into_value(py).into_bound(py).into_any()))?
            }
        };
        if on_error == OnError::Confirm && !allowed { ask("fail", None) } else { Ok(allowed) }
    }

    /// For a function inside an expression, which Python calls on the labels of these numbers.
    pub fn evaluate(&self, py: Python, inputs: &[i64], on_error: OnError) -> PyResult<Option<i64>> {
        self.call.call_method1(py, "evaluate", (inputs, on_error == OnError::Allow))?.extract(py)
    }

    pub fn traverse(&self, visit: &PyVisit) -> Result<(), PyTraverseError> {
        [&self.call, &self.function]
            .into_iter()
            .chain(&self.domains)
            .try_for_each(|o| visit.call(o))
    }
}

/// A student's own variable and value orders. Python has checked what they return.
pub struct Orders {
    pub object: Py<PyAny>,
}

impl Orders {
    pub fn choose_variable(&self, py: Python, at: Position) -> PyResult<Var> {
        self.object.call_method1(py, "choose_variable", (at.domains, at.assignment))?.extract(py)
    }

    pub fn order_values(&self, py: Python, at: Position, var: Var) -> PyResult<Vec<Value>> {
        self.object.call_method1(py, "order_values", (at.domains, at.assignment, var))?.extract(py)
    }
}

/// Takes the fraction of a job that is done, or an optimization's best value and bound.
#[derive(FromPyObject)]
pub struct Progress(Py<PyAny>);

impl Progress {
    pub fn report(
        &self,
        py: Python,
        fraction: f64,
        bounds: Option<(Option<i64>, i64)>,
    ) -> PyResult<()> {
        let Self(callback) = self;
        match bounds {
            Some((best, bound)) => callback.call1(py, (fraction, best, bound)).map(drop),
            None => callback.call1(py, (fraction,)).map(drop),
        }
    }
}

/// Takes each improvement of an optimization.
#[derive(FromPyObject)]
pub struct Listener(Py<PyAny>);

impl Listener {
    pub fn tell(&self, py: Python, improvement: Improvement) -> PyResult<()> {
        let Self(callback) = self;
        callback.call1(py, improvement).map(drop)
    }
}
