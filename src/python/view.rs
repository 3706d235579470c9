//! What all that can be shown has in common: a definition, which draws, prints and pickles it.

use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

#[pyclass(frozen, subclass, module = "csplab._core")]
pub struct View {
    #[pyo3(get, name = "_definition")]
    definition: Py<PyAny>,
}

impl View {
    pub fn of(definition: &Bound<PyAny>) -> PyClassInitializer<Self> {
        Self { definition: definition.clone().unbind() }.into()
    }
}

/// The definition of any subclass of `View`.
pub fn definition<'py, T>(view: &Bound<'py, T>) -> Object<'py> {
    Ok(view.as_any().cast::<View>()?.get().definition.bind(view.py()).clone())
}

/// Its table of names and values.
pub fn variables<'py, T>(view: &Bound<'py, T>) -> Object<'py> {
    definition(view)?.getattr(pyo3::intern!(view.py(), "variables"))
}

/// Calls a method of the definition on the view.
pub fn ask<'py, T>(view: &Bound<'py, T>, method: &str) -> Object<'py> {
    definition(view)?.call_method1(method, (view.as_any(),))
}

#[pymethods]
impl View {
    /// The picture, as the text of an SVG file.
    ///
    /// >>> Queens(4).solve().to_svg()[:4]
    /// '<svg'
    fn to_svg<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        ask(slf, "svg")
    }

    #[pyo3(signature = (include=None, exclude=None))]
    fn _repr_mimebundle_<'py>(
        slf: &Bound<'py, Self>,
        include: Option<Bound<'py, PyAny>>,
        exclude: Option<Bound<'py, PyAny>>,
    ) -> Object<'py> {
        // IPython filters the bundle itself.
        drop((include, exclude));
        ask(slf, "bundle")
    }

    fn __str__<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        ask(slf, "text")
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        ask(slf, "reduce")
    }

    fn __copy__<'py>(slf: &Bound<'py, Self>) -> Bound<'py, Self> {
        slf.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__<'py>(slf: &Bound<'py, Self>, _memo: &Bound<'py, PyAny>) -> Object<'py> {
        slf.call_method0("__copy__")
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.definition)
    }
}
