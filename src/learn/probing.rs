//! Between runs, tries each Boolean both ways at the root, and keeps what holds either way.

use super::assuming::{holds_with, settle};
use super::engine::{Engine, Lit, View};
use crate::base::audit::fired;
use crate::base::work::{Result, Work};
use crate::schedule::tuning::learner::PROBING;

#[derive(Default)]
pub struct Probing {
    /// The search's work when this last ran.
    searched: u64,
    last: usize,
    /// It gets half as much each time that it finds nothing.
    misses: i32,
}

impl Probing {
    /// It takes a part of the work that the search has had since the last time.
    pub fn run(&mut self, engine: &mut Engine, searched: u64, work: &mut Work) -> Result<()> {
        let since = (searched - std::mem::replace(&mut self.searched, searched)) as f64;
        let until = work.spent() + (since * PROBING * 0.5f64.powi(self.misses)) as u64;
        self.misses += 1;
        for _ in 0..engine.trail.variables() {
            if work.spent() >= until || !settle(engine, work)? {
                break;
            }
            self.last = (self.last + 1) % engine.trail.variables();
            for lit in probe(engine, View::of(self.last), work)? {
                fired("bound by probing");
                engine.require(lit);
                self.misses = 0;
            }
        }
        settle(engine, work).map(drop)
    }
}

/// From a fixpoint of the root, to which it returns.
pub fn probe(engine: &mut Engine, view: View, work: &mut Work) -> Result<Vec<Lit>> {
    let mut certain = Vec::new();
    if !engine.trail.is_boolean(view) {
        return Ok(certain);
    }
    let lit = view.at_least(engine.trail.high(view));
    for tried in [lit, !lit] {
        let holds = holds_with(engine, tried, work)?;
        let trail = &engine.trail;
        if tried == lit {
            certain.extend(trail.events.iter().map(|event| event.lit));
        }
        certain.iter_mut().for_each(|it| it.bound = trail.low(it.view).min(it.bound));
        certain.retain(|&it| !trail.always_holds(it));
        work.spend(16 + 4 * trail.events.len())?;
        engine.backtrack(0);
        if !holds {
            return Ok(vec![!tried]);
        }
    }
    Ok(certain)
}
