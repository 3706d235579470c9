//! Tables: a value stays while some row that holds it is still possible.

use rustc_hash::FxHashSet;

use crate::domain::{Store, Var, WORD};
use crate::model::{Model, Table};
use crate::work::{Result, Work};

pub fn prune_unsupported(
    model: &Model,
    scope: &[Var],
    table: &Table,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    let is_narrow = |var| model.size(var) <= WORD;
    let mut narrow = vec![0; scope.len()];
    let mut wide = FxHashSet::default();
    let smallest = (0..scope.len()).min_by_key(|&column| store.size(scope[column])).unwrap_or(0);
    for value in store.values(scope[smallest]) {
        work.spend(scope.len())?;
        for row in table.rows_with(smallest, value) {
            work.spend(scope.len())?;
            if scope.iter().zip(row).all(|(&var, &value)| store.contains(var, value)) {
                for (column, &value) in row.iter().enumerate() {
                    if is_narrow(scope[column]) {
                        narrow[column] |= 1 << value;
                    } else {
                        wide.insert((column, value));
                    }
                }
            }
        }
    }
    for (column, &var) in scope.iter().enumerate() {
        if is_narrow(var) {
            store.keep_word(var, narrow[column]);
            continue;
        }
        // Cutting to the ends first spares a walk over a large domain that keeps one value.
        let seen = wide.iter().filter(|cell| cell.0 == column).map(|cell| cell.1);
        store.keep_range(var, seen.clone().min().unwrap_or(0)..seen.max().map_or(0, |v| v + 1));
        store.retain(var, |_, value| work.spend(1).map(|()| wide.contains(&(column, value))))?;
    }
    Ok(())
}

/// The allowed tuples among a predicate's answers.
pub fn from_answers(
    model: &Model,
    scope: &[Var],
    answers: &[bool],
    work: &mut Work,
) -> Result<Table> {
    let mut cells = Vec::new();
    for mut index in (0..answers.len()).filter(|&index| answers[index]) {
        let start = cells.len();
        for &var in scope.iter().rev() {
            cells.push(index % model.size(var));
            index /= model.size(var);
        }
        cells[start..].reverse();
    }
    Table::new(scope.len(), cells, work)
}
