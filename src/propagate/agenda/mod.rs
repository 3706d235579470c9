//! Stores that also know what to propagate next and which variable to branch on.
//!
//! Small models copy all of their domains at each depth, and large ones keep a trail. The default
//! method sees only this interface.

mod copied;
mod queued;

use std::sync::Arc;

pub use copied::Copied;
pub use queued::Queued;

use crate::domain::{Store, Var};
use crate::model::Model;
use crate::work::Result;

/// What depends on each variable's domain.
pub struct Wakes {
    /// The filters to run when it shrinks.
    pub filters: Vec<Vec<u32>>,
    /// The blocks of long sums whose totals it is part of, out of `block_count`.
    pub blocks: Vec<Vec<u32>>,
    pub block_count: usize,
}

/// The least and the most that some terms can add up to, and the widest range among them.
pub type Totals = (i64, i64, i64);

pub trait Agenda: Store + Clone + Send + Sync + 'static {
    /// Starts with the declared domains, and everything still to be propagated.
    fn new(model: &Model, wakes: &Arc<Wakes>, filters: usize) -> Self;
    /// A variable that has come down to one value or none since the last call.
    fn next_fixed(&mut self) -> Option<Var>;
    fn next_filter(&mut self) -> Option<usize>;
    /// The open variable with the lowest product of size and cost.
    fn cheapest(&mut self, costs: &[u32]) -> Option<Var>;
    fn cost_changed(&mut self, _var: Var) {}
    /// A block's totals, computed again only if one of its domains may have changed.
    fn totals(&mut self, _block: usize, compute: impl FnOnce(&Self) -> Totals) -> Totals {
        compute(self)
    }
    /// How many values have gone since the last `save`.
    fn removed(&self) -> u64;
    fn check_room(&self) -> Result<()> {
        Ok(())
    }
}
