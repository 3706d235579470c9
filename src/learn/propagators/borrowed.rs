//! Any rule at all, by its own propagator or checker on the bounds of its scope. The reason is
//! simply all of those bounds, so a rule works here before anyone has explained it.

use std::sync::Arc;

use crate::base::work::{Halt, Work};
use crate::constraints::AnyRule;
use crate::domain::{Context, Domains, Propagated, Scope, Stop, Trailed, Values, Var};
use crate::learn::engine::{Lit, Number, Propagator, Trail};

/// With one variable open, this many of its values at most are tried by the checker.
const MAX_TRIED: usize = 1 << 12;

pub struct Borrowed {
    rule: AnyRule,
    numbers: Vec<Number>,
    positions: Vec<Var>,
    declared: Vec<Arc<Values>>,
    store: Trailed,
}

impl Borrowed {
    pub fn new(rule: AnyRule, numbers: Vec<Number>, declared: Vec<Arc<Values>>) -> Self {
        let store = Trailed::new(Domains::full(declared.iter().map(|values| values.size())));
        Self { rule, positions: (0..numbers.len()).collect(), numbers, declared, store }
    }

    fn narrowed(&mut self, trail: &Trail, work: &mut Work) -> Result<Vec<(i64, i64)>, Stop> {
        let scope = Scope { vars: &self.positions, declared: &self.declared };
        let context = &mut Context { scope, store: &mut self.store, work };
        for (position, &number) in self.numbers.iter().enumerate() {
            context.keep_between(position, trail.min(number), trail.max(number))?;
        }
        let mut open = (0..context.arity()).filter(|&position| context.size(position) > 1);
        match (open.next(), open.next()) {
            (Some(last), None) if context.size(last) <= MAX_TRIED => {
                self.rule.prune_last(last, context)?
            }
            _ => self.rule.enforce(context)?,
        }
        Ok((0..context.arity()).map(|position| context.bounds(position)).collect())
    }
}

impl Propagator for Borrowed {
    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated {
        work.spend(64 * self.numbers.len())?;
        let narrowed = self.narrowed(trail, work);
        self.store.rewind(0);
        let ends = self.numbers.iter().flat_map(|&number| [number, -number]);
        let known: Vec<_> = ends.map(|end| trail.lower(end)).collect();
        let bounds = match narrowed {
            Ok(bounds) => bounds,
            Err(Stop::Conflict) => return trail.infer(Lit::FALSE, known),
            // Splitting will narrow the domain, and the checker has the last word.
            Err(Stop::Halt(Halt::TooWide)) => return Ok(()),
            Err(halt) => return Err(halt),
        };
        let mut reason = None;
        for (&number, (low, high)) in self.numbers.iter().zip(bounds) {
            for lit in [number.at_least(low), number.at_most(high)] {
                if !trail.holds(lit) {
                    let reason =
                        *reason.get_or_insert_with(|| trail.because(known.iter().copied()));
                    trail.set(lit, reason)?;
                }
            }
        }
        Ok(())
    }
}
