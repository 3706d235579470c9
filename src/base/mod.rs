//! What knows nothing of constraints: the work meter, memory, randomness, vectors, threads and matchings.

pub mod audit;
pub mod cpu;
pub mod matching;
pub mod memory;
pub mod random;
pub mod threads;
pub mod work;
