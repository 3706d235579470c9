//! Gives the declared variables their least values, one after another, as the textbook does.
//!
//! Models are often written so that this soon finds a solution, which activity can lead away from.

use super::encode::Variable;
use super::engine::{Lit, Trail};

#[derive(Default)]
pub struct InOrder {
    /// The variable that was decided on each level. Those before it were fixed.
    decided: Vec<usize>,
}

impl InOrder {
    pub fn decide(
        &mut self,
        declared: &[Variable],
        trail: &Trail,
        cost: &mut usize,
    ) -> Option<Lit> {
        self.decided.truncate(trail.level());
        let first = self.decided.last().copied().unwrap_or(0);
        let mut rest = first..declared.len();
        let lit = rest.find_map(|var| declared[var].least_open(trail));
        *cost += 8 * (rest.start - first);
        self.decided.resize(trail.level(), first);
        self.decided.push(rest.start.saturating_sub(1));
        lit
    }
}
