//! A model as sums and tables over its free variables, in which a tour's distances or a task's
//! durations can be read off however they were written.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::work::{Result, Work};
use crate::domain::{Store, Trailed, Value, Var};
use crate::model::{Derivation, Model, Sum};

/// The most values of a variable that has tables, and the most entries in all tables.
const MAX_VALUES: usize = 1 << 11;
const MAX_ENTRIES: usize = 1 << 23;

/// The free variables that one depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    None,
    One(Var),
    Several,
}

pub struct Structure {
    pub model: Arc<Model>,
    pub total: Option<Var>,
    pub derivation: Derivation,
    /// What the givens and the constraints on single variables leave. None is empty.
    pub domains: Trailed,
    pub bases: Vec<Basis>,
    /// For a variable that follows from one other, its value at each of that one's.
    tables: Vec<Vec<Value>>,
}

/// What each value of some free variables adds to a sum.
pub type Shares = FxHashMap<Var, Vec<i64>>;

impl Structure {
    /// The model's formulas are expanded, and it calls no host. `None` if a domain is empty.
    pub fn new(
        model: Model,
        givens: &[(Var, Value)],
        total: Option<Var>,
        work: &mut Work,
    ) -> Result<Option<Self>> {
        let mut domains = model.node_consistent(work)?;
        givens.iter().for_each(|&(var, value)| domains.fix(var, value));
        let mut this = Self {
            derivation: Derivation::of(&model, work)?,
            bases: vec![Basis::Several; model.variables()],
            tables: vec![Vec::new(); model.variables()],
            model: Arc::new(model),
            total,
            domains,
        };
        let are_all_left = |it: &Self| (0..it.bases.len()).all(|var| it.domains.size(var) > 0);
        if are_all_left(&this) {
            this.tabulate(work)?;
        }
        Ok(are_all_left(&this).then_some(this))
    }

    fn tabulate(&mut self, work: &mut Work) -> Result<()> {
        let model = &*self.model;
        let mut values = vec![0; model.variables()];
        let mut entries = 0;
        for &var in &self.derivation.order {
            let Some(source) = self.derivation.sources[var].filter(|_| model.size(var) > 1) else {
                self.bases[var] = if model.size(var) > 1 { Basis::One(var) } else { Basis::None };
                continue;
            };
            let scope = &model.constraints()[source.constraint].scope;
            work.spend(16 + scope.len())?;
            let inputs = scope.iter().copied().filter(|&it| it != var && model.size(it) > 1);
            let mut bases = inputs.clone().map(|input| self.bases[input]);
            let Some(basis @ Basis::One(free)) = bases.next() else { continue };
            let is_small = model.size(free) <= MAX_VALUES && entries < MAX_ENTRIES;
            if !is_small || bases.any(|other| other != basis) {
                continue;
            }
            entries += model.size(free);
            self.bases[var] = basis;
            for value in 0..model.size(free) {
                inputs.clone().for_each(|input| values[input] = self.value(input, value));
                let own = self.derivation.value(model, var, &values, work)?;
                self.tables[var].push(own);
                if !self.domains.contains(var, own) {
                    self.domains.remove(free, value);
                }
            }
            self.domains.make_room()?;
        }
        Ok(())
    }

    fn value(&self, var: Var, at: Value) -> Value {
        match self.bases[var] {
            Basis::One(free) if free == var => at,
            Basis::One(_) => self.tables[var][at],
            _ => 0,
        }
    }

    /// Of a variable that depends on at most one, when that one has the value `at`.
    pub fn number(&self, var: Var, at: Value) -> i64 {
        self.model.number(var, self.value(var, at))
    }

    /// A sum, with each variable that an equation gives replaced by that; and its constant.
    pub fn opened(&self, terms: impl IntoIterator<Item = (i64, Var)>) -> (Vec<(i64, Var)>, i64) {
        let Derivation { sources, order, ranks, .. } = &self.derivation;
        let mut waiting = BTreeMap::new();
        let add = |waiting: &mut BTreeMap<usize, i64>, weight: i64, var: Var| {
            let own = waiting.entry(ranks[var]).or_default();
            *own = own.saturating_add(weight);
        };
        terms.into_iter().for_each(|(weight, var)| add(&mut waiting, weight, var));
        let mut opened = Vec::new();
        let mut constant = 0_i64;
        while let Some((rank, weight)) = waiting.pop_last() {
            let var = order[rank];
            let source =
                sources[var].map(|it| (&self.model.constraints()[it.constraint], it.position));
            let equation = source.and_then(|(constraint, _)| self.model.as_plain_sum(constraint));
            if self.model.size(var) == 1 {
                constant = constant.saturating_add(weight.saturating_mul(self.number(var, 0)));
            } else if let Some((Sum { coefficients, constant: own, .. }, (constraint, position))) =
                equation.zip(source)
            {
                let factor = weight.saturating_mul(coefficients[position]);
                constant = constant.saturating_add(factor.saturating_mul(own));
                let others =
                    coefficients.iter().zip(&constraint.scope).filter(|&(_, &it)| it != var);
                others.for_each(|(&c, &other)| add(&mut waiting, factor.saturating_mul(-c), other));
            } else if weight != 0 {
                opened.push((weight, var));
            }
        }
        (opened, constant)
    }

    /// Of an opened sum, and whether those are all of it.
    pub fn shares(&self, terms: &[(i64, Var)]) -> (Shares, bool) {
        let mut shares = Shares::default();
        let mut is_whole = true;
        for &(weight, var) in terms {
            match self.bases[var] {
                Basis::One(free) if self.model.size(free) <= MAX_VALUES => {
                    let own = shares.entry(free).or_insert_with(|| vec![0; self.model.size(free)]);
                    for (value, share) in own.iter_mut().enumerate() {
                        *share =
                            share.saturating_add(weight.saturating_mul(self.number(var, value)));
                    }
                }
                _ => is_whole = false,
            }
        }
        (shares, is_whole)
    }

    /// The objective's shares.
    pub fn costs(&self) -> (Shares, bool) {
        let (terms, _) = self.opened(self.total.map(|var| (1, var)));
        self.shares(&terms)
    }
}
