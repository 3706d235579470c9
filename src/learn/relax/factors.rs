//! A sparse basis as triangular factors, with one more factor for each column that has since changed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::work::{Result, Work};

pub const NEGLIGIBLE: f64 = 1e-11;
const MIN_PIVOT: f64 = 1e-9;
/// A pivot is at least this part of the largest entry in its column.
const STABILITY: f64 = 0.1;

type Entry = (u32, f64);

/// Sparse vectors, end to end.
#[derive(Clone, Default)]
struct Vectors {
    entries: Vec<Entry>,
    ends: Vec<u32>,
}

impl Vectors {
    fn push(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.entries.extend(entries);
        self.ends.push(self.entries.len() as u32);
    }

    #[inline(always)]
    fn get(&self, at: usize) -> &[Entry] {
        let start = if at == 0 { 0 } else { self.ends[at - 1] };
        &self.entries[start as usize..self.ends[at] as usize]
    }

    /// For each index, the vectors that have it, by their `names`.
    fn transposed(&self, names: impl Fn(usize) -> u32) -> Self {
        let mut ends = vec![0; self.ends.len()];
        self.entries.iter().for_each(|&(index, _)| ends[index as usize] += 1);
        let mut start = 0;
        ends.iter_mut().for_each(|end| start += std::mem::replace(end, start));
        let mut entries = vec![(0, 0.0); self.entries.len()];
        for at in 0..self.ends.len() {
            for &(index, value) in self.get(at) {
                entries[ends[index as usize] as usize] = (names(at), value);
                ends[index as usize] += 1;
            }
        }
        Self { entries, ends }
    }
}

#[inline(always)]
fn subtract(from: &mut [f64], factor: f64, entries: &[Entry]) -> usize {
    entries.iter().for_each(|&(at, value)| from[at as usize] -= factor * value);
    entries.len()
}

#[inline(always)]
fn dot(with: &[f64], entries: &[Entry]) -> f64 {
    entries.iter().map(|&(at, value)| with[at as usize] * value).sum()
}

#[derive(Clone, Copy)]
struct Pivot {
    row: u32,
    place: u32,
    inverse: f64,
}

#[derive(Clone, Default)]
pub struct Factors {
    pivots: Vec<Pivot>,
    /// The multiples of some pivots' rows that were taken from later rows.
    lower: Vectors,
    lower_rows: Vec<u32>,
    /// What was left of each pivot's row, and the same by place.
    upper: Vectors,
    upper_by_place: Vectors,
    /// Each new column in terms of the basis before it, with its place and one over its pivot.
    updates: Vectors,
    updated: Vec<(usize, f64)>,
    /// The work of factoring, and of going through the updates since.
    setup_cost: usize,
    update_cost: usize,
}

pub enum Factored {
    Regular(Box<Factors>),
    /// With the places and the rows that had no pivot.
    Singular(Vec<(usize, usize)>),
}

/// The part of the matrix that has yet to be eliminated.
struct Active {
    rows: Vec<Vec<Entry>>,
    /// For each place, the rows that have or once had it, and how many of them are left.
    holders: Vec<Vec<u32>>,
    counts: Vec<u32>,
    is_done: Vec<bool>,
    shortest: BinaryHeap<Reverse<(u32, u32)>>,
    lone_rows: Vec<u32>,
}

impl Active {
    fn entry(&self, row: u32, place: u32) -> f64 {
        self.rows[row as usize].iter().find(|&&(own, _)| own == place).map_or(0.0, |&(_, it)| it)
    }

    /// A row with one entry, or else the shortest row that is safe in the shortest column.
    fn next_pivot(&mut self) -> Option<(u32, u32)> {
        loop {
            let has_lone_column =
                self.shortest.peek().is_some_and(|&Reverse((count, _))| count <= 1);
            if !has_lone_column && let Some(row) = self.lone_rows.pop() {
                match self.rows[row as usize][..] {
                    [(place, value)] if value.abs() > 1e-4 => return Some((row, place)),
                    _ => continue,
                }
            }
            let Reverse((count, place)) = self.shortest.pop()?;
            if self.is_done[place as usize] || count < self.counts[place as usize] {
                let count = self.counts[place as usize];
                self.shortest
                    .extend((!self.is_done[place as usize]).then_some(Reverse((count, place))));
                continue;
            }
            let holders = self.holders[place as usize].iter();
            let sizes: Vec<_> = holders.map(|&row| (row, self.entry(row, place).abs())).collect();
            let least = sizes.iter().map(|&(_, size)| size * STABILITY).fold(MIN_PIVOT, f64::max);
            let safe = sizes.into_iter().filter(|&(_, size)| size >= least).map(|(row, _)| row);
            if let Some(row) = safe.min_by_key(|&row| self.rows[row as usize].len()) {
                return Some((row, place));
            }
        }
    }
}

impl Factors {
    /// `column` gives a place's entries, or else the row whose slack it holds, which is -1 there.
    pub fn of<'a>(
        size: usize,
        column: impl Fn(usize) -> std::result::Result<&'a [Entry], usize>,
        work: &mut Work,
    ) -> Result<Factored> {
        let mut this = Self::default();
        let mut active = Active {
            rows: vec![Vec::new(); size],
            holders: vec![Vec::new(); size],
            counts: vec![0; size],
            is_done: vec![false; size],
            shortest: BinaryHeap::new(),
            lone_rows: Vec::new(),
        };
        let mut has_slack = vec![false; size];
        let slacks = (0..size).filter_map(|place| Some((column(place).err()?, place)));
        slacks.clone().for_each(|(row, _)| has_slack[row] = true);
        for place in 0..size {
            let Ok(entries) = column(place) else { continue };
            for &(row, value) in entries {
                active.rows[row as usize].push((place as u32, value));
                active.holders[place].extend((!has_slack[row as usize]).then_some(row));
            }
            active.counts[place] = active.holders[place].len() as u32;
            active.shortest.push(Reverse((active.counts[place], place as u32)));
            this.setup_cost += 64 + 12 * entries.len();
        }
        this.setup_cost += 16 * size;
        work.spend(this.setup_cost)?;
        for (row, place) in slacks {
            this.pivots.push(Pivot { row: row as u32, place: place as u32, inverse: -1.0 });
            this.upper.push(std::mem::take(&mut active.rows[row]));
            active.is_done[place] = true;
        }
        active
            .lone_rows
            .extend((0..size as u32).filter(|&row| active.rows[row as usize].len() == 1));
        let mut scattered = vec![0.0; size];
        while let Some((row, place)) = active.next_pivot() {
            let cost = this.eliminate(row, place, &mut active, &mut scattered);
            this.setup_cost += cost;
            work.spend(cost)?;
        }
        if this.pivots.len() < size {
            this.pivots.iter().for_each(|it| has_slack[it.row as usize] = true);
            let rows = (0..size).filter(|&row| !has_slack[row]);
            let places = (0..size).filter(|&place| !active.is_done[place]);
            return Ok(Factored::Singular(places.zip(rows).collect()));
        }
        this.upper_by_place = this.upper.transposed(|at| this.pivots[at].row);
        Ok(Factored::Regular(this.into()))
    }

    /// Gives the cost.
    fn eliminate(
        &mut self,
        row: u32,
        place: u32,
        active: &mut Active,
        scattered: &mut [f64],
    ) -> usize {
        let inverse = active.entry(row, place).recip();
        let mut own = std::mem::take(&mut active.rows[row as usize]);
        own.retain(|&(other, _)| other != place);
        active.is_done[place as usize] = true;
        let mut multiples = Vec::new();
        let mut cost = 32 + 16 * own.len();
        for other in std::mem::take(&mut active.holders[place as usize]) {
            let theirs = &mut active.rows[other as usize];
            let Some(at) = theirs.iter().position(|&(it, _)| it == place) else { continue };
            let (_, value) = theirs.swap_remove(at);
            let multiple = value * inverse;
            multiples.push((other, multiple));
            cost += 8 + 2 * (own.len() + theirs.len());
            own.iter().for_each(|&(at, value)| scattered[at as usize] = value);
            for (at, value) in theirs.iter_mut().filter(|_| !own.is_empty()) {
                *value -= multiple * std::mem::take(&mut scattered[*at as usize]);
            }
            for &(at, _) in &own {
                let fill = -multiple * std::mem::take(&mut scattered[at as usize]);
                if fill.abs() > NEGLIGIBLE {
                    theirs.push((at, fill));
                    active.holders[at as usize].push(other);
                    active.counts[at as usize] += 1;
                }
            }
            active.lone_rows.extend((theirs.len() == 1).then_some(other));
        }
        for &(at, _) in &own {
            active.counts[at as usize] -= 1;
            active.shortest.push(Reverse((active.counts[at as usize], at)));
        }
        if !multiples.is_empty() {
            self.lower.push(multiples);
            self.lower_rows.push(row);
        }
        self.upper.push(own.into_iter().filter(|(_, value)| value.abs() > NEGLIGIBLE));
        self.pivots.push(Pivot { row, place, inverse });
        cost
    }

    /// Whether the updates have cost as much as starting again would.
    pub fn is_worn(&self) -> bool {
        self.update_cost > self.setup_cost + 512 || self.updated.len() > 200
    }

    /// A new column takes a place. It is given in terms of the old basis.
    pub fn replace(&mut self, place: usize, column: &[f64]) {
        let others = (0..)
            .zip(column.iter().copied())
            .filter(|&(at, it)| it.abs() > NEGLIGIBLE && at != place as u32);
        self.updates.push(others);
        self.updated.push((place, column[place].recip()));
        self.update_cost += self.updates.entries.len();
    }

    /// From a number for each row, which it clears, the multiple of each place's column that makes
    /// those up. Gives the cost of that.
    pub fn solve(&self, by_row: &mut [f64], by_place: &mut [f64]) -> usize {
        let mut cost = self.pivots.len() + self.lower_rows.len();
        for (at, &row) in self.lower_rows.iter().enumerate() {
            let value = by_row[row as usize];
            if value.abs() > NEGLIGIBLE {
                cost += subtract(by_row, value, self.lower.get(at));
            }
        }
        for pivot in self.pivots.iter().rev() {
            let value = std::mem::take(&mut by_row[pivot.row as usize]) * pivot.inverse;
            by_place[pivot.place as usize] = value;
            if value.abs() > NEGLIGIBLE {
                cost += 4 + subtract(by_row, value, self.upper_by_place.get(pivot.place as usize));
            }
        }
        for (at, &(place, inverse)) in self.updated.iter().enumerate() {
            let value = by_place[place] * inverse;
            by_place[place] = value;
            if value.abs() > NEGLIGIBLE {
                cost += subtract(by_place, value, self.updates.get(at));
            }
        }
        cost / 2
    }

    /// The same the other way: the multiple of each row that gives a number for each place.
    pub fn solve_transposed(&self, by_place: &mut [f64], by_row: &mut [f64]) -> usize {
        let mut cost = self.pivots.len() + self.lower.entries.len() + self.updates.entries.len();
        for (at, &(place, inverse)) in self.updated.iter().enumerate().rev() {
            by_place[place] = (by_place[place] - dot(by_place, self.updates.get(at))) * inverse;
        }
        for (at, pivot) in self.pivots.iter().enumerate() {
            let value = std::mem::take(&mut by_place[pivot.place as usize]) * pivot.inverse;
            by_row[pivot.row as usize] = value;
            if value.abs() > NEGLIGIBLE {
                cost += 4 + subtract(by_place, value, self.upper.get(at));
            }
        }
        for (at, &row) in self.lower_rows.iter().enumerate().rev() {
            by_row[row as usize] -= dot(by_row, self.lower.get(at));
        }
        cost / 2
    }
}
