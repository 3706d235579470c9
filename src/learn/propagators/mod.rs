//! The learner's own propagators, and two ways to run a rule's.

mod borrowed;
mod circuit;
mod convex;
mod explained;
mod one_of;
mod product;
mod table;

pub use borrowed::Borrowed;
pub use circuit::Circuit;
pub use convex::Convex;
pub use explained::Explained;
pub use one_of::OneOf;
pub use product::Product;
pub use table::{Column, LargeTable};
