//! Mixed-integer rounding: from a sum of rows, a row that every solution meets and the optimum
//! does not. From one row that is much like a cover cut, and from the tableau it is Gomory's.
//!
//! Floats only choose among cuts. Each is worked out in integers.

use super::pool::{Pool, Scaled};
use super::rows::{Row, UNBOUNDED};
use crate::base::work::{Result, Work};
use crate::constraints::gcd;
use crate::learn::engine::Trail;

/// No bound or coefficient is larger, so that no sum overflows.
const MAX_BOUND: i128 = 1 << 36;
/// What a whole divisor becomes in a cut. Many small numbers divide it.
const STEP: i64 = 55440;
const MAX_COEFFICIENT: i128 = 720720;
const MAX_TERMS: usize = 1000;
const MAX_DIVISORS: usize = 6;
/// A cut must pass the optimum by this distance.
const LEAST_DEPTH: f64 = 1e-3;

/// A column or a row's sum, as its distance from the nearer end of its range.
#[derive(Clone, Copy)]
struct Item {
    /// A column, or past those one of the rows.
    source: usize,
    coefficient: i64,
    end: i64,
    /// 1 if it is measured up from its low end, and otherwise -1.
    sign: i64,
    range: i64,
    /// At the optimum.
    distance: f64,
}

/// `Σ coefficient × distance <= bound`
#[derive(Default)]
struct Inequality {
    items: Vec<Item>,
    bound: i128,
}

impl Inequality {
    /// Adds a multiple of something whole. `None` if its bounds are too large.
    fn add(
        &mut self,
        source: usize,
        coefficient: i64,
        [low, high]: [i128; 2],
        value: f64,
    ) -> Option<()> {
        (low.abs().max(high.abs()) <= MAX_BOUND && coefficient > i64::MIN).then_some(())?;
        let (end, distance) = nearer([low, high], value);
        let sign = if end == low { 1 } else { -1 };
        self.bound -= i128::from(coefficient) * end;
        let range = (high - low) as i64;
        let item = Item {
            source,
            coefficient: coefficient * sign,
            end: end as i64,
            sign,
            range,
            distance,
        };
        self.items.extend((range > 0 && coefficient != 0).then_some(item));
        Some(())
    }

    /// Measures an item from its other end.
    fn flip(&mut self, at: usize) {
        let item = &mut self.items[at];
        self.bound -= i128::from(item.coefficient) * i128::from(item.range);
        item.end += item.sign * item.range;
        item.distance = item.range as f64 - item.distance;
        item.coefficient = -item.coefficient;
        item.sign = -item.sign;
    }

    /// The rounded coefficients and bound. `None` if those would be too large.
    fn rounded(&self, divisor: i64) -> Option<(Vec<i64>, i128)> {
        // What is short of a multiple by mere rounding error is raised to it, at the bound's cost.
        let mut bound = self.bound;
        let parts = self.items.iter().map(|item| {
            let (whole, rest) =
                (item.coefficient.div_euclid(divisor), item.coefficient.rem_euclid(divisor));
            let cost = i128::from(divisor - rest) * i128::from(item.range);
            let is_raised = cost << 20 < i128::from(divisor);
            bound += if is_raised { cost } else { 0 };
            if is_raised { (whole + 1, 0) } else { (whole, rest) }
        });
        let parts: Vec<_> = parts.collect();
        let remainder = bound.rem_euclid(divisor.into()) as i64;
        let gap = divisor - remainder;
        let step = gap.min(STEP);
        let round = |(whole, rest): (i64, i64)| {
            let above = i128::from((rest - remainder).max(0)) * i128::from(step);
            let share = if above > 0 { (above / i128::from(gap)) as i64 } else { 0 };
            (whole.abs() < 1 << 24).then(|| whole * step + share)
        };
        // Near a multiple of the divisor, the cut would be all error.
        (remainder.min(gap) > divisor / 1000).then_some(())?;
        let coefficients = parts.into_iter().map(round).collect::<Option<_>>()?;
        Some((coefficients, bound.div_euclid(divisor.into()).checked_mul(step.into())?))
    }

    /// How far its cut passes the optimum.
    fn depth(&self, divisor: i64) -> f64 {
        self.rounded(divisor).map_or(0.0, |(coefficients, bound)| {
            let terms = coefficients.into_iter().map(|it| it as f64).zip(&self.items);
            depth(terms.map(|(a, item)| (a, item.distance)), bound)
        })
    }

    /// Flips items for as long as that helps, and gives the divisor of the deepest cut.
    fn best_divisor(&mut self, work: &mut Work) -> Result<Option<i64>> {
        let mut inner: Vec<_> =
            (0..self.items.len()).filter(|&at| self.items[at].distance > 1e-4).collect();
        inner.sort_by_key(|&at| -self.items[at].coefficient.abs());
        let largest = inner.first().map_or(0, |&at| self.items[at].coefficient.abs());
        inner.retain(|&at| self.items[at].coefficient.abs() > largest >> 12);
        inner.truncate(MAX_DIVISORS);
        work.spend(16 * self.items.len() * (2 * inner.len() + 3))?;
        let mut best = (0.0, 0);
        let consider = |this: &Self, divisor: i64, best: &mut (f64, i64)| {
            let own = if divisor > 1 { this.depth(divisor) } else { 0.0 };
            let (deepest, _) = *best;
            let is_better = own > deepest + 1e-6;
            *best = if is_better { (own, divisor) } else { *best };
            is_better
        };
        for &at in &inner {
            consider(self, self.items[at].coefficient.abs(), &mut best);
        }
        let (_, first) = best;
        for halvings in 1..=3 {
            consider(self, first >> halvings, &mut best);
        }
        for &at in &inner {
            self.flip(at);
            let (_, divisor) = best;
            let divisor = if divisor > 0 { divisor } else { self.items[at].coefficient.abs() };
            if !consider(self, divisor, &mut best) {
                self.flip(at);
            }
        }
        let (depth, divisor) = best;
        Ok((depth > LEAST_DEPTH / 10.0).then_some(divisor))
    }
}

fn depth(terms: impl Iterator<Item = (f64, f64)>, bound: i128) -> f64 {
    let (sum, norm) = terms.fold((0.0, 0.0), |(sum, norm), (a, x)| (sum + a * x, norm + a * a));
    (sum - bound as f64) / norm.sqrt().max(1.0)
}

/// A row, with how far it passes the optimum.
pub type Cut = (f64, Row);

/// A row whose sum is at or near one of its ends.
pub struct Tight<'a> {
    pub row: &'a Scaled,
    pub end: i128,
    pub slack: f64,
}

/// The root's relaxation at its optimum.
pub struct Optimum<'a> {
    pool: &'a Pool,
    trail: &'a Trail,
    /// Each column's, in its variable's own units.
    pub values: Vec<f64>,
    /// Each column's, with its distance from that.
    pub nearer_ends: Vec<(i128, f64)>,
}

/// The end that a value is nearer to, and its distance from that.
fn nearer([low, high]: [i128; 2], value: f64) -> (i128, f64) {
    let (above, below) = (value - low as f64, high as f64 - value);
    if above <= below { (low, above) } else { (high, below) }
}

impl<'a> Optimum<'a> {
    pub fn new(pool: &'a Pool, trail: &'a Trail, values: Vec<f64>) -> Self {
        let mut this = Self { pool, trail, values, nearer_ends: Vec::new() };
        let each = this.values.iter().enumerate();
        this.nearer_ends = each.map(|(column, &value)| nearer(this.ends(column), value)).collect();
        this
    }

    fn sum(&self, row: &Scaled) -> f64 {
        row.exact_terms().map(|(column, a)| a as f64 * self.values[column]).sum()
    }

    /// `None` unless it is, and has a column that is not at an end.
    pub fn tight<'r>(&self, row: &'r Scaled) -> Option<Tight<'r>> {
        let (end, slack) = nearer(row.ends, self.sum(row));
        let is_open = row.terms.iter().any(|&(column, _)| self.nearer_ends[column].1 > 1e-4);
        (slack < 1.0 && is_open).then_some(Tight { row, end, slack: slack.max(0.0) })
    }

    fn ends(&self, column: usize) -> [i128; 2] {
        let view = self.pool.columns[column].view;
        [self.trail.floor(view).into(), (-self.trail.floor(-view)).into()]
    }

    /// A cut from these whole multiples of rows. With no divisor, it looks for one.
    pub fn cut(
        &self,
        rows: &[(&Scaled, i64)],
        divisor: Option<i64>,
        work: &mut Work,
    ) -> Result<Option<Cut>> {
        work.spend(64 + rows.iter().map(|(row, _)| 32 * row.terms.len()).sum::<usize>())?;
        let Some(mut base) = self.base(rows) else { return Ok(None) };
        let divisor = if divisor.is_some() { divisor } else { base.best_divisor(work)? };
        Ok(divisor.and_then(|divisor| self.in_columns(&base, divisor, rows)))
    }

    /// That the rows' terms, less the rows' sums, come to nothing.
    fn base(&self, rows: &[(&Scaled, i64)]) -> Option<Inequality> {
        let mut base = Inequality::default();
        for (source, &(row, multiple)) in (self.values.len()..).zip(rows) {
            (row.largest <= MAX_BOUND as f64).then_some(())?;
            base.add(source, -multiple, row.ends, self.sum(row))?;
        }
        for (column, a) in added_up(rows) {
            base.add(column, a.try_into().ok()?, self.ends(column), self.values[column])?;
        }
        Some(base)
    }

    fn in_columns(&self, base: &Inequality, divisor: i64, rows: &[(&Scaled, i64)]) -> Option<Cut> {
        let (coefficients, mut bound) = base.rounded(divisor)?;
        let mut terms = Vec::new();
        for (item, a) in base.items.iter().zip(coefficients).filter(|&(_, a)| a != 0) {
            let a = i128::from(a * item.sign);
            bound = bound.checked_add(a * i128::from(item.end))?;
            match item.source.checked_sub(self.values.len()).map(|at| rows[at]) {
                Some((row, _)) => {
                    terms.extend(row.exact_terms().map(|(column, b)| (column, a * i128::from(b))))
                }
                None => terms.push((item.source, a)),
            }
        }
        let (terms, bound) = self.coarsened(collected(terms), bound)?;
        let depth = depth(terms.iter().map(|&(column, a)| (a as f64, self.values[column])), bound);
        let terms = terms.iter().map(|&(column, a)| (a, self.pool.columns[column].view.into()));
        (depth > LEAST_DEPTH && terms.len() <= MAX_TERMS).then_some(())?;
        Some((depth, Row::new(terms, -UNBOUNDED, bound)?))
    }

    /// Divides a cut until its coefficients are small. The bound pays for what rounding adds.
    fn coarsened(
        &self,
        terms: Vec<(usize, i128)>,
        mut bound: i128,
    ) -> Option<(Vec<(usize, i64)>, i128)> {
        let largest = terms.iter().map(|(_, a)| a.abs()).max().filter(|&it| it < 1 << 62)?;
        let unit = (largest - 1) / MAX_COEFFICIENT + 1;
        let mut small = Vec::new();
        for (column, a) in terms {
            // What is tiny beside the rest only makes the row long.
            let near = if a.abs() < largest >> 13 { 0 } else { (a + unit / 2).div_euclid(unit) };
            let added = self.ends(column).map(|end| (near * unit - a) * end);
            bound = bound.checked_add(added[0].max(added[1]))?;
            small.extend((near != 0).then_some((column, near as i64)));
        }
        let divisor = small.iter().fold(0, |divisor, &(_, a)| gcd(divisor, a.abs()));
        small.iter_mut().for_each(|(_, a)| *a /= divisor);
        Some((small, bound.div_euclid(unit * i128::from(divisor))))
    }
}

/// The cuts that are deepest for their length, leaving out any that is nearly parallel to another.
pub fn choose(
    mut cuts: Vec<Cut>,
    most: usize,
    mut room: usize,
    work: &mut Work,
) -> Result<Vec<Row>> {
    let worth = |(depth, row): &Cut| depth / (20.0 + row.terms.len() as f64).sqrt();
    cuts.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let mut chosen: Vec<(Row, f64)> = Vec::new();
    for (_, cut) in cuts {
        if cut.terms.len() > room || chosen.len() == most {
            continue;
        }
        work.spend(2 * cut.terms.len() * (1 + chosen.len()))?;
        let length = cut.dot(&cut).sqrt();
        if chosen.iter().all(|(other, own)| cut.dot(other) < 0.95 * length * own) {
            room -= cut.terms.len();
            chosen.push((cut, length));
        }
    }
    Ok(chosen.into_iter().map(|(cut, _)| cut).collect())
}

/// The terms of the sum of these multiples of rows.
pub fn added_up(rows: &[(&Scaled, i64)]) -> Vec<(usize, i128)> {
    let terms = rows.iter().flat_map(|&(row, multiple)| {
        row.exact_terms().map(move |(column, a)| (column, i128::from(a) * i128::from(multiple)))
    });
    collected(terms.collect())
}

/// Each column once, with no zero coefficient.
fn collected(mut terms: Vec<(usize, i128)>) -> Vec<(usize, i128)> {
    terms.sort_unstable_by_key(|&(column, _)| column);
    let alike = terms.chunk_by(|(a, _), (b, _)| a == b);
    let sums = alike.map(|terms| {
        let (column, _) = terms[0];
        (column, terms.iter().map(|(_, a)| a).sum())
    });
    sums.filter(|&(_, a)| a != 0).collect()
}
