//! Tries literals at the root, to see which of them cannot all hold.

use std::collections::BTreeMap;

use super::engine::{Engine, Lit, Reason};
use crate::base::work::{Result, Work};
use crate::domain::Stop;

/// After a conflict: the decisions that it follows from, the latest first, each as weak as will do.
/// `None` if one is above a level.
pub fn blamed(engine: &Engine, level: usize, work: &mut Work) -> Result<Option<Vec<Lit>>> {
    let trail = &engine.trail;
    let mut reasons = Vec::new();
    let mut cost = engine.explain_failure(&mut reasons);
    let (failed, reason) = trail.failure;
    let mut decisions = Vec::from_iter(matches!(reason, Reason::Decision).then_some(failed));
    let mut needs = BTreeMap::new();
    loop {
        work.spend(cost + 16 * reasons.len())?;
        for lit in reasons.drain(..).filter(|&lit| !trail.always_holds(lit)) {
            let need = needs.entry(trail.event_of(lit)).or_insert(lit.bound);
            *need = lit.bound.max(*need);
        }
        let Some((index, bound)) = needs.pop_last() else { return Ok(Some(decisions)) };
        let event = &trail.events[index];
        if event.level as usize > level {
            return Ok(None);
        }
        let lit = event.lit.view.at_least(bound);
        decisions.extend(matches!(event.reason, Reason::Decision).then_some(lit));
        cost = engine.explain(event.reason, lit, index, &mut reasons);
    }
}

/// Decides a literal on a new level. False if that leads to a conflict.
pub fn holds_with(engine: &mut Engine, lit: Lit, work: &mut Work) -> Result<bool> {
    engine.trail.open_level();
    Stop::survived(engine.trail.set(lit, Reason::Decision).and_then(|()| engine.propagate(work)))
}

/// From a fixpoint of the root, to which it returns: some of the literals that propagation shows
/// cannot all hold, if it does.
pub fn refuted_among(
    engine: &mut Engine,
    lits: &[Lit],
    work: &mut Work,
) -> Result<Option<Vec<Lit>>> {
    let mut found = None;
    for &lit in lits {
        if !holds_with(engine, lit, work)? {
            found = blamed(engine, usize::MAX, work)?;
            break;
        }
    }
    work.spend(16 + 2 * engine.trail.events.len())?;
    engine.backtrack(0);
    Ok(found)
}

/// Goes to a fixpoint of the root. False if there is no solution.
pub fn settle(engine: &mut Engine, work: &mut Work) -> Result<bool> {
    engine.is_refuted = engine.is_refuted || !Stop::survived(engine.propagate(work))?;
    Ok(!engine.is_refuted)
}
