//! Adds rounds of cuts at the root, for as long as they raise its bound.

use super::cuts::{self, Optimum};
use super::pool::Scaled;
use super::{MAX_ADDED, MAX_ROWS, Relaxation};
use crate::base::audit::fired;
use crate::base::work::{Result, Work};
use crate::learn::engine::Trail;
use crate::schedule::tuning::learner::{CUTS_PATIENCE, CUTS_WAIT, WORTH_CUTTING};

/// The most work that a round spends on the tableau, and the most terms that it adds beyond one
/// for each column.
const EFFORT: u64 = 1 << 22;
const MAX_TERMS: usize = 1000;

pub struct Rounds {
    /// What the meter says when the first is due.
    start: u64,
    /// The bound before the last one, and how many more may gain little.
    bound: f64,
    patience: usize,
}

impl Rounds {
    pub fn new(work: &Work) -> Self {
        Self { start: work.spent() + CUTS_WAIT, bound: f64::NEG_INFINITY, patience: CUTS_PATIENCE }
    }
}

impl Relaxation {
    /// At an optimum. False if no round is due.
    pub(super) fn add_cuts(&mut self, trail: &Trail, work: &mut Work) -> Result<bool> {
        let is_due =
            trail.level() == 0 && self.rounds.patience > 0 && work.spent() >= self.rounds.start;
        let Some((goal, sign)) = self.goal.filter(|_| is_due) else { return Ok(false) };
        let column = &self.pool.columns[goal];
        let bound = self.simplex.value(goal) * column.scale * sign as f64;
        let best = trail.high(if sign > 0 { column.view } else { -column.view }) as f64;
        let gain = bound - std::mem::replace(&mut self.rounds.bound, bound);
        self.rounds.patience -= usize::from(gain <= WORTH_CUTTING * (best - bound).max(1.0));
        self.drop_slack_rows(trail, work)?;
        self.simplex.solve(None, 0, work)?;
        let cuts = if self.rounds.patience > 0 { self.find_cuts(trail, work)? } else { Vec::new() };
        if cuts.is_empty() {
            // Those that are still tight are worth having again.
            for (row, index) in self.active.iter_mut().filter(|(_, index)| index.is_none()) {
                let own = self.waiting.add(row.clone());
                self.waiting.take(*index.insert(own));
            }
            self.rounds.patience = 0;
        }
        for cut in cuts {
            fired("rounding cut");
            self.activate(cut.into(), None, work)?;
        }
        Ok(true)
    }

    fn find_cuts(&self, trail: &Trail, work: &mut Work) -> Result<Vec<Scaled>> {
        let columns = self.pool.columns.len();
        let optimum = Optimum { pool: &self.pool, trail, values: self.values() };
        let mut found = Vec::new();
        for (slack, (row, _)) in
            (columns..).zip(&self.active).filter(|(_, (row, _))| row.largest > 1.0)
        {
            let sum = self.simplex.value(slack);
            let sign = if row.high - sum <= sum - row.low { 1 } else { -1 };
            found.extend(optimum.cut(&[(row, sign)], work)?);
        }
        let fraction = |&at: &usize| (optimum.values[at] - optimum.values[at].round()).abs();
        let mut fractional: Vec<_> =
            self.simplex.basic_columns().filter(|at| fraction(at) > 0.01).collect();
        fractional.sort_by(|a, b| fraction(b).total_cmp(&fraction(a)));
        let until = work.spent() + EFFORT;
        for column in fractional.into_iter().take(MAX_ADDED) {
            if work.spent() < until {
                found.extend(optimum.cut(&self.tableau_row(column, false, work)?, work)?);
            }
        }
        let most = (MAX_ADDED / 2).min(MAX_ROWS.saturating_sub(self.active.len()));
        let chosen = cuts::choose(found, most, MAX_TERMS + columns, work)?;
        Ok(chosen.into_iter().filter_map(|row| self.pool.scaled(row, trail)).collect())
    }
}
