//! Sums, each as the simplest thing that it is: clauses, a group, a difference, or else a sum.

use super::Encoder;
use crate::base::work::Result;
use crate::constraints::{Constraint, Linear, Relation};
use crate::domain::Var;
use crate::learn::engine::{Lit, Number, Term, Trail, View};

/// With so few, a sum that must miss a constant is a clause for each tuple that hits it.
const FEW_TUPLES: usize = 1 << 7;

/// `Σ coefficient × view + constant`
#[derive(Clone, Default)]
pub struct Sum {
    terms: Vec<(i64, View)>,
    constant: i128,
}

impl Sum {
    /// `a - b`
    pub fn between(a: Number, b: Number) -> Self {
        let mut sum = Self::default();
        sum.add(1, a);
        sum.add(-1, b);
        sum
    }

    pub fn add(&mut self, coefficient: i64, number: Number) {
        self.terms.push((coefficient * number.view.sign(), View::of(number.view.var())));
        self.constant += i128::from(coefficient) * i128::from(number.offset);
    }

    fn plus(self, constant: i64) -> Self {
        Self { constant: self.constant + i128::from(constant), ..self }
    }

    fn negated(&self) -> Self {
        Self {
            terms: self.terms.iter().map(|&(a, view)| (-a, view)).collect(),
            constant: -self.constant,
        }
    }

    /// That it is at most zero, as `Σ terms <= bound`: each open variable once, with no common factor.
    fn normalized(mut self, trail: &Trail) -> (Vec<Term>, i128) {
        self.terms.sort_unstable_by_key(|&(_, view)| view);
        let mut terms = Vec::with_capacity(self.terms.len());
        let mut bound = -self.constant;
        let mut divisor = 0;
        for alike in self.terms.chunk_by(|(_, a), (_, b)| a == b) {
            let (_, view) = alike[0];
            let a = alike.iter().map(|(coefficient, _)| coefficient).sum::<i64>();
            if trail.is_fixed(view) {
                bound -= i128::from(a) * i128::from(trail.low(view));
            } else if a != 0 {
                terms.push((a.abs(), if a > 0 { view } else { -view }));
                divisor = crate::constraints::gcd(divisor, a.abs());
            }
        }
        if divisor > 1 {
            terms.iter_mut().for_each(|(coefficient, _)| *coefficient /= divisor);
            bound = bound.div_euclid(divisor.into());
        }
        (terms, bound)
    }
}

/// What `Σ terms <= bound` comes to.
enum Shape {
    Lit(Lit),
    Any(Vec<Lit>),
    All(Vec<Lit>),
    AtMostOne(Vec<Lit>),
    Other,
}

fn shape(terms: &[Term], bound: i128, trail: &Trail) -> Shape {
    let total = |end: &dyn Fn(View) -> i64| {
        terms.iter().map(|&(a, view)| i128::from(a) * i128::from(end(view))).sum::<i128>()
    };
    let slack = bound - total(&|view| trail.low(view));
    let excess = total(&|view| trail.high(view)) - bound;
    let least = terms.iter().map(|&(coefficient, _)| i128::from(coefficient)).min().unwrap_or(0);
    let raised = terms.iter().map(|&(_, view)| view.at_least(trail.low(view) + 1));
    match terms {
        _ if slack < 0 => Shape::Lit(Lit::FALSE),
        _ if excess <= 0 => Shape::Lit(Lit::TRUE),
        &[(_, view)] => Shape::Lit(view.at_most(bound as i64)),
        _ if slack < least => Shape::All(raised.map(|lit| !lit).collect()),
        _ if !terms.iter().all(|&(_, view)| trail.is_boolean(view)) => Shape::Other,
        _ if excess <= least => Shape::Any(raised.map(|lit| !lit).collect()),
        _ if slack < 2 * least
            && terms.iter().all(|&(coefficient, _)| i128::from(coefficient) <= slack) =>
        {
            Shape::AtMostOne(raised.collect())
        }
        _ => Shape::Other,
    }
}

impl Encoder<'_, '_> {
    /// `condition → sum <= 0`
    pub(super) fn at_most_zero(&mut self, condition: Lit, sum: Sum) {
        let engine = &mut self.out.engine;
        let rows = &mut self.out.rows;
        if engine.trail.fails(condition) {
            return;
        }
        let (terms, bound) = sum.normalized(&engine.trail);
        match shape(&terms, bound, &engine.trail) {
            Shape::Lit(lit) => {
                rows.add_conditional(condition, &terms, bound, &engine.trail);
                self.quiet_clause([!condition, lit]);
            }
            Shape::Any(lits) => self.clause(lits.into_iter().chain([!condition])),
            Shape::All(lits) => lits.into_iter().for_each(|lit| self.clause([!condition, lit])),
            Shape::AtMostOne(lits) if engine.trail.holds(condition) => self.at_most_one(&lits),
            _ => {
                self.used += 4 + 2 * terms.len();
                rows.add_conditional(condition, &terms, bound, &engine.trail);
                match terms[..] {
                    [(1, from), (1, to)] => {
                        engine.add_difference(condition, from, -to, -bound as i64)
                    }
                    _ => drop(engine.add_sum(condition, &terms, bound)),
                }
            }
        }
    }

    /// `condition → sum == 0`
    pub(super) fn zero(&mut self, condition: Lit, sum: Sum) {
        self.at_most_zero(condition, sum.negated());
        self.at_most_zero(condition, sum);
    }

    pub(super) fn is_at_most_zero(&mut self, sum: Sum) -> Lit {
        let (terms, bound) = sum.clone().normalized(&self.out.engine.trail);
        match shape(&terms, bound, &self.out.engine.trail) {
            Shape::Lit(lit) => lit,
            Shape::Any(lits) => self.any(lits),
            Shape::All(lits) => self.all(lits),
            _ => {
                let holds = self.boolean();
                self.at_most_zero(!holds, sum.negated().plus(1));
                self.at_most_zero(holds, sum);
                holds
            }
        }
    }

    pub(super) fn is_zero(&mut self, sum: Sum) -> Lit {
        let sides = vec![self.is_at_most_zero(sum.negated()), self.is_at_most_zero(sum)];
        self.quiet_clause(sides.iter().copied());
        self.all(sides)
    }

    /// Its left side less its right.
    pub(super) fn sum_of(&mut self, linear: &Linear, scope: &[Var]) -> Sum {
        let mut sum = Sum::default().plus(-linear.constant);
        for (term, &var) in linear.terms.iter().zip(scope) {
            if term.base == self.model.values(var).consecutive_from() {
                self.add_term(&mut sum, term.coefficient, var);
                continue;
            }
            // A value counts as its place.
            for &(number, lit) in self.spelling(var).iter() {
                let worth =
                    self.value_of(var, number).map_or(0, |it| term.at(self.model.values(var), it));
                sum.add(worth, self.indicator(lit));
            }
        }
        sum
    }

    /// `sum == result`
    pub(super) fn total(&mut self, mut sum: Sum, result: Var) {
        if self.is_loose(result) {
            let (low, high) = self.bounds(result);
            self.at_most_zero(Lit::TRUE, sum.negated().plus(low));
            return self.at_most_zero(Lit::TRUE, sum.plus(-high));
        }
        self.add_term(&mut sum, -1, result);
        self.define(sum, Some(result));
    }

    /// `result` is the variable that it is most likely there to give.
    pub(super) fn linear(
        &mut self,
        linear: &Linear,
        constraint: &Constraint,
        result: Option<Var>,
    ) -> Result<bool> {
        let scope = &constraint.scope[..];
        match (linear.relation, result) {
            (Relation::AtMost, _) => {
                let sum = self.sum_of(linear, scope);
                self.at_most_zero(Lit::TRUE, sum);
            }
            (Relation::Equal, _) if self.equation_by_values(linear, scope)? => {}
            (Relation::Equal, Some(result)) if self.is_loose(result) => {
                let sum = self.sum_of(linear, &scope[..scope.len() - 1]);
                self.total(sum, result);
            }
            (Relation::Equal, _) if self.mirror(linear, scope) => {}
            (Relation::Equal, _) => {
                let sum = self.sum_of(linear, scope);
                self.define(sum, result);
            }
            (Relation::NotEqual, _) if self.differ_by_values(linear, scope) => {}
            (Relation::NotEqual, _)
                if self.tuples(scope) <= FEW_TUPLES && self.tabulate(constraint)? => {}
            (Relation::NotEqual, _) => {
                let sum = self.sum_of(linear, scope);
                let is_zero = self.is_zero(sum);
                self.clause([!is_zero]);
            }
        }
        Ok(true)
    }

    /// A sum of two small variables is not a constant: each value rules out at most one other.
    fn differ_by_values(&mut self, linear: &Linear, scope: &[Var]) -> bool {
        let (&[a, b], &[ours, theirs]) = (scope, &linear.terms[..]) else { return false };
        let is_plain =
            theirs.coefficient != 0 && theirs.base == self.model.values(b).consecutive_from();
        if !(is_plain && self.is_small(a) && self.is_small(b) && self.affords(2 * self.size(a))) {
            return false;
        }
        for &(number, lit) in self.spelling(a).iter() {
            let worth = self.value_of(a, number).map_or(0, |it| ours.at(self.model.values(a), it));
            if (linear.constant - worth) % theirs.coefficient == 0 {
                let clash = self.equals(b, (linear.constant - worth) / theirs.coefficient);
                self.clause([!lit, !clash]);
            }
        }
        true
    }
}
