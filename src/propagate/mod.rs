//! Pruning: one file for each kind of constraint, and the queues that run them.
//!
//! `forward` and `arc` are the textbook's inferences. `network` is the default method's.

pub mod agenda;
mod all_different;
pub mod arc;
mod cliques;
pub mod forward;
mod linear;
pub mod network;
mod packing;
mod predicate;
mod supports;
mod table;
