//! Immutable variables and constraints over integer indices.

mod advice;
mod cutset;
mod derivation;
pub mod differences;
pub mod graph;
mod links;
mod objective;
mod pruning;
#[cfg(test)]
pub mod samples;
mod violations;

use std::sync::Arc;

pub use advice::{FirstTry, Pick, Stage};
pub use cutset::cutset;
pub use derivation::{Derivation, Sum};
pub use links::{Link, arcs};
pub use objective::Objective;
pub use pruning::Open;
pub use violations::Violation;

use crate::base::work::{OnError, Result, Work};
use crate::constraints::{AnyRule, Constraint, Kind};
use crate::domain::{Context, Domains, Scope, Value, Values, Var};

/// A place where a variable occurs.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub constraint: usize,
    pub position: usize,
}

#[derive(Clone, Default)]
pub struct Model {
    values: Vec<Arc<Values>>,
    /// How many of the last variables are the solver's own. The others determine their values.
    helpers: usize,
    constraints: Vec<Constraint>,
    uses: Vec<Vec<Use>>,
    has_predicates: bool,
    pub advice: Vec<Stage>,
}

impl Model {
    pub fn add_variable(&mut self, values: Arc<Values>) -> Var {
        self.values.push(values);
        self.uses.push(Vec::new());
        self.values.len() - 1
    }

    pub fn add_helper(&mut self, values: Arc<Values>) -> Var {
        self.helpers += 1;
        self.add_variable(values)
    }

    /// Comes between adding helpers and searching.
    pub fn check_sizes(&self) -> Result<()> {
        self.values.iter().try_for_each(|values| values.check_size())
    }

    pub fn add(&mut self, constraint: Constraint) {
        for (position, &var) in constraint.scope.iter().enumerate() {
            self.uses[var].push(Use { constraint: self.constraints.len(), position });
        }
        self.has_predicates |= constraint.rule.calls_host();
        self.constraints.push(constraint);
    }

    pub fn post<R: Kind + Into<AnyRule>>(
        &mut self,
        vars: Vec<Var>,
        arguments: R::Arguments,
        work: &mut Work,
    ) -> Result<()> {
        let rule = R::new(arguments, self.scope_of(&vars), work)?;
        self.add(Constraint::new(vars, rule));
        Ok(())
    }

    /// The same variables, with no constraint.
    pub fn unconstrained(&self) -> Self {
        let values = self.values.clone();
        let uses = vec![Vec::new(); self.variables()];
        Self { values, uses, helpers: self.helpers, advice: self.advice.clone(), ..Self::default() }
    }

    pub fn variables(&self) -> usize {
        self.values.len()
    }

    /// The variables that are not helpers.
    pub fn declared_variables(&self) -> usize {
        self.values.len() - self.helpers
    }

    #[inline]
    pub fn values(&self, var: Var) -> &Arc<Values> {
        &self.values[var]
    }

    #[inline]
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

    #[inline(always)]
    pub fn scope_of<'a>(&'a self, vars: &'a [Var]) -> Scope<'a> {
        Scope { vars, declared: &self.values }
    }

    #[inline(always)]
    pub fn scope<'a>(&'a self, constraint: &'a Constraint) -> Scope<'a> {
        self.scope_of(&constraint.scope)
    }

    #[inline(always)]
    pub fn context<'a, 'w, S>(
        &'a self,
        constraint: &'a Constraint,
        store: &'a mut S,
        work: &'a mut Work<'w>,
    ) -> Context<'a, 'w, S> {
        Context { scope: self.scope(constraint), store, work }
    }

    pub fn declared_domains(&self) -> Domains {
        Domains::full(self.values.iter().map(|values| values.size()))
    }

    /// Whether a value for each position in the scope satisfies the constraint.
    #[inline]
    pub fn allows(
        &self,
        constraint: &Constraint,
        tuple: &[Value],
        work: &mut Work,
    ) -> Result<bool> {
        work.spend(tuple.len())?;
        constraint.rule.check(self.scope(constraint), tuple, work)
    }

    /// Whether a value for each variable satisfies all. The errors of predicates are raised.
    pub fn is_solution(&self, values: &[Value], work: &mut Work) -> Result<bool> {
        self.raise_errors(self.every_constraint(), |var| Some(values[var]), work)?;
        let mut tuple = Vec::new();
        for constraint in &self.constraints {
            tuple.clear();
            tuple.extend(constraint.scope.iter().map(|&var| values[var]));
            if !self.allows(constraint, &tuple, work)? {
                return Ok(false);
            }
        }
        Ok(true)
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
        if !self.has_predicates || work.forgives_errors {
            return Ok(());
        }
        let constraints = among.map(|index| &self.constraints[index]);
        for constraint in constraints.filter(|constraint| constraint.rule.calls_host()) {
            let tuple: Option<Vec<_>> = constraint.scope.iter().map(|&var| value_of(var)).collect();
            if let Some(tuple) = tuple {
                work.raising(OnError::Confirm, |work| self.allows(constraint, &tuple, work))?;
            }
        }
        Ok(())
    }
}
