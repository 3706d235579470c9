//! Chooses a column that is not whole at the optimum, and rounds it up.

use super::Relaxation;
use super::pool::Column;
use crate::learn::engine::{Lit, Trail, View};

/// A column starts as if it had been rounded this often, with the usual gain.
const PRIOR: f64 = 0.3;

#[derive(Clone, Copy, Default)]
struct Mean {
    total: f64,
    count: f64,
}

/// A decision whose gain is not known yet.
struct Trial {
    column: usize,
    distance: f64,
    /// The bound and the level before it.
    bound: f64,
    level: usize,
}

/// Pseudo-costs: what rounding up has added to the bound, for each unit that a column moved.
pub struct Gains {
    by_column: Vec<Mean>,
    of_all: Mean,
    trial: Option<Trial>,
}

impl Gains {
    pub fn new(columns: usize) -> Self {
        Self { by_column: vec![Mean::default(); columns], of_all: Mean::default(), trial: None }
    }

    fn expected(&self, column: usize) -> f64 {
        let usual = (self.of_all.total + 1e-6) / (self.of_all.count + 1.0);
        let Mean { total, count } = self.by_column[column];
        (total + PRIOR * usual) / (count + PRIOR)
    }
}

impl Relaxation {
    /// To find a solution: one that is nearly whole, and active in conflicts.
    pub fn dive(&mut self, trail: &Trail, activity: impl Fn(View) -> f64) -> Option<Lit> {
        let view = |column: usize| self.pool.columns[column].view;
        let score = |column, fraction| (activity(view(column)).max(0.0) + 1.0) * fraction;
        self.best_fractional(trail, score).map(|column| self.round_up(column, trail))
    }

    /// To prove a bound: one that is far from whole, and likely to raise it.
    pub fn branch(&mut self, trail: &Trail) -> Option<Lit> {
        let score = |column, fraction| self.gains.expected(column) * fraction * (1.0 - fraction);
        self.best_fractional(trail, score).map(|column| self.round_up(column, trail))
    }

    fn best_fractional(&self, trail: &Trail, score: impl Fn(usize, f64) -> f64) -> Option<usize> {
        let scored = self.simplex.basic_columns().filter_map(|column| {
            let Column { view, is_defined, .. } = self.pool.columns[column];
            let value = self.simplex.value(column);
            let is_inside = (trail.low(view) as f64) < value && value < trail.high(view) as f64;
            (!is_defined && is_inside && (value - value.round()).abs() > 1e-4)
                .then(|| (score(column, value - value.floor()), column))
        });
        scored.max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, column)| column)
    }

    /// A float has a fraction only where it holds whole numbers exactly, so the literal is open.
    fn round_up(&mut self, column: usize, trail: &Trail) -> Lit {
        let value = self.simplex.value(column);
        let distance = value.ceil() - value;
        self.gains.trial =
            Some(Trial { column, distance, bound: self.bound(), level: trail.level() });
        self.pool.columns[column].view.at_least(value.ceil() as i64)
    }

    /// The last decision's gain is known once its node is solved, or refuted.
    pub(super) fn end_trial(&mut self, trail: &Trail) {
        let trial = self.gains.trial.take().filter(|_| !self.is_busy);
        let (Some(trial), Some((goal, sign))) = (trial, self.goal) else { return };
        let Column { view, scale, .. } = self.pool.columns[goal];
        let bound = match self.is_solved && trail.level() > trial.level {
            true => self.bound(),
            false => trail.high(if sign > 0 { view } else { -view }) as f64 / scale,
        };
        for mean in [&mut self.gains.by_column[trial.column], &mut self.gains.of_all] {
            mean.total += (bound - trial.bound).max(0.0) / trial.distance.max(0.1);
            mean.count += 1.0;
        }
    }
}
