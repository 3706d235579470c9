//! A list of allowed tuples, indexed by every column.

use crate::domain::Value;

#[derive(Debug)]
pub struct Table {
    arity: usize,
    cells: Vec<Value>,
    /// For each column, the rows sorted by that column and then by the whole row.
    by_column: Vec<Vec<u32>>,
}

impl Table {
    /// `cells` holds the rows end to end.
    pub fn new(arity: usize, cells: Vec<Value>) -> Self {
        let mut table = Self { arity, cells, by_column: Vec::new() };
        let mut rows: Vec<_> = (0..(table.cells.len() / arity) as u32).collect();
        rows.sort_by_key(|&row| table.row(row));
        rows.dedup_by_key(|row| table.row(*row));
        for column in 0..arity {
            let mut sorted = rows.clone();
            sorted.sort_by_key(|&row| table.row(row)[column]);
            table.by_column.push(sorted);
        }
        table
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
