//! The learner's modes take turns, with a larger share for those that pay.

use crate::base::audit::HASTE;
use crate::schedule::Scheduler;
use crate::schedule::tuning::learner::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Plain,
    /// With the relaxation solved at each node, and followed.
    Relaxed,
    /// In a neighborhood of the best solution.
    Neighborhood,
    /// Both of those.
    RelaxedNeighborhood,
    /// With the objective's terms assumed to be as low as they can be.
    Cores,
    /// Through the variables as they were declared, until there is a solution.
    InOrder,
    /// As the model advises.
    Advised,
}

const MODES: [(Mode, Share); 7] = [
    (Mode::Plain, PLAIN),
    (Mode::Relaxed, RELAXED),
    (Mode::Neighborhood, NEIGHBORHOOD),
    (Mode::RelaxedNeighborhood, RELAXED_NEIGHBORHOOD),
    (Mode::Cores, CORES),
    (Mode::InOrder, IN_ORDER),
    (Mode::Advised, ADVISED),
];

impl Mode {
    pub fn is_near_best(self) -> bool {
        matches!(self, Self::Neighborhood | Self::RelaxedNeighborhood)
    }

    pub fn is_ordered(self) -> bool {
        matches!(self, Self::InOrder | Self::Advised)
    }

    pub fn is_relaxed(self) -> bool {
        matches!(self, Self::Relaxed | Self::RelaxedNeighborhood)
    }
}

/// What came of a turn.
#[derive(Debug, Default)]
pub struct Tally {
    pub conflicts: u64,
    pub by_relaxation: u64,
    pub solutions: u64,
    /// The part of the gap to the best solution that the mode's own bound closed.
    pub closed: f64,
    /// Whether the relaxation is still on its way to its first optimum.
    pub is_climbing: bool,
}

#[derive(Debug)]
pub struct Turns {
    pub mode: Mode,
    pub tally: Tally,
    /// The work of all modes so far.
    pub spent: u64,
    left: i64,
    dive_turns: i64,
    scheduler: Scheduler<{ MODES.len() }>,
}

impl Turns {
    pub fn to_optimize() -> Self {
        let scheduler = Scheduler::new(MODES.map(|(_, share)| share.first), FIRST_TURN, GROWTH);
        Self {
            mode: Mode::Plain,
            tally: Tally::default(),
            spent: 0,
            left: FIRST_TURN,
            dive_turns: DIVE_TURNS,
            scheduler,
        }
    }

    pub fn to_satisfy(relaxation_size: usize) -> Self {
        let mut this = Self { dive_turns: 0, ..Self::to_optimize() };
        this.scheduler.shares[Mode::Relaxed as usize] = RELAXED_TO_SATISFY;
        this.scheduler.charge(Mode::Relaxed as usize, RELAXED_SETUP * relaxation_size as i64);
        this
    }

    /// The work that is left. A dive that has yet to end gets more, or it would only start again.
    pub fn left(&self, is_diving: bool) -> i64 {
        let is_unfinished = is_diving && self.tally.conflicts + self.tally.solutions == 0;
        match self.mode {
            Mode::Plain | Mode::Advised if is_unfinished => self.left.max(1),
            mode if mode.is_relaxed() && is_unfinished => {
                self.left + self.dive_turns * self.scheduler.length()
            }
            _ => self.left,
        }
    }

    pub fn cut_short(&mut self) {
        self.left = 0;
    }

    pub fn charge(&mut self, work: u64) {
        self.spent += work;
        self.left -= work as i64;
        self.scheduler.charge(self.mode as usize, work as i64);
    }

    /// `None` if it is too soon to say.
    fn has_paid(&self) -> Option<bool> {
        let Tally { conflicts, by_relaxation, solutions, closed, is_climbing } = self.tally;
        let is_early =
            conflicts == 0 && self.scheduler.account(self.mode as usize) < RELAXED_PATIENCE;
        match self.mode {
            Mode::Relaxed if RELAXED_CONFLICTS * by_relaxation > conflicts => Some(true),
            Mode::Relaxed | Mode::Cores if closed > WORTH_CLOSING => Some(true),
            Mode::Relaxed if is_early || is_climbing => None,
            Mode::Relaxed | Mode::Cores => (solutions == 0).then_some(false),
            _ => Some(solutions > 0),
        }
    }

    /// Begins the next turn, of plain search or of another mode that can run.
    pub fn advance(&mut self, can_run: impl Fn(Mode) -> bool) {
        let (_, Share { reward, penalty, least, greatest, .. }) = MODES[self.mode as usize];
        let least = match self.mode {
            Mode::RelaxedNeighborhood => {
                least.max(NEAR_WITH_RELAXED * self.scheduler.shares[Mode::Relaxed as usize])
            }
            _ => least,
        };
        let factor =
            self.has_paid().map_or(1.0, |has_paid| if has_paid { reward } else { penalty });
        let share = &mut self.scheduler.shares[self.mode as usize];
        *share = (*share * factor).clamp(least, greatest);
        self.tally = Tally::default();
        let is_able =
            |(mode, share): (Mode, Share)| self.spent >= share.wait >> (2 * HASTE) && can_run(mode);
        let (mode, next) = MODES[self.scheduler.next_turn(|index| is_able(MODES[index]))];
        let stride = next.stride.min(1 + (self.spent / STRIDE_WAIT) as i64);
        (self.mode, self.left) = (mode, stride * self.scheduler.length());
    }
}
