//! Any rule, by what it offers itself: propagators on bounds, a decomposition, or just its checker.

use super::arithmetic::Sum;
use super::{Encoder, VARIABLE_ROOM};
use crate::base::work::Result;
use crate::constraints::decomposition::{Decomposition, Operand, Step};
use crate::constraints::{AnyRule, Constraint, bounds};
use crate::domain::{Propagated, Stop, Var};
use crate::learn::engine::{Lit, Number};
use crate::learn::propagators::{Borrowed, Explained};

/// About the room that a decomposition's step takes.
const STEP_ROOM: usize = 2 * VARIABLE_ROOM;

/// The encoder as one rule sees it.
pub(super) struct Poster<'e, 'a, 'w> {
    pub encoder: &'e mut Encoder<'a, 'w>,
    pub scope: &'e [Var],
}

impl bounds::Engine for Poster<'_, '_, '_> {
    fn arity(&self) -> usize {
        self.scope.len()
    }

    fn number(&mut self, position: usize) -> Number {
        self.encoder.number(self.scope[position])
    }

    fn indicator(&mut self, position: usize, number: i64) -> std::result::Result<Number, Stop> {
        let lit = self.encoder.equals(self.scope[position], number);
        self.encoder.check_room()?;
        Ok(self.encoder.indicator(lit))
    }

    fn min(&self, number: Number) -> i64 {
        self.encoder.out.engine.trail.min(number)
    }

    fn at_most(&mut self, terms: &[(i64, Number)], most: i64) -> Propagated {
        let mut excess = Sum::default();
        excess.add(-1, Number::constant(most));
        terms.iter().for_each(|&(weight, number)| excess.add(weight, number));
        self.encoder.at_most_zero(Lit::TRUE, excess);
        Ok(())
    }

    fn post(&mut self, propagator: impl bounds::Propagator) -> Propagated {
        let watched = propagator.watched();
        self.encoder.propagator(Explained::new(propagator), watched);
        Ok(())
    }
}

impl Encoder<'_, '_> {
    pub(super) fn general(&mut self, constraint: &Constraint) -> Result<()> {
        let Constraint { scope, rule, .. } = constraint;
        if rule.has_propagators() && self.own_propagators(rule, scope)? {
            return Ok(());
        }
        if let Some(holds) = self.decomposed(rule, scope)? {
            self.clause([holds]);
        } else if !self.tabulate(constraint)? {
            let numbers = self.each_number(scope);
            let declared = scope.iter().map(|&var| self.model.values(var).clone()).collect();
            let watched = numbers.iter().flat_map(|number| [number.view, -number.view]).collect();
            self.used += VARIABLE_ROOM * scope.len();
            self.propagator(Borrowed::new(rule.clone(), numbers, declared), watched);
        }
        Ok(())
    }

    pub(super) fn each_number(&mut self, scope: &[Var]) -> Vec<Number> {
        scope.iter().map(|&var| self.number(var)).collect()
    }

    /// Posts them, and says whether they enforce the rule.
    pub(super) fn own_propagators(&mut self, rule: &AnyRule, scope: &[Var]) -> Result<bool> {
        match rule.post_propagators(&mut Poster { encoder: self, scope }) {
            Err(Stop::Halt(halt)) => Err(halt),
            posted => Ok(posted == Ok(true)),
        }
    }

    /// The rule's truth, if it has a decomposition and there is room for that.
    pub(super) fn decomposed(&mut self, rule: &AnyRule, scope: &[Var]) -> Result<Option<Lit>> {
        let most_steps = self.room.saturating_sub(self.used) / STEP_ROOM;
        let steps = Decomposition::build(scope.len(), most_steps, |steps| {
            rule.decompose(self.model.scope_of(scope), steps)
        });
        let mut truths = Vec::new();
        for step in steps.into_iter().flatten() {
            let truth_of = |operand: Operand| truths[operand - scope.len()];
            let truth: Lit = match step {
                Step::Equal(terms, constant) => match terms[..] {
                    [(1, a)] if a < scope.len() => self.equals(scope[a], constant),
                    [(1, a), (-1, b)] if a.max(b) < scope.len() => {
                        self.are_equal(scope[b], scope[a], constant)
                    }
                    _ => {
                        let excess = self.excess(&terms, constant, scope, &truths);
                        self.is_zero(excess)
                    }
                },
                Step::AtMost(terms, constant) => {
                    let excess = self.excess(&terms, constant, scope, &truths);
                    self.is_at_most_zero(excess)
                }
                Step::All(operands) => self.all(operands.into_iter().map(truth_of).collect()),
                Step::Not(operand) => !truth_of(operand),
            };
            truths.push(truth);
            self.check_room()?;
        }
        Ok(truths.pop())
    }

    /// A step's sum less its constant.
    fn excess(
        &mut self,
        terms: &[(i64, Operand)],
        constant: i64,
        scope: &[Var],
        truths: &[Lit],
    ) -> Sum {
        let mut sum = Sum::default();
        sum.add(-1, Number::constant(constant));
        for &(coefficient, operand) in terms {
            let number = match scope.get(operand) {
                Some(&var) => self.number(var),
                None => self.indicator(truths[operand - scope.len()]),
            };
            sum.add(coefficient, number);
        }
        sum
    }
}
