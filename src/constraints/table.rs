//! The tuple is one of some rows or, negated, none of them.
//!
//! The propagator is compact-table: a bitset of the rows that hold each value, intersected to find
//! those still possible. It keeps no state, but starts from the smallest domain and drops empty
//! words. Where those bitsets would be too large, it scans that domain's rows.

use super::{AnyRule, Kind, Rule, Strength, arguments};
use crate::base::work::{Result, Work};
use crate::domain::{Context, Propagated, Scope, Store, Value, WORD};

const MAX_BITSET_WORDS: usize = 1 << 21;
/// Rows are sorted a byte at a time, which can be interrupted, unless they are fewer than this.
const LONG: usize = 1 << 10;

#[derive(Clone, PartialEq)]
pub struct Table {
    arity: usize,
    pub is_negated: bool,
    /// The distinct rows in rising order, end to end.
    cells: Vec<Value>,
    columns: Vec<Column>,
}

#[derive(Clone, PartialEq)]
struct Column {
    /// The values that occur, rising. Those of `values[i]` are `rows[starts[i]..starts[i + 1]]`.
    values: Vec<Value>,
    starts: Vec<usize>,
    rows: Vec<u32>,
    /// The same rows as a bitset for each value, end to end; empty if that is too large.
    bitsets: Vec<u64>,
}

impl Column {
    fn rows_of(&self, index: usize) -> &[u32] {
        &self.rows[self.starts[index]..self.starts[index + 1]]
    }

    /// The indices of the values that a domain still has.
    fn left<'a>(&'a self, var: usize, store: &'a impl Store) -> impl Iterator<Item = usize> {
        let start = self.values.partition_point(|&value| value < store.first(var));
        let end = self.values.partition_point(|&value| value <= store.last(var));
        (start..end).filter(move |&index| store.contains(var, self.values[index]))
    }
}

/// A stable sort of rows by a key.
fn sorted(mut rows: Vec<u32>, key: impl Fn(u32) -> Value, work: &mut Work) -> Result<Vec<u32>> {
    if rows.len() < LONG {
        rows.sort_by_key(|&row| key(row));
        return work.spend(8 * rows.len()).map(|()| rows);
    }
    let largest = rows.iter().map(|&row| key(row)).max().unwrap_or(0);
    for shift in (0..=(largest | 1).ilog2()).step_by(8) {
        let mut buckets = vec![Vec::new(); 256];
        for &row in &rows {
            work.spend(4)?;
            buckets[key(row) >> shift & 255].push(row);
        }
        rows = buckets.concat();
    }
    Ok(rows)
}

impl Table {
    pub fn of_values(
        arity: usize,
        given: Vec<Value>,
        is_negated: bool,
        work: &mut Work,
    ) -> Result<Self> {
        let given_row = |row: u32| &given[row as usize * arity..][..arity];
        let mut rows: Vec<_> = (0..(given.len() / arity) as u32).collect();
        let is_sorted = given.chunks_exact(arity).is_sorted();
        for position in (0..arity).rev().filter(|_| !is_sorted) {
            rows = sorted(rows, |row| given_row(row)[position], work)?;
        }
        rows.dedup_by_key(|row| given_row(*row));
        let cells = rows.iter().flat_map(|&row| given_row(row)).copied().collect();
        let mut table = Self { arity, is_negated, cells, columns: Vec::new() };
        table.columns = (0..arity).map(|at| table.column(at, work)).collect::<Result<_>>()?;

        let words = table.height().div_ceil(WORD);
        let values: usize = table.columns.iter().map(|column| column.values.len()).sum();
        let has_room = values.saturating_mul(words) <= MAX_BITSET_WORDS;
        for column in table.columns.iter_mut().filter(|_| has_room) {
            let mut bitsets = vec![0; column.values.len() * words];
            for index in 0..column.values.len() {
                for &row in column.rows_of(index) {
                    bitsets[index * words + row as usize / WORD] |= 1 << (row as usize % WORD);
                }
            }
            column.bitsets = bitsets;
        }
        Ok(table)
    }

    fn column(&self, position: usize, work: &mut Work) -> Result<Column> {
        let cell = |row: u32| self.row(row)[position];
        let rows = sorted((0..self.height() as u32).collect(), cell, work)?;
        let mut values = Vec::new();
        let mut starts = vec![0];
        for same in rows.chunk_by(|&a, &b| cell(a) == cell(b)) {
            starts.push(starts[values.len()] + same.len());
            values.push(cell(same[0]));
        }
        Ok(Column { values, starts, rows, bitsets: Vec::new() })
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Value]> {
        self.cells.chunks_exact(self.arity)
    }

    pub fn rows_with(
        &self,
        position: usize,
        value: Value,
    ) -> impl ExactSizeIterator<Item = &[Value]> {
        let column = &self.columns[position];
        let rows =
            column.values.binary_search(&value).map_or(&[][..], |index| column.rows_of(index));
        rows.iter().map(|&row| self.row(row))
    }

    fn height(&self) -> usize {
        self.cells.len() / self.arity
    }

    #[inline]
    fn row(&self, row: u32) -> &[Value] {
        &self.cells[row as usize * self.arity..][..self.arity]
    }

    fn contains(&self, tuple: &[Value]) -> bool {
        // The rows are sorted, so those of the first column count up from zero.
        self.columns[0].rows.binary_search_by(|&row| self.row(row).cmp(tuple)).is_ok()
    }

    /// For each position, the values in rows that are still possible, with how many hold each.
    fn tally(&self, context: &mut Context<impl Store>) -> Result<Vec<Vec<(Value, usize)>>> {
        let smallest = (0..self.arity).min_by_key(|&at| context.size(at)).unwrap_or(0);
        let vars = context.scope.vars;
        let store = &*context.store;
        let words = self.height().div_ceil(WORD);
        if self.columns[0].bitsets.is_empty() {
            return self.tally_by_scanning(smallest, context);
        }
        // The words of possible rows that are not empty, each with its index.
        let mut possible: Vec<_> = (0..words).map(|word| (word, u64::MAX)).collect();
        let mut left = Vec::new();
        for position in (smallest..self.arity).chain(0..smallest) {
            let column = &self.columns[position];
            left.clear();
            left.extend(column.left(vars[position], store));
            context.work.spend(column.values.len().min(WORD) + 2 * left.len() * possible.len())?;
            if left.len() < column.values.len() {
                possible.retain_mut(|(word, rows)| {
                    *rows &= left.iter().fold(0, |all, i| all | column.bitsets[i * words + *word]);
                    *rows != 0
                });
            }
        }
        let tally_column = |(column, &var): (&Column, &usize)| {
            let tallied = column.left(var, store).map(|index| {
                let shared =
                    possible.iter().map(|(at, rows)| rows & column.bitsets[index * words + at]);
                let mut counts = shared.map(|rows| rows.count_ones() as usize);
                let count = match self.is_negated {
                    true => counts.sum(),
                    false => counts.find(|&count| count > 0).unwrap_or(0),
                };
                (column.values[index], count)
            });
            tallied.filter(|&(_, count)| count > 0).collect()
        };
        Ok(self.columns.iter().zip(vars).map(tally_column).collect())
    }

    fn tally_by_scanning(
        &self,
        smallest: usize,
        context: &mut Context<impl Store>,
    ) -> Result<Vec<Vec<(Value, usize)>>> {
        let vars = context.scope.vars;
        let store = &*context.store;
        let column = &self.columns[smallest];
        let mut possible = Vec::new();
        for &row in column.left(vars[smallest], store).flat_map(|index| column.rows_of(index)) {
            context.work.spend(self.arity)?;
            if vars.iter().zip(self.row(row)).all(|(&var, &value)| store.contains(var, value)) {
                possible.push(row);
            }
        }
        let tally_column = |position: usize| {
            let cell = |row: u32| self.row(row)[position];
            let rows = sorted(possible.clone(), cell, context.work)?;
            let same = rows.chunk_by(|&a, &b| cell(a) == cell(b));
            Ok(same.map(|rows| (cell(rows[0]), rows.len())).collect())
        };
        (0..self.arity).map(tally_column).collect()
    }
}

arguments! {
    pub struct TableArguments {
        /// The rows' numbers, end to end.
        pub cells: Vec<i64>,
        pub is_negated: bool,
    }
}

impl Kind for Table {
    type Arguments = TableArguments;

    fn new(arguments: TableArguments, scope: Scope, work: &mut Work) -> Result<Self> {
        let mut cells = Vec::new();
        for row in arguments.cells.chunks(scope.arity()) {
            work.spend(row.len())?;
            let start = cells.len();
            cells.extend(scope.each_values().zip(row).map_while(|(values, &n)| values.find(n)));
            if cells.len() - start < row.len() {
                cells.truncate(start);
            }
        }
        Self::of_values(scope.arity(), cells, arguments.is_negated, work)
    }

    #[cfg(test)]
    fn sample(scope: Scope, random: &mut crate::base::random::Random) -> Option<TableArguments> {
        let tuples: usize = scope.each_values().map(|values| values.size()).product();
        let cells = scope.each_values().cycle().take(tuples.min(200) * scope.arity());
        let cells = cells.map(|values| values.number(random.below(values.size()))).collect();
        Some(TableArguments { cells, is_negated: random.below(2) == 1 })
    }
}

impl Rule for Table {
    fn check(&self, _: Scope, tuple: &[Value], _: &mut Work) -> Result<bool> {
        Ok(self.contains(tuple) != self.is_negated)
    }

    fn strength(&self) -> Strength {
        Strength::Complete
    }

    fn propagate(&self, context: &mut Context<impl Store>) -> Propagated {
        let sizes: Vec<_> = (0..self.arity).map(|position| context.size(position)).collect();
        let tuples = sizes.iter().fold(1u128, |all, &size| all.saturating_mul(size as u128));
        for (position, tally) in self.tally(context)?.into_iter().enumerate() {
            if self.is_negated {
                // A value goes when every tuple that it is in is forbidden.
                let with_value = tuples / sizes[position] as u128;
                for (value, _) in tally.into_iter().filter(|&(_, rows)| rows as u128 == with_value)
                {
                    context.store.remove(context.var(position), value);
                }
                context.require(context.size(position) > 0)?;
            } else if tally.len() < sizes[position] {
                let values: Vec<_> = tally.into_iter().map(|(value, _)| value).collect();
                context.keep_values(position, &values)?;
            }
        }
        Ok(())
    }

    fn prune_unsupported(&self, context: &mut Context<impl Store>) -> Propagated {
        self.propagate(context)
    }

    fn negation(&self, _: Scope) -> Option<AnyRule> {
        Some(Self { is_negated: !self.is_negated, ..self.clone() }.into())
    }

    fn is_plain_difference(&self, scope: Scope) -> bool {
        let size = scope.values(0).size();
        let is_all_but_one_each = size.checked_mul(size) == Some(self.height() + size);
        self.arity == 2
            && !self.is_negated
            && is_all_but_one_each
            && (0..size).all(|value| !self.contains(&[value, value]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::{Arguments, harness};

    #[test]
    fn scanning_is_as_right_as_the_bitsets() {
        harness::try_variant("table", |arguments, scope, work| {
            let arguments = TableArguments::from_lists(arguments).unwrap();
            let mut table = Table::new(arguments, scope, work).unwrap();
            table.columns.iter_mut().for_each(|column| column.bitsets.clear());
            table.into()
        });
    }
}
