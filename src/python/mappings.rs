//! `Domains` and `Assignment`: read-only snapshots that behave as dicts.

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFrozenSet, PyList, PyMapping};
use pyo3::{PyTraverseError, PyVisit};

use super::bridge::{LimitError, Object, Runs, runs, shown};
use super::host::pause;
use super::view::{View, labels};
use crate::domain::{self, Store, Trailed, UNASSIGNED, Value, Var};

/// The most values that are listed for all domains at once.
const MAX_VALUES_IN_DICT: usize = 50_000_000;

/// The mapping methods, for a subclass that has `__getitem__`, `__contains__` and `_dict`.
#[pyclass(frozen, subclass, extends = View, mapping, module = "csplab._core")]
pub struct Mapped;

#[pymethods]
impl Mapped {
    fn keys<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        slf.py().get_type::<PyDict>().call_method1("fromkeys", (slf,))?.call_method0("keys")
    }

    fn values<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        slf.call_method0("_dict")?.call_method0("values")
    }

    fn items<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        slf.call_method0("_dict")?.call_method0("items")
    }

    /// What the variable `key` has here, or `default` if it has nothing.
    #[pyo3(signature = (key, default=None, /))]
    fn get<'py>(
        slf: &Bound<'py, Self>,
        key: &Bound<'py, PyAny>,
        default: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        if slf.contains(key)? { slf.get_item(key).map(Some) } else { Ok(default) }
    }
}

fn equals<'py>(mapping: &Bound<'py, PyAny>, other: &Bound<'py, PyAny>) -> Object<'py> {
    let py = mapping.py();
    let Ok(other) = other.cast::<PyMapping>() else {
        return Ok(py.NotImplemented().into_bound(py));
    };
    let theirs = PyDict::from_sequence(other.items()?.as_any())?;
    Ok(PyBool::new(py, mapping.call_method0("_dict")?.eq(theirs)?).to_owned().into_any())
}

fn no_key(name: &Bound<PyAny>) -> PyErr {
    PyKeyError::new_err((name.clone().unbind(),))
}

/// Each variable's remaining values. It equals, and prints as, the plain dict.
///
/// An assigned variable has `[]`, as in the lab. `dict(domains)` is a copy to edit.
///
/// >>> state = Queens(4).start([1, -1, -1, -1])
/// >>> state.domains
/// {0: [], 1: [3], 2: [0, 2], 3: [0, 2, 3]}
#[pyclass(frozen, extends = Mapped, mapping, module = "csplab._core")]
pub struct Domains {
    domains: domain::Domains,
    /// The moment or assignment that these go with, for pictures.
    #[pyo3(get, name = "_source")]
    source: Option<Py<PyAny>>,
}

impl Domains {
    pub fn create<'py>(
        definition: &Bound<'py, PyAny>,
        domains: domain::Domains,
        source: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, Self>> {
        Bound::new(
            definition.py(),
            View::of(definition).add_subclass(Mapped).add_subclass(Self { domains, source }),
        )
    }

    fn listed<'py>(slf: &Bound<'py, Self>, var: Var) -> Object<'py> {
        labels(slf)?.values_in(var, slf.get()._runs(var))
    }
}

#[pymethods]
impl Domains {
    /// Domains of these declared sizes, or what some intervals keep of them.
    #[staticmethod]
    #[pyo3(signature = (definition, sizes, kept=Vec::new(), source=None))]
    fn _of<'py>(
        definition: &Bound<'py, PyAny>,
        sizes: Vec<usize>,
        kept: Vec<Runs>,
        source: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, Self>> {
        let mut store = Trailed::new(domain::Domains::full(sizes.into_iter()));
        for (var, runs) in kept.into_iter().enumerate() {
            store.keep_runs(var, runs.into_iter().map(|(start, stop)| start..stop));
        }
        Self::create(definition, store.domains().clone(), source)
    }

    fn _runs(&self, var: Var) -> Runs {
        runs(self.domains.runs(var))
    }

    /// How many values there are in all.
    fn _total(&self) -> u128 {
        (0..self.domains.variables()).map(|var| self.domains.size(var) as u128).sum()
    }

    /// The first few values of a domain, and its size.
    fn _head(&self, var: Var, limit: usize) -> (Vec<usize>, usize) {
        (self.domains.values(var).take(limit).collect(), self.domains.size(var))
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.source)
    }

    fn _dict<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        if slf.get()._total() > MAX_VALUES_IN_DICT as u128 {
            let message =
                "too many values to list for all variables at once: the limit is 50,000,000";
            return Err(LimitError::new_err(message));
        }
        let dict = PyDict::new(slf.py());
        for (var, name) in slf.try_iter()?.enumerate() {
            dict.set_item(name?, Self::listed(slf, var)?)?;
        }
        Ok(dict)
    }

    fn __getitem__<'py>(slf: &Bound<'py, Self>, name: &Bound<'py, PyAny>) -> Object<'py> {
        Self::listed(slf, labels(slf)?.find(name)?.ok_or_else(|| no_key(name))?)
    }

    fn __contains__(slf: &Bound<Self>, name: &Bound<PyAny>) -> PyResult<bool> {
        Ok(labels(slf)?.find(name)?.is_some())
    }

    fn __len__(&self) -> usize {
        self.domains.variables()
    }

    fn __iter__<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        Ok(labels(slf)?.names()?.try_iter()?.into_any())
    }

    fn __eq__<'py>(slf: &Bound<'py, Self>, other: &Bound<'py, PyAny>) -> Object<'py> {
        // Vast domains can be compared, though they cannot be listed.
        if let Ok(other) = other.cast::<Self>()
            && labels(slf)?.same_as(&labels(other)?)?
        {
            let mine = &slf.get().domains;
            let theirs = &other.get().domains;
            let are_equal = (0..mine.variables()).all(|var| mine.runs(var).eq(theirs.runs(var)));
            return Ok(PyBool::new(slf.py(), are_equal).to_owned().into_any());
        }
        equals(slf, other)
    }
}

/// A value for each variable, with the largest for none. Boards take half the room.
enum Indices {
    Short(Vec<u32>),
    Long(Vec<Value>),
}

/// The assigned variables and their values. It equals the plain dict, and is hashable.
///
/// >>> solution = Queens(4).solve()
/// >>> solution
/// {0: 1, 1: 3, 2: 0, 3: 2}
/// >>> print(solution)
///   0 1 2 3
/// 0 . . Q .
/// 1 Q . . .
/// 2 . . . Q
/// 3 . Q . .
#[pyclass(frozen, extends = Mapped, mapping, module = "csplab._core")]
pub struct Assignment {
    indices: Indices,
}

type Created<'py> = PyResult<Bound<'py, Assignment>>;

impl Assignment {
    fn create<'py>(definition: &Bound<'py, PyAny>, indices: Indices) -> Created<'py> {
        let layers = View::of(definition).add_subclass(Mapped).add_subclass(Self { indices });
        Bound::new(definition.py(), layers)
    }

    pub fn full<'py>(definition: &Bound<'py, PyAny>, values: Vec<Value>) -> Created<'py> {
        Self::create(definition, Indices::Long(values))
    }

    pub fn board<'py>(definition: &Bound<'py, PyAny>, rows: Vec<u32>) -> Created<'py> {
        Self::create(definition, Indices::Short(rows))
    }

    pub fn partial<'py>(definition: &Bound<'py, PyAny>, values: &[Option<Value>]) -> Created<'py> {
        Self::full(definition, values.iter().map(|value| value.unwrap_or(UNASSIGNED)).collect())
    }

    fn values(&self) -> impl Iterator<Item = Option<Value>> {
        let variables = match &self.indices {
            Indices::Short(rows) => rows.len(),
            Indices::Long(values) => values.len(),
        };
        (0..variables).map(|var| self._at(var))
    }

    fn value_of(slf: &Bound<Self>, name: &Bound<PyAny>) -> PyResult<Option<(Var, Value)>> {
        Ok(labels(slf)?.find(name)?.and_then(|var| Some((var, slf.get()._at(var)?))))
    }

    /// The value indices, with -1 for none.
    fn indices<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        for (var, value) in self.values().enumerate() {
            list.append(value.map_or(-1, |value| value as i64))?;
            if var % (1 << 16) == (1 << 16) - 1 {
                pause(py)?;
            }
        }
        Ok(list)
    }
}

#[pymethods]
impl Assignment {
    #[staticmethod]
    fn _of<'py>(definition: &Bound<'py, PyAny>, values: Vec<Option<Value>>) -> Created<'py> {
        Self::partial(definition, &values)
    }

    fn _at(&self, var: Var) -> Option<Value> {
        match &self.indices {
            Indices::Short(rows) => Some(rows[var] as Value),
            Indices::Long(values) => Some(values[var]).filter(|&value| value != UNASSIGNED),
        }
    }

    /// Every variable's value in declared order, as on the lab's board. `missing` stands for none.
    ///
    /// >>> Queens(4).start({2: 0}).assignment.to_list()
    /// [-1, -1, 0, -1]
    #[pyo3(signature = (missing=Missing::default()), text_signature = "($self, missing=-1)")]
    fn to_list<'py>(slf: &Bound<'py, Self>, missing: Missing) -> Object<'py> {
        labels(slf)?.decode(slf.get().indices(slf.py())?, missing.0)
    }

    fn _dict<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        labels(slf)?.assigned(slf.get().indices(slf.py())?)
    }

    fn __getitem__<'py>(slf: &Bound<'py, Self>, name: &Bound<'py, PyAny>) -> Object<'py> {
        match Self::value_of(slf, name) {
            Ok(Some((var, value))) => labels(slf)?.value_at(var, value),
            _ => shown(slf.py(), "looked_up", (slf, name)),
        }
    }

    fn __contains__(slf: &Bound<Self>, name: &Bound<PyAny>) -> PyResult<bool> {
        Ok(Self::value_of(slf, name)?.is_some())
    }

    fn __len__(&self) -> usize {
        self.values().flatten().count()
    }

    fn __iter__<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        Ok(Self::_dict(slf)?.try_iter()?.into_any())
    }

    fn __eq__<'py>(slf: &Bound<'py, Self>, other: &Bound<'py, PyAny>) -> Object<'py> {
        equals(slf, other)
    }

    fn __hash__(slf: &Bound<Self>) -> PyResult<isize> {
        PyFrozenSet::new(slf.py(), Self::_dict(slf)?.iter())?.hash()
    }
}

/// An argument that tells "not given" from `None`.
#[derive(Default)]
pub struct Missing(Option<Py<PyAny>>);

impl FromPyObject<'_, '_> for Missing {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Self(Some(object.to_owned().unbind())))
    }
}
