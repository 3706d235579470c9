//! Tuned paths for n queens. Each replaces a whole search, and tests hold it equal to the general one.

pub mod bitboard;
mod block;
pub mod counter;
mod edge;
mod halves;
mod join;
pub mod large;
mod pairs;
mod ranking;
mod sets;
mod sides;
mod strips;
pub mod symmetry;
mod words;

#[cfg(test)]
mod tests;
