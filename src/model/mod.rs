//! Immutable variables and constraints over integer indices, with a naive checker.

mod links;
mod table;
mod values;

use std::sync::Arc;

pub use links::Link;
pub use table::Table;
pub use values::Values;

use crate::domain::{Bitsets, Value, Var};
use crate::work::{OnError, Result, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    AtMost,
}

/// `Σ coefficient × number` against a constant. No partial sum may reach 2^61.
#[derive(Clone, Debug)]
pub struct Linear {
    pub coefficients: Vec<i64>,
    pub relation: Relation,
    pub constant: i64,
}

impl Linear {
    pub fn holds(&self, sum: i64) -> bool {
        match self.relation {
            Relation::Equal => sum == self.constant,
            Relation::NotEqual => sum != self.constant,
            Relation::AtMost => sum <= self.constant,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Rule {
    /// Each `number + offset` differs. Only here may a variable be in the scope twice.
    AllDifferent(Vec<i64>),
    Linear(Linear),
    Table(Arc<Table>),
    /// An answer for every tuple, the last variable changing fastest.
    Answers(Arc<[bool]>),
    /// The host's predicate of this number.
    Predicate(usize),
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub scope: Vec<Var>,
    pub rule: Rule,
    /// A quiet constraint is enforced, but stepping does not show it pruning.
    pub quiet: bool,
}

/// A place where a variable occurs.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub constraint: usize,
    pub position: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    values: Vec<Arc<Values>>,
    constraints: Vec<Constraint>,
    uses: Vec<Vec<Use>>,
    has_predicates: bool,
}

impl Model {
    pub fn add_variable(&mut self, values: Arc<Values>) {
        self.values.push(values);
        self.uses.push(Vec::new());
    }

    pub fn add(&mut self, scope: Vec<Var>, rule: Rule) {
        self.add_constraint(Constraint { scope, rule, quiet: false });
    }

    pub fn add_constraint(&mut self, constraint: Constraint) {
        for (position, &var) in constraint.scope.iter().enumerate() {
            self.uses[var].push(Use { constraint: self.constraints.len(), position });
        }
        self.has_predicates |= matches!(constraint.rule, Rule::Predicate(_));
        self.constraints.push(constraint);
    }

    pub fn variables(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn values(&self, var: Var) -> &Arc<Values> {
        &self.values[var]
    }

    pub fn size(&self, var: Var) -> usize {
        self.values[var].size()
    }

    #[inline]
    pub fn number(&self, var: Var, value: Value) -> i64 {
        self.values[var].number(value)
    }

    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    pub fn uses(&self, var: Var) -> &[Use] {
        &self.uses[var]
    }

    pub fn has_predicates(&self) -> bool {
        self.has_predicates
    }

    pub fn declared_domains(&self) -> Bitsets {
        Bitsets::full(self.values.iter().map(|values| values.size()))
    }

    /// The naive checker: whether a value for each place in the scope satisfies the constraint.
    pub fn allows(
        &self,
        constraint: &Constraint,
        tuple: &[Value],
        on_error: OnError,
        work: &mut Work,
    ) -> Result<bool> {
        work.spend(tuple.len())?;
        let places = constraint.scope.iter().zip(tuple);
        let numbers = places.clone().map(|(&var, &value)| self.number(var, value));
        Ok(match &constraint.rule {
            Rule::AllDifferent(offsets) => {
                let mut keys: Vec<_> = numbers.zip(offsets).map(|(n, offset)| n + offset).collect();
                keys.sort_unstable();
                keys.windows(2).all(|pair| pair[0] != pair[1])
            }
            Rule::Linear(sum) => {
                sum.holds(numbers.zip(&sum.coefficients).map(|(n, c)| n * c).sum())
            }
            Rule::Table(table) => table.contains(tuple),
            Rule::Answers(answers) => {
                answers[places.fold(0, |index, (&var, value)| index * self.size(var) + value)]
            }
            Rule::Predicate(predicate) => work.test(*predicate, tuple, on_error)?,
        })
    }

    pub fn every_constraint(&self) -> std::ops::Range<usize> {
        0..self.constraints.len()
    }

    /// Raises the errors that pruning put off, for the predicates whose variables all have values.
    pub fn raise_errors(
        &self,
        among: impl Iterator<Item = usize>,
        value_of: impl Fn(Var) -> Option<Value>,
        work: &mut Work,
    ) -> Result<()> {
        if !self.has_predicates {
            return Ok(());
        }
        let constraints = among.map(|index| &self.constraints[index]);
        for constraint in constraints.filter(|c| matches!(c.rule, Rule::Predicate(_))) {
            let tuple: Option<Vec<_>> = constraint.scope.iter().map(|&var| value_of(var)).collect();
            if let Some(tuple) = tuple {
                self.allows(constraint, &tuple, OnError::Raise, work)?;
            }
        }
        Ok(())
    }
}
