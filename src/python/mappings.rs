//! `Domains` and `Assignment`: read-only snapshots that behave as dicts.

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFrozenSet, PyList, PyMapping};
use pyo3::{PyTraverseError, PyVisit};

use super::model::model_of;
use super::view::{Object, View, variables};
use crate::domain::{Bitsets, Var};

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

    #[pyo3(signature = (key, default=None, /))]
    fn get<'py>(
        slf: &Bound<'py, Self>,
        key: &Bound<'py, PyAny>,
        default: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        if slf.contains(key)? { slf.get_item(key).map(Some) } else { Ok(default) }
    }

    fn __repr__(slf: &Bound<Self>) -> PyResult<Py<PyAny>> {
        Ok(slf.call_method0("_dict")?.repr()?.into_any().unbind())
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

fn find<T>(view: &Bound<T>, name: &Bound<PyAny>) -> PyResult<Option<Var>> {
    variables(view)?.call_method1(pyo3::intern!(view.py(), "find"), (name,))?.extract()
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
    bitsets: Bitsets,
    /// The moment or assignment that these go with, for pictures.
    #[pyo3(get, name = "_source")]
    source: Option<Py<PyAny>>,
}

impl Domains {
    pub fn create<'py>(
        definition: &Bound<'py, PyAny>,
        bitsets: Bitsets,
        source: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, Self>> {
        Bound::new(
            definition.py(),
            View::of(definition).add_subclass(Mapped).add_subclass(Self { bitsets, source }),
        )
    }

    fn labels<'py>(slf: &Bound<'py, Self>, var: Var) -> Object<'py> {
        let values: Vec<_> = slf.get().bitsets.values(var).collect();
        variables(slf)?.call_method1("values_at", (var, values))
    }
}

#[pymethods]
impl Domains {
    /// The declared domains, or those with just the listed values.
    #[staticmethod]
    #[pyo3(signature = (definition, kept=None, source=None))]
    fn _of<'py>(
        definition: &Bound<'py, PyAny>,
        kept: Option<Vec<Vec<usize>>>,
        source: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, Self>> {
        let mut domains = model_of(definition)?.declared_domains();
        kept.iter().flatten().enumerate().for_each(|(var, values)| domains.set(var, values));
        Self::create(definition, domains, source)
    }

    /// The first few values of a domain, and its size.
    fn _head(&self, var: Var, limit: usize) -> (Vec<usize>, usize) {
        (self.bitsets.values(var).take(limit).collect(), self.bitsets.size(var))
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.source)
    }

    fn _dict<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(slf.py());
        for (var, name) in slf.try_iter()?.enumerate() {
            dict.set_item(name?, Self::labels(slf, var)?)?;
        }
        Ok(dict)
    }

    fn __getitem__<'py>(slf: &Bound<'py, Self>, name: &Bound<'py, PyAny>) -> Object<'py> {
        Self::labels(slf, find(slf, name)?.ok_or_else(|| no_key(name))?)
    }

    fn __contains__(slf: &Bound<Self>, name: &Bound<PyAny>) -> PyResult<bool> {
        Ok(find(slf, name)?.is_some())
    }

    fn __len__(&self) -> usize {
        self.bitsets.variables()
    }

    fn __iter__<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        Ok(variables(slf)?.getattr("names")?.try_iter()?.into_any())
    }

    fn __eq__<'py>(slf: &Bound<'py, Self>, other: &Bound<'py, PyAny>) -> Object<'py> {
        equals(slf, other)
    }

    fn __str__(slf: &Bound<Self>) -> PyResult<Py<PyAny>> {
        Mapped::__repr__(slf.as_super())
    }
}

const UNASSIGNED: u32 = u32::MAX;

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
pub struct Assignment(Vec<u32>);

impl Assignment {
    pub fn create<'py>(
        definition: &Bound<'py, PyAny>,
        values: Vec<u32>,
    ) -> PyResult<Bound<'py, Self>> {
        Bound::new(
            definition.py(),
            View::of(definition).add_subclass(Mapped).add_subclass(Self(values)),
        )
    }

    pub fn partial(values: &[Option<u32>]) -> Vec<u32> {
        values.iter().map(|value| value.unwrap_or(UNASSIGNED)).collect()
    }

    fn value_of(slf: &Bound<Self>, name: &Bound<PyAny>) -> PyResult<Option<(Var, u32)>> {
        Ok(find(slf, name)?
            .map(|var| (var, slf.get().0[var]))
            .filter(|found| found.1 != UNASSIGNED))
    }

    /// The value indices, with -1 for none.
    fn indices<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.0.iter().map(|&value| value as i32))
    }
}

#[pymethods]
impl Assignment {
    #[staticmethod]
    fn _of<'py>(
        definition: &Bound<'py, PyAny>,
        values: Vec<Option<u32>>,
    ) -> PyResult<Bound<'py, Self>> {
        Self::create(definition, Self::partial(&values))
    }

    fn _at(&self, var: Var) -> Option<u32> {
        Some(self.0[var]).filter(|&value| value != UNASSIGNED)
    }

    /// Every variable's value in declared order, as on the lab's board.
    ///
    /// >>> Queens(4).start({2: 0}).assignment.to_list()
    /// [-1, -1, 0, -1]
    #[pyo3(signature = (missing=Missing::default()), text_signature = "($self, missing=-1)")]
    fn to_list<'py>(slf: &Bound<'py, Self>, missing: Missing) -> Object<'py> {
        let indices = slf.get().indices(slf.py())?;
        match missing.0 {
            Some(missing) => variables(slf)?.call_method1("decode", (indices, missing)),
            None => variables(slf)?.call_method1(pyo3::intern!(slf.py(), "decode"), (indices,)),
        }
    }

    fn _dict<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        variables(slf)?.call_method1("assigned", (slf.get().indices(slf.py())?,))
    }

    fn __getitem__<'py>(slf: &Bound<'py, Self>, name: &Bound<'py, PyAny>) -> Object<'py> {
        let found = Self::value_of(slf, name)?.ok_or_else(|| no_key(name))?;
        variables(slf)?.call_method1(pyo3::intern!(slf.py(), "value_at"), found)
    }

    fn __contains__(slf: &Bound<Self>, name: &Bound<PyAny>) -> PyResult<bool> {
        Ok(Self::value_of(slf, name)?.is_some())
    }

    fn __len__(&self) -> usize {
        self.0.iter().filter(|&&value| value != UNASSIGNED).count()
    }

    fn __iter__<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        Ok(Self::_dict(slf)?.try_iter()?.into_any())
    }

    fn __eq__<'py>(slf: &Bound<'py, Self>, other: &Bound<'py, PyAny>) -> Object<'py> {
        equals(slf, other)
    }

    fn __hash__(slf: &Bound<Self>) -> PyResult<isize> {
        PyFrozenSet::new(slf.py(), Self::_dict(slf)?.cast::<PyDict>()?.iter())?.hash()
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
