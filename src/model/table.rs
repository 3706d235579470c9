//! A list of allowed tuples, indexed by every column.

use crate::domain::Value;
use crate::work::{Result, Work};

const LONG: usize = 1 << 10;

#[derive(Debug)]
pub struct Table {
    arity: usize,
    cells: Vec<Value>,
    /// For each column, the rows sorted by that column and then by the whole row.
    by_column: Vec<Vec<u32>>,
}

impl Table {
    /// `cells` holds the rows end to end.
    pub fn new(arity: usize, cells: Vec<Value>, work: &mut Work) -> Result<Self> {
        let mut table = Self { arity, cells, by_column: Vec::new() };
        let mut rows: Vec<_> = (0..(table.cells.len() / arity) as u32).collect();
        for column in (0..arity).rev() {
            rows = table.sorted(&rows, column, work)?;
        }
        rows.dedup_by_key(|row| table.row(*row));
        let by_column = (0..arity).map(|column| table.sorted(&rows, column, work));
        table.by_column = by_column.collect::<Result<_>>()?;
        Ok(table)
    }

    /// A stable sort by one column. Long tables get a counting sort, which can be interrupted.
    fn sorted(&self, rows: &[u32], column: usize, work: &mut Work) -> Result<Vec<u32>> {
        let (mut sorted, key) = (rows.to_vec(), |row| self.row(row)[column]);
        if rows.len() < LONG {
            sorted.sort_by_key(|&row| key(row));
            return work.spend(8 * rows.len()).map(|()| sorted);
        }
        let mut ends = Vec::new();
        for &row in rows {
            work.spend(4)?;
            ends.resize(ends.len().max(key(row) + 1), 0);
            ends[key(row)] += 1;
        }
        (1..ends.len()).for_each(|value| ends[value] += ends[value - 1]);
        for &row in rows.iter().rev() {
            work.spend(4)?;
            ends[key(row)] -= 1;
            sorted[ends[key(row)]] = row;
        }
        Ok(sorted)
    }

    pub fn height(&self) -> usize {
        self.by_column[0].len()
    }

    #[inline]
    fn row(&self, row: u32) -> &[Value] {
        &self.cells[row as usize * self.arity..][..self.arity]
    }

    pub fn contains(&self, tuple: &[Value]) -> bool {
        self.by_column[0].binary_search_by(|&row| self.row(row).cmp(tuple)).is_ok()
    }

    /// The rows that have `value` in `column`.
    pub fn rows_with(&self, column: usize, value: Value) -> impl Iterator<Item = &[Value]> {
        let rows = &self.by_column[column];
        let first = rows.partition_point(|&row| self.row(row)[column] < value);
        rows[first..].iter().map(|&row| self.row(row)).take_while(move |row| row[column] == value)
    }
}
