//! One step of the descent: which moves are tried for a broken check, and which is made.

use super::{Check, Descent, Form};
use crate::base::work::{Result, Work};
use crate::domain::{Store, Value, Var, WORD};
use crate::heuristics::rows::Term;

/// The variables whose values are tried in one step, and the draws by which to find a useful term.
const CANDIDATES: usize = 3;
const DRAWS: usize = 8;
/// The values that are tried of a wide domain.
const JUMPS: usize = 12;
/// The least number of exchanges that are tried.
const SWAPS: usize = 3;
/// After so many rises of the weights, they all fade by this factor.
const RISES_BEFORE_FADING: u64 = 1000;
const FADING: f64 = 0.7;

/// Two variables with their new values, or one twice.
type Move = [(Var, Value); 2];

impl Descent {
    fn try_move(&mut self, changes: Move, keeps: bool, work: &mut Work) -> Result<f64> {
        for (var, value) in changes {
            work.spend(self.set(var, value, true))?;
        }
        self.derive(work)?;
        self.settle(keeps, work)
    }

    /// An exchange of values with another free variable, often one that shares a constraint.
    fn swap(&mut self, var: Var) -> Option<Move> {
        let model = &self.structure.model;
        let uses = model.uses(var);
        let scope = &model.constraints()[uses.get(self.random.below(uses.len()))?.constraint].scope;
        let near = Some(scope[self.random.below(scope.len())])
            .filter(|&it| it != var && it < model.declared_variables());
        let other = near.unwrap_or_else(|| self.random.below(model.declared_variables()));
        let [own, theirs] = [self.values[var], self.values[other]];
        let are_alike = self.sources[other].is_none() && model.size(var) == model.size(other);
        let fits =
            are_alike && self.domains.contains(var, theirs) && self.domains.contains(other, own);
        (fits && own != theirs).then_some([(var, theirs), (other, own)])
    }

    /// A free variable on which a check depends, most likely one that is to blame.
    fn culprit(&mut self, mut index: usize) -> Option<Var> {
        let model = &self.structure.model;
        // Whether the variable that the check gives should fall, if it is not the broken one.
        let mut should_fall = None;
        loop {
            let Check { form, result, .. } = &self.checks[index];
            let result = result.filter(|_| should_fall.is_some());
            let mut chosen = None;
            for _ in 0..4 * DRAWS {
                let (var, falls, can_help) = match form {
                    Form::Row(row, total, _) => {
                        let Term { weight, var, value } =
                            *row.terms.get(self.random.below(row.terms.len()))?;
                        let own = result.and_then(|it| self.structure.derivation.sources[it]);
                        let is_high = match own.zip(should_fall) {
                            Some((own, falls)) => falls == (row.terms[own.position].weight < 0),
                            None => *total > row.most,
                        };
                        let falls = is_high == (weight > 0);
                        let end =
                            if falls { self.domains.first(var) } else { self.domains.last(var) };
                        let held = self.values[var];
                        (var, falls, value.map_or(held != end, |it| (it == held) == falls))
                    }
                    Form::Whole(at) => {
                        let scope = &model.constraints()[*at].scope;
                        (
                            *scope.get(self.random.below(scope.len()))?,
                            should_fall.unwrap_or(true),
                            true,
                        )
                    }
                };
                let is_fixed = self.sources[var].is_none() && self.domains.size(var) == 1;
                if Some(var) != result && self.sources[var] != Some(index) && !is_fixed {
                    chosen = Some((var, falls));
                    if can_help {
                        break;
                    }
                }
            }
            let (var, falls) = chosen?;
            let Some(source) = self.sources[var] else { return Some(var) };
            index = source;
            should_fall = Some(falls);
        }
    }

    fn values_to_try(&mut self, var: Var) -> Vec<Value> {
        if self.domains.size(var) <= WORD {
            return self.domains.values(var).collect();
        }
        let [first, last] = [self.domains.first(var), self.domains.last(var)];
        let jump = |turn: usize| {
            let longest = 1 << self.random.below((last - first).ilog2() as usize + 1);
            let length = 1 + self.random.below(longest);
            let own = self.values[var];
            let aim = if turn.is_multiple_of(2) {
                own.saturating_add(length)
            } else {
                own.saturating_sub(length)
            };
            self.domains.next(var, aim.clamp(first, last)).unwrap_or(last)
        };
        (0..JUMPS).map(jump).collect()
    }

    pub(super) fn step(&mut self, work: &mut Work) -> Result<()> {
        let index = self.broken[self.random.below(self.broken.len())];
        let mut best = None;
        let mut least = f64::INFINITY;
        for _ in 0..CANDIDATES {
            work.spend(16 * DRAWS)?;
            let Some(var) = self.culprit(index) else { continue };
            let values = self.values_to_try(var).into_iter().filter(|&it| it != self.values[var]);
            let mut moves: Vec<_> = values.map(|value| [(var, value); 2]).collect();
            moves.extend((0..SWAPS.max(moves.len() / 2)).filter_map(|_| self.swap(var)));
            self.random.shuffle(&mut moves);
            for changes in moves {
                let loss = self.try_move(changes, false, work)?;
                if loss < least {
                    least = loss;
                    best = Some(changes);
                }
            }
        }
        if let Some(changes) = best.filter(|_| least <= 0.0) {
            self.try_move(changes, true, work)?;
        }
        if least >= 0.0 {
            self.checks[index].weight += 1.0;
            self.rises += 1;
            if self.rises.is_multiple_of(RISES_BEFORE_FADING + self.checks.len() as u64) {
                self.checks.iter_mut().for_each(|it| it.weight = (it.weight * FADING).max(1.0));
            }
        }
        Ok(())
    }
}
