//! The linear facts that encoding notes. Each holds in every solution, and any may be left out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use crate::constraints::Routes;
use crate::learn::engine::{Lit, Number, Term, Trail, View};
use crate::learn::propagators::Convex;

/// The most terms that are noted, and the most of those for clauses, which help least.
const MAX_TERMS: usize = 1 << 19;
const MAX_CLAUSE_TERMS: usize = 1 << 17;
/// A conditional difference that can miss by more than this says next to nothing as a row.
const MAX_MISS: i128 = 64;

/// `low <= Σ coefficient × variable <= high`
#[derive(Clone)]
pub struct Row {
    /// Engine variables, rising, each with its coefficient.
    pub terms: Vec<(usize, i64)>,
    pub low: i128,
    pub high: i128,
}

pub const UNBOUNDED: i128 = i128::MAX / 4;

impl Row {
    /// `None` if a coefficient is too large.
    pub fn new(terms: impl Iterator<Item = (i64, Number)>, low: i128, high: i128) -> Option<Self> {
        let mut own = Vec::new();
        let mut constant = 0;
        for (a, Number { view, offset }) in terms {
            own.extend((view.var() > 0).then_some((view.var(), a * view.sign())));
            constant += i128::from(a) * i128::from(offset);
        }
        own.sort_unstable();
        let mut terms = Vec::with_capacity(own.len());
        for alike in own.chunk_by(|(var, _), (other, _)| var == other) {
            let sum = alike.iter().try_fold(0i64, |sum, &(_, a)| sum.checked_add(a))?;
            let (var, _) = alike[0];
            terms.extend((sum != 0).then_some((var, sum)));
        }
        Some(Self { terms, low: low - constant, high: high - constant })
    }

    pub fn dot(&self, other: &Self) -> f64 {
        let mut theirs = other.terms.iter().peekable();
        let product = |&(var, a): &(usize, i64)| {
            while theirs.next_if(|&&(own, _)| own < var).is_some() {}
            theirs.next_if(|&&(own, _)| own == var).map_or(0.0, |&(_, b)| a as f64 * b as f64)
        };
        self.terms.iter().map(product).sum()
    }

    /// How many of some literals hold. `None` if one is not a Boolean's.
    pub fn count(lits: &[Lit], low: i128, high: i128, trail: &Trail) -> Option<Self> {
        let terms: Option<Vec<_>> =
            lits.iter().map(|&lit| Some((1, trail.indicator(lit)?))).collect();
        Self::new(terms?.into_iter(), low, high)
    }
}

/// A circuit's arcs: from, to, and whether it is taken. One from a node to itself skips that node.
pub struct Tour {
    pub nodes: usize,
    pub arcs: Vec<(usize, usize, Number)>,
    pub fleet: Option<Routes>,
}

#[derive(Default)]
pub struct Rows {
    pub rows: Vec<Row>,
    /// Rows that count literals: where each ends in `counted`, and how many must and may hold. They
    /// are many, and are written out only if the relaxation is set up.
    counts: Vec<(usize, i128, i128)>,
    counted: Vec<Lit>,
    /// Literals that cannot both hold.
    pub clashes: Vec<(Lit, Lit)>,
    /// Variables, each with an equation that gives it.
    pub definitions: Vec<(usize, usize)>,
    /// The same, where the equation is of no use unless the variable is.
    pub spellings: Vec<(usize, Row)>,
    pub tours: Vec<Tour>,
    pub curves: Vec<Convex>,
    terms: usize,
    clause_terms: usize,
}

impl Rows {
    fn add(&mut self, row: Option<Row>) {
        let Some(row) = row.filter(|row| row.terms.len() > 1) else { return };
        let is_opposite = |last: &&mut Row| {
            last.terms.iter().copied().eq(row.terms.iter().map(|&(var, a)| (var, -a)))
        };
        if let Some(last) = self.rows.last_mut().filter(is_opposite) {
            last.low = last.low.max(-row.high);
            last.high = last.high.min(-row.low);
        } else if self.terms < MAX_TERMS {
            self.terms += row.terms.len() + 4;
            self.rows.push(row);
        }
    }

    pub fn add_at_most(&mut self, terms: impl IntoIterator<Item = (i64, Number)>, most: i128) {
        self.add(Row::new(terms.into_iter(), -UNBOUNDED, most));
    }

    pub fn size(&self) -> usize {
        self.terms + 4 * self.clashes.len()
    }

    /// Its literals are open.
    pub fn add_clause(&mut self, lits: &[Lit], trail: &Trail) {
        if lits.len() < 2 || self.clause_terms > MAX_CLAUSE_TERMS {
            return;
        }
        self.clause_terms += lits.len();
        match *lits {
            [a, b] if trail.is_boolean(a.view) && trail.is_boolean(b.view) => {
                self.clashes.push((!a, !b))
            }
            [a, b] => {
                let (boolean, bound) = if trail.is_boolean(a.view) { (a, b) } else { (b, a) };
                self.add_conditional(
                    !boolean,
                    &[(1, -bound.view)],
                    -i128::from(bound.bound),
                    trail,
                );
            }
            _ => self.count(lits.iter().copied(), 1, UNBOUNDED),
        }
    }

    fn count(&mut self, lits: impl Iterator<Item = Lit>, least: i128, most: i128) {
        if self.terms < MAX_TERMS {
            let start = self.counted.len();
            self.counted.extend(lits);
            self.counts.push((self.counted.len(), least, most));
            self.terms += self.counted.len() - start + 4;
        }
    }

    /// From `least` to one of the literals hold.
    pub fn add_count(&mut self, lits: &[Lit], least: i128) {
        self.count(lits.iter().copied(), least, 1);
    }

    /// As many of the parts hold as the whole does.
    pub fn add_total(&mut self, whole: Lit, parts: &[Lit]) {
        self.count(parts.iter().copied().chain([!whole]), 1, 1);
    }

    /// The literals of each count, and how many of them must and may hold.
    pub fn counts(&self) -> impl Iterator<Item = (&[Lit], i128, i128)> {
        let starts = [0].into_iter().chain(self.counts.iter().map(|&(end, ..)| end));
        starts
            .zip(&self.counts)
            .map(|(start, &(end, least, most))| (&self.counted[start..end], least, most))
    }

    /// `condition → Σ terms <= bound`
    pub fn add_conditional(&mut self, condition: Lit, terms: &[Term], bound: i128, trail: &Trail) {
        let most: i128 =
            terms.iter().map(|&(a, view)| i128::from(a) * i128::from(trail.high(view))).sum();
        let miss = if trail.holds(condition) { 0 } else { most - bound };
        let is_difference =
            matches!(*terms, [(1, a), (1, b)] if !trail.is_boolean(a) && !trail.is_boolean(b));
        if let (Some(holds), Ok(big)) = (trail.indicator(condition), i64::try_from(miss))
            && most > bound
            && !(is_difference && miss > MAX_MISS)
        {
            let terms = terms.iter().map(|&(a, view)| (a, view.into())).chain([(big, holds)]);
            self.add(Row::new(terms, -UNBOUNDED, bound + miss));
        }
    }

    /// The last row gives this view, if it is an equation that has it.
    pub fn note_definition(&mut self, view: View) {
        let defines =
            |row: &Row| row.low == row.high && row.terms.iter().any(|&(var, _)| var == view.var());
        if self.rows.last().is_some_and(defines) {
            self.definitions.push((view.var(), self.rows.len() - 1));
        }
    }

    /// A view as a constant and terms, with those that are themselves sums opened up. `None` if a
    /// weight would overflow.
    pub fn terms_of(&self, view: View, trail: &Trail) -> Option<(Vec<Term>, i128)> {
        let mut row_of: FxHashMap<_, _> = self.definitions.iter().rev().copied().collect();
        let mut weights = BTreeMap::from([(view.var(), view.sign())]);
        let mut constant = 0i128;
        let mut waiting = VecDeque::from([view.var()]);
        while let Some(var) = waiting.pop_front() {
            let Some(row) = row_of.remove(&var).map(|row| &self.rows[row]) else { continue };
            let &(_, own) = row.terms.iter().find(|&&(other, _)| other == var)?;
            // Terms that pull both ways are seldom all low at once.
            let is_total = row.terms.iter().all(|&(other, a)| other == var || (a > 0) != (own > 0));
            if own.abs() != 1
                || trail.is_boolean(View::of(var))
                || !is_total && var != view.var() && row.terms.len() <= 3
            {
                continue;
            }
            let multiple = weights[&var].checked_mul(own)?;
            constant = constant.checked_add(row.low.checked_mul(multiple.into())?)?;
            for &(other, a) in &row.terms {
                let weight = weights.entry(other).or_default();
                *weight = weight
                    .checked_sub(a.checked_mul(multiple)?)
                    .filter(|it| it.unsigned_abs() < 1 << 60)?;
                waiting.push_back(other);
            }
        }
        weights.retain(|_, weight| *weight != 0);
        let term =
            |(var, a): (usize, i64)| (a.abs(), if a > 0 { View::of(var) } else { -View::of(var) });
        (!weights.contains_key(&view.var()))
            .then(|| (weights.into_iter().map(term).collect(), constant))
    }

    /// If a view is defined as a sum, the bound of each term that makes it least, the weightiest first.
    pub fn cheap_ends(&self, view: View, trail: &Trail) -> Vec<Lit> {
        let row = self
            .definitions
            .iter()
            .find(|&&(var, _)| var == view.var())
            .map(|&(_, row)| &self.rows[row].terms[..]);
        let (own, mut terms): (Vec<_>, Vec<_>) =
            row.unwrap_or(&[]).iter().partition(|&&(var, _)| var == view.var());
        let range = |var| trail.high(View::of(var)) - trail.low(View::of(var));
        terms.sort_by_key(|&(var, a): &(usize, i64)| Reverse(a.abs().saturating_mul(range(var))));
        let cheap_end = |(var, a): (usize, i64)| {
            let (_, own_coefficient): (usize, i64) = own[0];
            let lowers = if (a > 0) == (own_coefficient.signum() == view.sign()) {
                View::of(var)
            } else {
                -View::of(var)
            };
            lowers.at_least(trail.high(lowers))
        };
        terms.into_iter().map(cheap_end).collect()
    }

    pub fn add_spelling(&mut self, number: Number, spelling: &[(i64, Lit)], trail: &Trail) {
        let (least, _) = spelling[0];
        let terms =
            spelling.iter().map(|&(value, lit)| Some((value - least, trail.indicator(lit)?)));
        let Some(terms) = terms.collect::<Option<Vec<_>>>() else { return };
        let row =
            Row::new(terms.into_iter().chain([(-1, number)]), (-least).into(), (-least).into());
        self.spellings.extend(row.map(|row| (number.view.var(), row)));
    }

    pub fn add_curve(&mut self, curve: Convex) {
        curve.outline().for_each(|row| self.add(row));
        self.curves.push(curve);
    }

    pub fn add_circuit(
        &mut self,
        nodes: usize,
        arcs: &[(usize, usize, Lit)],
        fleet: Option<&Routes>,
        trail: &Trail,
    ) {
        let arcs = arcs.iter().map(|&(from, to, lit)| Some((from, to, trail.indicator(lit)?)));
        self.tours.extend(arcs.collect::<Option<_>>().map(|arcs| Tour {
            nodes,
            arcs,
            fleet: fleet.cloned(),
        }));
    }
}
