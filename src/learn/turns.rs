//! Shares the learner's work between its ways of searching, with more for those that pay.

/// The work in the first turn. Later ones are longer.
const FIRST_TURN: i64 = 1 << 18;
/// The relaxation keeps its share for this much work while it has met no conflict.
const PATIENCE: f64 = 3e7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Plain,
    /// With the relaxation solved at each node, and followed.
    Relaxed,
    /// Near the best solution.
    Near,
}

/// What came of a turn.
#[derive(Debug, Default)]
pub struct Tally {
    pub conflicts: u64,
    pub by_relaxation: u64,
    pub solutions: u64,
    pub has_raised_bound: bool,
}

#[derive(Debug)]
pub struct Turns {
    pub way: Way,
    pub tally: Tally,
    left: i64,
    length: i64,
    shares: [f64; 3],
    /// The work that each way has had, divided by its share.
    accounts: [f64; 3],
}

impl Turns {
    pub fn to_optimize() -> Self {
        Self::new([1.0, 1.0, 0.25], [0.0; 3])
    }

    /// The relaxation seldom helps here, so it waits until setting it up is a small part of the work.
    pub fn to_satisfy(relaxation_size: usize) -> Self {
        Self::new([1.0, 0.25, 0.25], [0.0, 64.0 * relaxation_size as f64, 0.0])
    }

    fn new(shares: [f64; 3], accounts: [f64; 3]) -> Self {
        Self {
            way: Way::Plain,
            tally: Tally::default(),
            left: FIRST_TURN,
            length: FIRST_TURN,
            shares,
            accounts,
        }
    }

    /// The work that is left, with more for a dive by the relaxation that has yet to end.
    pub fn left(&self, is_diving: bool) -> i64 {
        let is_unfinished =
            self.way == Way::Relaxed && self.tally.conflicts + self.tally.solutions == 0;
        self.left + if is_diving && is_unfinished { 16 * self.length } else { 0 }
    }

    pub fn cut_short(&mut self) {
        self.left = 0;
    }

    pub fn charge(&mut self, work: u64) {
        self.left -= work as i64;
        self.accounts[self.way as usize] += work as f64 / self.shares[self.way as usize];
    }

    /// Begins the next turn, of a way that can run.
    pub fn advance(&mut self, can_run: impl Fn(Way) -> bool) {
        let Tally { conflicts, by_relaxation, solutions, has_raised_bound } =
            std::mem::take(&mut self.tally);
        let (share, account) =
            (&mut self.shares[self.way as usize], self.accounts[self.way as usize]);
        *share = match self.way {
            Way::Plain => 1.0,
            Way::Relaxed if 4 * by_relaxation > conflicts || has_raised_bound => *share * 1.5,
            Way::Relaxed if solutions > 0 || conflicts == 0 && account < PATIENCE => *share,
            Way::Relaxed => *share * 0.6,
            Way::Near if solutions > 0 => (*share * 2.0).min(2.0),
            Way::Near => (*share * 0.7).max(0.125),
        }
        .clamp(1.0 / 32.0, 4.0);
        self.way = Way::Plain;
        for way in [Way::Relaxed, Way::Near] {
            if !can_run(way) {
                self.accounts[way as usize] = self.accounts[Way::Plain as usize];
            } else if self.accounts[way as usize] < self.accounts[self.way as usize] {
                self.way = way;
            }
        }
        self.length += self.length / 24;
        self.left = self.length;
    }
}
