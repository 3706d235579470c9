//! The dual simplex method on bounded variables, with steepest edges and long steps.
//!
//! Row `i` says that its terms equal variable `columns + i`, its slack. Nothing here need be exact:
//! its answers only suggest multipliers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::factors::{Factored, Factors, NEGLIGIBLE};
use crate::base::work::{Result, Work};

pub const TOLERANCE: f64 = 1e-6;
const MIN_PIVOT: f64 = 1e-7;
/// A reduced cost may have the wrong sign by this much, so that a larger pivot can be had.
const COST_TOLERANCE: f64 = 1e-9;
/// After about so many pivots that gain nothing, ties are broken harder, up to so many times.
const STALLING: usize = 50;
const MAX_SHAKES: usize = 3;
const NOT_BASIC: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Variable {
    low: f64,
    high: f64,
    value: f64,
    reduced_cost: f64,
    /// In the basis.
    place: u32,
}

impl Variable {
    /// How far it is above its bounds, or below them if negative.
    fn excess(&self) -> f64 {
        (self.value - self.high).max(0.0) + (self.value - self.low).min(0.0)
    }

    /// Where it belongs while it is not basic.
    fn cheaper_end(&self) -> f64 {
        match self.reduced_cost {
            cost if cost < -COST_TOLERANCE => self.high,
            cost if cost > COST_TOLERANCE => self.low,
            _ if self.high - self.value < self.value - self.low => self.high,
            _ => self.low,
        }
    }
}

pub enum Status {
    Optimal,
    /// This basic variable is too high, or too low, whatever the others do.
    Stuck(usize, bool),
    Unfinished,
}

#[derive(Clone, Default)]
pub struct Simplex {
    rows: Vec<Vec<(u32, f64)>>,
    columns: Vec<Vec<(u32, f64)>>,
    costs: Vec<f64>,
    variables: Vec<Variable>,
    /// The variable at each place, and about the squared length of that row of the inverse.
    basis: Vec<(usize, f64)>,
    factors: Factors,
    /// Whether the rows have changed since those were made.
    is_stale: bool,
    /// What moved variables have added to each row, which the basic ones are yet to make up for.
    drift: Vec<f64>,
    has_drifted: bool,
    /// Scratch: a row of the tableau, and where it is not zero.
    tableau: Vec<f64>,
    touched: Vec<u32>,
    pub pivots: usize,
    /// The pivots in a row that have hardly raised the cost, and how often ties were broken harder.
    stalled: usize,
    shakes: usize,
}

impl Simplex {
    pub fn new(costs: Vec<f64>) -> Self {
        let variable = |&reduced_cost| Variable {
            low: 0.0,
            high: 0.0,
            value: 0.0,
            reduced_cost,
            place: NOT_BASIC,
        };
        let variables = costs.iter().map(variable).collect();
        let columns = vec![Vec::new(); costs.len()];
        Self { tableau: vec![0.0; costs.len()], variables, columns, costs, ..Self::default() }
    }

    /// About the work of copying it.
    pub fn size(&self) -> usize {
        8 * self.variables.len() + self.rows.iter().map(Vec::len).sum::<usize>()
    }

    pub fn value(&self, variable: usize) -> f64 {
        self.variables[variable].value
    }

    /// After solving: the multiples of the rows that give a basic variable in terms of the others.
    pub fn multipliers(&self, variable: usize, work: &mut Work) -> Result<Vec<f64>> {
        let mut unit = vec![0.0; self.rows.len()];
        let mut multipliers = unit.clone();
        unit.get_mut(self.variables[variable].place as usize).into_iter().for_each(|it| *it = 1.0);
        if !self.is_stale {
            work.spend(self.factors.solve_transposed(&mut unit, &mut multipliers))?;
        }
        Ok(multipliers)
    }

    /// One that is not basic goes to the end that its cost prefers. False if it did not move.
    pub fn set_bounds(&mut self, variable: usize, low: f64, high: f64) -> bool {
        let own = &mut self.variables[variable];
        if (own.low, own.high) == (low, high) {
            return false;
        }
        own.low = low;
        own.high = high;
        let end = own.cheaper_end();
        let moves = own.place == NOT_BASIC && end != own.value;
        if moves {
            self.shift(variable, end);
        }
        moves
    }

    fn add_column(&self, variable: usize, times: f64, to: &mut [f64]) {
        match self.columns.get(variable) {
            Some(column) => column.iter().for_each(|&(row, a)| to[row as usize] += a * times),
            None => to[variable - self.columns.len()] -= times,
        }
    }

    fn shift(&mut self, variable: usize, to: f64) {
        let by = to - std::mem::replace(&mut self.variables[variable].value, to);
        let mut drift = std::mem::take(&mut self.drift);
        self.add_column(variable, by, &mut drift);
        self.drift = drift;
        self.has_drifted = true;
    }

    fn make_up_for_drift(&mut self) -> usize {
        if !std::mem::take(&mut self.has_drifted) {
            return 0;
        }
        let mut changes = vec![0.0; self.rows.len()];
        let cost = self.factors.solve(&mut self.drift, &mut changes);
        for (&(variable, _), change) in self.basis.iter().zip(changes) {
            self.variables[variable].value -= change;
        }
        cost + self.rows.len() / 2
    }

    /// Its slack is basic.
    pub fn add_row(&mut self, terms: impl Iterator<Item = (usize, f64)>, low: f64, high: f64) {
        let row = self.rows.len() as u32;
        let terms: Vec<_> = terms.map(|(column, a)| (column as u32, a)).collect();
        terms.iter().for_each(|&(column, a)| self.columns[column as usize].push((row, a)));
        self.basis.push((self.variables.len(), 1.0));
        self.variables.push(Variable { low, high, value: 0.0, reduced_cost: 0.0, place: row });
        self.rows.push(terms);
        self.drift.push(0.0);
        self.tableau.push(0.0);
        self.is_stale = true;
    }

    /// Makes a column basic in place of the last row's slack.
    pub fn start_with(&mut self, column: usize) {
        self.exchange(self.rows.len() - 1, column);
    }

    fn exchange(&mut self, place: usize, entering: usize) {
        let (variable, _) = &mut self.basis[place];
        self.variables[std::mem::replace(variable, entering)].place = NOT_BASIC;
        self.variables[entering].place = place as u32;
    }

    pub fn basic_columns(&self) -> impl Iterator<Item = usize> {
        self.basis.iter().map(|&(variable, _)| variable).filter(|&it| it < self.columns.len())
    }

    /// Whether a row's slack is held at one of its ends.
    pub fn is_tight(&self, row: usize) -> bool {
        self.variables[self.columns.len() + row].place == NOT_BASIC
    }

    /// Drops some rows that are not tight, and from the others some columns that are 0 for good.
    pub fn retain(&mut self, keeps_row: &[bool], keeps_column: &[bool]) -> usize {
        let columns = self.columns.len();
        let mut names: Vec<_> = (0..columns).map(Some).collect();
        let slacks = self.variables.split_off(columns);
        self.columns.iter_mut().for_each(Vec::clear);
        let mut cost = 2 * columns;
        for ((mut terms, slack), &keeps) in
            std::mem::take(&mut self.rows).into_iter().zip(slacks).zip(keeps_row)
        {
            names.push(keeps.then_some(self.variables.len()));
            if keeps {
                terms.retain(|&(column, _)| {
                    keeps_column[column as usize]
                        || self.variables[column as usize].place != NOT_BASIC
                });
                terms.iter().for_each(|&(column, a)| {
                    self.columns[column as usize].push((self.rows.len() as u32, a))
                });
                cost += 8 + 3 * terms.len();
                self.variables.push(slack);
                self.rows.push(terms);
            }
        }
        self.basis
            .retain_mut(|(variable, _)| names[*variable].map(|name| *variable = name).is_some());
        (0..)
            .zip(&self.basis)
            .for_each(|(place, &(variable, _))| self.variables[variable].place = place);
        self.drift.truncate(self.rows.len());
        self.tableau.truncate(self.variables.len());
        self.is_stale = true;
        cost
    }

    /// Slacks take the places of any columns that make the basis singular.
    fn factor(&mut self, work: &mut Work) -> Result<()> {
        loop {
            let column = |place: usize| {
                let (variable, _) = self.basis[place];
                self.columns
                    .get(variable)
                    .map(Vec::as_slice)
                    .ok_or_else(|| variable - self.columns.len())
            };
            match Factors::of(self.rows.len(), column, work)? {
                Factored::Regular(factors) => {
                    self.factors = *factors;
                    return Ok(());
                }
                Factored::Singular(unmatched) => {
                    unmatched
                        .into_iter()
                        .for_each(|(place, row)| self.exchange(place, self.columns.len() + row));
                    self.is_stale = true;
                }
            }
        }
    }

    /// Works out the reduced costs and the values afresh, which also clears rounding errors.
    fn refresh(&mut self, work: &mut Work) -> Result<()> {
        self.factor(work)?;
        let mut cost = 4 * self.variables.len();
        let cost_of = |variable: usize| self.costs.get(variable).copied().unwrap_or(0.0);
        let mut basic_costs: Vec<_> =
            self.basis.iter().map(|&(variable, _)| cost_of(variable)).collect();
        let mut prices = vec![0.0; self.rows.len()];
        cost += self.factors.solve_transposed(&mut basic_costs, &mut prices) + self.price(&prices);
        self.drift.fill(0.0);
        for variable in 0..self.variables.len() {
            let own = &mut self.variables[variable];
            own.reduced_cost = self.costs.get(variable).unwrap_or(&0.0)
                - std::mem::take(&mut self.tableau[variable]);
            let end = if own.place == NOT_BASIC { own.cheaper_end() } else { 0.0 };
            own.value = 0.0;
            if end != 0.0 {
                self.shift(variable, end);
            }
        }
        self.is_stale = false;
        work.spend(cost)
    }

    /// Fills `tableau` with a combination of the rows. Gives the cost of that.
    fn price(&mut self, multipliers: &[f64]) -> usize {
        let mut cost = multipliers.len();
        let mut count = 0;
        self.touched.resize(self.variables.len() + 1, 0);
        for (row, &multiplier) in
            multipliers.iter().enumerate().filter(|(_, it)| it.abs() > NEGLIGIBLE)
        {
            for &(column, a) in &self.rows[row] {
                let entry = &mut self.tableau[column as usize];
                self.touched[count] = column;
                count += usize::from(*entry == 0.0);
                // Never quite zero again, so that it is listed once.
                *entry = *entry + multiplier * a + f64::MIN_POSITIVE;
            }
            self.tableau[self.columns.len() + row] = -multiplier;
            self.touched[count] = (self.columns.len() + row) as u32;
            count += 1;
            cost += 8 + self.rows[row].len();
        }
        self.touched.truncate(count);
        cost / 2 + 3 * count
    }

    /// `goal` is the variable that costs, and whether it rises with the cost. The method stops once
    /// that has left its bounds, or when the meter says `until`.
    pub fn solve(
        &mut self,
        goal: Option<(usize, bool)>,
        until: u64,
        work: &mut Work,
    ) -> Result<Status> {
        loop {
            if self.factors.is_worn() && !self.is_stale {
                self.factor(work)?;
            }
            if self.stalled > STALLING + self.rows.len() / 4 && self.shakes < MAX_SHAKES {
                self.shake();
            }
            if self.is_stale {
                self.refresh(work)?;
            }
            work.spend(self.make_up_for_drift() + self.rows.len())?;
            if let Some((goal, rises)) = goal
                && self.variables[goal].excess() * if rises { 1.0 } else { -1.0 } > TOLERANCE
            {
                return Ok(Status::Stuck(goal, rises));
            }
            let excesses =
                self.basis.iter().map(|&(it, norm)| (it, self.variables[it].excess(), norm));
            let scores = excesses
                .filter(|(_, excess, _)| excess.abs() > TOLERANCE)
                .map(|(variable, excess, norm)| (variable, excess * excess / norm));
            let Some((leaving, _)) = scores.max_by(|(_, score), (_, other)| score.total_cmp(other))
            else {
                self.stalled = 0;
                return Ok(Status::Optimal);
            };
            if work.spent() >= until {
                return Ok(Status::Unfinished);
            }
            let multipliers = self.multipliers(leaving, work)?;
            let mut cost = self.price(&multipliers);
            let excess = self.variables[leaving].excess();
            let choice = self.choose_entering(excess);
            if let Some(entering) = choice {
                let before = goal.map(|(goal, _)| self.value(goal));
                cost += self.pivot(leaving, excess, entering, multipliers);
                let gain = goal.zip(before).map(|((goal, _), before)| self.value(goal) - before);
                self.stalled =
                    if gain.is_some_and(|it| it.abs() < 1e-7) { self.stalled + 1 } else { 0 };
            }
            self.touched.iter().for_each(|&variable| self.tableau[variable as usize] = 0.0);
            work.spend(cost)?;
            if choice.is_none() {
                return Ok(Status::Stuck(leaving, excess > 0.0));
            }
        }
    }

    /// Makes the small costs that break ties ten times as large.
    fn shake(&mut self) {
        self.costs.iter_mut().filter(|it| it.abs() < 1.0).for_each(|it| *it *= 10.0);
        (self.stalled, self.shakes, self.is_stale) = (0, self.shakes + 1, true);
    }

    /// The long-step ratio test: those whose whole range is too little go to their other end. Of
    /// the others that come about as soon, the largest pivot is taken.
    fn choose_entering(&mut self, excess: f64) -> Option<usize> {
        let candidates = self.touched.iter().filter_map(|&variable| {
            let own = &self.variables[variable as usize];
            let entry = self.tableau[variable as usize] * excess.signum();
            let helps = if own.value == own.low { entry > MIN_PIVOT } else { entry < -MIN_PIVOT };
            (helps & (own.low < own.high) & (own.place == NOT_BASIC))
                .then(|| Reverse(((own.reduced_cost / entry).max(0.0).abs().to_bits(), variable)))
        });
        let mut queue = BinaryHeap::from_iter(candidates);
        let mut pop =
            || queue.pop().map(|Reverse((ratio, it))| (f64::from_bits(ratio), it as usize));
        let mut flipped = Vec::new();
        let mut rest = excess.abs();
        let (ratio, mut entering) = loop {
            let (ratio, variable) = pop()?;
            let Variable { low, high, value, .. } = self.variables[variable];
            rest -= self.tableau[variable].abs() * (high - low);
            if rest <= TOLERANCE {
                break (ratio, variable);
            }
            flipped.push((variable, if value == low { high } else { low }));
        };
        let size = |variable: usize| self.tableau[variable].abs();
        let mut limit = ratio + COST_TOLERANCE / size(entering);
        while let Some((ratio, variable)) = pop().filter(|&(ratio, _)| ratio <= limit) {
            limit = limit.min(ratio + COST_TOLERANCE / size(variable));
            entering = if size(variable) > size(entering) { variable } else { entering };
        }
        flipped.into_iter().for_each(|(variable, end)| self.shift(variable, end));
        Some(entering)
    }

    fn pivot(
        &mut self,
        leaving: usize,
        excess: f64,
        entering: usize,
        mut multipliers: Vec<f64>,
    ) -> usize {
        let mut cost = self.make_up_for_drift() + 2 * self.rows.len();
        let place = self.variables[leaving].place as usize;
        let norm: f64 = multipliers.iter().map(|it| it * it).sum();
        let mut products = vec![0.0; self.rows.len()];
        let mut column = products.clone();
        cost += self.factors.solve(&mut multipliers, &mut products);
        self.add_column(entering, 1.0, &mut multipliers);
        cost += self.factors.solve(&mut multipliers, &mut column);
        let entry = self.tableau[entering];
        // The same number by row and by column. If they differ, errors have built up.
        self.is_stale = (column[place] - entry).abs() > 1e-6 * entry.abs();
        column[place] = entry;

        let step = (self.variables[entering].reduced_cost / entry * excess.signum()).max(0.0)
            * excess.signum();
        for &variable in &self.touched {
            self.variables[variable as usize].reduced_cost -=
                step * self.tableau[variable as usize];
        }
        let own = &mut self.variables[leaving];
        own.reduced_cost = -step;
        let end = if excess > 0.0 { own.high } else { own.low };
        let step = (own.value - end) / entry;
        for (((variable, own_norm), &a), product) in
            self.basis.iter_mut().zip(&column).zip(products)
        {
            if a.abs() > NEGLIGIBLE {
                let ratio = a / entry;
                self.variables[*variable].value -= step * a;
                *own_norm = (*own_norm + ratio * (ratio * norm - 2.0 * product)).max(1e-4);
            }
        }
        self.variables[entering].value += step;
        self.variables[leaving].value = end;
        self.basis[place] = (leaving, (norm / (entry * entry)).max(1e-4));
        self.exchange(place, entering);
        self.factors.replace(place, &column);
        self.pivots += 1;
        self.is_stale |= self.pivots.is_multiple_of(1 << 10);
        cost
    }
}
