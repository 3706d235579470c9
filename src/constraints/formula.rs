//! A flattened expression: one constraint to its user, and several parts to the solver.
//!
//! It has variables of its own: those of the scope, by position, and then helpers. A helper is a
//! constant or the result of one part, so the scope's values decide them all.

use std::sync::Arc;

use super::supports::{self, Alone};
use super::{Constraint, Lists, Rule, Strength};
use crate::base::audit::HASTE;
use crate::base::work::{Halt, Result, Work};
use crate::domain::{Context, Propagated, Scope, Stop, Store, Trailed, Value, Values, Var, WORD};

/// The most values that are held at once, in trying all tuples.
const MAX_CELLS: usize = 1 << (16 - HASTE);

#[derive(Clone)]
pub struct Part {
    pub constraint: Constraint,
    /// Whether it gives its last variable's value, as opposed to testing something.
    pub defines: bool,
    /// A kind and arguments. Parts that agree in these and their inputs can share a result.
    pub identity: Option<Arc<(String, Lists)>>,
}

pub struct Formula {
    pub arity: usize,
    pub declared: Vec<Arc<Values>>,
    /// Each comes after those that define its inputs.
    pub parts: Vec<Part>,
    /// For an expression that is not a condition, the variable that has its value.
    pub result: Option<Var>,
    pub calls_host: bool,
}

/// What came of going through the parts.
struct Evaluation {
    values: Vec<Value>,
    penalty: u64,
}

impl Formula {
    pub fn check_sizes(&self) -> Result<()> {
        self.declared.iter().try_for_each(|values| values.check_size())
    }

    /// `None` if the host's function failed, and its error was put off.
    fn evaluate(&self, tuple: &[Value], work: &mut Work) -> Result<Option<Evaluation>> {
        let mut values = tuple.to_vec();
        let mut own = Vec::new();
        let mut penalty = 0u64;
        values.resize(self.declared.len(), 0);
        for Part { constraint: Constraint { scope: vars, rule, .. }, defines, .. } in &self.parts {
            work.spend(4 + vars.len())?;
            let scope = Scope { vars, declared: &self.declared };
            own.clear();
            own.extend(vars.iter().map(|&var| values[var]));
            if !defines {
                penalty = penalty.saturating_add(rule.penalty(scope, &own, work)?);
                continue;
            }
            let last = vars[vars.len() - 1];
            let inputs = &own[..vars.len() - 1];
            let result = rule.result(scope, inputs, work)?;
            let Some(value) = result.and_then(|n| self.declared[last].find(n)) else {
                return Ok(None);
            };
            values[last] = value;
        }
        Ok(Some(Evaluation { values, penalty }))
    }

    /// Whether it allows each tuple, the last variable changing fastest. It calls no host.
    pub fn answers(&self, work: &mut Work) -> Result<Vec<bool>> {
        let tuples: usize = self.declared[..self.arity].iter().map(|it| it.size()).product();
        let batch = (MAX_CELLS / self.declared.len().max(1)).max(1);
        let mut answers = Vec::with_capacity(tuples);
        for first in (0..tuples).step_by(batch) {
            answers.extend(self.answers_from(first, batch.min(tuples - first), work)?);
        }
        Ok(answers)
    }

    /// It goes a part at a time, so a part with few tuples of its own works each out just once.
    fn answers_from(&self, first: usize, tuples: usize, work: &mut Work) -> Result<Vec<bool>> {
        const UNKNOWN: Value = Value::MAX;
        let size = |var: &Var| self.declared[*var].size();
        let mut columns = vec![Vec::new(); self.declared.len()];
        let mut run = 1;
        for (var, column) in columns.iter_mut().enumerate().take(self.arity).rev() {
            let values = (0..size(&var)).cycle().skip(first / run % size(&var));
            let cells = values.flat_map(|value| std::iter::repeat_n(value, run));
            column.extend(cells.skip(first % run).take(tuples));
            run *= size(&var);
        }
        let mut are_allowed = vec![true; tuples];
        let mut tuple = Vec::new();
        for Part { constraint: Constraint { scope: vars, rule, .. }, defines, .. } in &self.parts {
            work.spend(16 + tuples * vars.len() / 2)?;
            let scope = Scope { vars, declared: &self.declared };
            let inputs = &vars[..vars.len() - usize::from(*defines)];
            let own_tuples = inputs.iter().map(size).fold(1, usize::saturating_mul);
            let mut outcomes = vec![0; tuples];
            for var in inputs.iter().filter(|_| own_tuples < tuples) {
                let size = size(var);
                outcomes
                    .iter_mut()
                    .zip(&columns[*var])
                    .for_each(|(key, value)| *key = *key * size + value);
            }
            let mut known = vec![UNKNOWN; own_tuples.min(tuples)];
            for (row, outcome) in outcomes.iter_mut().enumerate() {
                let known = &mut known[if own_tuples < tuples { *outcome } else { row }];
                if *known == UNKNOWN {
                    work.spend(4 + vars.len())?;
                    tuple.clear();
                    // A constant has no column.
                    tuple.extend(
                        inputs.iter().map(|&var| columns[var].get(row).copied().unwrap_or(0)),
                    );
                    *known = match defines {
                        true => rule
                            .result(scope, &tuple, work)?
                            .and_then(|it| scope.values(inputs.len()).find(it))
                            .ok_or(Halt::Fault)?,
                        false => rule.check(scope, &tuple, work)?.into(),
                    };
                }
                *outcome = *known;
            }
            match defines {
                true => columns[vars[inputs.len()]] = outcomes,
                false => {
                    are_allowed.iter_mut().zip(outcomes).for_each(|(all, own)| *all &= own == 1)
                }
            }
        }
        Ok(are_allowed)
    }

    /// The expression's value, unless it has none there.
    pub fn value(&self, tuple: &[Value], work: &mut Work) -> Result<Option<i64>> {
        let defined = self.evaluate(tuple, work)?.filter(|evaluation| evaluation.penalty == 0);
        Ok(defined.zip(self.result).map(|(it, var)| self.declared[var].number(it.values[var])))
    }

    /// A lower bound on that value within the current domains; `None` if it can have none.
    pub fn least(&self, context: &mut Context<impl Store>) -> Result<Option<i64>> {
        match self.alone(context).least(self.result.unwrap_or(0), context.work) {
            Ok(least) => Ok(Some(least)),
            Err(stop) => Stop::survived(Err(stop)).map(|_| None),
        }
    }

    fn alone<S: Store>(
        &self,
        context: &Context<S>,
    ) -> Alone<impl Fn(&mut Context<Trailed>) -> Propagated + use<'_, S>> {
        // One sweep carries the inputs up to the tests, and one carries the tests back down.
        Alone::new(context, &self.declared[self.arity..], |all| {
            self.parts.iter().chain(self.parts.iter().rev()).try_for_each(|part| {
                let scope = Scope { vars: &part.constraint.scope, declared: all.scope.declared };
                let own = &mut Context { scope, store: &mut *all.store, work: &mut *all.work };
                part.constraint.rule.propagate_alone(own)
            })
        })
    }
}

impl Rule for Formula {
    fn check(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<bool> {
        Ok(self.penalty(scope, tuple, work)? == 0)
    }

    fn strength(&self) -> Strength {
        if self.calls_host { Strength::None } else { Strength::Partial }
    }

    fn propagate(&self, context: &mut Context<impl Store>) -> Propagated {
        self.alone(context).narrow(context, 0..self.arity)
    }

    fn prune_last(&self, position: usize, context: &mut Context<impl Store>) -> Propagated {
        if context.size(position) > WORD && !self.calls_host {
            self.alone(context).narrow(context, position..position + 1)?;
            // The parts may hold for all that is left, which a vast domain could not afford to try.
            if self.alone(context).passes_all(&self.parts, context.work)? {
                return Ok(());
            }
        }
        supports::try_values(self, position, context)
    }

    fn prune_unsupported(&self, context: &mut Context<impl Store>) -> Propagated {
        match self.calls_host {
            true => supports::prune_unsupported(self, context),
            false => self.alone(context).prune_unsupported(context),
        }
    }

    fn penalty(&self, _: Scope, tuple: &[Value], work: &mut Work) -> Result<u64> {
        Ok(self.evaluate(tuple, work)?.map_or(0, |evaluation| evaluation.penalty))
    }

    fn calls_host(&self) -> bool {
        self.calls_host
    }
}
