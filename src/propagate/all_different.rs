//! All-different. A value's *key* is its number plus its variable's offset; no key is used twice.

use rustc_hash::FxHashSet;

use crate::domain::{Store, Var, WORD, ones};
use crate::model::{Constraint, Model, Use};
use crate::work::{Result, Work};

/// Removes the key that the variable at `place` has taken from the other open variables.
pub fn prune(
    model: &Model,
    place: Use,
    offsets: &[i64],
    is_open: impl Fn(Var) -> bool,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    let var = model.constraints()[place.constraint].scope[place.position];
    let value = store.first(var);
    for link in model.links_of(place).filter(|link| is_open(link.other)) {
        if let Some(taken) = model.clash(link, offsets, var, value) {
            store.remove(link.other, taken);
        }
    }
    work.spend(4 * offsets.len())
}

/// A variable listed twice with one offset would have to differ from itself.
pub fn prune_repeats(constraint: &Constraint, offsets: &[i64], store: &mut impl Store) {
    if constraint.scope.is_sorted_by(|a, b| a < b) {
        return;
    }
    let mut seen = FxHashSet::default();
    for (&var, offset) in constraint.scope.iter().zip(offsets) {
        if !seen.insert((var, offset)) {
            store.wipe_out(var);
        }
    }
}

/// Whether the declared domains hold fewer keys than there are variables.
pub fn lacks_keys(model: &Model, scope: &[Var], offsets: &[i64], work: &mut Work) -> Result<bool> {
    if scope.iter().any(|&var| model.size(var) >= scope.len()) {
        return Ok(false);
    }
    let mut keys = FxHashSet::default();
    for (&var, offset) in scope.iter().zip(offsets) {
        work.spend(model.size(var))?;
        keys.extend(model.values(var).numbers().iter().map(|number| number + offset));
    }
    Ok(keys.len() < scope.len())
}

/// An all-different with hardly more keys than variables, all within one word. Once there are
/// exactly as many, every key must be used, so a key with one place left goes there.
pub struct Crowd {
    /// Variables whose keys are their values shifted by this much.
    shifted: Vec<(u32, u32)>,
    /// The others, with each value's key.
    scattered: Vec<(Var, Vec<u8>)>,
}

impl Crowd {
    pub fn new(model: &Model, scope: &[Var], offsets: &[i64]) -> Option<Self> {
        if !(3..=WORD).contains(&scope.len()) || scope.iter().any(|&var| model.size(var) > WORD) {
            return None;
        }
        let places = scope.iter().zip(offsets);
        let keys_of =
            |var, offset: i64| model.values(var).numbers().iter().map(move |n| n + offset);
        let lowest = places.clone().flat_map(|(&var, &offset)| keys_of(var, offset)).min()?;
        let (mut crowd, mut all) = (Self { shifted: Vec::new(), scattered: Vec::new() }, 0u64);
        for (&var, &offset) in places {
            let keys = keys_of(var, offset).map(|key| key.abs_diff(lowest));
            for key in keys.clone() {
                all |= 1u64.checked_shl(key.try_into().ok()?)?;
            }
            match model.values(var).consecutive_from() {
                Some(first) => crowd.shifted.push((var as u32, (first + offset - lowest) as u32)),
                None => crowd.scattered.push((var, keys.map(|key| key as u8).collect())),
            }
        }
        (2 * (all.count_ones() as usize) < 3 * scope.len()).then_some(crowd)
    }

    /// False if too few keys are left.
    #[inline(always)]
    pub fn prune(&self, store: &mut impl Store) -> bool {
        let (mut once, mut twice, mut taken) = (0u64, 0u64, 0u64);
        let mut tally = |keys: u64| {
            twice |= once & keys;
            once |= keys;
            taken |= if keys & keys.wrapping_sub(1) == 0 { keys } else { 0 };
        };
        for &(var, shift) in &self.shifted {
            tally(store.word(var as Var) << shift);
        }
        for (var, keys) in &self.scattered {
            tally(ones(store.word(*var)).fold(0, |all, value| all | 1 << keys[value]));
        }
        let (keys, needed) =
            (once.count_ones() as usize, self.shifted.len() + self.scattered.len());
        let lonely = once & !twice & !taken;
        if keys != needed || lonely == 0 {
            return keys >= needed;
        }
        for &(var, shift) in &self.shifted {
            claim(store, var as Var, store.word(var as Var) & lonely >> shift);
        }
        for (var, keys) in &self.scattered {
            let own = ones(store.word(*var)).map(|value| (lonely >> keys[value] & 1) << value);
            claim(store, *var, own.sum());
        }
        true
    }
}

/// Gives a variable the values that only it can take. It cannot take two.
#[inline(always)]
fn claim(store: &mut impl Store, var: Var, own: u64) {
    if own != 0 {
        store.keep_word(var, if own.is_power_of_two() { own } else { 0 });
    }
}
