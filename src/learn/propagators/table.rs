//! A table with too many rows for each to have a literal. The variables that are fixed pick some
//! rows, and the others keep just the values in those.

use std::sync::Arc;

use crate::base::work::{Result, Work};
use crate::constraints::Table;
use crate::domain::{Propagated, Value, Values};
use crate::learn::engine::{Lit, Number, Propagator, Trail};

pub struct Column {
    pub values: Arc<Values>,
    pub number: Number,
    /// A literal for each number, if it has those.
    pub spelling: Option<Arc<[(i64, Lit)]>>,
}

pub struct LargeTable {
    table: Arc<Table>,
    columns: Vec<Column>,
    /// The numbers that were last fixed, and what follows from them.
    fixed: Vec<Option<i64>>,
    implied: Vec<Lit>,
}

impl LargeTable {
    /// The table is not negated.
    pub fn new(table: Arc<Table>, columns: Vec<Column>) -> Self {
        Self { table, fixed: vec![None; columns.len()], columns, implied: Vec::new() }
    }

    fn work_out(&self, work: &mut Work) -> Result<Vec<Lit>> {
        let fixed = self.fixed.iter().zip(&self.columns).enumerate();
        let fixed = fixed.filter_map(|(at, (number, column))| {
            Some((at, column.values.find((*number)?).unwrap_or(Value::MAX)))
        });
        let fixed: Vec<_> = fixed.collect();
        let choices = fixed.iter().map(|&(at, value)| self.table.rows_with(at, value));
        let Some(rows) = choices.min_by_key(ExactSizeIterator::len) else { return Ok(Vec::new()) };
        work.spend(4 * rows.len())?;
        let rows: Vec<_> =
            rows.filter(|row| fixed.iter().all(|&(at, value)| row[at] == value)).collect();
        let mut implied = Vec::from_iter(rows.is_empty().then_some(Lit::FALSE));
        for (at, column) in
            self.columns.iter().enumerate().filter(|&(at, _)| self.fixed[at].is_none())
        {
            let mut numbers: Vec<_> =
                rows.iter().map(|row| column.values.number(row[at])).collect();
            numbers.sort_unstable();
            numbers.dedup();
            implied.extend(numbers.first().map(|&it| column.number.at_least(it)));
            implied.extend(numbers.last().map(|&it| column.number.at_most(it)));
            let spelling = column.spelling.as_deref().filter(|_| numbers.len() > 1).unwrap_or(&[]);
            implied.extend(
                spelling
                    .iter()
                    .filter(|(it, _)| numbers.binary_search(it).is_err())
                    .map(|&(_, lit)| !lit),
            );
            work.spend(8 * (rows.len() + spelling.len()))?;
        }
        Ok(implied)
    }
}

impl Propagator for LargeTable {
    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated {
        let numbers = self.columns.iter().map(|column| column.number);
        let fixed = numbers.clone().map(|it| trail.is_fixed(it.view).then(|| trail.min(it)));
        if !fixed.clone().eq(self.fixed.iter().copied()) {
            self.fixed = fixed.collect();
            self.implied = self.work_out(work)?;
        }
        work.spend(4 * self.columns.len() + self.implied.len())?;
        if self.implied.iter().all(|&lit| trail.holds(lit)) {
            return Ok(());
        }
        let fixed = numbers.filter(|it| trail.is_fixed(it.view));
        let reasons: Vec<_> = fixed.flat_map(|it| [trail.lower(it), trail.lower(-it)]).collect();
        let reason = trail.because(reasons);
        self.implied.iter().try_for_each(|&lit| trail.set(lit, reason))
    }
}
