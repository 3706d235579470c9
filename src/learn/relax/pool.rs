//! The relaxation's rows and columns, both exact and scaled for floating point.

use std::sync::Arc;

use super::rows::{Row, Rows, Tour};
use super::strengthen;
use crate::base::work::{Result, Work};
use crate::learn::engine::{Engine, Term, Trail, View};
use crate::learn::propagators::Convex;

const NO_COLUMN: usize = usize::MAX;

pub struct Column {
    pub view: View,
    /// The simplex's 1 stands for this much of the variable.
    pub scale: f64,
    pub low: f64,
    pub high: f64,
    /// Whether an equation gives it from others.
    pub is_defined: bool,
}

pub struct Scaled {
    pub terms: Vec<(usize, f64)>,
    pub low: f64,
    pub high: f64,
    /// What the exact row was divided by.
    pub scale: f64,
    /// Its coefficients match `terms`.
    coefficients: Vec<i64>,
    pub ends: [i128; 2],
    pub largest: f64,
}

impl Scaled {
    pub fn exact_terms(&self) -> impl Iterator<Item = (usize, i64)> {
        self.terms.iter().zip(&self.coefficients).map(|(&(column, _), &a)| (column, a))
    }
}

/// Whole multiples of rows in about these proportions, as large as leaves room to add them.
pub fn whole_multiples<'a>(rows: &[(&'a Scaled, f64)]) -> Vec<(&'a Scaled, i64)> {
    let largest =
        rows.iter().map(|(row, multiplier)| multiplier.abs() * row.largest).fold(0.0, f64::max);
    let room = (1u64 << 56) as f64 / largest;
    let factor = f64::from_bits(room.to_bits() & 0x7ff << 52).max(1.0);
    let whole = |multiplier: f64| ((multiplier * factor).round() as i64).max(-i64::MAX);
    rows.iter().map(|&(row, multiplier)| (row, whole(multiplier))).collect()
}

pub struct Pool {
    pub columns: Vec<Column>,
    column_of: Vec<usize>,
    pub rows: Vec<Arc<Scaled>>,
    /// The columns that the objective is made of, each with its row, and after those in that row.
    pub definitions: Vec<(usize, usize)>,
    pub tours: Vec<Tour>,
    pub curves: Vec<Convex>,
}

impl Pool {
    pub fn new(
        noted: Rows,
        objective: Option<View>,
        engine: &Engine,
        work: &mut Work,
    ) -> Result<Self> {
        let trail = &engine.trail;
        let mut counts = Vec::new();
        for (lits, least, most) in noted.counts() {
            work.spend(32 + 8 * lits.len())?;
            counts.extend(Row::count(lits, least, most, trail));
        }
        let known = noted.counts().filter(|&(_, _, most)| most == 1).map(|(lits, ..)| lits);
        counts.extend(strengthen::groups(&noted.clashes, known, trail, work)?);
        let Rows { mut rows, mut definitions, spellings, tours, curves, .. } = noted;
        let mut is_used = vec![false; trail.variables()];
        rows.iter().flat_map(|row| &row.terms).for_each(|&(var, _)| is_used[var] = true);
        objective.into_iter().for_each(|view| is_used[view.var()] = true);
        work.spend(rows.iter().map(|row| 32 + row.terms.len()).sum())?;
        let knapsacks = rows.iter().filter(|row| row.terms.len() > 2 && row.low < row.high);
        rows.extend(
            knapsacks.filter_map(|row| strengthen::with_switch(row, engine)).collect::<Vec<_>>(),
        );
        for (var, row) in spellings.into_iter().filter(|(var, _)| is_used[*var]) {
            definitions.push((var, rows.len()));
            rows.push(row);
        }
        rows.extend(counts);

        let column_of = vec![NO_COLUMN; trail.variables()];
        let mut this = Self {
            columns: Vec::new(),
            column_of,
            rows: Vec::new(),
            definitions: Vec::new(),
            tours,
            curves,
        };
        let arcs =
            this.tours.iter().flat_map(|tour| &tour.arcs).map(|(_, _, taken)| taken.view.var());
        let vars: Vec<_> =
            rows.iter().flat_map(|row| &row.terms).map(|&(var, _)| var).chain(arcs).collect();
        for (var, view) in vars.into_iter().map(|var| (var, View::of(var))) {
            if this.column_of[var] == NO_COLUMN && !trail.is_fixed(view) {
                this.column_of[var] = this.columns.len();
                let low = trail.low(view) as f64;
                let high = trail.high(view) as f64;
                this.columns.push(Column { view, scale: 1.0, low, high, is_defined: false });
            }
        }
        let defining = this.order_definitions(objective, &definitions, &rows);
        let mut index_of = Vec::with_capacity(rows.len());
        for row in rows {
            work.spend(32 + 8 * row.terms.len())?;
            let scaled = this.scaled(row, trail);
            index_of.push(scaled.is_some().then_some(this.rows.len()));
            this.rows.extend(scaled.map(Arc::new));
        }
        this.definitions = defining
            .into_iter()
            .filter_map(|(column, row)| Some((column, index_of[row]?)))
            .collect();
        Ok(this)
    }

    /// Finds what the objective is made of, and scales each such column by its largest term.
    fn order_definitions(
        &mut self,
        objective: Option<View>,
        all: &[(usize, usize)],
        rows: &[Row],
    ) -> Vec<(usize, usize)> {
        let mut row_of = vec![None; self.column_of.len()];
        all.iter().rev().for_each(|&(var, row)| row_of[var] = Some(row));
        let mut stack: Vec<_> = objective.map(|view| (view.var(), None)).into_iter().collect();
        let mut ordered = Vec::new();
        while let Some((var, ready)) = stack.pop() {
            let Some(column) = self.column_of(var) else { continue };
            if let Some(row) = row_of[var].take() {
                stack.push((var, Some(row)));
                stack.extend(rows[row].terms.iter().map(|&(var, _)| (var, None)));
            } else if let Some(row) = ready {
                let others = rows[row].terms.iter().filter(|&&(other, _)| other != var);
                let sizes = others.filter_map(|&(var, a)| {
                    Some(a.abs() as f64 * self.columns[self.column_of(var)?].scale)
                });
                self.columns[column].scale = sizes.fold(1.0, f64::max);
                self.columns[column].is_defined = true;
                ordered.push((column, row));
            }
        }
        ordered
    }

    pub fn column_of(&self, var: usize) -> Option<usize> {
        self.column_of.get(var).copied().filter(|&column| column != NO_COLUMN)
    }

    /// With both ends finite. `None` if it always holds. A variable with no column is fixed for good.
    pub fn scaled(&self, row: Row, trail: &Trail) -> Option<Scaled> {
        let row = strengthen::tightened(row, trail)?;
        let term = |&(var, a): &(usize, i64)| {
            self.column_of(var).map(|column| (column, a as f64 * self.columns[column].scale))
        };
        let mut terms = row.terms.iter().map(term).collect::<Option<Vec<_>>>()?;
        let scale = terms.iter().map(|(_, a)| a.abs()).reduce(f64::max)?;
        terms.iter_mut().for_each(|(_, a)| *a /= scale);
        let coefficients: Vec<_> = row.terms.iter().map(|&(_, a)| a).collect();
        Some(Scaled {
            terms,
            low: row.low as f64 / scale,
            high: row.high as f64 / scale,
            scale,
            largest: coefficients.iter().map(|a| a.abs()).max()? as f64,
            coefficients,
            ends: [row.low, row.high],
        })
    }

    /// `Σ terms <= bound`, from multiples of rows. `None` if that could overflow.
    pub fn combine(&self, rows: &[(&Scaled, i64)], trail: &Trail) -> Option<(Vec<Term>, i128)> {
        let mut coefficients = vec![0i64; self.columns.len()];
        let mut bound = 0i128;
        for &(row, multiple) in rows {
            bound = bound
                .checked_add(row.ends[usize::from(multiple > 0)].checked_mul(multiple.into())?)?;
            for (column, a) in row.exact_terms() {
                coefficients[column] =
                    coefficients[column].checked_add(a.checked_mul(multiple)?)?;
            }
        }
        let mut terms = Vec::new();
        let mut magnitude = bound.unsigned_abs() as f64;
        for (column, a) in self.columns.iter().zip(coefficients).filter(|&(_, a)| a != 0) {
            let least = trail.floor(column.view);
            match least == -trail.floor(-column.view) {
                true => bound = bound.checked_sub(i128::from(a) * i128::from(least))?,
                false => {
                    terms.push((a.checked_abs()?, if a > 0 { column.view } else { -column.view }))
                }
            }
            magnitude += (a as f64).abs() * (column.low.abs() + column.high.abs());
        }
        (magnitude < (1u128 << 124) as f64).then_some((terms, bound))
    }
}
