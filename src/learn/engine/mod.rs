//! Propagation in which every step has a reason. Clauses, groups, differences, channels and sums are
//! built in, and anything else is a [`Propagator`].

mod channels;
mod clauses;
mod cycles;
mod differences;
mod posting;
mod sums;
mod trail;
mod watches;

use std::collections::VecDeque;

use channels::Channel;
pub use clauses::{Clauses, MAX_LEARNED};
use differences::Difference;
use sums::Sums;
pub use sums::Term;
pub use trail::{Event, Reason, Trail};

use crate::base::memory::reserve_ahead;
use crate::base::work::{Halt, Result, Work};
use crate::domain::Propagated;
pub use crate::domain::{Lit, Number, View};

/// The most events and stored literals on the trail, beyond four for each view. Bounds
/// that creep through a vast domain end here.
const MAX_TRAIL: usize = 1 << 18;

pub trait Propagator: Send {
    /// The watched literal with this index has become true.
    fn notice(&mut self, _index: usize) {}

    /// It runs again after any change that it watches, even its own.
    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated;
}

/// What to do when a view rises.
#[derive(Clone, Copy)]
enum Reaction {
    Implies {
        at: i64,
        then: Lit,
    },
    /// The other members of an at-most-one group are false.
    Excludes {
        at: i64,
        group: u32,
        member: u32,
    },
    Pushes {
        difference: u32,
    },
    /// The condition of a difference and of its mirror image, which is the next.
    Enables {
        at: i64,
        difference: u32,
    },
    EnablesSum {
        at: i64,
        sum: u32,
    },
    RaisesBound {
        channel: u32,
    },
    /// A value of a channel is false. The channel of the other end is the next.
    RemovesValue {
        at: i64,
        channel: u32,
        index: u32,
    },
    Wakes {
        propagator: u32,
        index: u32,
    },
}

#[derive(Default)]
pub struct Engine {
    pub trail: Trail,
    pub clauses: Clauses,
    /// Set when posting finds that there is no solution.
    pub is_refuted: bool,
    /// How many events have stood since the relaxation last set this.
    pub unchanged: usize,
    sums: Sums,
    groups: Vec<Vec<Lit>>,
    differences: Vec<Difference>,
    channels: Vec<Channel>,
    /// Each with whether it is waiting in `queue`.
    propagators: Vec<(Box<dyn Propagator>, bool)>,
    queue: VecDeque<u32>,
    reactions: Vec<Vec<Reaction>>,
    /// The events that have been reacted to.
    head: usize,
    /// What may be spent on looking for cycles.
    credit: i64,
}

impl Engine {
    /// Goes to a fixpoint, the cheapest steps first.
    pub fn propagate(&mut self, work: &mut Work) -> Propagated {
        let mut cost = 0;
        let most = MAX_TRAIL + 4 * self.reactions.len();
        let outcome = loop {
            if cost > 1 << 12 {
                work.spend(std::mem::take(&mut cost))?;
                if self.trail.events.len() + self.trail.stored.len() / 4 > most {
                    return Err(Halt::TooLarge.into());
                }
                self.make_room()?;
            }
            let outcome = if self.head < self.trail.events.len() {
                self.react(&mut cost)
            } else if let Some(outcome) = self.sums.propagate_next(&mut self.trail, &mut cost) {
                outcome
            } else if let Some(next) = self.queue.pop_front() {
                let (propagator, is_queued) = &mut self.propagators[next as usize];
                *is_queued = false;
                cost += 8;
                propagator.propagate(&mut self.trail, work)
            } else {
                if self.trail.level() == 0 {
                    self.trail.forget();
                    self.head = 0;
                    self.unchanged = 0;
                }
                break Ok(());
            };
            if outcome.is_err() {
                break outcome;
            }
        };
        work.spend(cost)?;
        outcome
    }

    /// Called between steps, since setting a literal or adding a clause cannot fail.
    pub fn make_room(&mut self) -> Result<()> {
        reserve_ahead(&mut self.trail.events)?;
        reserve_ahead(&mut self.trail.stored)?;
        reserve_ahead(&mut self.differences)?;
        self.clauses.make_room()
    }

    /// Takes in the next event.
    #[inline(always)]
    fn react(&mut self, cost: &mut usize) -> Propagated {
        self.mind_cycle(self.head)?;
        let Event { lit, old, .. } = self.trail.events[self.head];
        let trail = &mut self.trail;
        let reactions = &self.reactions[lit.view.index()];
        self.head += 1;
        *cost += 8 + reactions.len() + self.sums.rise(lit.view, lit.bound - old);
        let is_passed = |at: i64| old < at && at <= lit.bound;
        for &reaction in reactions {
            match reaction {
                Reaction::Implies { at, then } if is_passed(at) => {
                    trail.set(then, Reason::Lit(lit.view.at_least(at)))?;
                }
                Reaction::Excludes { at, group, member } if is_passed(at) => {
                    let group = &self.groups[group as usize];
                    let reason = Reason::Lit(lit.view.at_least(at));
                    *cost += group.len();
                    let others =
                        group.iter().enumerate().filter(|&(index, _)| index != member as usize);
                    for (_, &other) in others {
                        trail.set(!other, reason)?;
                    }
                }
                // A later event of the same view will push further.
                Reaction::Pushes { difference } if trail.low(lit.view) == lit.bound => {
                    self.differences[difference as usize].propagate(difference, trail)?;
                }
                Reaction::Enables { at, difference } if is_passed(at) => {
                    for id in [difference, difference + 1] {
                        self.differences[id as usize].propagate(id, trail)?;
                    }
                }
                Reaction::EnablesSum { at, sum } if is_passed(at) => self.sums.wake(sum),
                Reaction::RaisesBound { channel } => {
                    self.channels[channel as usize].exclude_below_bound(old, trail, cost)?
                }
                Reaction::RemovesValue { at, channel, index } if is_passed(at) => {
                    let up = &self.channels[channel as usize];
                    let down = &self.channels[channel as usize + 1];
                    let index = index as usize;
                    let (value, _) = up.values[index];
                    if trail.low(up.view) == value {
                        up.raise_bound(index, trail)?;
                    } else if trail.high(up.view) == value {
                        down.raise_bound(up.values.len() - 1 - index, trail)?;
                    }
                }
                Reaction::Wakes { propagator: id, index } => {
                    let (propagator, is_queued) = &mut self.propagators[id as usize];
                    propagator.notice(index as usize);
                    if !std::mem::replace(is_queued, true) {
                        self.queue.push_back(id);
                    }
                }
                _ => {}
            }
        }
        self.clauses.propagate(lit, old, trail, cost)
    }

    /// Propagates `Σ terms <= bound` once. It follows from the model.
    pub fn apply_sum(&mut self, terms: &[Term], bound: i128, work: &mut Work) -> Propagated {
        let mut cost = 2 * terms.len();
        let outcome = self.sums.apply(terms, bound, &mut self.trail, &mut cost);
        work.spend(cost)?;
        outcome
    }

    /// The level that it goes back to was at a fixpoint.
    pub fn backtrack(&mut self, level: usize) {
        if level >= self.trail.level() {
            return;
        }
        let end = self.trail.end_of(level);
        for event in &self.trail.events[end.min(self.head)..self.head] {
            self.sums.fall(event.lit.view, event.lit.bound - event.old);
        }
        self.head = self.head.min(end);
        self.unchanged = self.unchanged.min(end);
        self.sums.backtrack(level);
        for id in self.queue.drain(..) {
            let (_, is_queued) = &mut self.propagators[id as usize];
            *is_queued = false;
        }
        self.trail.backtrack(level);
    }

    /// Adds literals that held before an event and imply `lit`, which is that event's or weaker.
    /// Gives the cost of that.
    #[inline]
    pub fn explain(&self, reason: Reason, lit: Lit, event: usize, out: &mut Vec<Lit>) -> usize {
        let trail = &self.trail;
        let start = out.len();
        match reason {
            Reason::Decision => {}
            Reason::Lit(cause) => out.push(cause),
            Reason::Clause(clause) => {
                out.extend(self.clauses.lits(clause)[1..].iter().map(|&it| !it))
            }
            Reason::Stored(start, end) => out.extend(&trail.stored[start as usize..end as usize]),
            Reason::Pushed(id) | Reason::Blocked(id) => {
                let is_push = matches!(reason, Reason::Pushed(_));
                out.extend(self.differences[id as usize].explain(is_push, lit, event, trail));
            }
            Reason::Sum(id, position) => {
                return self.sums.explain(id, position, lit, event, trail, out);
            }
        }
        4 + 3 * (out.len() - start)
    }

    /// After a conflict, adds literals that hold and cannot all hold.
    pub fn explain_failure(&self, out: &mut Vec<Lit>) -> usize {
        let (lit, reason) = self.trail.failure;
        out.push(!lit);
        self.explain(reason, lit, self.trail.events.len(), out)
    }

    /// The literals that one makes true by clauses of two.
    pub fn implied_by(&self, lit: Lit) -> impl Iterator<Item = Lit> {
        self.reactions[lit.view.index()].iter().filter_map(move |reaction| match *reaction {
            Reaction::Implies { at, then } if at <= lit.bound => Some(then),
            _ => None,
        })
    }
}
