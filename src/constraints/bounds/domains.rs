//! Depth-first search as an engine: it runs each propagator once, on a scope's domains.

use std::ops::RangeInclusive;

use super::{Bounds, Engine, Propagator};
use crate::base::work::{Patient, Work};
use crate::constraints::Rule;
use crate::domain::{Context, Lit, Number, Propagated, Scope, Stop, Store, View};

/// Runs a rule's propagators once on some domains.
pub fn propagate(rule: &impl Rule, context: &mut Context<impl Store>) -> Propagated {
    let bounds = (0..context.arity()).map(|at| context.bounds(at));
    let lows = [0, 0].into_iter().chain(bounds.flat_map(|(low, high)| [low, -high])).collect();
    let domains =
        Domains { store: &mut *context.store, scope: context.scope, indicated: Vec::new(), lows };
    rule.post_propagators(&mut Immediate { domains, work: context.work }).map(drop)
}

/// The first view is the constant. Each position has the next, and then each indicator.
struct Domains<'a, S> {
    store: &'a mut S,
    scope: Scope<'a>,
    /// Each indicator's position and number.
    indicated: Vec<(usize, i64)>,
    /// Each view's lower bound, since a propagator asks for it again and again. Pruning one view
    /// leaves the others of its position as they were, which is weaker but still true.
    lows: Vec<i64>,
}

impl<S: Store> Domains<'_, S> {
    /// Keeps the values that a view has within a range or, if not `is_kept`, outside it.
    fn prune(&mut self, view: View, range: RangeInclusive<i64>, is_kept: bool) -> Propagated {
        let Some(position) = view.var().checked_sub(1) else {
            return if range.contains(&0) == is_kept { Ok(()) } else { Err(Stop::Conflict) };
        };
        let (first, last) = range.into_inner();
        let (low, high) = if view.sign() > 0 { (first, last) } else { (-last, -first) };
        // The propagator holds the meter, and charges it for each pruning.
        let mut host = Patient;
        let work = &mut Work::new(&mut host);
        let mut context = Context { scope: self.scope, store: &mut *self.store, work };
        let (low, high) = if let Some(indicator) = position.checked_sub(context.arity()) {
            let (position, number) = self.indicated[indicator];
            let allowed = [0, 1].map(|truth| (low..=high).contains(&truth) == is_kept);
            match allowed {
                [true, true] => return Ok(()),
                [false, false] => return Err(Stop::Conflict),
                [false, true] => context.fix(position, number).map(|()| (1, 1))?,
                [true, false] => context.remove(position, number).map(|()| (0, 0))?,
            }
        } else {
            match is_kept {
                true => context.keep_between(position, low, high)?,
                false => context.remove_between(position, low, high)?,
            }
            context.bounds(position)
        };
        let view = View::of(view.var());
        self.lows[view.index()] = low;
        self.lows[(-view).index()] = -high;
        Ok(())
    }
}

impl<S: Store> Bounds for Domains<'_, S> {
    const HAS_HOLES: bool = true;

    #[inline]
    fn min(&self, number: Number) -> i64 {
        self.lows[number.view.index()] + number.offset
    }

    #[inline]
    fn infer<R>(&mut self, lit: Lit, _: impl FnOnce(&Self) -> R) -> Propagated {
        match self.holds(lit) {
            true => Ok(()),
            false => self.prune(lit.view, lit.bound..=i64::MAX, true),
        }
    }

    fn rule_out(&mut self, number: Number, values: RangeInclusive<i64>) -> Propagated {
        let (first, last) = values.into_inner();
        match first > self.max(number) || last < self.min(number) {
            true => Ok(()),
            false => self.prune(number.view, first - number.offset..=last - number.offset, false),
        }
    }
}

struct Immediate<'a, 'w, S> {
    domains: Domains<'a, S>,
    work: &'a mut Work<'w>,
}

impl<S: Store> Engine for Immediate<'_, '_, S> {
    fn arity(&self) -> usize {
        self.domains.scope.arity()
    }

    fn number(&mut self, position: usize) -> Number {
        View::of(1 + position).into()
    }

    fn indicator(&mut self, position: usize, number: i64) -> Result<Number, Stop> {
        self.work.spend(4)?;
        let Domains { store, scope, indicated, lows } = &mut self.domains;
        let context = Context { scope: *scope, store: &mut **store, work: &mut *self.work };
        let is_possible = context.contains(position, number);
        if !is_possible || context.size(position) == 1 {
            return Ok(Number::constant(is_possible.into()));
        }
        indicated.push((position, number));
        lows.extend([0, -1]);
        Ok(View::of(scope.arity() + indicated.len()).into())
    }

    fn min(&self, number: Number) -> i64 {
        self.domains.min(number)
    }

    fn at_most(&mut self, terms: &[(i64, Number)], most: i64) -> Propagated {
        self.work.spend(4 * terms.len())?;
        let domains = &mut self.domains;
        let least: i64 = terms.iter().map(|&(weight, it)| weight * domains.min(it)).sum();
        if least > most {
            return Err(Stop::Conflict);
        }
        for &(weight, number) in terms.iter().filter(|&&(weight, _)| weight > 0) {
            let highest = domains.min(number) + (most - least) / weight;
            domains.infer(number.at_most(highest), |_| None::<Lit>)?;
        }
        Ok(())
    }

    fn post(&mut self, mut propagator: impl Propagator) -> Propagated {
        propagator.propagate(&mut self.domains, self.work)
    }
}
