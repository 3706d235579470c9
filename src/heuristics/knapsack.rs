//! One knapsack, solved exactly by dynamic programming outward from where greedy filling stops,
//! as in Pisinger's minimal algorithm.

use super::structure::Basis;
use super::{Proposal, Proposer, Structure};
use crate::base::audit::fired;
use crate::base::work::{Halt, Result, Work};
use crate::constraints::Relation;
use crate::domain::{Store, Value, Var};

const MAX_CHANGES: usize = 1 << 22;

/// A variable's heavier and more profitable value, against its other.
struct Item {
    var: Var,
    left: Value,
    taken: Value,
    weight: i64,
    profit: i64,
}

/// The greedy filling, with some items changed.
#[derive(Clone, Copy)]
struct Filling {
    weight: i64,
    profit: i64,
    last_change: Option<usize>,
}

pub struct Knapsack {
    /// The most profit for their weight first.
    items: Vec<Item>,
    /// The variables whose value is plain.
    settled: Vec<(Var, Value)>,
    capacity: i64,
    /// The greedy filling takes so many.
    greedy: usize,
    /// The items that have been tried both ways.
    tried: std::ops::Range<usize>,
    /// Rising in weight and in profit. Each may still lead to a better one than the best.
    fillings: Vec<Filling>,
    /// Each is an item, and the change before it.
    changes: Vec<(usize, Option<usize>)>,
    best: Filling,
    is_proposed: bool,
}

impl Knapsack {
    /// If the model is nothing but that.
    pub fn find(structure: &Structure) -> Option<Self> {
        let Structure { model, derivation, domains, bases, .. } = structure;
        let is_said = |&index: &usize| match model.constraints()[index].scope[..] {
            [var] => bases[var] != Basis::Several,
            _ => derivation.results[index].is_some(),
        };
        let mut others = model.every_constraint().filter(|index| !is_said(index));
        let constraint = &model.constraints()[others.next()?];
        let sum = model.as_plain_sum(constraint).filter(|it| it.relation == Relation::AtMost)?;
        let vars = 0..model.declared_variables();
        let is_plain = |var: Var| domains.size(var) <= 2 && derivation.sources[var].is_none();
        // A given or a helper that has one value has no table to stand for its constraint.
        if others.next().is_some() || structure.total.is_none() || !vars.clone().all(is_plain) {
            return None;
        }
        let (terms, constant) =
            structure.opened(sum.coefficients.into_iter().zip(constraint.scope.clone()));
        let ((weights, true), (costs, true)) = (structure.shares(&terms), structure.costs()) else {
            return None;
        };
        let mut capacity = sum.constant - constant;
        let mut items = Vec::new();
        let mut settled = Vec::new();
        for var in vars {
            let option = |value: Value| {
                let [weight, cost] =
                    [&weights, &costs].map(|it| it.get(&var).map_or(0, |own| own[value]));
                (weight, cost, value)
            };
            let mut options = [domains.first(var), domains.last(var)].map(option);
            options.sort_unstable();
            let [(light, dear, left), (heavy, cheap, taken)] = options;
            capacity -= light;
            match cheap < dear {
                true => items.push(Item {
                    var,
                    left,
                    taken,
                    weight: heavy - light,
                    profit: dear - cheap,
                }),
                false => settled.push((var, left)),
            }
        }
        (capacity >= 0).then(|| Self::new(items, settled, capacity))
    }

    fn new(mut items: Vec<Item>, settled: Vec<(Var, Value)>, capacity: i64) -> Self {
        let cross = |a: &Item, b: &Item| i128::from(a.profit) * i128::from(b.weight);
        items.sort_by(|a, b| cross(b, a).cmp(&cross(a, b)));
        let mut best = Filling { weight: 0, profit: 0, last_change: None };
        let mut greedy = 0;
        while let Some(item) = items.get(greedy).filter(|it| best.weight + it.weight <= capacity) {
            best.weight += item.weight;
            best.profit += item.profit;
            greedy += 1;
        }
        let tried = greedy..greedy;
        let fillings = vec![best];
        Self {
            items,
            settled,
            capacity,
            greedy,
            tried,
            fillings,
            changes: Vec::new(),
            best,
            is_proposed: false,
        }
    }

    /// Whether it could beat the best, were the next item to put in or take out endless and divisible.
    fn is_promising(&self, filling: &Filling) -> bool {
        let room = i128::from(self.capacity - filling.weight);
        let next = if room >= 0 { Some(self.tried.end) } else { self.tried.start.checked_sub(1) };
        let lack = i128::from(self.best.profit + 1 - filling.profit);
        let item = next.and_then(|at| self.items.get(at));
        item.is_some_and(|it| room * i128::from(it.profit) >= lack * i128::from(it.weight))
    }

    /// Tries one more item both ways, from each side by turns.
    fn widen(&mut self, work: &mut Work) -> Result<()> {
        work.spend(16 + 24 * self.fillings.len())?;
        let adds = self.tried.start == 0
            || self.tried.end < self.items.len() && self.tried.len().is_multiple_of(2);
        let (index, sign) = if adds { (self.tried.end, 1) } else { (self.tried.start - 1, -1) };
        self.tried = self.tried.start.min(index)..self.tried.end.max(index + 1);
        let Item { weight, profit, .. } = self.items[index];
        let changed = |it: &Filling| {
            (
                Filling {
                    weight: it.weight + sign * weight,
                    profit: it.profit + sign * profit,
                    ..*it
                },
                true,
            )
        };
        let kept = self.fillings.iter().map(|&it| (it, false));
        let mut all: Vec<_> = kept.chain(self.fillings.iter().map(changed)).collect();
        all.sort_by_key(|(it, _)| (it.weight, -it.profit));
        self.fillings.clear();
        let mut most = i64::MIN;
        for (mut filling, is_changed) in all {
            let is_best = filling.weight <= self.capacity && filling.profit > self.best.profit;
            if filling.profit > most && (is_best || self.is_promising(&filling)) {
                if is_changed {
                    self.changes.push((index, filling.last_change));
                    filling.last_change = Some(self.changes.len() - 1);
                }
                if is_best {
                    self.best = filling;
                    self.is_proposed = false;
                }
                self.fillings.push(filling);
            }
            most = most.max(filling.profit);
        }
        if self.changes.len() > MAX_CHANGES { Err(Halt::TooLarge) } else { Ok(()) }
    }

    fn values(&self) -> Vec<(Var, Value)> {
        let mut is_taken: Vec<_> = (0..self.items.len()).map(|at| at < self.greedy).collect();
        let mut change = self.best.last_change;
        while let Some((index, earlier)) = change.map(|at| self.changes[at]) {
            is_taken[index] ^= true;
            change = earlier;
        }
        let value =
            |(it, is_taken): (&Item, bool)| (it.var, if is_taken { it.taken } else { it.left });
        self.items.iter().zip(is_taken).map(value).chain(self.settled.iter().copied()).collect()
    }
}

impl Proposer for Knapsack {
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Proposal> {
        let is_done = |it: &Self| it.fillings.is_empty() || it.tried.len() == it.items.len();
        while !is_done(self) && work.spent() < until {
            self.widen(work)?;
        }
        Ok(match std::mem::replace(&mut self.is_proposed, true) {
            false => Proposal::Values(self.values()),
            true if is_done(self) => {
                fired("optimum of a knapsack");
                Proposal::Optimal
            }
            true => Proposal::Paused,
        })
    }
}
