//! A linear relaxation, which bounds the objective and refutes what counting can.
//!
//! No float decides anything. The simplex method only suggests a multiplier for each row. Rounded
//! to integers, any multipliers give a sum that follows exactly, and the engine propagates that.

mod capacities;
mod pool;
mod rows;
mod simplex;
mod strengthen;
mod subtours;

use std::sync::Arc;

use pool::{Pool, Scaled};
pub use rows::Rows;
use simplex::{Simplex, Status, TOLERANCE};

use super::engine::{Engine, Lit, Number, Term, Trail, View};
use crate::base::random::Random;
use crate::base::work::{Result, Work};
use crate::domain::Propagated;

/// The most rows in the basis, whose inverse is dense, and the most that one round adds.
const MAX_ROWS: usize = 1500;
const MAX_ADDED: usize = 100;

pub struct Relaxation {
    pool: Pool,
    simplex: Simplex,
    /// The simplex's rows, each with its index in the pool unless it is a cut.
    active: Vec<(Arc<Scaled>, Option<usize>)>,
    is_active: Vec<bool>,
    /// The objective's column, and its sign there.
    goal: Option<(usize, i64)>,
    /// The columns that were open at the root, when that was last looked at.
    open: Vec<usize>,
    /// The variable of each event when bounds were last read.
    seen: Vec<usize>,
    /// Whether the last call ended at an optimum that violates no row, or ran out of time.
    is_solved: bool,
    pub is_busy: bool,
    has_shared: bool,
}

impl Relaxation {
    /// At the root. `None` if it would be of no use.
    pub fn new(
        rows: Rows,
        objective: Option<View>,
        engine: &Engine,
        work: &mut Work,
    ) -> Result<Option<Self>> {
        let pool = Pool::new(rows, objective, engine, work)?;
        // Propagation does all that rows of two terms can.
        if pool.tours.is_empty() && pool.rows.iter().all(|row| row.terms.len() <= 2) {
            return Ok(None);
        }
        let goal = objective.and_then(|view| Some((pool.column_of(view.var())?, view.sign())));
        // Small unequal costs break the ties on which the method would stall.
        let mut random = Random::new(0);
        let perturbation = if goal.is_some() { 1e-7 } else { 1.0 };
        let costs = pool.columns.iter().enumerate().map(|(index, column)| {
            let range = (engine.trail.high(column.view) - engine.trail.low(column.view)) as f64
                / column.scale;
            match goal {
                Some((goal, sign)) if goal == index => sign as f64,
                _ => {
                    perturbation * (1.0 + random.below(1 << 20) as f64 / f64::from(1 << 20))
                        / range.max(1.0)
                }
            }
        });
        let simplex = Simplex::new(costs);
        let is_active = vec![false; pool.rows.len()];
        let columns = pool.columns.len();
        let mut this = Self {
            pool,
            simplex,
            active: Vec::new(),
            is_active,
            goal,
            open: (0..columns).collect(),
            seen: Vec::new(),
            is_solved: false,
            is_busy: false,
            has_shared: false,
        };
        this.read_bounds(engine, work)?;
        // With the objective's definitions in the basis, each column starts with its true cost.
        let (basic, rows): (Vec<_>, Vec<_>) =
            this.pool.definitions.iter().copied().take(MAX_ROWS / 2).unzip();
        rows.iter()
            .try_for_each(|&row| this.activate(this.pool.rows[row].clone(), Some(row), work))?;
        this.simplex.rebuild(&basic, &vec![true; rows.len()], &this.open, work)?;
        Ok(Some(this))
    }

    /// A variable's value in the last optimum, if it has a column.
    pub fn value(&self, view: View) -> Option<f64> {
        let column = self.pool.column_of(view.var())?;
        Some(self.simplex.value(column) * self.pool.columns[column].scale * view.sign() as f64)
    }

    /// Rounds up a column that is not whole there: one that is nearly so, and active in conflicts.
    pub fn branch(&self, trail: &Trail, activity: impl Fn(View) -> f64) -> Option<Lit> {
        let columns =
            self.simplex.basic_columns().filter(|&column| !self.pool.columns[column].is_defined);
        let values =
            columns.map(|column| (self.pool.columns[column].view, self.simplex.value(column)));
        let fractional = values.filter(|&(view, value)| {
            (value - value.round()).abs() > 1e-4
                && (trail.low(view) as f64) < value
                && value < trail.high(view) as f64
        });
        let score = |&(view, value): &(View, f64)| {
            (activity(view).max(0.0) + 1.0) * (value - value.floor())
        };
        let (view, value) = fractional.max_by(|a, b| score(a).total_cmp(&score(b)))?;
        (!trail.is_fixed(view)).then(|| {
            view.at_least((value.ceil() as i64).clamp(trail.low(view) + 1, trail.high(view)))
        })
    }

    fn activate(&mut self, row: Arc<Scaled>, index: Option<usize>, work: &mut Work) -> Result<()> {
        let cost = self.simplex.add_row(row.terms.clone(), row.low, row.high);
        index.into_iter().for_each(|index| self.is_active[index] = true);
        self.active.push((row, index));
        work.spend(cost)
    }

    /// Whether any value moved.
    fn read_bounds(&mut self, engine: &Engine, work: &mut Work) -> Result<bool> {
        let mut moved = false;
        let kept = engine.unchanged.min(self.seen.len());
        let mut changed = self.seen.split_off(kept);
        self.seen.extend(engine.trail.events[kept..].iter().map(|event| event.lit.view.var()));
        changed.extend(&self.seen[kept..]);
        let changed = match engine.trail.level() {
            0 => self.open.clone(),
            _ => changed.into_iter().filter_map(|var| self.pool.column_of(var)).collect(),
        };
        for (index, column) in changed.iter().map(|&index| (index, &self.pool.columns[index])) {
            let mut low = engine.trail.low(column.view) as f64;
            let mut high = engine.trail.high(column.view) as f64;
            // The objective's own lower bound would only hide the relaxation's.
            match self.goal {
                Some((goal, 1)) if goal == index => low = column.low - column.scale,
                Some((goal, _)) if goal == index => high = column.high + column.scale,
                _ => {}
            }
            moved |= self.simplex.set_bounds(index, low / column.scale, high / column.scale);
        }
        if engine.trail.level() == 0 {
            let is_goal = |index| self.goal.is_some_and(|(goal, _)| goal == index);
            self.open.retain(|&index| {
                is_goal(index) || !engine.trail.is_fixed(self.pool.columns[index].view)
            });
        }
        work.spend(4 * changed.len()).map(|()| moved)
    }

    /// Keeps only the rows that are tight.
    fn drop_slack_rows(&mut self, work: &mut Work) -> Result<()> {
        let basic: Vec<_> = self.simplex.basic_columns().collect();
        let keeps: Vec<_> = self.simplex.tight_rows();
        // An equation would be violated again at once.
        let keeps: Vec<_> = keeps
            .into_iter()
            .zip(&self.active)
            .map(|(is_tight, (row, _))| is_tight || row.low == row.high)
            .collect();
        let mut each = keeps.iter();
        for (_, index) in self.active.extract_if(.., |_| each.next() == Some(&false)) {
            index.into_iter().for_each(|index| self.is_active[index] = false);
        }
        self.simplex.rebuild(&basic, &keeps, &self.open, work)
    }

    /// Adds the rows that are violated most; false if there are none.
    fn add_violated_rows(&mut self, engine: &Engine, work: &mut Work) -> Result<bool> {
        let mut violated = Vec::new();
        for (index, row) in
            self.pool.rows.iter().enumerate().filter(|(index, _)| !self.is_active[*index])
        {
            work.spend(2 + row.terms.len())?;
            let sum: f64 =
                row.terms.iter().map(|&(column, a)| a * self.simplex.value(column)).sum();
            let excess = (sum - row.high).max(row.low - sum);
            violated
                .extend((excess > 10.0 * TOLERANCE).then(|| (excess, row.clone(), Some(index))));
        }
        for tour in self.pool.tours.iter().filter(|_| violated.is_empty()).collect::<Vec<_>>() {
            let value = |it: Number| {
                self.value(it.view).unwrap_or(engine.trail.low(it.view) as f64) + it.offset as f64
            };
            let cuts = [capacities::cuts(tour, value, work)?, subtours::cuts(tour, value, work)?];
            let cuts = cuts.into_iter().flatten();
            violated.extend(
                cuts.filter_map(|cut| {
                    Some((1.0, self.pool.scaled(cut, &engine.trail)?.into(), None))
                }),
            );
        }
        violated.sort_by(|(excess, ..), (other, ..)| other.total_cmp(excess));
        violated.truncate(MAX_ADDED.min(MAX_ROWS.saturating_sub(self.active.len())));
        let any = !violated.is_empty();
        violated
            .into_iter()
            .try_for_each(|(_, row, index)| self.activate(row, index, work))
            .map(|()| any)
    }

    /// Solves it within the engine's bounds, or works on that until the meter says `until`.
    pub fn propagate(&mut self, engine: &mut Engine, until: u64, work: &mut Work) -> Propagated {
        let mut is_new = self.read_bounds(engine, work)? || !self.is_solved;
        let goal = self.goal.map(|(column, sign)| (column, sign > 0));
        self.is_solved = false;
        self.is_busy = false;
        engine.unchanged = self.seen.len();
        let culprit = loop {
            let pivots = self.simplex.pivots;
            let max_pivots = 100 + 2 * self.active.len();
            let status = self.simplex.solve(goal, max_pivots, until, work)?;
            is_new |= self.simplex.pivots > pivots;
            match status {
                Status::Stuck(variable, is_too_high) => break Some((variable, is_too_high)),
                Status::Optimal if !is_new || !self.add_violated_rows(engine, work)? => {
                    self.is_solved = true;
                    break goal.filter(|_| is_new || engine.trail.level() == 0);
                }
                _ if work.spent() >= until => {
                    self.is_busy = true;
                    break goal;
                }
                Status::Unfinished => self.drop_slack_rows(work)?,
                Status::Optimal => {}
            }
        };
        let Some((variable, is_too_high)) = culprit else { return Ok(()) };
        let Some((terms, bound)) = self.implied_sum(variable, is_too_high, &engine.trail, work)?
        else {
            return Ok(());
        };
        // The root's sum is worth having at every node of every search.
        if self.is_solved
            && engine.trail.level() == 0
            && !std::mem::replace(&mut self.has_shared, true)
        {
            engine.add_sum(Lit::TRUE, &terms, bound);
        }
        engine.apply_sum(&terms, bound, work)
    }

    /// The sum by which a basic variable is at least, or at most, what it is now.
    fn implied_sum(
        &self,
        variable: usize,
        at_least: bool,
        trail: &Trail,
        work: &mut Work,
    ) -> Result<Option<(Vec<Term>, i128)>> {
        let Some(multipliers) = self.simplex.multipliers(variable) else { return Ok(None) };
        // In the variable's own units, so that its coefficient is a power of two.
        let unit = self.pool.columns.get(variable).map_or(1.0, |column| column.scale)
            * if at_least { -1.0 } else { 1.0 };
        let used =
            self.active.iter().zip(multipliers).filter(|(_, multiplier)| multiplier.abs() > 1e-10);
        let used: Vec<_> =
            used.map(|((row, _), multiplier)| (&**row, multiplier * unit / row.scale)).collect();
        work.spend(
            self.pool.columns.len()
                + used.iter().map(|(row, _)| 2 * row.terms.len()).sum::<usize>(),
        )?;
        Ok(self.pool.combine(&used, trail))
    }
}
