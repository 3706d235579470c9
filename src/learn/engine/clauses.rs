//! Clauses with two watched literals, and the forgetting of learned ones.

use std::cmp::Reverse;

use super::watches::{Watch, Watches};
use super::{Lit, Reason, Trail};
use crate::base::memory::reserve_ahead;
use crate::base::work::Result;
use crate::domain::Propagated;

/// A learned clause over this few decision levels is kept while there is room.
const CORE_GLUE: u32 = 2;
/// The most literals that learned clauses keep through a reduction.
pub const MAX_LEARNED: usize = 1 << 21;

struct Header {
    start: u32,
    length: u32,
    /// Where the last search for a literal to watch ended.
    cursor: u32,
    /// The decision levels that it spanned when it was learned; 0 for a clause of the model.
    glue: u32,
    last_used: u32,
}

#[derive(Default)]
pub struct Clauses {
    headers: Vec<Header>,
    lits: Vec<Lit>,
    watches: Vec<Watches>,
    /// Counts the learned clauses.
    clock: u32,
    pub learned_lits: usize,
}

impl Clauses {
    pub fn set_views(&mut self, views: usize) {
        self.watches.resize_with(views, Watches::default);
    }

    pub fn make_room(&mut self) -> Result<()> {
        reserve_ahead(&mut self.headers)?;
        reserve_ahead(&mut self.lits)
    }

    /// The first two literals are watched.
    pub fn add(&mut self, lits: &[Lit], glue: u32) -> u32 {
        let start = self.lits.len() as u32;
        let length = lits.len() as u32;
        if glue > 0 {
            self.clock = self.clock.wrapping_add(1);
            self.learned_lits += lits.len();
        }
        self.headers.push(Header { start, length, cursor: 2, glue, last_used: self.clock });
        self.lits.extend(lits);
        let clause = self.headers.len() as u32 - 1;
        self.watch(lits[0], lits[1], clause);
        self.watch(lits[1], lits[0], clause);
        clause
    }

    #[inline(always)]
    fn watch(&mut self, lit: Lit, blocker: Lit, clause: u32) {
        self.watches[(!lit).view.index()].push(Watch { at: (!lit).bound, blocker, clause });
    }

    /// If it is a reason, the first is the literal that it set.
    pub fn lits(&self, clause: u32) -> &[Lit] {
        let Header { start, length, .. } = self.headers[clause as usize];
        &self.lits[start as usize..][..length as usize]
    }

    pub fn touch(&mut self, clause: u32) {
        self.headers[clause as usize].last_used = self.clock;
    }

    /// Visits the clauses that watch a literal which has become false by a rise from `old`.
    #[inline(always)]
    pub fn propagate(
        &mut self,
        risen: Lit,
        old: i64,
        trail: &mut Trail,
        cost: &mut usize,
    ) -> Propagated {
        for part in self.watches[risen.view.index()].passed(old, risen.bound) {
            let mut watches = std::mem::take(self.watches[risen.view.index()].part(part));
            let outcome = self.visit(&mut watches, risen, old, trail, cost);
            *self.watches[risen.view.index()].part(part) = watches;
            outcome?;
        }
        Ok(())
    }

    #[inline(always)]
    fn visit(
        &mut self,
        watches: &mut Vec<Watch>,
        risen: Lit,
        old: i64,
        trail: &mut Trail,
        cost: &mut usize,
    ) -> Propagated {
        let mut index = 0;
        *cost += watches.len();
        while let Some(watch) = watches.get_mut(index) {
            index += 1;
            if trail.holds(watch.blocker) | (watch.at > risen.bound) | (watch.at <= old) {
                continue;
            }
            *cost += 6;
            let header = &mut self.headers[watch.clause as usize];
            let lits = &mut self.lits[header.start as usize..][..header.length as usize];
            if lits[0] == !risen.view.at_least(watch.at) {
                lits.swap(0, 1);
            }
            watch.blocker = lits[0];
            if trail.holds(lits[0]) {
                continue;
            }
            let cursor = header.cursor as usize;
            let is_open = |&at: &usize| !trail.fails(lits[at]);
            let Some(open) =
                (cursor..lits.len()).find(is_open).or_else(|| (2..cursor).find(is_open))
            else {
                trail.set(lits[0], Reason::Clause(watch.clause))?;
                continue;
            };
            header.cursor = open as u32;
            lits.swap(1, open);
            // A clause has no view twice, so this is another list.
            let lit = lits[1];
            let blocker = lits[0];
            let clause = watch.clause;
            self.watch(lit, blocker, clause);
            index -= 1;
            watches.swap_remove(index);
        }
        Ok(())
    }

    /// At a fixpoint of the root: forgets half of the learned clauses, and what is settled.
    pub fn reduce(&mut self, trail: &Trail) -> Result<usize> {
        let mut learned: Vec<_> = self.headers.iter_mut().filter(|it| it.glue > 0).collect();
        let staleness = |it: &Header| {
            u64::from(self.clock.wrapping_sub(it.last_used) + 256) * u64::from(it.glue)
        };
        learned.sort_by_key(|it| Reverse((it.glue > CORE_GLUE, staleness(it))));
        let common = learned.iter().filter(|it| it.glue > CORE_GLUE).count();
        for (rank, header) in learned.into_iter().enumerate() {
            if rank < common / 2 || self.learned_lits > MAX_LEARNED / 2 {
                self.learned_lits -= std::mem::take(&mut header.length) as usize;
            }
        }
        let headers = std::mem::take(&mut self.headers);
        let lits = std::mem::take(&mut self.lits);
        let clock = self.clock;
        let mut open = Vec::new();
        self.watches.fill_with(Watches::default);
        self.learned_lits = 0;
        for Header { start, length, glue, last_used, .. } in headers {
            let own = &lits[start as usize..][..length as usize];
            if length > 0 && !own.iter().any(|&lit| trail.holds(lit)) {
                open.clear();
                open.extend(own.iter().filter(|&&lit| !trail.fails(lit)));
                self.make_room()?;
                let clause = self.add(&open, glue);
                self.headers[clause as usize].last_used = last_used;
            }
        }
        self.clock = clock;
        self.watches.iter_mut().for_each(Watches::split);
        Ok(lits.len() + self.watches.len())
    }
}
