//! A value's *key* is its number plus its variable's offset, and no key is used twice.
//!
//! Engines enforce it pair by pair, through `offsets`. The propagator adds what pairs cannot see.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::{self, Engine, HallIntervals};
use super::decomposition::{Decomposition, Operand, pairs};
use super::{Kind, Posted, Rule, Strength, arguments, hall_sets};
use crate::base::matching::Matching;
use crate::base::work::{Result, Work};
use crate::domain::{Context, Propagated, Scope, Stop, Store, Value, WORD, ones};

/// The most variables, and the most values, that the costlier propagators are run on.
const MAX_THOROUGH: usize = 256;

pub struct AllDifferent {
    offsets: Vec<i64>,
    method: Method,
}

enum Method {
    /// There is nothing worth adding to the pairs.
    Pairs,
    /// The declared domains hold fewer keys than there are variables.
    TooFewKeys,
    HiddenSingles(Box<HiddenSingles>),
    /// For few keys that do not fit in a word.
    Matching,
    /// For wide domains.
    Bounds,
}

impl AllDifferent {
    /// `is_thorough` allows the costlier propagators.
    pub fn of(offsets: Vec<i64>, is_thorough: bool, scope: Scope, work: &mut Work) -> Result<Self> {
        let arity = scope.arity();
        if let Some(singles) = HiddenSingles::new(scope, &offsets) {
            return Ok(Self { offsets, method: Method::HiddenSingles(singles.into()) });
        }
        let is_thorough = is_thorough && (4..=MAX_THOROUGH).contains(&arity);
        let largest = if is_thorough { MAX_THOROUGH } else { arity.saturating_sub(1) };
        let method = match count_keys(scope, &offsets, largest, work)? {
            Some(keys) if keys < arity => Method::TooFewKeys,
            Some(keys) if is_thorough && 2 * keys < 3 * arity => Method::Matching,
            _ if is_thorough && scope.each_values().any(|v| v.size() > WORD) => Method::Bounds,
            _ => Method::Pairs,
        };
        Ok(Self { offsets, method })
    }

    fn keys<'a>(&'a self, scope: Scope<'a>, tuple: &'a [Value]) -> impl Iterator<Item = i64> {
        scope.numbers(tuple).zip(&self.offsets).map(|(number, offset)| number + offset)
    }

    /// Removes the keys that no matching of variables to keys can give to each. Only domains of up
    /// to `largest` values are matched: a larger one is in no Hall set smaller than that.
    fn prune_by_matching(&self, largest: usize, context: &mut Context<impl Store>) -> Propagated {
        let (small, large): (Vec<_>, Vec<_>) =
            (0..context.arity()).partition(|&position| context.size(position) <= largest);
        let mut keys = Vec::new();
        let mut indices = FxHashMap::default();
        let mut edges = Vec::new();
        for &position in &small {
            context.work.spend(4 * context.size(position))?;
            let index_of = |number: i64| {
                *indices.entry(number + self.offsets[position]).or_insert_with_key(|&key| {
                    keys.push(key);
                    keys.len() - 1
                })
            };
            edges.push(context.numbers(position).map(index_of).collect::<Vec<_>>());
        }
        let matching = Matching::new(&edges, keys.len(), context.work)?.ok_or(Stop::Conflict)?;
        for (node, &position) in small.iter().enumerate() {
            for &index in edges[node].iter().filter(|&&index| !matching.can_use(node, index)) {
                context.remove(position, keys[index] - self.offsets[position])?;
            }
        }
        for index in (0..keys.len()).filter(|&index| !matching.can_spare(index)) {
            context.work.spend(large.len())?;
            for &position in &large {
                context.remove(position, keys[index] - self.offsets[position])?;
            }
        }
        Ok(())
    }
}

/// How many keys there are, unless some domain has more than `largest` values.
fn count_keys(
    scope: Scope,
    offsets: &[i64],
    largest: usize,
    work: &mut Work,
) -> Result<Option<usize>> {
    if scope.each_values().any(|values| values.size() > largest) {
        return Ok(None);
    }
    let mut keys = FxHashSet::default();
    for (values, offset) in scope.each_values().zip(offsets) {
        work.spend(values.size())?;
        keys.extend(values.numbers().map(|number| number + offset));
    }
    Ok(Some(keys.len()))
}

arguments! {
    pub struct AllDifferentArguments {
        pub offsets: Vec<i64>,
    }
}

impl Kind for AllDifferent {
    type Arguments = AllDifferentArguments;

    fn new(arguments: AllDifferentArguments, scope: Scope, work: &mut Work) -> Result<Self> {
        Self::of(arguments.offsets, true, scope, work)
    }

    #[cfg(test)]
    fn sample(
        scope: Scope,
        random: &mut crate::base::random::Random,
    ) -> Option<AllDifferentArguments> {
        let offsets = scope.vars.iter().map(|_| (random.below(7) as i64 - 3) / 2).collect();
        Some(AllDifferentArguments { offsets })
    }
}

impl Rule for AllDifferent {
    fn check(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<bool> {
        Ok(self.penalty(scope, tuple, work)? == 0)
    }

    fn decompose(&self, scope: Scope, steps: &Decomposition) -> Option<Operand> {
        let gap = |a: usize, b: usize| self.offsets[b] - self.offsets[a];
        let clash = |(a, b)| steps.equal([(1, a), (-1, b)], gap(a, b));
        Some(steps.not(steps.any(pairs(scope.arity()).map(clash))))
    }

    fn has_propagators(&self) -> bool {
        true
    }

    fn post_propagators(&self, engine: &mut impl Engine) -> Posted {
        let numbers = engine.numbers(0..engine.arity());
        let keys = numbers.iter().zip(&self.offsets).map(|(number, &offset)| number.plus(offset));
        engine.post(HallIntervals::new(keys.clone()))?;
        engine.post(HallIntervals::new(keys.map(|key| -key)))?;
        Ok(true)
    }

    fn strength(&self) -> Strength {
        if matches!(self.method, Method::Pairs) { Strength::None } else { Strength::Partial }
    }

    #[inline(always)]
    fn propagate(&self, context: &mut Context<impl Store>) -> Propagated {
        match &self.method {
            Method::Pairs => Ok(()),
            Method::TooFewKeys => Err(Stop::Conflict),
            Method::HiddenSingles(singles) => singles.propagate(context),
            Method::Matching | Method::Bounds if !hall_sets::may_exist(&self.offsets, context)? => {
                Ok(())
            }
            Method::Matching => self.prune_unsupported(context),
            Method::Bounds => bounds::propagate(self, context),
        }
    }

    fn prune_unsupported(&self, context: &mut Context<impl Store>) -> Propagated {
        self.prune_by_matching(context.arity(), context)
    }

    fn penalty(&self, scope: Scope, tuple: &[Value], _: &mut Work) -> Result<u64> {
        let mut keys: Vec<_> = self.keys(scope, tuple).collect();
        keys.sort_unstable();
        Ok(keys.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64)
    }

    fn offsets(&self) -> Option<&[i64]> {
        Some(&self.offsets)
    }

    fn is_plain_difference(&self, _: Scope) -> bool {
        self.offsets.iter().all(|&offset| offset == self.offsets[0])
    }
}

/// For hardly more keys than variables, all within one word. Once there are exactly as many, every
/// key must be used, so a key with one place left goes there.
struct HiddenSingles {
    /// Each position's bit for its first value, if the others follow it.
    shifts: Vec<u8>,
    /// The other positions, with each value's bit.
    scattered: Vec<(usize, Vec<u8>)>,
}

impl HiddenSingles {
    const SCATTERED: u8 = u8::MAX;

    fn new(scope: Scope, offsets: &[i64]) -> Option<Self> {
        let is_narrow = scope.each_values().all(|values| values.size() <= WORD);
        if !(3..=WORD).contains(&scope.arity()) || !is_narrow {
            return None;
        }
        let places = scope.each_values().zip(offsets);
        let lowest = places.clone().map(|(values, offset)| values.least() + offset).min()?;
        let mut this = Self { shifts: Vec::new(), scattered: Vec::new() };
        let mut all = 0u64;
        for (position, (values, offset)) in places.enumerate() {
            let bits = values.numbers().map(|number| (number + offset).abs_diff(lowest));
            for bit in bits.clone() {
                all |= 1u64.checked_shl(bit.try_into().ok()?)?;
            }
            let shift = values.consecutive_from().map(|first| (first + offset - lowest) as u8);
            this.shifts.push(shift.unwrap_or(Self::SCATTERED));
            if shift.is_none() {
                this.scattered.push((position, bits.map(|bit| bit as u8).collect()));
            }
        }
        (2 * (all.count_ones() as usize) < 3 * scope.arity()).then_some(this)
    }

    #[inline(always)]
    fn propagate(&self, context: &mut Context<impl Store>) -> Propagated {
        context.work.spend(8)?;
        let vars = context.scope.vars;
        let shifted = vars.iter().zip(&self.shifts).filter(|&(_, &shift)| shift != Self::SCATTERED);
        let mut once = 0u64;
        let mut twice = 0u64;
        let mut taken = 0u64;
        let mut tally = |keys: u64| {
            twice |= once & keys;
            once |= keys;
            taken |= if keys & keys.wrapping_sub(1) == 0 { keys } else { 0 };
        };
        for (&var, shift) in shifted.clone() {
            tally(context.store.word(var) << shift);
        }
        for (position, bits) in &self.scattered {
            tally(ones(context.store.word(vars[*position])).fold(0, |all, v| all | 1 << bits[v]));
        }
        let keys = once.count_ones() as usize;
        let singles = once & !twice & !taken;
        if keys != vars.len() || singles == 0 {
            return context.require(keys >= vars.len());
        }
        for (&var, shift) in shifted {
            claim(var, context.store.word(var) & singles >> shift, context)?;
        }
        for (position, bits) in &self.scattered {
            let values = ones(context.store.word(vars[*position]));
            let own = values.map(|value| (singles >> bits[value] & 1) << value).sum();
            claim(vars[*position], own, context)?;
        }
        Ok(())
    }
}

/// Gives a variable the values that only it can take. It cannot take two.
#[inline(always)]
fn claim(var: usize, own: u64, context: &mut Context<impl Store>) -> Propagated {
    if own != 0 {
        context.store.keep_word(var, if own.is_power_of_two() { own } else { 0 });
    }
    context.require(own & own.wrapping_sub(1) == 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness;

    #[test]
    fn matching_and_bounds_are_sound_on_any_domains() {
        for method in [|| Method::Matching, || Method::Bounds] {
            harness::try_variant("all_different", |mut arguments, _, _| {
                AllDifferent { offsets: arguments.remove(0), method: method() }.into()
            });
        }
    }
}
