//! A model's variable is a number, or is *spelled* with a literal for each value, or both. Each
//! form is made only when a constraint asks for it.

use std::sync::Arc;

use super::arithmetic::Sum;
use super::{Encoder, VARIABLE_ROOM, start};
use crate::base::audit::fired;
use crate::domain::{Store, Value, Values, Var};
use crate::learn::engine::{Lit, Number, Trail};

/// A domain up to this size is spelled as soon as one of its values is asked about.
const SMALL: usize = 128;
/// The same for a quantity, as `interests.rs` has it.
const SMALL_QUANTITY: usize = 8;

/// Rising numbers, each with the literal that the variable equals it. Exactly one holds.
pub type Spelling = Arc<[(i64, Lit)]>;

#[derive(Clone, Default)]
pub struct Variable {
    pub number: Option<Number>,
    pub spelling: Option<Spelling>,
    /// A finer spelling, which may have a number more than once, for the relaxation.
    pub(super) cases: Option<Spelling>,
    /// Whether the number and the spelling agree with no more said.
    is_linked: bool,
}

impl Variable {
    /// Its number, once all is decided.
    pub fn value(&self, trail: &Trail) -> i64 {
        let held = |&(number, lit): &(i64, Lit)| trail.holds(lit).then_some(number);
        let spelled = || self.spelling.as_ref()?.iter().find_map(held);
        self.number.map(|number| trail.min(number)).or_else(spelled).unwrap_or(0)
    }

    /// The literals to try before anything is known: its values, rising.
    pub fn first_tries(&self, trail: &Trail) -> Vec<Lit> {
        match &self.spelling {
            Some(spelling) => spelling.iter().map(|&(_, lit)| lit).collect(),
            None => self.number.map(|it| it.at_most(trail.min(it))).into_iter().collect(),
        }
    }

    /// Literals that together give it a number.
    pub fn fixing(&self, number: i64) -> [Lit; 2] {
        match (&self.spelling, self.number) {
            (Some(spelling), _) => [lit_of(spelling, number), Lit::TRUE],
            (_, own) => {
                own.map_or([Lit::TRUE; 2], |own| [own.at_least(number), own.at_most(number)])
            }
        }
    }
}

pub fn lit_of(spelling: &[(i64, Lit)], number: i64) -> Lit {
    let found = spelling.binary_search_by_key(&number, |&(own, _)| own);
    found.map(|at| spelling[at]).map_or(Lit::FALSE, |(_, lit)| lit)
}

impl Encoder<'_, '_> {
    pub(super) fn value_of(&self, var: Var, number: i64) -> Option<Value> {
        self.model.values(var).find(number).filter(|&value| self.domains.contains(var, value))
    }

    fn numbers(&self, var: Var) -> Vec<i64> {
        let mut numbers: Vec<_> =
            self.domains.values(var).map(|it| self.model.number(var, it)).collect();
        numbers.sort_unstable();
        numbers
    }

    /// Whether it is a helper that only one constraint uses, for which its bounds can stand.
    pub(super) fn is_loose(&self, var: Var) -> bool {
        let (low, high) = self.bounds(var);
        let uses = self.model.uses(var).iter().map(|it| &self.model.constraints()[it.constraint]);
        var >= self.model.declared_variables()
            && Some(var) != self.objective
            && low.abs_diff(high) < self.size(var) as u64
            && uses.filter(|it| !start::is_absorbed(it)).nth(1).is_none()
    }

    pub(super) fn is_summed(&self, var: Var) -> bool {
        let mut uses =
            self.model.uses(var).iter().map(|it| &self.model.constraints()[it.constraint]);
        Some(var) == self.objective
            || uses.any(|it| it.rule.as_sum().is_some() && it.scope.len() > 1)
    }

    /// The room that spelling some variables would take.
    pub(super) fn spelling_room(&self, vars: &[Var]) -> usize {
        let unspelled = vars.iter().filter(|&&var| self.out.variables[var].spelling.is_none());
        unspelled
            .map(|&var| self.size(var).saturating_mul(VARIABLE_ROOM + 6))
            .fold(0, usize::saturating_add)
    }

    pub(super) fn is_small(&self, var: Var) -> bool {
        let small = if self.is_quantity[var] { SMALL_QUANTITY } else { SMALL };
        self.size(var) <= 2
            || self.out.variables[var].spelling.is_some()
            || self.size(var) <= small && self.affords(self.spelling_room(&[var]))
    }

    pub(super) fn spelling(&mut self, var: Var) -> Spelling {
        if let Some(spelling) = &self.out.variables[var].spelling {
            return spelling.clone();
        }
        let spelling = match (&self.numbers(var)[..], self.out.variables[var].number) {
            (&[low, high], Some(own)) => {
                vec![(low, !own.at_least(high)), (high, own.at_least(high))]
            }
            (numbers, _) => self.fresh_spelling(numbers),
        };
        self.out.variables[var].spelling.insert(spelling.into()).clone()
    }

    /// A literal for each of some numbers, of which exactly one holds.
    pub(super) fn fresh_spelling(&mut self, numbers: &[i64]) -> Vec<(i64, Lit)> {
        let lits = match numbers.len() {
            1 => vec![Lit::TRUE],
            2 => {
                let is_high = self.boolean();
                vec![!is_high, is_high]
            }
            _ => {
                let lits: Vec<_> = numbers.iter().map(|_| self.boolean()).collect();
                self.exactly_one(&lits);
                lits
            }
        };
        numbers.iter().copied().zip(lits).collect()
    }

    /// Says that a variable is the number whose literal holds, as exactly one of these does.
    pub(super) fn spell_as(&mut self, var: Var, mut spelling: Vec<(i64, Lit)>) {
        spelling.sort_unstable();
        let (possible, others): (Vec<_>, _) =
            spelling.into_iter().partition(|&(number, _)| self.value_of(var, number).is_some());
        others.into_iter().for_each(|(_, lit)| self.clause([!lit]));
        match self.out.variables[var].spelling.clone() {
            Some(own) => {
                own.iter().for_each(|&(number, lit)| self.equate(lit, lit_of(&possible, number)))
            }
            None if possible.is_empty() => self.clause([]),
            None => self.out.variables[var].spelling = Some(possible.into()),
        }
    }

    pub(super) fn equals(&mut self, var: Var, number: i64) -> Lit {
        if self.value_of(var, number).is_none() {
            return Lit::FALSE;
        }
        if self.is_small(var) {
            return lit_of(&self.spelling(var), number);
        }
        if !self.equalities.contains_key(&(var, number)) {
            fired("value by bounds");
            let own = self.number(var);
            let lit = self.all(vec![own.at_least(number), own.at_most(number)]);
            self.equalities.insert((var, number), lit);
        }
        self.equalities[&(var, number)]
    }

    pub(super) fn number(&mut self, var: Var) -> Number {
        if let Some(number) = self.out.variables[var].number {
            return number;
        }
        let (low, high) = self.bounds(var);
        self.out.variables[var].is_linked = low + 1 >= high;
        let number = if low == high {
            Number::constant(low)
        } else if low + 1 == high {
            let is_high = self.equals(var, high);
            self.indicator(is_high).plus(low)
        } else {
            self.integer(low, high).into()
        };
        *self.out.variables[var].number.insert(number)
    }

    /// Adds a multiple of a variable to a sum. One with two values needs no number for that.
    pub(super) fn add_term(&mut self, sum: &mut Sum, coefficient: i64, var: Var) {
        let (low, high) = self.bounds(var);
        match coefficient.checked_mul(high - low).filter(|_| self.size(var) == 2) {
            Some(step) => {
                let is_high = self.equals(var, high);
                sum.add(step, self.indicator(is_high));
                sum.add(coefficient, Number::constant(low));
            }
            None => sum.add(coefficient, self.number(var)),
        }
    }

    /// Ties a variable's forms together, and keeps its number out of the holes in its domain.
    pub(super) fn finish_variable(&mut self, var: Var) {
        let Variable { number, spelling, cases, is_linked } = self.out.variables[var].clone();
        match (number, spelling) {
            // Nothing constrains it, but each of its values makes another solution.
            (None, None) if var < self.model.declared_variables() => {
                if self.is_small(var) {
                    self.spelling(var);
                } else {
                    let number = self.number(var);
                    self.exclude_holes(var, number);
                }
            }
            (Some(number), Some(spelling)) if !is_linked => {
                self.used += 6 * spelling.len();
                let rungs = spelling.iter().map(|&(value, lit)| (value - number.offset, lit));
                self.out.engine.add_channel(number.view, rungs.collect());
                self.out.rows.add_spelling(
                    number,
                    &cases.unwrap_or(spelling),
                    &self.out.engine.trail,
                );
            }
            (Some(number), None) => self.exclude_holes(var, number),
            _ => {}
        }
    }

    fn exclude_holes(&mut self, var: Var, number: Number) {
        let (place, runs): (Number, Vec<_>) = match **self.model.values(var) {
            _ if self.size(var) == 1 => return,
            Values::Spaced { first, step, .. } => {
                let runs = self
                    .domains
                    .runs(var)
                    .map(|run| (run.start as i64, run.end as i64 - 1))
                    .collect();
                if step == 1 {
                    (number.plus(-first), runs)
                } else {
                    let low = self.domains.first(var) as i64;
                    let high = self.domains.last(var) as i64;
                    let place = self.integer(low, high).into();
                    let mut sum = Sum::default();
                    sum.add(step, place);
                    sum.add(-1, number.plus(-first));
                    self.zero(Lit::TRUE, sum);
                    (place, runs)
                }
            }
            Values::Listed { .. } => {
                (number, self.numbers(var).into_iter().map(|it| (it, it)).collect())
            }
        };
        self.used += runs.len();
        for (&(_, end), &(start, _)) in runs.iter().zip(runs.iter().skip(1)) {
            if end + 1 < start {
                self.quiet_clause([place.at_most(end), place.at_least(start)]);
            }
        }
    }
}
