//! Refutes bounds that push each other round a cycle, which would go on until a domain ran out.

use super::{Engine, Event, Lit, Reason, View};
use crate::base::audit::fired;
use crate::domain::Propagated;

/// Each event earns one unit for looking, up to this many, and each literal on the way takes some.
const MAX_CREDIT: i64 = 1 << 10;
const STEP: i64 = 16;

impl Engine {
    /// Looks for one if the event's view has risen twice before on this level.
    #[inline(always)]
    pub(super) fn mind_cycle(&mut self, event: usize) -> Propagated {
        self.credit = MAX_CREDIT.min(self.credit + 1);
        let Event { previous, level, .. } = self.trail.events[event];
        let earlier = |at: u32| self.trail.events.get(at as usize).filter(|it| it.level == level);
        match earlier(previous).and_then(|it| earlier(it.previous)) {
            Some(_) if self.credit > 0 => self.refute_cycle(event),
            _ => Ok(()),
        }
    }

    /// The view that pushed an event's view, and by how much the latter must exceed it, so long as
    /// the literals that this adds hold.
    fn pusher(&self, event: usize, conditions: &mut Vec<Lit>) -> Option<(View, i128)> {
        match self.trail.events.get(event)?.reason {
            Reason::Pushed(id) => {
                let difference = self.differences[id as usize];
                conditions.push(difference.condition);
                Some((difference.from, difference.gap.into()))
            }
            Reason::Sum(id, position) => {
                self.sums.as_difference(id, position, event, &self.trail, conditions)
            }
            _ => None,
        }
    }

    /// Follows pushes back, by Brent's method. Those that lead from a view to above itself cannot
    /// all hold.
    #[cold]
    fn refute_cycle(&mut self, mut event: usize) -> Propagated {
        let mut goal = self.trail.events[event].lit.view;
        let mut conditions = Vec::new();
        let (mut gain, mut steps, mut patience) = (0, 0, 8);
        let mut known = 0;
        while let Some((from, gap)) = self.pusher(event, &mut conditions) {
            self.credit -= STEP * (conditions.len() - known) as i64;
            (gain, steps) = (gain + gap, steps + 1);
            if from == goal && gain > 0 {
                fired(if conditions.len() > steps { "cycle through a sum" } else { "cycle" });
                return self.trail.infer(Lit::FALSE, conditions);
            } else if from == goal {
                break;
            } else if steps == patience {
                (goal, gain, steps, patience) = (from, 0, 0, 2 * patience);
                conditions.clear();
            }
            known = conditions.len();
            let (_, cause) = self.trail.before(from, event);
            event = cause as usize;
        }
        Ok(())
    }
}
