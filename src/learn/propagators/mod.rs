//! The rules that would be weak or huge as clauses and sums, each with its reasons.

mod borrowed;
mod circuit;
mod distinct;
mod edge_finding;
mod one_of;
mod timetable;

pub use borrowed::Borrowed;
pub use circuit::Circuit;
pub use distinct::Distinct;
pub use edge_finding::EdgeFinding;
pub use one_of::OneOf;
pub use timetable::{Task, Timetable};
