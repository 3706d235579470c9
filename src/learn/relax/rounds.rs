//! Now and then, adds rounds of cuts at the root, for as long as they raise its bound.

use super::separation::Separation;
use super::{MAX_ADDED, MAX_ROWS, Relaxation, cuts};
use crate::base::audit::fired;
use crate::base::random::Random;
use crate::base::work::{Result, Work};
use crate::learn::engine::Trail;
use crate::schedule::tuning::learner::{CUTS_PATIENCE, CUTS_WAIT, WORTH_CUTTING};

/// The most terms that a round adds, beyond one for each column.
const MAX_TERMS: usize = 1000;

#[derive(Default)]
pub struct Rounds {
    /// The relaxation's work so far, and what that was when the last series of rounds ended.
    pub spent: u64,
    ended: u64,
    /// During a series: the bound before its last round, and how many of those have gained little.
    last: Option<f64>,
    misses: usize,
    /// The part of the gap to the best solution that they have closed since this was taken.
    pub closed: f64,
}

impl Relaxation {
    /// At an optimum. False if no round is due.
    pub(super) fn add_cuts(&mut self, trail: &Trail, work: &mut Work) -> Result<bool> {
        let is_due = trail.level() == 0 && self.rounds.spent >= CUTS_WAIT + 2 * self.rounds.ended;
        let Some((goal, sign)) = self.goal.filter(|_| is_due) else { return Ok(false) };
        let column = &self.pool.columns[goal];
        let bound = self.bound() * column.scale;
        let best = trail.high(if sign > 0 { column.view } else { -column.view }) as f64;
        let gain = |last: f64| (bound - last) / (best - last).max(1.0);
        let closed = self.rounds.last.replace(bound).map_or(0.0, gain);
        self.rounds.closed += closed;
        self.rounds.misses += usize::from(closed < WORTH_CUTTING);
        self.drop_slack_rows(trail, work)?;
        self.simplex.solve(None, 0, work)?;
        if self.rounds.misses < CUTS_PATIENCE && self.add_round(trail, work)? {
            return Ok(true);
        }
        self.rounds = Rounds { ended: self.rounds.spent, last: None, misses: 0, ..self.rounds };
        // Those that are still tight are worth having again.
        for (row, index) in self.active.iter_mut().filter(|(_, index)| index.is_none()) {
            let own = self.waiting.add(row.clone());
            self.waiting.take(*index.insert(own));
        }
        Ok(true)
    }

    /// False if it finds no cut.
    fn add_round(&mut self, trail: &Trail, work: &mut Work) -> Result<bool> {
        let random = &mut Random::new(self.simplex.pivots as u64);
        let found = Separation::new(self, trail, work)?.cuts(random, work)?;
        let most = (MAX_ADDED / 2).min(MAX_ROWS.saturating_sub(self.active.len()));
        let chosen = cuts::choose(found, most, MAX_TERMS + self.pool.columns.len(), work)?;
        let rows = self.active.len();
        for cut in chosen {
            if let Some(cut) = self.pool.scaled(cut, trail) {
                fired("rounding cut");
                self.activate(cut.into(), None, work)?;
            }
        }
        Ok(self.active.len() > rows)
    }
}
