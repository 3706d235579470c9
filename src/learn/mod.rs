//! Lazy clause generation: a search that learns a clause from every dead end.

mod analysis;
mod branching;
mod encode;
mod engine;
mod neighborhoods;
mod phases;
mod propagators;
mod relax;
mod search;
#[cfg(test)]
mod tests;
mod turns;

pub use search::{Learner, Outcome};
