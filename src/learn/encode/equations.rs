//! Equations between a few small variables, said value by value where values are what matter.
//!
//! A sum carries only bounds, so an index such as `5 * row + column` would lose every hole.

use super::Encoder;
use super::arithmetic::Sum;
use super::interests::Interest;
use crate::base::audit::fired;
use crate::base::work::Result;
use crate::constraints::{Constraint, Linear, Relation, Term};
use crate::domain::Var;
use crate::learn::engine::{Lit, Number};

/// The most pairs of a row and a column that each get a literal.
const MAX_CELLS: usize = 1 << 12;
/// Fixed ones included.
const MAX_TERMS: usize = 8;

impl Encoder<'_, '_> {
    /// Whether an equation of these variables is better said by values than as a sum.
    fn suits_values(&self, inputs: &[Var], result: Var) -> bool {
        let cells = inputs.iter().map(|&var| self.size(var)).fold(1, usize::saturating_mul);
        let (low, high) = self.bounds(result);
        let is_wanted = match (self.interests[result], inputs) {
            (Interest::Index, [_]) => true,
            // Most cells must differ, as they do in an index.
            (Interest::Index, [_, _]) => {
                cells <= MAX_CELLS && cells as u64 <= 2 * low.abs_diff(high)
            }
            (Interest::Values, &[input]) => self.is_small(input),
            _ => false,
        };
        is_wanted
            && Some(result) != self.objective
            && self.affords(cells.saturating_mul(32).saturating_add(self.spelling_room(inputs)))
    }

    pub(super) fn equation_by_values(&mut self, linear: &Linear, scope: &[Var]) -> Result<bool> {
        let is_open = |&at: &usize| self.size(scope[at]) > 1;
        let is_unit = |&at: &usize| {
            linear.terms[at].coefficient.abs() == 1
                && linear.terms[at].base == self.model.values(scope[at]).consecutive_from()
        };
        let open: Vec<_> = (0..scope.len()).filter(is_open).take(4).collect();
        let width = |var| {
            let (low, high) = self.bounds(var);
            (self.interests[var], high - low, var)
        };
        let Some(last) = open.iter().copied().filter(is_unit).max_by_key(|&at| width(scope[at]))
        else {
            return Ok(false);
        };
        let others: Vec<_> = open.into_iter().filter(|&at| at != last).collect();
        let inputs: Vec<_> = others.iter().map(|&at| scope[at]).collect();
        if scope.len() > MAX_TERMS || !self.suits_values(&inputs, scope[last]) {
            return Ok(false);
        }
        // The same equation with the result last and negative, which makes it a function.
        let order: Vec<_> = (0..scope.len()).filter(|&at| at != last).chain([last]).collect();
        let vars: Vec<_> = order.iter().map(|&at| scope[at]).collect();
        let sign = -linear.terms[last].coefficient;
        let mut terms: Vec<_> = order.iter().map(|&at| linear.terms[at]).collect();
        terms.iter_mut().for_each(|term| term.coefficient *= sign);
        let constant = sign * linear.constant;
        let rule = Linear::of_terms(terms, Relation::Equal, constant, self.model.scope_of(&vars));
        fired("equation by values");
        self.map(&Constraint::new(vars, rule)).map(|()| true)
    }

    /// `b == a + offset`
    pub(super) fn equal(&mut self, a: Var, b: Var, offset: i64) -> bool {
        let is_spelled = self.size(a).max(self.size(b)) <= 2 || self.suits_values(&[a], b);
        if is_spelled && Some(b) != self.objective {
            let shifted =
                self.spelling(a).iter().map(|&(number, lit)| (number + offset, lit)).collect();
            self.spell_as(b, shifted);
            return true;
        }
        if self.share_number(a, b, |it| it.plus(offset))
            || self.share_number(b, a, |it| it.plus(-offset))
        {
            return true;
        }
        let gap = self.gap(a, b, offset);
        self.define(gap, Some(a.min(b)));
        true
    }

    /// Gives a variable that has no number yet a view of another's.
    fn share_number(&mut self, from: Var, to: Var, view: impl Fn(Number) -> Number) -> bool {
        let is_new = self.size(to) > 2 && self.out.variables[to].number.is_none();
        if is_new {
            let number = view(self.number(from));
            let (low, high) = self.bounds(to);
            self.out.variables[to].number = Some(number);
            self.clause([number.at_least(low)]);
            self.clause([number.at_most(high)]);
        }
        is_new
    }

    /// Two variables with a constant total are one number, as what is maximized and its negative are.
    pub(super) fn mirror(&mut self, linear: &Linear, scope: &[Var]) -> bool {
        let is_plain = |(term, &var): (&Term, &Var)| {
            term.coefficient == linear.terms[0].coefficient
                && term.coefficient.abs() == 1
                && term.base == self.model.values(var).consecutive_from()
        };
        let &[a, b] = scope else { return false };
        let total = linear.constant * linear.terms[0].coefficient.signum();
        let rest = |it: Number| (-it).plus(total);
        let is_shared = linear.terms.iter().zip(scope).all(is_plain)
            && self.size(a).min(self.size(b)) > 2
            && (self.share_number(a, b, rest) || self.share_number(b, a, rest));
        is_shared.then(|| fired("mirrored number")).is_some()
    }

    /// `sum == 0`, which may be what gives one of its variables.
    pub(super) fn define(&mut self, sum: Sum, var: Option<Var>) {
        self.zero(Lit::TRUE, sum);
        if let Some(number) = var.and_then(|var| self.out.variables[var].number) {
            self.out.rows.note_definition(number.view);
        }
    }
}
