//! The store for large models, whose work follows what changed and not what there is.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::{Agenda, Totals, Wakes};
use crate::domain::{Cause, Ranking, Store, Trailed, Value, Var};
use crate::model::Model;
use crate::work::Result;

/// Any model. The trail doubles as the list of changes still to be looked at.
#[derive(Clone)]
pub struct Queued {
    store: Trailed,
    wakes: Arc<Wakes>,
    totals: Vec<Option<Totals>>,
    seen: usize,
    born_fixed: Vec<Var>,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    ranking: Ranking,
}

impl Queued {
    fn touch(&mut self, var: Var) {
        self.ranking.touch(var);
        if !self.totals.is_empty() {
            self.wakes.blocks[var].iter().for_each(|&block| self.totals[block as usize] = None);
        }
    }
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
        for index in 0..self.store.recent().len() {
            self.touch(self.store.recent()[index].var());
        }
        self.queue.drain(..).for_each(|filter| self.is_queued[filter as usize] = false);
        self.store.restore();
        self.seen = self.store.trail().len();
    }
}

impl Agenda for Queued {
    fn new(model: &Model, wakes: &Arc<Wakes>, filters: usize) -> Self {
        let mut store = Trailed::new(model.declared_domains());
        store.cause = Cause::Breaks(0);
        Self {
            store,
            wakes: wakes.clone(),
            totals: vec![None; wakes.block_count],
            seen: 0,
            born_fixed: (0..model.variables()).filter(|&var| model.size(var) <= 1).collect(),
            queue: (0..filters as u32).collect(),
            is_queued: vec![true; filters],
            ranking: Ranking::new(model.variables()),
        }
    }

    fn next_fixed(&mut self) -> Option<Var> {
        while let Some(&change) = self.store.trail().get(self.seen) {
            self.seen += 1;
            self.touch(change.var());
            for &filter in &self.wakes.filters[change.var()] {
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

    fn totals(&mut self, block: usize, compute: impl FnOnce(&Self) -> Totals) -> Totals {
        let totals = self.totals[block].unwrap_or_else(|| compute(self));
        *self.totals[block].insert(totals)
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
