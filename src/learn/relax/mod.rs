//! A linear relaxation, which bounds the objective and refutes what counting can.
//!
//! No float decides anything. The simplex method only suggests a multiplier for each row. Rounded
//! to integers, any multipliers give a sum that follows exactly, and the engine propagates that.

mod branching;
mod capacities;
mod chains;
mod curves;
mod cuts;
mod factors;
mod parity;
mod pool;
mod rounds;
mod rows;
mod separation;
mod simplex;
mod strengthen;
mod subtours;
#[cfg(test)]
mod tests;
mod waiting;

use std::sync::Arc;

use branching::Gains;
use pool::{Pool, Scaled, whole_multiples};
use rounds::Rounds;
pub use rows::Rows;
use simplex::{Simplex, Status};
use waiting::{VIOLATED, Waiting};

use super::engine::{Engine, Lit, Number, Trail, View};
use super::propagators::Convex;
use crate::base::audit::fired;
use crate::base::random::Random;
use crate::base::work::{Result, Work};
use crate::domain::Propagated;

/// The most rows in the basis. One round adds up to so many, and half as many as there are.
const MAX_ROWS: usize = 20_000;
const MAX_ADDED: usize = 100;
/// In the simplex's units, more than it ever takes an objective below its bound.
const FAR: f64 = 1e6;

/// One of the simplex's rows, with its index in the pool unless it is a cut.
type Active = (Arc<Scaled>, Option<usize>);

pub struct Relaxation {
    pool: Pool,
    simplex: Simplex,
    active: Vec<Active>,
    /// Those two as they last were at the root, while the search is away from it.
    at_root: Option<(Simplex, Vec<Active>)>,
    waiting: Waiting,
    /// The pivots at which rows that are slack are next dropped.
    next_drop: usize,
    /// The objective's column, and its sign there.
    goal: Option<(usize, i64)>,
    /// The columns that were open at the root, when that was last looked at.
    open: Vec<usize>,
    /// The variable of each event when bounds were last read.
    seen: Vec<usize>,
    /// Whether the last call ended at an optimum that violates no row, or ran out of time.
    is_solved: bool,
    pub is_busy: bool,
    /// Each column's value in the root's last optimum.
    root_values: Vec<f64>,
    /// The bound when it was last asked whether that climbs.
    last_bound: f64,
    gains: Gains,
    rounds: Rounds,
}

impl Relaxation {
    /// At the root. `None` if it would be of no use.
    pub fn new(
        rows: Rows,
        objective: Option<View>,
        engine: &Engine,
        work: &mut Work,
    ) -> Result<Option<Self>> {
        let mut pool = Pool::new(rows, objective, engine, work)?;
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
        let simplex = Simplex::new(costs.collect());
        let columns = pool.columns.len();
        let mut waiting = Waiting::new(columns);
        for row in std::mem::take(&mut pool.rows) {
            work.spend(8 + 8 * row.terms.len())?;
            waiting.add(row);
        }
        let mut this = Self {
            pool,
            simplex,
            active: Vec::new(),
            at_root: None,
            waiting,
            next_drop: 0,
            goal,
            open: (0..columns).collect(),
            seen: Vec::new(),
            is_solved: false,
            is_busy: false,
            root_values: Vec::new(),
            gains: Gains::new(columns),
            last_bound: f64::NEG_INFINITY,
            rounds: Rounds::default(),
        };
        this.read_bounds(engine, work)?;
        // With the objective's definitions in the basis, each column starts with its true cost.
        for (column, index) in
            std::mem::take(&mut this.pool.definitions).into_iter().rev().take(MAX_ROWS / 4)
        {
            let row = this.waiting.take(index);
            this.activate(row, Some(index), work)?;
            this.simplex.start_with(column);
        }
        Ok(Some(this))
    }

    /// A variable's value in the last optimum, if it has a column.
    pub fn value(&self, view: View) -> Option<f64> {
        let column = self.pool.column_of(view.var())?;
        Some(self.simplex.value(column) * self.pool.columns[column].scale * view.sign() as f64)
    }

    fn values(&self) -> Vec<f64> {
        let columns = self.pool.columns.iter().enumerate();
        columns.map(|(at, column)| self.simplex.value(at) * column.scale).collect()
    }

    /// Whether the root is still being solved, and its bound has risen since this was last asked.
    pub fn is_climbing(&mut self) -> bool {
        let bound = self.bound();
        !self.has_solved_root() && bound > std::mem::replace(&mut self.last_bound, bound) + 1e-4
    }

    /// The part of the gap to the best solution that cuts have closed since this was last asked.
    pub fn closed_by_cuts(&mut self) -> f64 {
        std::mem::take(&mut self.rounds.closed)
    }

    pub fn has_solved_root(&self) -> bool {
        !self.root_values.is_empty()
    }

    /// How far the root's optimum is from making a literal hold.
    pub fn root_shortfall(&self, lit: Lit) -> f64 {
        let value = self.pool.column_of(lit.view.var()).and_then(|at| self.root_values.get(at));
        value.map_or(0.0, |value| (lit.bound as f64 - value * lit.view.sign() as f64).max(0.0))
    }

    /// The objective in the simplex's units, which rises as the relaxation tightens.
    fn bound(&self) -> f64 {
        self.goal.map_or(0.0, |(column, sign)| self.simplex.value(column) * sign as f64)
    }

    fn activate(&mut self, row: Arc<Scaled>, index: Option<usize>, work: &mut Work) -> Result<()> {
        self.simplex.add_row(row.terms.iter().copied(), row.low, row.high);
        work.spend(16 + 6 * row.terms.len())?;
        self.active.push((row, index));
        Ok(())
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
            // The objective's own lower bound would only hide the relaxation's, and make it stall.
            let beyond = column.scale * if column.is_defined { FAR } else { 1.0 };
            match self.goal {
                Some((goal, 1)) if goal == index => low = column.low - beyond,
                Some((goal, _)) if goal == index => high = column.high + beyond,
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
    fn drop_slack_rows(&mut self, trail: &Trail, work: &mut Work) -> Result<()> {
        // An equation would be violated again at once.
        let keeps = |(at, (row, _)): (usize, &(Arc<Scaled>, _))| {
            self.simplex.is_tight(at) || row.low == row.high
        };
        let keeps: Vec<_> = self.active.iter().enumerate().map(keeps).collect();
        let mut each = keeps.iter();
        for (_, index) in self.active.extract_if(.., |_| each.next() == Some(&false)) {
            index.into_iter().for_each(|index| self.waiting.put_back(index));
        }
        let columns = self.pool.columns.iter();
        let matters: Vec<_> =
            columns.map(|it| trail.floor(it.view) != 0 || trail.floor(-it.view) != 0).collect();
        self.next_drop = self.simplex.pivots + 100 + 2 * self.active.len();
        work.spend(self.simplex.retain(&keeps, &matters))
    }

    /// One that the last optimum violates by enough for the simplex to notice.
    fn line_under(&self, curve: &Convex, trail: &Trail) -> Option<Scaled> {
        let value = |it: Number| Some(self.value(it.view)? + it.offset as f64);
        let cut = self.pool.scaled(curve.cut(value(curve.input)?, value(curve.result)?)?, trail)?;
        let sum: f64 = cut.terms.iter().map(|&(column, a)| a * self.simplex.value(column)).sum();
        (sum > cut.high + VIOLATED).then_some(cut).inspect(|_| fired("line under a curve"))
    }

    /// Adds the rows that are violated most; false if there are none.
    fn add_violated_rows(&mut self, engine: &Engine, work: &mut Work) -> Result<bool> {
        let room =
            (MAX_ADDED + self.active.len() / 2).min(MAX_ROWS.saturating_sub(self.active.len()));
        let violated = self.waiting.violated(&self.simplex, work)?.into_iter().take(room);
        let mut violated: Vec<_> =
            violated.map(|index| (self.waiting.take(index), Some(index))).collect();
        for tour in self.pool.tours.iter().filter(|_| violated.is_empty()).collect::<Vec<_>>() {
            let value = |it: Number| {
                self.value(it.view).unwrap_or(engine.trail.low(it.view) as f64) + it.offset as f64
            };
            let cuts = [capacities::cuts(tour, value, work)?, subtours::cuts(tour, value, work)?];
            let cuts =
                cuts.into_iter().flatten().filter_map(|cut| self.pool.scaled(cut, &engine.trail));
            violated.extend(cuts.map(|cut| (cut.into(), None)).take(room));
        }
        if violated.is_empty() {
            work.spend(8 * self.pool.curves.len())?;
            let cuts = self.pool.curves.iter().filter_map(|it| self.line_under(it, &engine.trail));
            violated.extend(cuts.map(|cut| (cut.into(), None)).take(room));
        }
        let any = !violated.is_empty();
        if any && self.simplex.pivots >= self.next_drop {
            self.drop_slack_rows(&engine.trail, work)?;
        }
        violated
            .into_iter()
            .try_for_each(|(row, index)| self.activate(row, index, work))
            .map(|()| any)
    }

    /// Coming back from a deep node by pivots could take as long as solving the root did.
    fn mind_root(&mut self, level: usize, work: &mut Work) -> Result<()> {
        if level > 0 && self.at_root.is_none() {
            self.at_root = Some((self.simplex.clone(), self.active.clone()));
            return work.spend(self.simplex.size());
        }
        if let Some((simplex, active)) = self.at_root.take_if(|_| level == 0) {
            let indices = |rows: &[Active]| Vec::from_iter(rows.iter().filter_map(|&(_, it)| it));
            indices(&self.active).into_iter().for_each(|index| self.waiting.put_back(index));
            indices(&active).into_iter().for_each(|index| drop(self.waiting.take(index)));
            self.next_drop -= (self.simplex.pivots - simplex.pivots).min(self.next_drop);
            (self.simplex, self.active, self.is_solved) = (simplex, active, false);
        }
        Ok(())
    }

    /// Solves it within the engine's bounds, or works on that until the meter says `until`.
    pub fn propagate(&mut self, engine: &mut Engine, until: u64, work: &mut Work) -> Propagated {
        self.mind_root(engine.trail.level(), work)?;
        let mut is_new = self.read_bounds(engine, work)? || !self.is_solved;
        let goal = self.goal.map(|(column, sign)| (column, sign > 0));
        self.is_solved = false;
        self.is_busy = false;
        engine.unchanged = self.seen.len();
        let mut charged = work.spent();
        let culprit = loop {
            let pivots = self.simplex.pivots;
            let status = self.simplex.solve(goal, until, work)?;
            self.rounds.spent += work.spent() - std::mem::replace(&mut charged, work.spent());
            is_new |= self.simplex.pivots > pivots;
            match status {
                Status::Stuck(variable, is_too_high) => break Some((variable, is_too_high)),
                Status::Optimal
                    if !(is_new && self.add_violated_rows(engine, work)?
                        || self.add_cuts(&engine.trail, work)?) =>
                {
                    self.is_solved = true;
                    break goal.filter(|_| is_new || engine.trail.level() == 0);
                }
                Status::Optimal if work.spent() < until => is_new = true,
                _ => {
                    self.is_busy = true;
                    break goal;
                }
            }
        };
        self.end_trial(&engine.trail);
        let Some((variable, is_too_high)) = culprit else { return Ok(()) };
        let used = self.tableau_row(variable, is_too_high, work)?;
        let terms: usize = used.iter().map(|(row, _)| row.terms.len()).sum();
        work.spend(self.pool.columns.len() + 2 * terms)?;
        let Some((terms, bound)) = self.pool.combine(&used, &engine.trail) else { return Ok(()) };
        // The root's sum is worth having at every node of every search.
        if self.is_solved && engine.trail.level() == 0 {
            if !self.has_solved_root() {
                engine.add_sum(Lit::TRUE, &terms, bound);
            }
            self.root_values = self.values();
        }
        engine.apply_sum(&terms, bound, work)
    }

    /// The multiples of rows by which a basic variable is at least, or at most, what it is now.
    fn tableau_row(
        &self,
        variable: usize,
        at_least: bool,
        work: &mut Work,
    ) -> Result<Vec<(&Scaled, i64)>> {
        let multipliers = self.simplex.multipliers(variable, work)?;
        // In the variable's own units, so that its coefficient is a power of two.
        let unit = self.pool.columns.get(variable).map_or(1.0, |column| column.scale)
            * if at_least { -1.0 } else { 1.0 };
        let used =
            self.active.iter().zip(multipliers).filter(|(_, multiplier)| multiplier.abs() > 1e-10);
        let used: Vec<_> =
            used.map(|((row, _), multiplier)| (&**row, multiplier * unit / row.scale)).collect();
        Ok(whole_multiples(&used))
    }
}
