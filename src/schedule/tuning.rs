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
    pub const LARGE_MODEL: u64 = 1 << 24;
    /// Completing a hint or a proposal may take this much work, and so many setups of the learner.
    pub const COMPLETION: u64 = 1 << 22;
    pub const COMPLETION_SETUPS: u64 = 16;
    /// Vast ranges under products are first tried within so many numbers of 0, with as much work.
    pub const WINDOWS: [i64; 2] = [1 << 10, 1 << 14];
    /// Where no heuristic plainly suits the model, one saves up this much work at this share first.
    pub const HEURISTIC_WAIT: i64 = 1 << 19;
    pub const HEURISTIC_WAITING: f64 = 1.0 / 16.0;
    /// One that suits has this share, times the part of all work so far that came before its last
    /// success. Any other has a share of 1, which fades faster.
    pub const HEURISTIC_GREATEST: f64 = 2.0;
    pub const HEURISTIC_LEAST: f64 = 1.0 / 32.0;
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
    /// Once there is a solution too, not even a lucky guess would help much.
    pub const ODDS_IF_OUTDONE: f64 = 1.0 / 32.0;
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

/// The learner's modes.
pub mod learner {
    use crate::base::audit::HASTE;

    pub const FIRST_TURN: i64 = 1 << (18 - HASTE);
    pub const GROWTH: i64 = 24;
    /// A mode's stride grows by one for each time that all have had this much work.
    pub const STRIDE_WAIT: u64 = 1 << 23;

    /// A mode's part of the work, against 1 for plain search.
    #[derive(Clone, Copy)]
    pub struct Share {
        /// It has none until the others have had this much, since easy problems do without it.
        pub wait: u64,
        /// Its turns come to be so many times as long, and as rare.
        pub stride: i64,
        pub first: f64,
        /// What it is multiplied by after a turn that paid, and after one that did not.
        pub reward: f64,
        pub penalty: f64,
        pub least: f64,
        pub greatest: f64,
    }

    pub const PLAIN: Share = Share {
        wait: 0,
        stride: 1,
        first: 1.0,
        reward: 1.0,
        penalty: 1.0,
        least: 1.0,
        greatest: 1.0,
    };
    /// Each turn starts from the root, and its way down is slow.
    pub const RELAXED: Share =
        Share { stride: 3, reward: 1.5, penalty: 0.6, least: 1.0 / 64.0, greatest: 4.0, ..PLAIN };
    pub const NEIGHBORHOOD: Share =
        Share { first: 0.25, reward: 2.0, penalty: 0.7, least: 0.125, greatest: 2.0, ..PLAIN };
    pub const RELAXED_NEIGHBORHOOD: Share =
        Share { wait: 1 << 26, penalty: 0.85, least: 1.0 / 16.0, ..NEIGHBORHOOD };
    pub const CORES: Share =
        Share { wait: 1 << 22, penalty: 0.8, least: 1.0 / 64.0, ..NEIGHBORHOOD };
    pub const IN_ORDER: Share =
        Share { wait: 1 << 24, penalty: 0.9, least: 1.0 / 16.0, ..NEIGHBORHOOD };
    pub const ADVISED: Share =
        Share { reward: 1.5, penalty: 0.95, least: 0.25, greatest: 2.0, ..PLAIN };

    /// Where the relaxation pays, so do its neighborhoods, if seldom. They get this part of its share.
    pub const NEAR_WITH_RELAXED: f64 = 0.25;
    /// A turn pays if its bound closes this part of the gap to the best solution.
    pub const WORTH_CLOSING: f64 = 0.004;
    /// The relaxation also pays if it finds more than one conflict in this many.
    pub const RELAXED_CONFLICTS: u64 = 4;
    /// It keeps its share for this much work while it has met no conflict.
    pub const RELAXED_PATIENCE: f64 = 1.5e7;
    /// A dive by it that has yet to end may overrun by so many turns.
    pub const DIVE_TURNS: i64 = 16;
    /// Its first share where there is no objective, since it seldom helps there.
    pub const RELAXED_TO_SATISFY: f64 = 0.25;
    /// There it is charged this much for each of its entries, so that setting it up waits.
    pub const RELAXED_SETUP: i64 = 16;

    /// Cuts wait until the relaxation has had this much work, since branching may soon be done.
    pub const CUTS_WAIT: u64 = 1 << 24 >> (3 * HASTE);
    /// Their rounds end once so many have each closed less than this part of the gap.
    pub const CUTS_PATIENCE: usize = 5;
    pub const WORTH_CUTTING: f64 = 0.01;

    /// Branching on numbers last is first tried after this much work.
    pub const NUMBERS_WAIT: u64 = 1 << 21 >> (2 * HASTE);
    /// It is the usual way unless its conflicts are this many times as deep.
    pub const DEEPER: f64 = 1.7;
    /// The other way gets one plain turn in so many: until both are known, afterwards, and if it is
    /// the deep one. They are odd, since turns also alternate their phases.
    pub const FIRST_TRIALS: u64 = 3;
    pub const TRIALS: u64 = 5;
    pub const DEEP_TRIALS: u64 = 9;

    /// The most of the work that goes to trying Booleans both ways.
    pub const PROBING: f64 = 0.1;
}
