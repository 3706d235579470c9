//! `Σ coefficient × number` against a constant. No partial sum may reach 2^61.

use rustc_hash::FxHashSet;

use super::arguments::Scalar;
use super::{AnyRule, Kind, Rule, Strength, arguments};
use crate::base::work::{Halt, Result, Work};
use crate::domain::{Context, MAX_LISTED, Propagated, Scope, Store, Value, Values};

/// The most partial sums that arc consistency on an equation may hold.
const MAX_SUMS: usize = 1 << 22;
const FAR: i64 = 1 << 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal = 0,
    NotEqual = 1,
    AtMost = 2,
}

impl Scalar for Relation {
    fn from_number(number: i64) -> Option<Self> {
        [Self::Equal, Self::NotEqual, Self::AtMost].into_iter().find(|&it| it as i64 == number)
    }

    fn into_number(self) -> i64 {
        self as i64
    }
}

#[derive(Clone)]
pub struct Linear {
    pub terms: Vec<Term>,
    pub relation: Relation,
    pub constant: i64,
    /// False for an equation like `2x + 4y == 7`, which bounds alone would take ages to refute.
    pub is_divisible: bool,
    cost: usize,
}

#[derive(Clone, Copy)]
pub struct Term {
    pub coefficient: i64,
    /// What the first value counts as, if the others count up from it.
    pub base: Option<i64>,
}

impl Term {
    pub fn new(coefficient: i64, values: &Values) -> Self {
        Self { coefficient, base: values.consecutive_from() }
    }

    #[inline]
    pub fn at(self, values: &Values, value: Value) -> i64 {
        self.coefficient * self.base.map_or_else(|| values.number(value), |b| b + value as i64)
    }

    /// The least and the most that the term can ever be.
    pub fn declared_bounds(self, values: &Values) -> (i64, i64) {
        let last = values.size().saturating_sub(1) as i64;
        self.scaled(self.base.map_or_else(|| values.bounds(), |base| (base, base + last)))
    }

    #[inline(always)]
    fn scaled(self, (low, high): (i64, i64)) -> (i64, i64) {
        let a = low * self.coefficient;
        let b = high * self.coefficient;
        (a.min(b), a.max(b))
    }

    #[inline(always)]
    pub fn bounds(self, position: usize, context: &Context<impl Store>) -> (i64, i64) {
        let var = context.var(position);
        let store = &*context.store;
        self.scaled(match self.base {
            Some(base) => (base + store.first(var) as i64, base + store.last(var) as i64),
            None => context.bounds(position),
        })
    }

    /// Keeps the values at which the term is in `low..=high`.
    #[inline(always)]
    fn keep(self, at: usize, low: i64, high: i64, context: &mut Context<impl Store>) -> Propagated {
        let (low, high) = if self.coefficient < 0 { (-high, -low) } else { (low, high) };
        let (low, high) = match self.coefficient.abs() {
            1 => (low, high),
            0 => return context.require(low <= 0 && 0 <= high),
            step => (-(-low).div_euclid(step), high.div_euclid(step)),
        };
        let Some(base) = self.base else { return context.keep_between(at, low, high) };
        let value = |number: i64| Value::try_from((number - base).max(0)).unwrap_or(Value::MAX);
        context.store.keep_range(context.var(at), value(low)..value(high + 1));
        context.require(context.size(at) > 0)
    }

    /// The value at which the term is `target`. Its coefficient is not 0.
    #[inline]
    pub fn value_at(self, target: i64, values: &Values) -> Option<Value> {
        let number = (target % self.coefficient == 0).then(|| target / self.coefficient)?;
        match self.base {
            Some(base) => Value::try_from(number - base).ok().filter(|&v| v < values.size()),
            None => values.find(number),
        }
    }

    /// Removes the values at which the term is `target`.
    fn avoid(self, at: usize, target: i64, context: &mut Context<impl Store>) -> Propagated {
        if self.coefficient == 0 {
            return context.require(target != 0);
        }
        if let Some(value) = self.value_at(target, context.scope.values(at)) {
            context.store.remove(context.var(at), value);
        }
        context.require(context.size(at) > 0)
    }
}

impl Linear {
    pub fn of_terms(terms: Vec<Term>, relation: Relation, constant: i64, scope: Scope) -> Self {
        let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.coefficient.abs()));
        let is_divisible = relation != Relation::Equal || constant % divisor.max(1) == 0;
        let unordered = scope.each_values().filter(|values| !values.is_monotone());
        let cost = unordered.map(Values::size).fold(2 * terms.len(), usize::saturating_add);
        Self { terms, relation, constant, is_divisible, cost }
    }

    pub fn holds(&self, sum: i64) -> bool {
        match self.relation {
            Relation::Equal => sum == self.constant,
            Relation::NotEqual => sum != self.constant,
            Relation::AtMost => sum <= self.constant,
        }
    }

    /// Nearer is better, but no one sum may drown the other constraints.
    pub fn miss(by: u64) -> u64 {
        (by as f64).sqrt().ceil() as u64
    }

    pub fn distance(&self, sum: i64) -> u64 {
        match self.relation {
            _ if self.holds(sum) => 0,
            Relation::NotEqual => 1,
            _ => Self::miss(sum.abs_diff(self.constant)),
        }
    }

    fn sum(&self, scope: Scope, tuple: &[Value]) -> i64 {
        let terms = self.terms.iter().zip(scope.each_values()).zip(tuple);
        terms.map(|((term, values), &value)| term.at(values, value)).sum()
    }

    /// The least and the most that the sum can be, and the widest range of one term.
    #[inline(always)]
    fn totals(&self, context: &Context<impl Store>) -> (i64, i64, i64) {
        let mut least = 0;
        let mut most = 0;
        let mut widest = 0;
        for (position, term) in self.terms.iter().enumerate() {
            let (low, high) = term.bounds(position, context);
            least += low;
            most += high;
            widest = widest.max(high - low);
        }
        (least, most, widest)
    }

    /// The one position whose term is not settled; any if all are, and `None` if two are not.
    fn last_varying(&self, context: &Context<impl Store>) -> Option<usize> {
        let varies = |&at: &usize| self.terms[at].coefficient != 0 && context.size(at) > 1;
        let mut varying = (0..self.terms.len()).filter(varies);
        let first = varying.next().unwrap_or(0);
        (varying.next().is_none() && first < self.terms.len()).then_some(first)
    }

    /// Lists what the terms from each one on may have to add up to, then walks back keeping the
    /// values on a path to the constant. The largest domain comes last, where it is only looked up.
    fn prune_equation(&self, context: &mut Context<impl Store>) -> Propagated {
        let (mut least, mut most, _) = self.totals(context);
        let mut order: Vec<_> =
            (0..self.terms.len()).filter(|&at| self.terms[at].coefficient != 0).collect();
        order.sort_by_key(|&position| context.size(position));
        let Some((&last, order)) = order.split_last() else { return Ok(()) };
        let scope = context.scope;
        let term_at = |at: usize, value| self.terms[at].at(scope.values(at), value);

        let mut targets = FxHashSet::from_iter([self.constant]);
        let mut layers = Vec::new();
        let mut held = 0;
        for &position in order {
            if context.size(position) > MAX_LISTED {
                return Err(Halt::TooWide.into());
            }
            let (low, high) = self.terms[position].bounds(position, context);
            least -= low;
            most -= high;
            let mut next = FxHashSet::default();
            for target in &targets {
                for value in context.store.values(context.var(position)) {
                    context.work.spend(4)?;
                    next.try_reserve(1).map_err(Halt::from)?;
                    let rest = target - term_at(position, value);
                    held += usize::from((least..=most).contains(&rest) && next.insert(rest));
                    if held > MAX_SUMS {
                        return Err(Halt::TooLarge.into());
                    }
                }
            }
            layers.push(std::mem::replace(&mut targets, next));
        }
        let mut met = FxHashSet::default();
        context.retain_values(last, |context, value| {
            let target = term_at(last, value);
            context.work.spend(8).map(|()| targets.contains(&target) && met.insert(target))
        })?;
        for (&position, targets) in order.iter().zip(&layers).rev() {
            let rests = std::mem::take(&mut met);
            context.retain_values(position, |context, value| {
                let share = term_at(position, value);
                let mut supported = false;
                for &target in targets.iter().filter(|&target| rests.contains(&(target - share))) {
                    met.insert(target);
                    supported = true;
                }
                context.work.spend(4 * targets.len()).map(|()| supported)
            })?;
        }
        Ok(())
    }
}

pub fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

arguments! {
    pub struct LinearArguments {
        pub coefficients: Vec<i64>,
        pub relation: Relation,
        pub constant: i64,
        /// Whether a value counts as its place in the domain, and not as its number.
        pub by_place: bool,
    }
}

impl LinearArguments {
    pub fn new(coefficients: Vec<i64>, relation: Relation, constant: i64) -> Self {
        Self { coefficients, relation, constant, by_place: false }
    }
}

impl Kind for Linear {
    type Arguments = LinearArguments;

    fn new(arguments: LinearArguments, scope: Scope, _: &mut Work) -> Result<Self> {
        let LinearArguments { coefficients, relation, constant, by_place } = arguments;
        let term = |(coefficient, values)| match by_place {
            false => Term::new(coefficient, values),
            true => Term { coefficient, base: Some(0) },
        };
        let terms = coefficients.into_iter().zip(scope.each_values()).map(term).collect();
        Ok(Self::of_terms(terms, relation, constant, scope))
    }

    #[cfg(test)]
    fn sample(scope: Scope, random: &mut crate::base::random::Random) -> Option<LinearArguments> {
        let relation = Relation::from_number(random.below(3) as i64)?;
        let by_place = random.below(5) == 0;
        let mut small = || random.below(7) as i64 - 3;
        let coefficients = scope.vars.iter().map(|_| small()).collect();
        Some(LinearArguments { coefficients, relation, constant: small(), by_place })
    }
}

impl Rule for Linear {
    fn check(&self, scope: Scope, tuple: &[Value], _: &mut Work) -> Result<bool> {
        Ok(self.holds(self.sum(scope, tuple)))
    }

    fn strength(&self) -> Strength {
        if self.relation == Relation::NotEqual { Strength::None } else { Strength::Complete }
    }

    /// One pass over the terms, by the least and the most that the others can be.
    #[inline(always)]
    fn propagate(&self, context: &mut Context<impl Store>) -> Propagated {
        context.work.spend(self.cost)?;
        if self.relation == Relation::NotEqual {
            return self.last_varying(context).map_or(Ok(()), |at| self.prune_last(at, context));
        }
        let (least, most, widest) = self.totals(context);
        let may_rise = self.constant - least;
        let may_fall = if self.relation == Relation::Equal { most - self.constant } else { widest };
        context.require(may_rise >= 0 && may_fall >= 0 && self.is_divisible)?;
        if widest > may_rise.min(may_fall) {
            let may_rise = may_rise.min(widest);
            let may_fall = may_fall.min(widest);
            for (position, term) in self.terms.iter().enumerate() {
                let (low, high) = term.bounds(position, context);
                term.keep(position, high - may_fall, low + may_rise, context)?;
            }
        }
        Ok(())
    }

    fn prune_last(&self, position: usize, context: &mut Context<impl Store>) -> Propagated {
        context.work.spend(self.cost)?;
        let others = self.terms.iter().enumerate().filter(|&(other, _)| other != position);
        let settled = |(at, term): (usize, &Term)| {
            term.at(context.scope.values(at), context.store.first(context.var(at)))
        };
        let last = self.terms[position];
        let target = self.constant - others.map(settled).sum::<i64>();
        match self.relation {
            Relation::Equal => last.keep(position, target, target, context),
            Relation::AtMost => last.keep(position, -FAR, target, context),
            Relation::NotEqual => last.avoid(position, target, context),
        }
    }

    fn prune_unsupported(&self, context: &mut Context<impl Store>) -> Propagated {
        if let Some(position) = self.last_varying(context) {
            return self.prune_last(position, context);
        }
        if self.terms.is_empty() {
            return context.require(self.holds(0));
        }
        self.propagate(context)?;
        if self.relation == Relation::Equal { self.prune_equation(context) } else { Ok(()) }
    }

    fn finds_own_supports(&self) -> bool {
        true
    }

    fn penalty(&self, scope: Scope, tuple: &[Value], _: &mut Work) -> Result<u64> {
        Ok(self.distance(self.sum(scope, tuple)))
    }

    fn is_entailed(&self, context: &Context<impl Store>) -> Option<bool> {
        let (least, most, _) = self.totals(context);
        let is_settled = match self.relation {
            Relation::AtMost => most <= self.constant || least > self.constant,
            _ => least == most || !(least..=most).contains(&self.constant),
        };
        is_settled.then(|| self.holds(least))
    }

    fn negation(&self, scope: Scope) -> Option<AnyRule> {
        let flipped = |term: &Term| Term { coefficient: -term.coefficient, ..*term };
        let (terms, relation, constant) = match self.relation {
            Relation::Equal => (self.terms.clone(), Relation::NotEqual, self.constant),
            Relation::NotEqual => (self.terms.clone(), Relation::Equal, self.constant),
            Relation::AtMost => {
                (self.terms.iter().map(flipped).collect(), Relation::AtMost, -self.constant - 1)
            }
        };
        Some(Self::of_terms(terms, relation, constant, scope).into())
    }

    /// For an equation whose last coefficient is -1.
    fn result(&self, scope: Scope, inputs: &[Value], _: &mut Work) -> Result<Option<i64>> {
        Ok(Some(self.sum(scope, inputs) - self.constant))
    }

    fn as_sum(&self) -> Option<&Linear> {
        Some(self)
    }

    fn is_plain_difference(&self, _: Scope) -> bool {
        let [a, b] = self.terms[..] else { return false };
        let are_opposite = a.coefficient != 0 && a.coefficient + b.coefficient == 0;
        are_opposite && self.relation == Relation::NotEqual && self.constant == 0
    }
}
