//! Each of some values is taken by so many items. Other values are free.
//!
//! The scope is the items, and then each value's least count.

use rustc_hash::FxHashMap;

use super::bounds::{Engine, Link, Supply};
use super::{Decomposition, Kind, Operand, Posted, Rule, arguments};
use crate::base::work::{Result, Work};
use crate::domain::{Number, Scope, Value};

arguments! {
    pub struct CardinalityArguments {
        /// They differ.
        values: Vec<i64>,
        /// By how much each may be over its least count.
        leeways: Vec<i64>,
    }
}

pub struct Cardinality {
    values: Vec<i64>,
    leeways: Vec<i64>,
    places: FxHashMap<i64, usize>,
    /// For each item, whether it was declared with no other values.
    are_confined: Vec<bool>,
}

impl Kind for Cardinality {
    type Arguments = CardinalityArguments;

    fn new(arguments: CardinalityArguments, scope: Scope, work: &mut Work) -> Result<Self> {
        let CardinalityArguments { values, leeways } = arguments;
        let items = scope.arity() - values.len();
        work.spend(items * values.len())?;
        let places: FxHashMap<_, _> = values.iter().copied().zip(0..).collect();
        let is_confined = |item| scope.values(item).numbers().all(|it| places.contains_key(&it));
        Ok(Self { are_confined: (0..items).map(is_confined).collect(), values, leeways, places })
    }

    #[cfg(test)]
    fn sample(scope: Scope, random: &mut crate::base::random::Random) -> Option<Self::Arguments> {
        let values: Vec<_> = (0..=scope.arity() as i64 / 3).collect();
        let leeways = values.iter().map(|_| random.below(3) as i64).collect();
        Some(CardinalityArguments { values, leeways })
    }
}

impl Rule for Cardinality {
    fn check(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<bool> {
        Ok(self.penalty(scope, tuple, work)? == 0)
    }

    fn decompose(&self, _: Scope, steps: &Decomposition) -> Option<Operand> {
        let items = self.are_confined.len();
        let is_right = |(at, (&value, &leeway)): (usize, (&i64, &i64))| {
            let takers = (0..items).map(|item| (1, steps.equal([(1, item)], value)));
            let excess: Vec<_> = takers.chain([(-1, items + at)]).collect();
            steps.all([steps.not(steps.at_most(excess.clone(), -1)), steps.at_most(excess, leeway)])
        };
        Some(steps.all(self.values.iter().zip(&self.leeways).enumerate().map(is_right)))
    }

    fn has_propagators(&self) -> bool {
        true
    }

    fn post_propagators(&self, engine: &mut impl Engine) -> Posted {
        let items = self.are_confined.len();
        let leasts = engine.numbers(items..engine.arity());
        let mosts: Vec<_> = leasts.iter().zip(&self.leeways).map(|(it, &by)| it.plus(by)).collect();
        let mut to_items = Vec::new();
        let mut to_values = Vec::new();
        for (at, &value) in self.values.iter().enumerate() {
            let mut takers = Vec::new();
            for item in 0..items {
                let is_used = engine.indicator(item, value)?;
                if engine.min(-is_used) < 0 {
                    takers.push((1, is_used));
                    to_items.push(Link { taker: item, giver: at, is_used });
                    to_values.push(Link { taker: at, giver: item, is_used });
                }
            }
            engine.between(&takers, leasts[at], mosts[at])?;
        }
        let confined = self.are_confined.iter().map(|&it| i64::from(it));
        let all = |numbers: &[Number], sign: fn(Number) -> Number| -> Vec<_> {
            numbers.iter().map(|&it| (1, sign(it))).collect()
        };
        engine.at_most(&all(&leasts, |it| it), items as i64)?;
        engine.at_most(&all(&mosts, |it| -it), -confined.clone().sum::<i64>())?;
        // Each item needs a value's room, and each value needs its least count of items.
        engine.post(Supply::new(confined.map(Number::constant).collect(), mosts, to_items))?;
        engine.post(Supply::new(leasts, vec![Number::constant(1); items], to_values))?;
        Ok(true)
    }

    /// How far the counts are off.
    fn penalty(&self, scope: Scope, tuple: &[Value], _: &mut Work) -> Result<u64> {
        let items = self.are_confined.len();
        let mut excesses: Vec<_> = scope.numbers(tuple).skip(items).map(|least| -least).collect();
        let taken = scope.numbers(tuple).take(items).filter_map(|it| self.places.get(&it));
        taken.for_each(|&at| excesses[at] += 1);
        let off = |(&excess, &leeway): (&i64, &i64)| excess.abs_diff(excess.clamp(0, leeway));
        Ok(excesses.iter().zip(&self.leeways).map(off).fold(0, u64::saturating_add))
    }
}
