//! Builds the core's model from a definition, and reads the search options.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::host::Runner;
use crate::domain::{Value, Var};
use crate::model::{self, Constraint, Linear, Relation, Rule, Table, Values};
use crate::search::methods::Strategy;
use crate::search::stepper::Inference;
use crate::search::textbook::{ValueOrder, VariableOrder};

pub type Givens = Vec<(Var, Value)>;

#[pyclass(frozen, module = "csplab._core")]
pub struct Model(Arc<model::Model>);

/// The definition's compiled model.
pub fn model_of(definition: &Bound<PyAny>) -> PyResult<Arc<model::Model>> {
    Ok(definition.call_method0("model")?.cast::<Model>()?.get().0.clone())
}

#[pyclass(module = "csplab._core")]
#[derive(Default)]
pub struct Builder {
    model: model::Model,
    domains: Vec<Arc<Values>>,
}

#[pymethods]
impl Builder {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn domain(&mut self, numbers: Vec<i64>) -> usize {
        self.domains.push(Arc::new(Values::new(numbers)));
        self.domains.len() - 1
    }

    fn variables(&mut self, domains: Vec<usize>) {
        domains
            .into_iter()
            .for_each(|domain| self.model.add_variable(self.domains[domain].clone()));
    }

    fn all_different(&mut self, scope: Vec<Var>, offsets: Vec<i64>, quiet: bool) {
        self.model.add_constraint(Constraint { scope, rule: Rule::AllDifferent(offsets), quiet });
    }

    fn linear(
        &mut self,
        scope: Vec<Var>,
        coefficients: Vec<i64>,
        relation: &str,
        constant: i64,
    ) -> PyResult<()> {
        use Relation::*;
        let relation = named(relation, [("==", Equal), ("!=", NotEqual), ("<=", AtMost)])?;
        self.model.add(scope, Rule::Linear(Linear { coefficients, relation, constant }));
        Ok(())
    }

    fn table(&mut self, py: Python, scope: Vec<Var>, cells: Vec<Value>) -> PyResult<()> {
        let table = Runner::default().run(py, |work| Table::new(scope.len(), cells, work))?;
        self.model.add(scope, Rule::Table(Arc::new(table)));
        Ok(())
    }

    fn answers(&mut self, scope: Vec<Var>, answers: &[u8]) {
        self.model.add(scope, Rule::Answers(answers.iter().map(|&answer| answer != 0).collect()));
    }

    fn predicate(&mut self, scope: Vec<Var>, call: usize) {
        self.model.add(scope, Rule::Predicate(call));
    }

    fn build(&mut self) -> Model {
        Model(Arc::new(std::mem::take(&mut self.model)))
    }
}

/// A textbook search's options, by their names in Python.
#[derive(FromPyObject)]
pub struct Textbook(String, String, String, u64);

impl Textbook {
    pub fn strategy(&self) -> PyResult<Strategy> {
        use VariableOrder::*;
        let variable_orders = [
            ("static", Static),
            ("mrv", Mrv),
            ("degree", Degree),
            ("mrv+degree", MrvDegree),
            ("random", Random),
        ];
        let value_orders = [
            ("static", ValueOrder::Static),
            ("lcv", ValueOrder::Lcv),
            ("random", ValueOrder::Random),
        ];
        Ok(Strategy {
            inference: inference(&self.0)?,
            variable_order: named(&self.1, variable_orders)?,
            value_order: named(&self.2, value_orders)?,
            seed: self.3,
        })
    }
}

pub fn inference(name: &str) -> PyResult<Inference> {
    named(
        name,
        [("none", Inference::None), ("forward", Inference::Forward), ("arc", Inference::Arc)],
    )
}

fn named<T, const N: usize>(name: &str, choices: [(&str, T); N]) -> PyResult<T> {
    let choice = choices.into_iter().find(|choice| choice.0 == name);
    choice.map(|choice| choice.1).ok_or_else(|| PyValueError::new_err(name.to_owned()))
}
