//! Each item's number is its bin, and no bin's load is over its capacity.
//!
//! The scope is the items, and then the capacities.

use super::bounds::{Bounds, Engine, Propagator};
use super::{Decomposition, Kind, Operand, Posted, Rule, arguments};
use crate::base::work::{Result, Work};
use crate::domain::{Lit, Number, Propagated, Scope, Value, View};

arguments! {
    pub struct BinPacking {
        /// They differ.
        pub bins: Vec<i64>,
        /// None is negative.
        pub sizes: Vec<i64>,
    }
}

impl Kind for BinPacking {
    type Arguments = Self;

    fn new(arguments: Self, _: Scope, _: &mut Work) -> Result<Self> {
        Ok(arguments)
    }

    #[cfg(test)]
    fn sample(scope: Scope, random: &mut crate::base::random::Random) -> Option<Self> {
        let bins = scope.arity().div_ceil(3);
        let sizes = (bins..scope.arity()).map(|_| random.below(3) as i64).collect();
        Some(Self { bins: (0..bins as i64).rev().collect(), sizes })
    }
}

impl Rule for BinPacking {
    fn check(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<bool> {
        Ok(self.penalty(scope, tuple, work)? == 0)
    }

    fn decompose(&self, _: Scope, steps: &Decomposition) -> Option<Operand> {
        let items = self.sizes.len();
        let is_in = |item, bin| steps.equal([(1, item)], bin);
        let placed =
            (0..items).map(|item| steps.any(self.bins.iter().map(|&bin| is_in(item, bin))));
        let fits = self.bins.iter().enumerate().map(|(at, &bin)| {
            let load = self.sizes.iter().enumerate().map(|(item, &size)| (size, is_in(item, bin)));
            steps.at_most(load.chain([(-1, items + at)]).collect::<Vec<_>>(), 0)
        });
        Some(steps.all(placed.chain(fits)))
    }

    fn has_propagators(&self) -> bool {
        true
    }

    fn post_propagators(&self, engine: &mut impl Engine) -> Posted {
        let items = self.sizes.len();
        let mut homes = vec![Vec::new(); items];
        let mut bins = Vec::new();
        for (at, &bin) in self.bins.iter().enumerate() {
            let mut candidates = Vec::new();
            for (item, &size) in self.sizes.iter().enumerate() {
                let is_in = engine.indicator(item, bin)?;
                homes[item].push((1, -is_in));
                candidates.push((size, is_in));
            }
            let capacity = engine.number(items + at);
            engine.at_most(&[&candidates[..], &[(1, -capacity)]].concat(), 0)?;
            bins.push(Bin { candidates, capacity });
        }
        homes.iter().try_for_each(|homes| engine.at_most(homes, -1))?;
        engine.post(Waste { bins, total: self.sizes.iter().sum() }).map(|()| true)
    }

    /// The overloads, and the items that are in no bin.
    fn penalty(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<u64> {
        work.spend(self.bins.len() * self.sizes.len() / 4)?;
        let mut rooms: Vec<_> = scope.numbers(tuple).skip(self.sizes.len()).collect();
        let mut strays = 0;
        for (number, size) in scope.numbers(tuple).zip(&self.sizes) {
            match self.bins.iter().position(|&bin| bin == number) {
                Some(at) => rooms[at] -= size,
                None => strays += 1,
            }
        }
        Ok(rooms.iter().map(|room| room.min(&0).unsigned_abs()).fold(strays, u64::saturating_add))
    }
}

struct Bin {
    /// Each item's size, and whether it is here.
    candidates: Vec<(i64, Number)>,
    capacity: Number,
}

impl Bin {
    fn offered(&self, bounds: &impl Bounds) -> i64 {
        self.candidates.iter().map(|&(size, is_in)| size * bounds.max(is_in)).sum()
    }

    fn lost(&self, bounds: &impl Bounds) -> Vec<Lit> {
        let lost = self.candidates.iter().filter(|&&(size, it)| size > 0 && bounds.max(it) == 0);
        lost.map(|(_, is_in)| is_in.at_most(0)).collect()
    }
}

/// A bin holds at most its capacity, and at most its candidates. It must take what the others cannot.
struct Waste {
    bins: Vec<Bin>,
    total: i64,
}

impl Propagator for Waste {
    const MAY_REST: bool = true;

    fn watched(&self) -> Vec<View> {
        let candidates = self.bins.iter().flat_map(|bin| &bin.candidates).map(|(_, it)| -it.view);
        candidates.chain(self.bins.iter().map(|bin| -bin.capacity.view)).collect()
    }

    fn propagate<B: Bounds>(&mut self, bounds: &mut B, work: &mut Work) -> Propagated {
        work.spend(self.bins.iter().map(|bin| 8 + 2 * bin.candidates.len()).sum())?;
        let offers: Vec<_> = self.bins.iter().map(|bin| bin.offered(bounds)).collect();
        let most = |(bin, &offered): (&Bin, &i64)| bounds.max(bin.capacity).min(offered);
        let mosts: Vec<_> = self.bins.iter().zip(&offers).map(most).collect();
        let spare = mosts.iter().fold(-self.total, |spare, &most| spare.saturating_add(most));
        // Why the other bins hold no more than that.
        let limits = |own: Option<usize>, bounds: &B| {
            let others = self.bins.iter().enumerate().filter(|&(at, _)| Some(at) != own);
            let limit = |(at, bin): (usize, &Bin)| match mosts[at] < offers[at] {
                true => vec![bin.capacity.at_most(mosts[at])],
                false => bin.lost(bounds),
            };
            others.flat_map(limit).collect::<Vec<_>>()
        };
        if spare < 0 {
            return bounds.infer(Lit::FALSE, |it| limits(None, it));
        }
        for (at, bin) in self.bins.iter().enumerate().filter(|&(at, _)| mosts[at] > spare) {
            let least = mosts[at] - spare;
            bounds.infer(bin.capacity.at_least(least), |it| limits(Some(at), it))?;
            for &(size, is_in) in &bin.candidates {
                if offers[at] - size < least && bounds.max(is_in) > 0 {
                    let reason = |it: &B| [limits(Some(at), it), bin.lost(it)].concat();
                    bounds.infer(is_in.at_least(1), reason)?;
                }
            }
        }
        Ok(())
    }
}
