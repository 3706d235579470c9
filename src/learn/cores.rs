//! Core-guided search: assumes that every term of the objective is as low as it can be.
//!
//! A *core* is some of them that cannot all be. It raises the bound, and its terms hand their weight
//! to a new one, their total. Every such step is an identity, so the other modes lose nothing.

use std::collections::BTreeMap;

use super::assuming::{holds_with, refuted_among, settle};
use super::engine::{Engine, Lit, Term, Trail, View};
use crate::base::audit::fired;
use crate::base::work::{Result, Work};
use crate::domain::Stop;

/// The most terms in all the totals.
const MAX_TERMS: usize = 1 << 19;
/// The most work that goes to making one core smaller.
const SHRINKING: u64 = 1 << 18;

pub struct Cores {
    /// It is at least `constant + Σ weight × view`.
    objective: View,
    weights: BTreeMap<View, i64>,
    constant: i128,
    /// Lighter terms are not assumed, nor are totals from this variable on. That finds the cores
    /// that gain most first, and ones that share no terms.
    least_weight: i64,
    first_new: usize,
    /// Whether this run has found a core.
    has_found: bool,
    terms: usize,
    /// The engine's copy of that sum.
    posted: Option<u32>,
}

impl Cores {
    /// `None` if the objective has too few terms, or their totals could overflow.
    pub fn new(objective: View, terms: Vec<Term>, constant: i128, trail: &Trail) -> Option<Self> {
        let size = |view| (trail.low(view) as f64).abs() + (trail.high(view) as f64).abs();
        let most: f64 = terms.iter().map(|&(weight, view)| weight as f64 * size(view)).sum();
        let fits = most < (1u64 << 60) as f64;
        let weights = terms.iter().map(|&(weight, view)| (view, weight)).collect();
        let mut this = Self {
            objective,
            weights,
            constant,
            least_weight: i64::MAX,
            first_new: 0,
            has_found: false,
            terms: 0,
            posted: None,
        };
        this.widen(trail);
        (fits && terms.len() > 2).then_some(this)
    }

    pub fn has_room(&self) -> bool {
        self.terms < MAX_TERMS
    }

    /// If a whole run found no core, more is assumed.
    pub fn end_run(&mut self, trail: &Trail) {
        if !std::mem::take(&mut self.has_found) {
            self.widen(trail);
        }
    }

    /// The objective's least value, by the terms alone.
    pub fn bound(&self, trail: &Trail) -> i128 {
        let least = |(&view, &weight)| i128::from(weight) * i128::from(trail.floor(view));
        self.constant + self.weights.iter().map(least).sum::<i128>()
    }

    /// Assumes the newest totals too, or else lighter terms.
    pub fn widen(&mut self, trail: &Trail) {
        let open =
            self.weights.iter().filter(|&(&view, _)| trail.floor(view) < -trail.floor(-view));
        let is_due = |(view, &weight): (&View, &i64)| {
            view.var() >= self.first_new && weight >= self.least_weight
        };
        if !open.clone().any(is_due) {
            let lighter = open.map(|(_, &weight)| weight).filter(|&it| it < self.least_weight);
            self.least_weight = lighter.max().map_or(1, |heaviest| heaviest / 2 + 1);
        }
        self.first_new = trail.variables();
    }

    fn as_sum(&self) -> Vec<Term> {
        let terms = self.weights.iter().map(|(&view, &weight)| (weight, view));
        terms.chain([(1, -self.objective)]).collect()
    }

    /// At the root: lets every mode propagate the objective as it is now written.
    pub fn post(&mut self, engine: &mut Engine, work: &mut Work) -> Result<()> {
        if self.terms > 0 && settle(engine, work)? {
            self.posted.into_iter().for_each(|sum| engine.remove_sum(sum));
            self.posted = Some(engine.add_sum(Lit::TRUE, &self.as_sum(), -self.constant));
        }
        work.spend(64 * self.weights.len())
    }

    /// From a fixpoint of the root, makes all the assumptions, as one level.
    pub fn assume(&mut self, engine: &mut Engine, work: &mut Work) -> Result<()> {
        let outcome = engine.apply_sum(&self.as_sum(), -self.constant, work);
        engine.is_refuted |= !Stop::survived(outcome)?;
        if settle(engine, work)? {
            engine.trail.open_level();
            for (&view, &weight) in &self.weights {
                if weight >= self.least_weight && view.var() < self.first_new {
                    engine.require(view.at_most(engine.trail.low(view)));
                }
            }
        }
        work.spend(8 * self.weights.len())
    }

    /// Only one of two terms can be at its least. Adds others, the heaviest first, while that holds.
    fn rivals(&self, pair: [View; 2], engine: &mut Engine, work: &mut Work) -> Result<Vec<View>> {
        let mut others: Vec<_> = self.weights.keys().copied().collect();
        let mut rivals = pair.to_vec();
        let mut tried = 0;
        while let Some(&view) = rivals.get(tried) {
            holds_with(engine, view.at_most(engine.trail.low(view)), work)?;
            let trail = &engine.trail;
            work.spend(2 * others.len() + 2 * trail.events.len())?;
            others.retain(|&it| it != view && trail.low(it) > trail.floor(it));
            engine.backtrack(0);
            tried += 1;
            if tried == rivals.len() {
                let heaviest = others.iter().max_by_key(|it| self.weights[it]);
                rivals.extend(heaviest.inspect(|_| fired("rival of a core")));
            }
        }
        Ok(rivals)
    }

    /// At the root, takes in assumptions that cannot all hold.
    pub fn take_in(&mut self, core: Vec<Lit>, engine: &mut Engine, work: &mut Work) -> Result<()> {
        let core = shrunk(core, engine, work)?;
        self.has_found = true;
        let trail = &engine.trail;
        // Together they rise by at least this much.
        let mut rise =
            core.iter().map(|&lit| (!lit).bound - trail.low(-lit.view)).min().unwrap_or(0);
        let mut members: Vec<_> = core.iter().map(|lit| -lit.view).collect();
        if let (&[a, b], 1) = (&members[..], rise) {
            members = self.rivals([a, b], engine, work)?;
            rise = members.len() as i64 - 1;
        }
        let trail = &engine.trail;
        let range: i64 = members.iter().map(|&view| trail.high(view) - trail.low(view)).sum();
        let least: i128 = members.iter().map(|&view| i128::from(trail.low(view))).sum();
        engine.add_clause(&mut core.iter().map(|&lit| !lit).collect());
        let weight = members.iter().map(|view| self.weights[view]).min();
        let Some(weight) = weight.filter(|_| members.len() > 1) else { return Ok(()) };
        for view in &members {
            let rest = self.weights[view] - weight;
            _ = if rest > 0 { self.weights.insert(*view, rest) } else { self.weights.remove(view) };
        }
        fired("total of a core");
        let total = engine.add_integer(rise, range);
        let terms: Vec<_> = members.into_iter().chain([-total]).map(|view| (1, view)).collect();
        engine.add_sum(Lit::TRUE, &terms, least);
        self.weights.insert(total, weight);
        self.constant += i128::from(weight) * least;
        self.terms += terms.len() + 8;
        work.spend(256 + 32 * terms.len())
    }
}

/// The literal that completes a conflict is needed, so it goes first, and the others are tried again.
fn shrunk(mut core: Vec<Lit>, engine: &mut Engine, work: &mut Work) -> Result<Vec<Lit>> {
    let until = work.spent() + SHRINKING;
    let mut needed = 0;
    while needed + 1 < core.len() && work.spent() < until {
        let Some(mut fewer) = refuted_among(engine, &core, work)? else { break };
        if let Some(rest) = fewer.get_mut(1..) {
            rest.reverse();
        }
        core = fewer;
        needed += 1;
    }
    Ok(core)
}
