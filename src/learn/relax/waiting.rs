//! The rows that are not in the simplex, with their sums kept up to date as its values move.

use std::sync::Arc;

use super::pool::Scaled;
use super::simplex::{Simplex, TOLERANCE};
use crate::base::work::{Result, Work};

/// A row that misses by more than this is worth adding to the simplex.
pub const VIOLATED: f64 = 10.0 * TOLERANCE;

pub struct Waiting {
    pub rows: Vec<Arc<Scaled>>,
    /// Each row's sum and its ends. Those of a row that is taken are infinite.
    sums: Vec<[f64; 3]>,
    /// For each column, its value in those sums, and the rows that it is in.
    values: Vec<f64>,
    uses: Vec<Vec<(u32, f64)>>,
}

impl Waiting {
    pub fn new(columns: usize) -> Self {
        Self {
            rows: Vec::new(),
            sums: Vec::new(),
            values: vec![0.0; columns],
            uses: vec![Vec::new(); columns],
        }
    }

    pub fn add(&mut self, row: Arc<Scaled>) -> usize {
        let index = self.rows.len();
        row.terms.iter().for_each(|&(column, a)| self.uses[column].push((index as u32, a)));
        self.sums.push([0.0; 3]);
        self.rows.push(row);
        self.put_back(index);
        index
    }

    pub fn take(&mut self, index: usize) -> Arc<Scaled> {
        self.sums[index] = [0.0, f64::NEG_INFINITY, f64::INFINITY];
        self.rows[index].clone()
    }

    pub fn put_back(&mut self, index: usize) {
        let row = &self.rows[index];
        let sum = row.terms.iter().map(|&(column, a)| a * self.values[column]).sum();
        self.sums[index] = [sum, row.low, row.high];
    }

    /// The rows that the simplex's values violate, the worst first.
    pub fn violated(&mut self, simplex: &Simplex, work: &mut Work) -> Result<Vec<usize>> {
        let mut cost = (self.values.len() + self.sums.len()) / 2;
        for (column, (value, uses)) in self.values.iter_mut().zip(&self.uses).enumerate() {
            let by = simplex.value(column) - *value;
            if by.abs() > 1e-9 {
                *value += by;
                uses.iter().for_each(|&(row, a)| self.sums[row as usize][0] += a * by);
                cost += 4 + uses.len();
            }
        }
        let excesses = self.sums.iter().map(|[sum, low, high]| (sum - high).max(low - sum));
        let mut violated: Vec<_> = excesses.zip(0..).filter(|&(it, _)| it > VIOLATED).collect();
        violated.sort_by(|(excess, _), (other, _)| other.total_cmp(excess));
        work.spend(cost + 16 * violated.len())?;
        Ok(violated.into_iter().map(|(_, index)| index).collect())
    }
}
