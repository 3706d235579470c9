//! Lazy clause generation: a search that learns a clause from every dead end.

mod advised;
mod analysis;
mod assuming;
mod branching;
mod cores;
mod encode;
mod engine;
mod incumbent;
mod neighborhoods;
mod phases;
mod priority;
mod probing;
mod propagators;
mod relax;
mod search;
#[cfg(test)]
mod tests;
mod turns;

pub use search::{Learner, Outcome};
