//! Stores that also know what to propagate next and which variable to branch on.
//!
//! Small models copy all of their domains at each depth, and large ones keep a trail. The default
//! method sees only this interface.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::domain::{Ranking, Store, Trailed, Value, Var, WORD, low_bits};
use crate::model::Model;
use crate::work::Result;

/// For each variable, the filters to run when its domain shrinks.
pub type Wakes = Arc<[Vec<u32>]>;

pub trait Agenda: Store + Clone + Send + Sync + 'static {
    /// Starts with the declared domains, and everything still to be propagated.
    fn new(model: &Model, wakes: &Wakes, filters: usize) -> Self;
    /// A variable that has come down to one value or none since the last call.
    fn next_fixed(&mut self) -> Option<Var>;
    fn next_filter(&mut self) -> Option<usize>;
    /// The open variable with the lowest product of size and cost.
    fn cheapest(&mut self, costs: &[u32]) -> Option<Var>;
    fn cost_changed(&mut self, _var: Var) {}
    /// How many values have gone since the last `save`.
    fn removed(&self) -> u64;
    fn check_room(&self) -> Result<()> {
        Ok(())
    }
}

const SMALL: usize = 256;

/// Up to 256 narrow domains and 64 filters. Nothing here branches on what a domain holds.
#[derive(Clone)]
pub struct Copied {
    variables: usize,
    words: [u64; SMALL],
    wakes: [u64; SMALL],
    /// A variable enters at most twice: with one value, and with none.
    fixed: [u8; 4 * SMALL],
    pending: usize,
    woken: u64,
    turn: u32,
    saved: Vec<u64>,
}

impl Copied {
    pub fn fits(model: &Model, filters: usize) -> bool {
        let narrow = (0..model.variables()).all(|var| model.size(var) <= WORD);
        narrow && model.variables() <= SMALL && filters <= WORD
    }
}

impl Store for Copied {
    #[inline(always)]
    fn size(&self, var: Var) -> usize {
        self.word(var).count_ones() as usize
    }

    #[inline(always)]
    fn first(&self, var: Var) -> Value {
        self.word(var).trailing_zeros() as Value
    }

    #[inline(always)]
    fn last(&self, var: Var) -> Value {
        (self.word(var) | 1).ilog2() as Value
    }

    #[inline(always)]
    fn next(&self, var: Var, from: Value) -> Option<Value> {
        let rest = self.word(var) & !low_bits(from);
        (rest != 0).then_some(rest.trailing_zeros() as Value)
    }

    #[inline(always)]
    fn contains(&self, var: Var, value: Value) -> bool {
        self.word(var) >> value & 1 == 1
    }

    #[inline(always)]
    fn word(&self, var: Var) -> u64 {
        self.words[var % SMALL]
    }

    #[inline(always)]
    fn keep_word(&mut self, var: Var, mask: u64) {
        let (before, after) = (self.word(var), self.word(var) & mask);
        let changed = before != after;
        self.words[var % SMALL] = after;
        self.woken |= self.wakes[var % SMALL] & u64::from(changed).wrapping_neg();
        self.fixed[self.pending % (4 * SMALL)] = var as u8;
        self.pending += usize::from(changed & (after & after.wrapping_sub(1) == 0));
    }

    #[inline(always)]
    fn keep_range(&mut self, var: Var, range: Range<Value>) {
        self.keep_word(var, low_bits(range.end) & !low_bits(range.start));
    }

    #[inline(always)]
    fn remove(&mut self, var: Var, value: Value) {
        self.keep_word(var, !(1 << value));
    }

    #[inline(always)]
    fn save(&mut self) {
        self.saved.extend_from_slice(&self.words[..self.variables]);
    }

    #[inline(always)]
    fn restore(&mut self) {
        let start = self.saved.len() - self.variables;
        self.words[..self.variables].copy_from_slice(&self.saved[start..]);
        self.saved.truncate(start);
        (self.pending, self.woken, self.turn) = (0, 0, 0);
    }

    #[inline(always)]
    fn values(&self, var: Var) -> impl Iterator<Item = Value> {
        crate::domain::ones(self.word(var))
    }
}

impl Agenda for Copied {
    fn new(model: &Model, wakes: &Wakes, filters: usize) -> Self {
        let mut store = Self {
            variables: model.variables(),
            words: [u64::MAX; SMALL],
            wakes: [0; SMALL],
            fixed: [0; 4 * SMALL],
            pending: 0,
            woken: low_bits(filters),
            turn: 0,
            saved: Vec::new(),
        };
        for var in 0..model.variables() {
            store.wakes[var] = wakes[var].iter().fold(0, |all, filter| all | 1 << filter);
            store.keep_range(var, 0..model.size(var));
        }
        store
    }

    #[inline(always)]
    fn next_fixed(&mut self) -> Option<Var> {
        self.pending = self.pending.checked_sub(1)?;
        Some(self.fixed[self.pending % (4 * SMALL)].into())
    }

    #[inline(always)]
    fn next_filter(&mut self) -> Option<usize> {
        if self.woken == 0 {
            return None;
        }
        let filter = (self.turn + self.woken.rotate_right(self.turn).trailing_zeros()) % 64;
        self.woken &= !(1 << filter);
        self.turn = filter + 1;
        Some(filter as usize)
    }

    #[inline(always)]
    fn cheapest(&mut self, costs: &[u32]) -> Option<Var> {
        let mut best = u64::MAX;
        for (var, (word, &cost)) in self.words.iter().zip(costs).enumerate() {
            let size = u64::from(word.count_ones());
            best = best.min((size * u64::from(cost)) << 8 | var as u64 | u64::from(size < 2) << 63);
        }
        (best >> 63 == 0).then_some(best as Var % SMALL)
    }

    #[inline(always)]
    fn removed(&self) -> u64 {
        let before = &self.saved[self.saved.len() - self.variables..];
        before.iter().zip(&self.words).map(|(a, b)| u64::from((a ^ b).count_ones())).sum()
    }
}

/// Any model. The trail doubles as the list of changes still to be looked at.
#[derive(Clone)]
pub struct Queued {
    store: Trailed,
    wakes: Wakes,
    seen: usize,
    born_fixed: Vec<Var>,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    ranking: Ranking,
}

impl Store for Queued {
    fn size(&self, var: Var) -> usize {
        self.store.size(var)
    }

    fn first(&self, var: Var) -> Value {
        self.store.first(var)
    }

    fn last(&self, var: Var) -> Value {
        self.store.last(var)
    }

    fn next(&self, var: Var, from: Value) -> Option<Value> {
        self.store.next(var, from)
    }

    fn contains(&self, var: Var, value: Value) -> bool {
        self.store.contains(var, value)
    }

    fn word(&self, var: Var) -> u64 {
        self.store.word(var)
    }

    fn keep_word(&mut self, var: Var, mask: u64) {
        self.store.keep_word(var, mask);
    }

    fn keep_range(&mut self, var: Var, range: Range<Value>) {
        self.store.keep_range(var, range);
    }

    fn remove(&mut self, var: Var, value: Value) {
        self.store.remove(var, value);
    }

    fn save(&mut self) {
        self.store.save();
    }

    fn restore(&mut self) {
        self.store.recent().iter().for_each(|change| self.ranking.touch(change.var()));
        self.queue.drain(..).for_each(|filter| self.is_queued[filter as usize] = false);
        self.store.restore();
        self.seen = self.store.trail().len();
    }
}

impl Agenda for Queued {
    fn new(model: &Model, wakes: &Wakes, filters: usize) -> Self {
        let mut store = Trailed::new(model.declared_domains());
        store.cause = crate::domain::Cause::Breaks(0);
        Self {
            store,
            wakes: wakes.clone(),
            seen: 0,
            born_fixed: (0..model.variables()).filter(|&var| model.size(var) <= 1).collect(),
            queue: (0..filters as u32).collect(),
            is_queued: vec![true; filters],
            ranking: Ranking::new(model.variables()),
        }
    }

    fn next_fixed(&mut self) -> Option<Var> {
        while let Some(change) = self.store.trail().get(self.seen) {
            self.seen += 1;
            self.ranking.touch(change.var());
            for &filter in &self.wakes[change.var()] {
                if !std::mem::replace(&mut self.is_queued[filter as usize], true) {
                    self.queue.push_back(filter);
                }
            }
            if change.left() <= 1 {
                return Some(change.var());
            }
        }
        self.born_fixed.pop()
    }

    fn next_filter(&mut self) -> Option<usize> {
        let filter = self.queue.pop_front()? as usize;
        self.is_queued[filter] = false;
        Some(filter)
    }

    fn cheapest(&mut self, costs: &[u32]) -> Option<Var> {
        self.ranking.best(|var| match self.store.size(var) {
            0 | 1 => Ranking::OUT,
            size => size as u64 * u64::from(costs[var]),
        })
    }

    fn cost_changed(&mut self, var: Var) {
        self.ranking.touch(var);
    }

    fn removed(&self) -> u64 {
        self.store.recent().iter().map(|change| change.pruned()).sum()
    }

    fn check_room(&self) -> Result<()> {
        self.store.check_room()
    }
}
