//! Tuned paths for n queens. Each replaces a whole search, and tests hold it equal to the general one.

pub mod bitboard;
pub mod counter;
mod halves;
pub mod large;
mod pairs;
mod sets;
mod sides;
mod strips;
pub mod symmetry;
mod words;

#[cfg(test)]
mod tests;
