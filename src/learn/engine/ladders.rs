//! Keeps a view's lower bound in step with a literal for each of its values.

use super::{Lit, Reason, Trail, View};
use crate::domain::Propagated;

/// A variable has two: one for each end.
pub struct Ladder {
    pub view: View,
    /// Every value, rising, with the literal that the view equals it.
    pub rungs: Vec<(i64, Lit)>,
}

impl Ladder {
    /// The bound has risen from `old`: the values below it are false.
    pub fn leave_behind(&self, old: i64, trail: &mut Trail, cost: &mut usize) -> Propagated {
        let (mut rung, low) =
            (self.rungs.partition_point(|rung| rung.0 < old), trail.low(self.view));
        while let Some(&(value, lit)) = self.rungs.get(rung).filter(|rung| rung.0 < low) {
            trail.set(!lit, Reason::Lit(self.view.at_least(value + 1)))?;
            rung += 1;
            *cost += 1;
        }
        self.climb(rung, trail)
    }

    /// The bound is above all values before `from`. It goes to the first that is not false.
    pub fn climb(&self, from: usize, trail: &mut Trail) -> Propagated {
        let rest = &self.rungs[from..];
        let passed = rest.iter().take_while(|rung| trail.fails(rung.1)).count();
        let above = from.checked_sub(1).map(|below| self.view.at_least(self.rungs[below].0 + 1));
        let reasons = rest[..passed].iter().map(|rung| !rung.1).chain(above);
        let Some(&(value, lit)) = rest.get(passed) else { return trail.infer(Lit::FALSE, reasons) };
        trail.infer(self.view.at_least(value), reasons)?;
        match trail.high(self.view) == value {
            true => trail.infer(lit, [self.view.at_least(value), self.view.at_most(value)]),
            false => Ok(()),
        }
    }
}
