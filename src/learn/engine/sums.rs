//! `condition → Σ coefficient × view <= bound`, with the slack kept up to date as bounds rise.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::VecDeque;

use super::trail::NONE;
use super::{Lit, Reason, Trail, View};
use crate::domain::Propagated;

/// The most terms in sums that are only reasons.
const MAX_TEMPORARY_TERMS: usize = 1 << 20;
/// No cycle is followed through a longer sum.
const SHORT: usize = 16;

/// A positive coefficient and its view.
pub type Term = (i64, View);

struct Sum {
    condition: Lit,
    /// Each with the most that it could ever add, or else `i64::MAX`, the largest first.
    terms: Vec<(Term, i64)>,
    bound: i128,
    /// With this much slack nothing can follow.
    max_span: i128,
}

/// What each rise of a term touches, kept apart so that it is compact.
struct SumState {
    /// The *slack*, which is the bound less the least that the terms can add up to, less `max_span`.
    margin: i128,
    is_queued: bool,
}

#[derive(Default)]
pub struct Sums {
    sums: Vec<Sum>,
    states: Vec<SumState>,
    /// For each view, the sums that it is in, with its coefficient.
    uses: Vec<Vec<(i64, u32)>>,
    queue: VecDeque<u32>,
    /// The last sums are only reasons. Each has the level that it lasts for, and the terms so far.
    temporary: Vec<(usize, usize)>,
    /// Scratch, for explaining.
    raised: Cell<Vec<(i64, Lit)>>,
}

fn slack(terms: &[Term], bound: i128, low: impl Fn(View) -> i64) -> i128 {
    bound - terms.iter().map(|&(a, view)| i128::from(a) * i128::from(low(view))).sum::<i128>()
}

impl Sums {
    pub fn set_views(&mut self, views: usize) {
        self.uses.resize_with(views, Vec::new);
    }

    /// At the root. The events from `head` on are yet to be taken in.
    pub fn add(
        &mut self,
        condition: Lit,
        terms: &[Term],
        bound: i128,
        trail: &Trail,
        head: usize,
    ) -> u32 {
        let id = self.sums.len() as u32;
        terms.iter().for_each(|&(a, view)| self.uses[view.index()].push((a, id)));
        let slack = slack(terms, bound, |view| {
            let (low, _) = trail.before(view, head);
            low
        });
        let range = |view| trail.high(view) - trail.low(view);
        let spans = terms.iter().map(|&(a, view)| i128::from(a) * i128::from(range(view)));
        let max_span = spans.max().unwrap_or(0);
        let mut terms: Vec<_> =
            terms.iter().map(|&(a, view)| ((a, view), a.saturating_mul(range(view)))).collect();
        terms.sort_by_key(|&(_, span)| Reverse(span));
        self.states.push(SumState { margin: slack - max_span, is_queued: false });
        self.sums.push(Sum { condition, terms, bound, max_span });
        self.wake(id);
        id
    }

    pub fn remove(&mut self, id: u32) {
        for ((_, view), _) in std::mem::take(&mut self.sums[id as usize].terms) {
            self.uses[view.index()].retain(|&(_, sum)| sum != id);
        }
    }

    /// Propagates a sum just once.
    pub fn apply(
        &mut self,
        terms: &[Term],
        bound: i128,
        trail: &mut Trail,
        cost: &mut usize,
    ) -> Propagated {
        let slack = slack(terms, bound, |view| trail.low(view));
        let events = trail.events.len();
        let held = terms.len() + self.temporary.last().map_or(0, |&(_, held)| held);
        if held > MAX_TEMPORARY_TERMS && slack >= 0 {
            return Ok(());
        }
        let terms = terms.iter().map(|&term| (term, i64::MAX)).collect();
        self.sums.push(Sum { condition: Lit::TRUE, terms, bound, max_span: i128::MAX });
        let outcome = self.prune(self.sums.len() - 1, slack, trail, cost);
        match trail.level() > 0 && (outcome.is_err() || trail.events.len() > events) {
            true => self.temporary.push((trail.level(), held)),
            false => drop(self.sums.pop()),
        }
        outcome
    }

    #[inline(always)]
    pub fn wake(&mut self, id: u32) {
        let state = &mut self.states[id as usize];
        if state.margin < 0 && !std::mem::replace(&mut state.is_queued, true) {
            self.queue.push_back(id);
        }
    }

    /// Takes in a view's rise, and gives the cost of that.
    #[inline(always)]
    pub fn rise(&mut self, view: View, by: i64) -> usize {
        for index in 0..self.uses[view.index()].len() {
            let (a, id) = self.uses[view.index()][index];
            self.states[id as usize].margin -= i128::from(a) * i128::from(by);
            self.wake(id);
        }
        2 * self.uses[view.index()].len()
    }

    #[inline(always)]
    pub fn fall(&mut self, view: View, by: i64) {
        for &(a, id) in &self.uses[view.index()] {
            self.states[id as usize].margin += i128::from(a) * i128::from(by);
        }
    }

    pub fn backtrack(&mut self, level: usize) {
        self.queue.drain(..).for_each(|id| self.states[id as usize].is_queued = false);
        self.temporary
            .truncate(self.temporary.partition_point(|&(lasts_for, _)| lasts_for <= level));
        self.sums.truncate(self.states.len() + self.temporary.len());
    }

    /// Propagates the next sum that is waiting, if one is.
    #[inline(always)]
    pub fn propagate_next(&mut self, trail: &mut Trail, cost: &mut usize) -> Option<Propagated> {
        let id = self.queue.pop_front()? as usize;
        self.states[id].is_queued = false;
        Some(self.prune(id, self.states[id].margin + self.sums[id].max_span, trail, cost))
    }

    #[inline(always)]
    fn prune(&self, id: usize, slack: i128, trail: &mut Trail, cost: &mut usize) -> Propagated {
        let Sum { condition, terms, .. } = &self.sums[id];
        *cost += 4;
        if slack < 0 {
            return trail.set(!*condition, Reason::Sum(id as u32, NONE));
        }
        if !trail.holds(*condition) {
            return Ok(());
        }
        let harmless = slack.min((i64::MAX - 1).into()) as i64;
        for (position, &((a, view), _)) in
            terms.iter().take_while(|&&(_, span)| span > harmless).enumerate()
        {
            *cost += 1;
            let low = trail.low(view);
            if i128::from(a) * i128::from(trail.high(view) - low) > slack {
                let rise = if a == 1 { slack } else { slack / i128::from(a) } as i64;
                trail.set(view.at_most(low + rise), Reason::Sum(id as u32, position as u32))?;
            }
        }
        Ok(())
    }

    /// The term that rose last before an event, of those with the coefficient of the one that the
    /// event bounded, and the least that the event's view exceeds it by. It adds what that rests on.
    pub fn as_difference(
        &self,
        id: u32,
        position: u32,
        event: usize,
        trail: &Trail,
        out: &mut Vec<Lit>,
    ) -> Option<(View, i128)> {
        // At the root, a sum that was only a reason may be gone, and another in its place.
        let Sum { condition, terms, bound, .. } = self.sums.get(id as usize)?;
        let &((own, bounded), _) = terms.get(position as usize).filter(|_| terms.len() <= SHORT)?;
        (-bounded == trail.events[event].lit.view && trail.holds(*condition)).then_some(())?;
        let others = terms.iter().filter(|((_, view), _)| *view != bounded);
        let others = others.map(|&((a, view), _)| (a, view, trail.before(view, event)));
        let risen = others.clone().filter(|&(a, _, (_, cause))| a == own && cause != NONE);
        let (_, from, _) = risen.max_by_key(|&(_, _, (_, cause))| cause)?;
        let mut excess = -bound;
        out.push(*condition);
        for (a, view, (low, _)) in others.filter(|&(_, view, _)| view != from) {
            excess += i128::from(a) * i128::from(low);
            out.push(view.at_least(low));
        }
        Some((from, -(-excess).div_euclid(own.into())))
    }

    /// Why `lit` held at an event. What the sum had to spare goes to leaving small terms out, and
    /// then to weakening the others.
    pub fn explain(
        &self,
        id: u32,
        position: u32,
        lit: Lit,
        event: usize,
        trail: &Trail,
        out: &mut Vec<Lit>,
    ) -> usize {
        let Sum { condition, terms, bound, .. } = &self.sums[id as usize];
        let mut spare = -bound - 1;
        let start = out.len();
        let mut raised = self.raised.take();
        for (at, &((a, view), _)) in terms.iter().enumerate() {
            let is_own = at == position as usize;
            let low = if is_own {
                (!lit).bound
            } else {
                let (low, _) = trail.before(view, event);
                low
            };
            spare += i128::from(a) * i128::from(low);
            if !is_own && low > trail.floor(view) {
                raised.push((a, view.at_least(low)));
            }
        }
        let gain =
            |&(a, lit): &(i64, Lit)| i128::from(a) * i128::from(lit.bound - trail.floor(lit.view));
        if spare > 0 {
            raised.sort_unstable_by_key(gain);
        }
        for term @ (a, lit) in raised.drain(..) {
            if gain(&term) <= spare {
                spare -= gain(&term);
                continue;
            }
            let weakening = if spare < a.into() { 0 } else { (spare / i128::from(a)) as i64 };
            spare -= i128::from(a) * i128::from(weakening);
            out.push(lit.view.at_least(lit.bound - weakening));
        }
        self.raised.set(raised);
        out.extend((position != NONE).then_some(*condition));
        2 * terms.len() + 4 * (out.len() - start)
    }
}

#[cfg(test)]
#[test]
fn a_sum_prunes_exactly_though_its_slack_is_past_64_bits() {
    use crate::base::work::{Patient, Work};
    for shift in 0..60 {
        let mut engine = super::Engine::new();
        let [x, y] = [(); 2].map(|()| engine.add_integer(0, 1 << 20));
        engine.add_sum(Lit::TRUE, &[(3 << shift, x), (1 << shift, y)], 1 << 21 << shift);
        engine.require(y.at_least(1 << 19));
        engine.propagate(&mut Work::new(&mut Patient)).unwrap();
        assert_eq!(engine.trail.high(x), 1 << 19, "shift {shift}");
    }
}
