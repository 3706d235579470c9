//! Depth-first search that splits domains in two, which suits wide ones. It restarts, and remembers
//! where it failed and the best solution.

use super::contenders::Contender;
use crate::base::memory::reserve_ahead;
use crate::base::random::Random;
use crate::base::work::{Result, Work};
use crate::domain::{Value, Var, WORD};
use crate::enumerate::{self, Network, SearchStore, Weights};
use crate::learn::Outcome;

/// Dead ends before the first restart. Each later run is twice as long, so the search is complete.
const FIRST_RUN: u64 = 128;

/// The first branch keeps these values of the variable, and the second all others.
struct Choice {
    var: Var,
    values: std::ops::Range<Value>,
}

pub struct Splitter<S> {
    network: Network,
    store: S,
    weights: Weights,
    choices: Vec<Choice>,
    /// The variable last split.
    chosen: Option<Var>,
    /// The objective, whose values rise with its numbers, and its least value at the root.
    total: Option<(Var, Value)>,
    /// While solutions come easily, the gain that is asked for doubles.
    gain: usize,
    /// The best solution's values, which are tried first.
    guide: Vec<Value>,
    random: Random,
    runs: u32,
    dead_ends: u64,
}

impl<S: SearchStore> Splitter<S> {
    /// `None` if a domain is empty.
    pub fn new(
        network: Network,
        givens: &[(Var, Value)],
        total: Option<Var>,
        work: &mut Work,
    ) -> Result<Option<Self>> {
        let Some(mut store) = network.start::<S>(work)? else { return Ok(None) };
        givens.iter().for_each(|&(var, value)| store.fix(var, value));
        Ok(Some(Self {
            weights: Weights::new(&network.model),
            network,
            store,
            choices: Vec::new(),
            chosen: None,
            total: total.map(|var| (var, 0)),
            gain: 1,
            guide: Vec::new(),
            random: Random::new(0),
            runs: 0,
            dead_ends: 0,
        }))
    }

    fn restart(&mut self) {
        self.choices.drain(..).for_each(|_| self.store.restore());
        self.dead_ends = 0;
    }

    fn choose(&mut self) -> Option<Choice> {
        if let Some((var, least)) = self.total.as_mut().filter(|_| self.choices.is_empty()) {
            let first = self.store.first(*var);
            let last = self.store.last(*var);
            *least = first;
            if self.gain > 1 && first < last {
                return Some(Choice {
                    var: *var,
                    values: first..last + 1 - self.gain.min((last - first).div_ceil(2)),
                });
            }
        }
        let var = self.weights.cheapest(&mut self.store)?;
        let first = self.store.first(var);
        let last = self.store.last(var);
        let aim = match self.guide.get(var) {
            Some(&value) => value.clamp(first, last),
            None if self.runs % 2 == 1 => first + self.random.below(last - first + 1),
            None => first,
        };
        let middle = first.midpoint(last) + 1;
        let values = match self.store.next(var, aim) {
            Some(value) if self.store.size(var) <= WORD / 4 => value..value + 1,
            _ if aim < middle => first..middle,
            _ => middle..last + 1,
        };
        Some(Choice { var, values })
    }

    fn solution(&mut self, work: &mut Work) -> Result<Vec<Value>> {
        let model = &self.network.model;
        model.raise_errors(model.every_constraint(), |var| Some(self.store.first(var)), work)?;
        work.spend(model.variables())?;
        self.gain = self.gain.saturating_mul(2);
        self.guide = (0..model.variables()).map(|var| self.store.first(var)).collect();
        Ok(self.guide[..model.declared_variables()].to_vec())
    }
}

impl<S: SearchStore> Contender for Splitter<S> {
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Outcome> {
        while work.spent() < until {
            work.spend(16)?;
            reserve_ahead(&mut self.choices)?;
            let Some(outcome) = self.network.propagate_until(until, &mut self.store, work)? else {
                break;
            };
            if let enumerate::Outcome::DeadEnd(culprit) = outcome {
                for var in culprit.into_iter().chain(self.chosen) {
                    self.weights.blame(var, &mut self.store);
                }
                let Some(Choice { var, values }) = self.choices.pop() else {
                    return Ok(Outcome::Refuted);
                };
                self.store.restore();
                self.store.remove_range(var, values);
                self.dead_ends += 1;
                self.chosen = Some(var);
                if self.dead_ends > FIRST_RUN << self.runs.min(50) {
                    self.runs += 1;
                    self.gain = 1;
                    self.restart();
                }
                continue;
            }
            let Some(choice) = self.choose() else {
                return self.solution(work).map(Outcome::Found);
            };
            self.store.save();
            self.store.keep_range(choice.var, choice.values.clone());
            self.chosen = Some(choice.var);
            self.choices.push(choice);
        }
        Ok(Outcome::Paused)
    }

    fn beat(&mut self, solution: &[Value], value: i64, _: &mut Work) -> Result<()> {
        self.restart();
        if !self.guide.starts_with(solution) {
            self.guide = solution.to_vec();
        }
        if let Some((total, _)) = self.total {
            self.store
                .keep_range(total, self.network.model.values(total).between(i64::MIN, value - 1));
        }
        Ok(())
    }

    fn bound(&self) -> Option<i64> {
        self.total.map(|(var, least)| self.network.model.number(var, least))
    }
}
