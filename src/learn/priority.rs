//! Decides whether yes-or-no variables are all branched on before any number.
//!
//! Where numbers are times or positions that follow from the choices, that can be ten times as fast.
//! Where the numbers are the choices, it can be as much slower, and its conflicts then come far
//! deeper in the tree. So plain search tries both, and compares those depths.

use crate::base::audit::fired;
use crate::schedule::tuning::learner::{DEEP_TRIALS, DEEPER, FIRST_TRIALS, NUMBERS_WAIT, TRIALS};

/// A mean is of about so many conflicts, and counts once it has the least.
const MEMORY: f64 = 1000.0;
const LEAST_CONFLICTS: f64 = 50.0;

#[derive(Clone, Copy, Default)]
struct Depth {
    mean: f64,
    conflicts: f64,
}

#[derive(Default)]
pub struct Priority {
    /// With numbers among the rest, and with them last.
    depths: [Depth; 2],
    plain_turns: u64,
}

impl Priority {
    pub fn note_conflict(&mut self, numbers_wait: bool, level: usize) {
        let depth = &mut self.depths[usize::from(numbers_wait)];
        depth.conflicts = MEMORY.min(depth.conflicts + 1.0);
        depth.mean += (level as f64 - depth.mean) / depth.conflicts;
    }

    /// For the turn that begins, after so much work in all.
    pub fn numbers_wait(&mut self, is_plain: bool, spent: u64) -> bool {
        let [mixed, waiting] = self.depths;
        let is_known = mixed.conflicts.min(waiting.conflicts) >= LEAST_CONFLICTS;
        let is_better = is_known && waiting.mean < DEEPER * mixed.mean;
        self.plain_turns += u64::from(is_plain && spent >= NUMBERS_WAIT);
        let every = if !is_known {
            FIRST_TRIALS
        } else if is_better {
            TRIALS
        } else {
            DEEP_TRIALS
        };
        let wait = is_better != (is_plain && self.plain_turns % every == 1);
        wait.then(|| fired("numbers last")).is_some()
    }
}
