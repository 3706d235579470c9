//! One term of a sum: a coefficient times a variable's number.

use crate::domain::{Store, Value, Var};
use crate::model::{Model, Values};

#[derive(Clone, Copy)]
pub struct Term {
    pub var: Var,
    pub coefficient: i64,
    /// The first number, if the domain counts up from it.
    base: Option<i64>,
}

impl Term {
    pub fn new(model: &Model, var: Var, coefficient: i64) -> Self {
        Self { var, coefficient, base: model.values(var).consecutive_from() }
    }

    pub fn at(&self, model: &Model, value: Value) -> i64 {
        self.coefficient * model.number(self.var, value)
    }

    /// The least and the most that the term can be.
    #[inline(always)]
    pub fn bounds(&self, model: &Model, store: &impl Store) -> (i64, i64) {
        let (a, b) = match self.base {
            Some(base) => (base + store.first(self.var) as i64, base + store.last(self.var) as i64),
            None => extremes(model.values(self.var), self.var, store),
        };
        let (a, b) = (a * self.coefficient, b * self.coefficient);
        (a.min(b), a.max(b))
    }

    /// Keeps the values at which the term is in `low..=high`. The coefficient is not zero.
    #[inline(always)]
    pub fn keep(&self, model: &Model, low: i64, high: i64, store: &mut impl Store) {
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
    pub fn solve(&self, model: &Model, target: i64) -> Option<Value> {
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
