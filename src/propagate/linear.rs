//! Linear constraints: bounds for speed, and the exact supports that arc consistency needs.

use rustc_hash::FxHashSet;

use super::agenda::{Agenda, Totals, Wakes};
use crate::domain::{Store, Value, Var};
use crate::model::{Linear, Model, Relation, Values};
use crate::work::{Halt, Result, Work};

/// The most partial sums that arc consistency on one equation may hold.
const MAX_SUMS: usize = 1 << 22;
const LONG_SUM: usize = 64;

#[derive(Clone, Copy)]
struct Term {
    var: Var,
    coefficient: i64,
    /// The first number, if the domain counts up from it.
    base: Option<i64>,
}

impl Term {
    fn new(model: &Model, var: Var, coefficient: i64) -> Self {
        Self { var, coefficient, base: model.values(var).consecutive_from() }
    }

    fn at(&self, model: &Model, value: Value) -> i64 {
        self.coefficient * model.number(self.var, value)
    }

    /// The least and the most that the term can be.
    #[inline(always)]
    fn bounds(&self, model: &Model, store: &impl Store) -> (i64, i64) {
        let (a, b) = match self.base {
            Some(base) => (base + store.first(self.var) as i64, base + store.last(self.var) as i64),
            None => extremes(model.values(self.var), self.var, store),
        };
        let (a, b) = (a * self.coefficient, b * self.coefficient);
        (a.min(b), a.max(b))
    }

    /// Keeps the values at which the term is in `low..=high`. The coefficient is not zero.
    #[inline(always)]
    fn keep(&self, model: &Model, low: i64, high: i64, store: &mut impl Store) {
        let (low, high) = if self.coefficient < 0 { (-high, -low) } else { (low, high) };
        let (low, high) = match self.coefficient.abs() {
            1 => (low, high),
            step => (-(-low).div_euclid(step), high.div_euclid(step)),
        };
        match self.base {
            Some(base) => {
                let position = |number: i64| number.saturating_sub(base).max(0) as Value;
                store.keep_range(self.var, position(low)..position(high + 1));
            }
            None => keep_between(model.values(self.var), self.var, low, high, store),
        }
    }

    /// The value at which the term is `target`. The coefficient is not zero.
    fn solve(&self, model: &Model, target: i64) -> Option<Value> {
        let value = model.values(self.var).find(target / self.coefficient);
        value.filter(|_| target % self.coefficient == 0)
    }
}

fn extremes(values: &Values, var: Var, store: &impl Store) -> (i64, i64) {
    if values.is_monotone() {
        return (values.number(store.first(var)), values.number(store.last(var)));
    }
    let numbers = store.values(var).map(|value| values.number(value));
    numbers.fold((i64::MAX, i64::MIN), |(low, high), n| (low.min(n), high.max(n)))
}

fn keep_between(values: &Values, var: Var, low: i64, high: i64, store: &mut impl Store) {
    if values.is_monotone() {
        store.keep_range(var, values.between(low, high));
    } else if low == high {
        store.keep_range(var, values.find(low).map_or(0..0, |value| value..value + 1));
    } else {
        let inside = |value| (low..=high).contains(&values.number(value));
        let Ok(()) = store.retain(var, |_, v| Ok::<_, std::convert::Infallible>(inside(v)));
    }
}

/// Prunes the variable at `position`, when every other has one value or no weight.
pub fn prune_last(
    model: &Model,
    scope: &[Var],
    sum: &Linear,
    position: usize,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    let term = |place: usize| Term::new(model, scope[place], sum.coefficients[place]);
    let others = (0..scope.len()).filter(|&place| place != position);
    let rest: i64 = others.map(|place| term(place).at(model, store.first(scope[place]))).sum();
    let (last, target) = (term(position), sum.constant - rest);
    match sum.relation {
        _ if last.coefficient == 0 && sum.holds(rest) => {}
        _ if last.coefficient == 0 => store.wipe_out(last.var),
        Relation::Equal => last.keep(model, target, target, store),
        Relation::AtMost => last.keep(model, -(1 << 62), target, store),
        Relation::NotEqual => last.solve(model, target).into_iter().for_each(|value| {
            store.remove(last.var, value);
        }),
    }
    let walked = if model.values(last.var).is_monotone() { 0 } else { model.size(last.var) };
    work.spend(scope.len() + walked)
}

/// An equation or inequality, ready to prune by bounds.
pub struct Bounds {
    terms: Vec<Term>,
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
    fn tighten(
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
fn totals(terms: &[Term], model: &Model, store: &impl Store) -> Totals {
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

/// Keeps the values that are part of some tuple that meets the constraint.
pub fn prune_unsupported(
    model: &Model,
    scope: &[Var],
    sum: &Linear,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    let varies = |&place: &usize| sum.coefficients[place] != 0 && store.size(scope[place]) > 1;
    let mut varying = (0..scope.len()).filter(varies);
    if let (place, None) = (varying.next(), varying.next()) {
        return prune_last(model, scope, sum, place.unwrap_or(0), store, work);
    }
    let bounds = Bounds::new(model, scope, sum);
    work.spend(bounds.cost)?;
    if sum.relation != Relation::NotEqual
        && !bounds.tighten(totals(&bounds.terms, model, store), model, store)
    {
        store.wipe_out(scope[0]);
    }
    if sum.relation != Relation::Equal || scope.iter().any(|&var| store.size(var) == 0) {
        return Ok(());
    }
    prune_equation(model, bounds.terms, sum.constant, store, work)
}

/// Lists what the terms from each one on may have to add up to, then walks back keeping the values
/// that lie on a path to the constant. The largest domain comes last, where it is only looked up.
fn prune_equation(
    model: &Model,
    mut terms: Vec<Term>,
    constant: i64,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    terms.sort_by_key(|term| store.size(term.var));
    let bounds: Vec<_> = terms.iter().map(|term| term.bounds(model, store)).collect();
    let (mut least, mut most) = bounds.iter().fold((0, 0), |sum, b| (sum.0 + b.0, sum.1 + b.1));
    let Some((last, terms)) = terms.split_last() else { return Ok(()) };
    let (mut layers, mut targets, mut held) = (Vec::new(), FxHashSet::from_iter([constant]), 0);
    for (term, (low, high)) in terms.iter().zip(bounds) {
        (least, most) = (least - low, most - high);
        let mut next = FxHashSet::default();
        for target in &targets {
            for rest in store.values(term.var).map(|value| target - term.at(model, value)) {
                work.spend(4)?;
                held += usize::from((least..=most).contains(&rest) && next.insert(rest));
                if held > MAX_SUMS {
                    return Err(Halt::TooLarge);
                }
            }
        }
        layers.push(std::mem::replace(&mut targets, next));
    }
    let mut met = FxHashSet::default();
    store.retain(last.var, |_, value| {
        let target = last.at(model, value);
        work.spend(8).map(|()| targets.contains(&target) && met.insert(target))
    })?;
    for (term, targets) in terms.iter().zip(&layers).rev() {
        let rests = std::mem::take(&mut met);
        store.retain(term.var, |_, value| {
            let (share, mut supported) = (term.at(model, value), false);
            for &target in targets.iter().filter(|&target| rests.contains(&(target - share))) {
                met.insert(target);
                supported = true;
            }
            work.spend(4 * targets.len()).map(|()| supported)
        })?;
    }
    Ok(())
}
