//! Builds the core's model from what Python declares.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyList};

use rustc_hash::FxHashMap;

use super::bridge::{Call, Progress};
use super::host::Runner;
use super::model::Model;
use super::optimize::Objective;
use super::plan::named;
use crate::base::memory::{check_before, check_headroom};
use crate::base::work::Halt;
use crate::constraints::{AnyRule, Constraint, Lists, Table};
use crate::domain::{Values, Var};
use crate::lower::flatten::{self, Node};
use crate::model::{self, FirstTry, Pick, Stage};

/// The last part says how it is written.
type PlainNode<'py> = (String, Vec<usize>, Lists, Bound<'py, PyAny>);

/// About the memory that a node takes, from being read to being flattened.
const NODE_BYTES: usize = 512;
/// Memory is checked after this many constraints.
const CHECK_MEMORY_EVERY: usize = 1 << 10;

fn from_plain(nodes: &Bound<PyAny>) -> PyResult<Vec<Node>> {
    let bytes = nodes.len()?.saturating_mul(NODE_BYTES);
    Runner::default().run_here(nodes.py(), |_| check_before(bytes))?;
    let nodes = nodes.extract::<Vec<PlainNode>>()?.into_iter();
    Ok(nodes.map(|(kind, items, arguments, _)| Node { kind, items, arguments }).collect())
}

/// A quick key for a short list of plain ints, by which equal domains are found; else `None`.
#[pyfunction]
pub fn packed_ints<'py>(values: &Bound<'py, PyAny>) -> Option<Bound<'py, PyBytes>> {
    let list = values.cast_exact::<PyList>().ok().filter(|list| list.len() <= 256)?;
    let mut bytes = Vec::with_capacity(8 * list.len());
    for item in list {
        bytes.extend(item.cast_exact::<PyInt>().ok()?.extract::<i64>().ok()?.to_ne_bytes());
    }
    Some(PyBytes::new(values.py(), &bytes))
}

#[pyclass(module = "csplab._core")]
#[derive(Default)]
pub struct Builder {
    model: model::Model,
    domains: Vec<Arc<Values>>,
    /// The last table of each height. Constraints that have the same rows share them.
    tables: FxHashMap<usize, Arc<Table>>,
}

impl Builder {
    fn keep(&mut self, values: Values) -> usize {
        self.domains.push(Arc::new(values));
        self.domains.len() - 1
    }

    fn add(&mut self, py: Python, mut constraint: Constraint) -> PyResult<()> {
        if let AnyRule::Table(table) = &mut constraint.rule {
            let last = self.tables.entry(table.rows().len()).or_insert_with(|| table.clone());
            if last == table { *table = last.clone() } else { *last = table.clone() }
        }
        self.model.add(constraint);
        let constraints = self.model.constraints();
        if constraints.len().is_multiple_of(CHECK_MEMORY_EVERY) {
            // With room for the list of them to double.
            Runner::default().run_here(py, |_| check_headroom(2 * size_of_val(constraints)))?;
        }
        Ok(())
    }
}

#[pymethods]
impl Builder {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// This and `spaced` give an index for `variables`.
    fn listed(&mut self, numbers: Vec<i64>) -> usize {
        self.keep(Values::new(numbers))
    }

    fn spaced(&mut self, first: i64, step: i64, size: usize) -> usize {
        self.keep(Values::spaced(first, step, size))
    }

    fn variables(&mut self, domains: Vec<usize>) {
        for domain in domains {
            self.model.add_variable(self.domains[domain].clone());
        }
    }

    #[pyo3(signature = (kind, scope, arguments, quiet=false))]
    fn post(
        &mut self,
        py: Python,
        kind: &str,
        scope: Vec<Var>,
        arguments: Lists,
        quiet: bool,
    ) -> PyResult<()> {
        let declared = self.model.scope_of(&scope);
        let rule = Runner::default().run_here(py, |work| {
            AnyRule::of_kind(kind, arguments, declared, work)?.ok_or(Halt::UnknownRule)
        })?;
        self.add(py, Constraint { scope, rule, quiet })
    }

    fn post_condition(
        &mut self,
        py: Python,
        scope: Vec<Var>,
        nodes: &Bound<PyAny>,
    ) -> PyResult<()> {
        let scope = self.model.scope_of(&scope);
        let mut nodes = from_plain(nodes)?;
        let constraint = Runner::default().run_here(py, |work| {
            let constraint = flatten::condition(&mut nodes, scope, work)?;
            if let AnyRule::Formula(formula) = &constraint.rule {
                formula.check_sizes()?;
            }
            Ok(constraint)
        })?;
        self.add(py, constraint)
    }

    fn advise(&mut self, vars: Vec<Var>, pick: &str, first_try: &str) -> PyResult<()> {
        let picks = [
            ("first", Pick::First),
            ("fewest values", Pick::FewestValues),
            ("most values", Pick::MostValues),
            ("least value", Pick::LeastValue),
            ("greatest value", Pick::GreatestValue),
        ];
        let first_tries = [
            ("least", FirstTry::Least),
            ("greatest", FirstTry::Greatest),
            ("lower half", FirstTry::LowerHalf),
            ("upper half", FirstTry::UpperHalf),
        ];
        let (pick, first_try) = (named(pick, picks)?, named(first_try, first_tries)?);
        self.model.advice.push(Stage { vars, pick, first_try });
        Ok(())
    }

    /// `progress` is called now and then, and may raise to stop it.
    #[pyo3(signature = (scope, nodes, progress=None))]
    fn objective(
        &self,
        py: Python,
        scope: Vec<Var>,
        nodes: &Bound<PyAny>,
        progress: Option<Progress>,
    ) -> PyResult<Objective> {
        let declared = self.model.scope_of(&scope);
        let nodes = from_plain(nodes)?;
        let formula = Runner::default().with_progress(progress).run_here(py, |work| {
            let formula = flatten::expression(&nodes, declared, work)?;
            formula.check_sizes().map(|()| formula)
        })?;
        Ok(Objective(model::Objective { scope, formula: formula.into() }))
    }

    /// `calls` are the functions that constraints name by number.
    fn build(&mut self, calls: Vec<Call>) -> Model {
        Model { core: Arc::new(std::mem::take(&mut self.model)), calls }
    }
}
