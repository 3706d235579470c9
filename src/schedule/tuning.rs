//! The numbers by which work is shared. They cost or save time, and never change an answer.
//!
//! Work is in the meter's units.

/// Depth-first search against the learner.
pub mod race {
    pub const FIRST_TURN: i64 = 1 << 17;
    /// Each turn is longer than the last by one part in this many.
    pub const GROWTH: i64 = 16;
    /// Where the learner leads, it has this long before the other is even set up.
    pub const LEARNERS_HEAD_START: i64 = 4 * FIRST_TURN;
    /// A setup that did not fit in its turn waits until it may take so many times as long.
    pub const SETUP_BACKOFF: i64 = 4;
    /// The work in which depth-first search finds a solution, if it is going to by luck.
    pub const LUCKY: u64 = 1 << 24;
    /// Past this size, the learner's memory is spent only once depth-first search meets dead ends.
    pub const LARGE_MODEL: u64 = 1 << 22;
    /// Completing a hint or a proposal may take this much work, and so many setups of the learner.
    pub const COMPLETION: u64 = 1 << 22;
    pub const COMPLETION_SETUPS: u64 = 16;
    /// Vast ranges under products are first tried within so many numbers of 0, with as much work.
    pub const WINDOWS: [i64; 2] = [1 << 10, 1 << 14];
    /// Where no heuristic plainly suits the model, one saves up this much work at this share first.
    pub const HEURISTIC_WAIT: i64 = 1 << 19;
    pub const HEURISTIC_WAITING: f64 = 0.125;
    /// Its share is this, times the part of all work so far that came before its last success.
    pub const HEURISTIC_GREATEST: f64 = 2.0;
    pub const HEURISTIC_LEAST: f64 = 1.0 / 16.0;
    /// Each thread past the second has a learner of its own, which soon stops paying.
    pub const MAX_THREADS: usize = 8;

    /// The weight of the latest turn in the average pace of depth-first search.
    pub const PACE_SMOOTHING: f64 = 0.25;
    /// The share of its tree that it would cover at that pace, in as much work as has been spent:
    /// enough to outweigh a model that suits learning, enough to finish, and too little to matter.
    pub const FAST: f64 = 0.25;
    pub const PROMISING: f64 = 0.03;
    pub const HOPELESS: f64 = 0.002;
    /// The work that it then gets for each unit of the learner's.
    pub const ODDS_IF_LEARNING_SUITS: f64 = 0.125;
    pub const ODDS_IF_PROMISING: f64 = 4.0;
    pub const ODDS_IF_HOPELESS: f64 = 0.25;
}

/// Depth-first search with the learner's help, in listing.
pub mod listing {
    /// The work that a solution may take, beyond the model's size, before the learner is asked.
    pub const PATIENCE: u64 = 1 << 20;
    /// Each turn is longer by one part in this many of the work without a solution.
    pub const GROWTH: u64 = 4;
    /// The learner helps until the solutions so far have this many values.
    pub const MAX_REMEMBERED: usize = 1 << 17;
}

/// The learner's modes. Plain search always has a share of 1.
pub mod learner {
    pub const FIRST_TURN: i64 = 1 << 18;
    pub const GROWTH: i64 = 24;
    pub const LEAST_SHARE: f64 = 1.0 / 32.0;
    pub const GREATEST_SHARE: f64 = 4.0;

    /// The relaxation's first share. It seldom helps where there is no objective.
    pub const RELAXED_TO_OPTIMIZE: f64 = 1.0;
    pub const RELAXED_TO_SATISFY: f64 = 0.25;
    /// There it is charged this much for each of its entries, so that setting it up waits.
    pub const RELAXED_SETUP: i64 = 16;
    /// It pays if it finds more than one conflict in this many, or raises the bound.
    pub const RELAXED_CONFLICTS: u64 = 4;
    /// What its share is multiplied by after a turn that paid, and after one that did not.
    pub const RELAXED_REWARD: f64 = 1.5;
    pub const RELAXED_PENALTY: f64 = 0.6;
    /// It keeps its share for this much work while it has met no conflict.
    pub const RELAXED_PATIENCE: f64 = 3e7;
    /// A dive by it that has yet to end may overrun by so many turns.
    pub const DIVE_TURNS: i64 = 16;

    /// The same for search in a neighborhood of the best solution, which pays if it finds a better.
    pub const NEIGHBORHOOD_SHARE: f64 = 0.25;
    pub const NEIGHBORHOOD_REWARD: f64 = 2.0;
    pub const NEIGHBORHOOD_PENALTY: f64 = 0.7;
    pub const NEIGHBORHOOD_LEAST: f64 = 0.125;
    pub const NEIGHBORHOOD_GREATEST: f64 = 2.0;
}
