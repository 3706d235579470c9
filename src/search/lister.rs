//! Solutions one at a time, with statistics.

use super::{Observer, Search, Space};
use crate::base::work::{Result, Work};
use crate::domain::{Value, Var};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub assignments: u64,
    pub backtracks: u64,
    pub prunings: u64,
    pub tried: u64,
}

impl<S: Space> Observer<S> for Stats {
    #[inline(always)]
    fn assigned(&mut self, space: &S, _: Var, _: Value) -> bool {
        self.assignments += 1;
        self.tried += 1;
        self.prunings = self.prunings.saturating_add(space.pruned());
        false
    }

    fn rejected(&mut self, _: Var, _: Value, count: usize) {
        self.tried = self.tried.saturating_add(count as u64);
    }

    #[inline(always)]
    fn undone(&mut self, _: &S) -> bool {
        self.backtracks += 1;
        false
    }

    fn solved(&mut self, _: &S) -> bool {
        true
    }
}

/// A source of solutions. After an error it goes on with none lost or repeated.
pub trait Lister: Send + Sync {
    fn next(&mut self, stats: &mut Stats, work: &mut Work) -> Result<Option<Vec<Value>>>;
}

impl<S: Space + Send + Sync> Lister for Search<S> {
    fn next(&mut self, stats: &mut Stats, work: &mut Work) -> Result<Option<Vec<Value>>> {
        Ok(self.run(stats, work)?.then(|| self.space.solution()))
    }
}
