//! Prunes a sum by the least and the most that its terms can be.

use super::term::Term;
use crate::domain::{Store, Var};
use crate::model::{Linear, Model, Relation};
use crate::propagate::agenda::{Agenda, Totals, Wakes};

const LONG_SUM: usize = 64;

/// An equation or inequality, ready to prune by bounds.
pub struct Bounds {
    pub(super) terms: Vec<Term>,
    constant: i64,
    is_equation: bool,
    /// False for an equation like `2x + 4y == 7`, which bounds alone would take ages to refute.
    divisible: bool,
    first_block: Option<usize>,
    pub cost: usize,
}

impl Bounds {
    pub fn new(model: &Model, scope: &[Var], sum: &Linear) -> Self {
        let weighted = scope.iter().zip(&sum.coefficients).filter(|term| *term.1 != 0);
        let terms: Vec<_> = weighted.map(|(&var, &weight)| Term::new(model, var, weight)).collect();
        let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.coefficient.abs()));
        let is_equation = sum.relation == Relation::Equal;
        let divisible = !is_equation || sum.constant % divisor.max(1) == 0;
        let unordered = scope.iter().filter(|&&var| !model.values(var).is_monotone());
        let cost = 2 * scope.len() + unordered.map(|&var| model.size(var)).sum::<usize>();
        Self { terms, constant: sum.constant, is_equation, divisible, first_block: None, cost }
    }

    /// Has the totals of a long sum kept block by block, so that a step costs a square root of it.
    pub fn split_into_blocks(&mut self, wakes: &mut Wakes) {
        if self.terms.len() >= LONG_SUM {
            self.first_block = Some(wakes.block_count);
            for block in self.terms.chunks(self.terms.len().isqrt()) {
                block.iter().for_each(|term| wakes.blocks[term.var].push(wakes.block_count as u32));
                wakes.block_count += 1;
            }
        }
    }

    /// One pass over the terms; false if the sum cannot be met.
    #[inline(always)]
    pub fn prune(&self, model: &Model, store: &mut impl Agenda) -> bool {
        let totals = match self.first_block {
            None => totals(&self.terms, model, store),
            Some(first) => (first..)
                .zip(self.terms.chunks(self.terms.len().isqrt()))
                .map(|(block, terms)| store.totals(block, |store| totals(terms, model, store)))
                .fold((0, 0, 0), |all, one| (all.0 + one.0, all.1 + one.1, all.2.max(one.2))),
        };
        self.tighten(totals, model, store)
    }

    #[inline(always)]
    pub(super) fn tighten(
        &self,
        (least, most, widest): Totals,
        model: &Model,
        store: &mut impl Store,
    ) -> bool {
        let may_rise = self.constant - least;
        let may_fall = if self.is_equation { most - self.constant } else { widest };
        if may_rise < 0 || may_fall < 0 || !self.divisible {
            return false;
        }
        if widest > may_rise.min(may_fall) {
            for term in &self.terms {
                let (low, high) = term.bounds(model, store);
                term.keep(model, high - may_fall.min(widest), low + may_rise.min(widest), store);
            }
        }
        true
    }
}

#[inline(always)]
pub(super) fn totals(terms: &[Term], model: &Model, store: &impl Store) -> Totals {
    let (mut least, mut most, mut widest) = (0, 0, 0);
    for term in terms {
        let (low, high) = term.bounds(model, store);
        (least, most, widest) = (least + low, most + high, widest.max(high - low));
    }
    (least, most, widest)
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
