//! Takers need units from givers, along open links. By Hall's theorem that fails just where some
//! takers need more than all of their givers have. Where they need exactly that, no other gets any.

use super::{Bounds, Propagator};
use crate::base::work::Work;
use crate::domain::{Lit, Number, Propagated, View};

/// It carries one unit or none, so every need, or else every stock, is 1.
pub struct Link {
    pub taker: usize,
    pub giver: usize,
    pub is_used: Number,
}

pub struct Supply {
    needs: Vec<Number>,
    stocks: Vec<Number>,
    links: Vec<Link>,
    links_of_taker: Vec<Vec<usize>>,
    /// The links that carry each giver's units. They are kept, so that the next call has little
    /// to mend.
    given: Vec<Vec<usize>>,
}

/// The givers that some takers can reach, and the takers that those supply, and so on.
struct Closure {
    takers: Vec<usize>,
    givers: Vec<usize>,
    /// The link by which each was reached.
    to_taker: Vec<Option<usize>>,
    to_giver: Vec<Option<usize>>,
    /// A giver with a unit to spare, at which the walk stopped.
    spare: Option<usize>,
}

impl Supply {
    pub fn new(needs: Vec<Number>, stocks: Vec<Number>, links: Vec<Link>) -> Self {
        let mut links_of_taker = vec![Vec::new(); needs.len()];
        links.iter().enumerate().for_each(|(at, link)| links_of_taker[link.taker].push(at));
        Self { given: vec![Vec::new(); stocks.len()], needs, stocks, links, links_of_taker }
    }

    fn is_open(&self, link: usize, bounds: &impl Bounds) -> bool {
        bounds.max(self.links[link].is_used) > 0
    }

    fn closure(&self, mut waiting: Vec<usize>, bounds: &impl Bounds) -> Closure {
        let mut found = Closure {
            takers: Vec::new(),
            givers: Vec::new(),
            to_taker: vec![None; self.needs.len()],
            to_giver: vec![None; self.stocks.len()],
            spare: None,
        };
        let mut next = 0;
        while let Some(&link) = waiting.get(next) {
            next += 1;
            let giver = self.links[link].giver;
            if found.to_giver[giver].is_some() || !self.is_open(link, bounds) {
                continue;
            }
            found.to_giver[giver] = Some(link);
            found.givers.push(giver);
            if (self.given[giver].len() as i64) < bounds.max(self.stocks[giver]) {
                found.spare = Some(giver);
                break;
            }
            for &carrier in &self.given[giver] {
                let taker = self.links[carrier].taker;
                if found.to_taker[taker].is_none() {
                    found.to_taker[taker] = Some(carrier);
                    found.takers.push(taker);
                    waiting.extend(&self.links_of_taker[taker]);
                }
            }
        }
        found
    }

    /// Why a closure's takers need all that its givers have.
    fn reasons(&self, closure: &Closure, bounds: &impl Bounds) -> Vec<Lit> {
        let stocks = closure.givers.iter().map(|&giver| bounds.lower(-self.stocks[giver]));
        let needs = closure.takers.iter().map(|&taker| bounds.lower(self.needs[taker]));
        let links = closure.takers.iter().flat_map(|&taker| &self.links_of_taker[taker]);
        let outward = links.map(|&at| &self.links[at]);
        let outward = outward.filter(|link| closure.to_giver[link.giver].is_none());
        stocks.chain(needs).chain(outward.map(|link| link.is_used.at_most(0))).collect()
    }

    /// Drops the units that may no longer go as they did, and says how many each taker still gets.
    fn keep_valid(&mut self, bounds: &impl Bounds) -> Vec<i64> {
        let mut received = vec![0; self.needs.len()];
        for (carriers, &stock) in self.given.iter_mut().zip(&self.stocks) {
            carriers.truncate(bounds.max(stock).clamp(0, carriers.len() as i64) as usize);
            carriers.retain(|&at| {
                let Link { taker, is_used, .. } = self.links[at];
                let stays =
                    bounds.max(is_used) > 0 && received[taker] < bounds.min(self.needs[taker]);
                received[taker] += i64::from(stays);
                stays
            });
        }
        received
    }

    /// Finds a taker one more unit, by passing others' along.
    fn augment(&mut self, taker: usize, bounds: &mut impl Bounds) -> Propagated {
        let mut closure = self.closure(self.links_of_taker[taker].clone(), bounds);
        if closure.spare.is_none() {
            closure.takers.push(taker);
            return bounds.infer(Lit::FALSE, |it| self.reasons(&closure, it));
        }
        let mut next = closure.spare;
        while let Some(link) = next.and_then(|giver| closure.to_giver[giver]) {
            let Link { taker: passer, giver, .. } = self.links[link];
            self.given[giver].push(link);
            next = closure.to_taker[passer].filter(|_| passer != taker).map(|carrier| {
                let giver = self.links[carrier].giver;
                self.given[giver].retain(|&at| at != carrier);
                giver
            });
        }
        Ok(())
    }
}

impl Propagator for Supply {
    const MAY_REST: bool = true;

    fn watched(&self) -> Vec<View> {
        let links = self.links.iter().map(|link| -link.is_used.view);
        let stocks = self.stocks.iter().map(|stock| -stock.view);
        links.chain(stocks).chain(self.needs.iter().map(|need| need.view)).collect()
    }

    fn propagate<B: Bounds>(&mut self, bounds: &mut B, work: &mut Work) -> Propagated {
        let walk = 8 + self.needs.len() + self.stocks.len();
        work.spend(walk + 2 * self.links.len())?;
        for (taker, received) in self.keep_valid(bounds).into_iter().enumerate() {
            for _ in received..bounds.min(self.needs[taker]) {
                work.spend(2 * walk)?;
                self.augment(taker, bounds)?;
            }
        }
        let mut closures: Vec<Option<Closure>> = self.stocks.iter().map(|_| None).collect();
        for (at, &Link { taker, giver, is_used }) in self.links.iter().enumerate() {
            let is_spent = self.given[giver].len() as i64 >= bounds.max(self.stocks[giver]);
            if !is_spent || !self.is_open(at, bounds) {
                continue;
            }
            let closure = match &mut closures[giver] {
                Some(known) => known,
                unknown => {
                    let closure = self.closure(vec![at], bounds);
                    work.spend(walk + closure.takers.len() * closure.givers.len())?;
                    unknown.insert(closure)
                }
            };
            if closure.spare.is_none() && closure.to_taker[taker].is_none() {
                bounds.infer(is_used.at_most(0), |it| self.reasons(closure, it))?;
            }
        }
        Ok(())
    }
}
