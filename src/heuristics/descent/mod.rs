//! Local search on any model. It changes one free variable or swaps two, so as to lessen the weighted
//! violation of all constraints. Where no change helps, the broken ones get more weight.
//!
//! That the objective beats the best so far is one more constraint.

mod moves;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::rows::{Row, Term, rows_of};
use super::{Proposal, Proposer, Structure};
use crate::base::random::Random;
use crate::base::work::{Result, Work};
use crate::domain::{Store, Value, Var};
use crate::enumerate::{Network, Outcome, Trailing};

enum Form {
    /// With its total now, and the size of a typical term.
    Row(Row, i64, f64),
    /// One of the model's constraints, by its index.
    Whole(usize),
}

struct Check {
    form: Form,
    /// The variable that it gives.
    result: Option<Var>,
    weight: f64,
    violation: f64,
    /// Its place among the broken ones.
    place: Option<usize>,
    is_touched: bool,
}

pub struct Descent {
    structure: Structure,
    network: Network,
    /// What propagation leaves of the domains, for a solution that is better than the best.
    domains: Trailing,
    values: Vec<Value>,
    checks: Vec<Check>,
    /// The checks that have each variable's number, or one value, each with the weight there.
    by_number: Vec<Vec<(usize, i64)>>,
    by_value: FxHashMap<(Var, Value), Vec<(usize, i64)>>,
    /// The check that gives each variable.
    sources: Vec<Option<usize>>,
    broken: Vec<usize>,
    /// Of the move that is being tried: the old values, the checks, and the ranks still to derive.
    changed: Vec<(Var, Value)>,
    touched: Vec<usize>,
    stale: BinaryHeap<Reverse<usize>>,
    tuple: Vec<Value>,
    rises: u64,
    /// Whether no better solution exists, and whether it has yet to hear that its last one counts.
    is_refuted: bool,
    is_waiting: bool,
    has_target: bool,
    random: Random,
}

impl Descent {
    /// `None` if propagation shows that there is no solution.
    pub fn new(structure: Structure, work: &mut Work) -> Result<Option<Self>> {
        let model = structure.model.clone();
        let network = Network::new(&model, work)?;
        let Some(mut domains) = network.start::<Trailing>(work)? else { return Ok(None) };
        (0..model.variables()).for_each(|var| domains.keep_runs(var, structure.domains.runs(var)));
        let mut this = Self {
            values: vec![0; model.variables()],
            by_number: vec![Vec::new(); model.variables()],
            sources: vec![None; model.variables()],
            by_value: FxHashMap::default(),
            checks: Vec::new(),
            broken: Vec::new(),
            changed: Vec::new(),
            touched: Vec::new(),
            stale: BinaryHeap::new(),
            tuple: Vec::new(),
            rises: 0,
            is_refuted: false,
            is_waiting: false,
            has_target: false,
            random: Random::new(0),
            structure,
            network,
            domains,
        };
        if let Some(var) = this.structure.total {
            let (terms, _) = this.structure.opened([(1, var)]);
            let mut weights: Vec<_> = terms.iter().map(|(weight, _)| weight.abs()).collect();
            weights.sort_unstable();
            let row = Row {
                terms: vec![Term { weight: 1, var, value: None }],
                most: i64::MAX / 2,
                is_equation: false,
            };
            this.add_row(row, weights.last().map_or(1.0, |&it| it as f64), None);
        }
        let mut size = 0;
        for (index, constraint) in model.constraints().iter().enumerate() {
            work.spend(64)?;
            let result = this.structure.derivation.results[index];
            let Some(rows) = rows_of(&model, constraint, &mut size, work)? else {
                constraint
                    .scope
                    .iter()
                    .for_each(|&var| this.by_number[var].push((this.checks.len(), 0)));
                this.add(Form::Whole(index), result);
                continue;
            };
            for row in rows {
                let sizes = row.terms.iter().map(|term| term.weight.abs() as f64);
                let typical = sizes.sum::<f64>() / row.terms.len().max(1) as f64;
                this.add_row(row, typical.max(1.0), result);
            }
        }
        this.restart(&[], work)?;
        Ok((!this.is_refuted).then_some(this))
    }

    fn add(&mut self, form: Form, result: Option<Var>) {
        result.into_iter().for_each(|var| self.sources[var] = Some(self.checks.len()));
        self.touched.push(self.checks.len());
        self.checks.push(Check {
            form,
            result,
            weight: 1.0,
            violation: 0.0,
            place: None,
            is_touched: true,
        });
    }

    /// All values are still 0.
    fn add_row(&mut self, row: Row, typical: f64, result: Option<Var>) {
        for &Term { weight, var, value } in &row.terms {
            let users = match value {
                Some(value) => self.by_value.entry((var, value)).or_default(),
                None => &mut self.by_number[var],
            };
            users.push((self.checks.len(), weight));
        }
        let total = row.terms.iter().map(|term| self.worth(term)).sum();
        self.add(Form::Row(row, total, typical), result);
    }

    fn worth(&self, &Term { weight, var, value }: &Term) -> i64 {
        let own = self.values[var];
        weight
            * value.map_or_else(|| self.structure.model.number(var, own), |it| (it == own).into())
    }

    /// Goes to a solution, or as near to it as the domains allow.
    fn restart(&mut self, solution: &[Value], work: &mut Work) -> Result<()> {
        self.is_refuted = self.is_refuted
            || !matches!(self.network.propagate(&mut self.domains, work)?, Outcome::Fixpoint(_));
        if self.is_refuted {
            return Ok(());
        }
        for var in 0..self.values.len() {
            work.spend(16)?;
            if self.sources[var].is_some() {
                self.stale.push(Reverse(self.structure.derivation.ranks[var]));
                continue;
            }
            let kept = solution.get(var).copied().filter(|&it| self.domains.contains(var, it));
            let value = kept.unwrap_or_else(|| self.random_value(var));
            self.set(var, value, true);
        }
        self.derive(work)?;
        self.settle(true, work).map(drop)
    }

    fn random_value(&mut self, var: Var) -> Value {
        let first = self.domains.first(var);
        let from = first + self.random.below(self.domains.last(var) - first + 1);
        self.domains.next(var, from).unwrap_or(first)
    }

    /// Keeps the totals right and, unless it is taking a change back, notes what that touches.
    fn set(&mut self, var: Var, value: Value, is_new: bool) -> usize {
        let old = std::mem::replace(&mut self.values[var], value);
        if old == value {
            return 1;
        }
        self.changed.extend(is_new.then_some((var, old)));
        let model = &self.structure.model;
        let rise = model.number(var, value).wrapping_sub(model.number(var, old));
        let users = |value| self.by_value.get(&(var, value)).map_or(&[][..], Vec::as_slice);
        let mut cost = 8;
        for (users, rise) in [(&self.by_number[var][..], rise), (users(old), -1), (users(value), 1)]
        {
            cost += 3 * users.len();
            for &(index, weight) in users {
                let check = &mut self.checks[index];
                if let Form::Row(_, total, _) = &mut check.form {
                    *total = total.wrapping_add(weight.wrapping_mul(rise));
                }
                if is_new && !std::mem::replace(&mut check.is_touched, true) {
                    self.touched.push(index);
                    let result = check.result.filter(|&it| it != var);
                    self.stale
                        .extend(result.map(|it| Reverse(self.structure.derivation.ranks[it])));
                }
            }
        }
        cost
    }

    fn derive(&mut self, work: &mut Work) -> Result<()> {
        while let Some(Reverse(rank)) = self.stale.pop() {
            let Structure { model, derivation, .. } = &self.structure;
            let var = derivation.order[rank];
            let form = self.sources[var].map(|index| &self.checks[index].form);
            let value = match (form, derivation.sources[var]) {
                (Some(Form::Row(row, total, _)), Some(source)) => {
                    let step = (row.most - total) * row.terms[source.position].weight;
                    let number = model.number(var, self.values[var]).saturating_add(step);
                    model.values(var).nearest(number).unwrap_or(self.values[var])
                }
                _ => derivation.value(model, var, &self.values, work)?,
            };
            work.spend(8 + self.set(var, value, true))?;
        }
        Ok(())
    }

    fn violation(&mut self, index: usize, work: &mut Work) -> Result<f64> {
        let model = &self.structure.model;
        Ok(match self.checks[index].form {
            Form::Row(Row { most, is_equation, .. }, total, typical) => {
                let is_broken = total > most || is_equation && total < most;
                if is_broken { 0.5 + total.abs_diff(most) as f64 / typical } else { 0.0 }
            }
            Form::Whole(_) if self.checks[index].result.is_some() => 0.0,
            Form::Whole(index) => {
                let constraint = &model.constraints()[index];
                work.spend(4 + 2 * constraint.scope.len())?;
                self.tuple.clear();
                self.tuple.extend(constraint.scope.iter().map(|&var| self.values[var]));
                constraint.rule.penalty(model.scope(constraint), &self.tuple, work)? as f64
            }
        })
    }

    /// Gives what the changes add to the weighted violation, and keeps them or takes them back.
    fn settle(&mut self, keeps: bool, work: &mut Work) -> Result<f64> {
        let mut loss = 0.0;
        let mut cost = 4 * self.touched.len();
        while let Some(index) = self.touched.pop() {
            let violation = self.violation(index, work)?;
            let check = &mut self.checks[index];
            check.is_touched = false;
            loss += check.weight * (violation - check.violation);
            if keeps {
                check.violation = violation;
                self.list(index);
            }
        }
        while let Some((var, old)) = self.changed.pop() {
            cost += if keeps { 1 } else { self.set(var, old, false) };
        }
        work.spend(cost).map(|()| loss)
    }

    /// Has a check among the broken ones just if it is.
    fn list(&mut self, index: usize) {
        let check = &mut self.checks[index];
        match (check.place, check.violation > 0.0) {
            (None, true) => {
                check.place = Some(self.broken.len());
                self.broken.push(index);
            }
            (Some(place), false) => {
                check.place = None;
                self.broken.swap_remove(place);
                self.broken
                    .get(place)
                    .into_iter()
                    .for_each(|&it| self.checks[it].place = Some(place));
            }
            _ => {}
        }
    }

    /// The objective's check is the first.
    fn aim_below(&mut self, value: i64) {
        if let Form::Row(row, ..) = &mut self.checks[0].form {
            row.most = value - 1;
        }
        if !std::mem::replace(&mut self.checks[0].is_touched, true) {
            self.touched.push(0);
        }
        self.has_target = true;
    }
}

impl Proposer for Descent {
    /// A proposal costs far more than a step, so only a turn's best is made, but for the first.
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Proposal> {
        let mut best = None;
        while !self.is_refuted && !self.is_waiting && work.spent() < until {
            if !self.broken.is_empty() {
                self.step(work)?;
                continue;
            }
            let Structure { model, total, .. } = &self.structure;
            let declared = &self.values[..model.declared_variables()];
            work.spend(declared.len() / 4)?;
            best = Some(declared.to_vec());
            let value = total.map(|var| model.number(var, self.values[var]));
            let Some(value) = value.filter(|_| self.has_target) else { break };
            self.aim_below(value);
            self.settle(true, work)?;
        }
        self.is_waiting |= best.is_some();
        Ok(best
            .map_or(Proposal::Paused, |it| Proposal::Values(it.into_iter().enumerate().collect())))
    }

    fn beat(&mut self, solution: &[Value], value: i64, work: &mut Work) -> Result<()> {
        let Some(total) = self.structure.total else { return Ok(()) };
        self.aim_below(value);
        let values = self.structure.model.values(total);
        self.domains.keep_range(total, values.between(i64::MIN, value - 1));
        self.is_waiting = false;
        self.restart(solution, work)
    }
}
