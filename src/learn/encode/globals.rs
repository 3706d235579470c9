//! All-different, circuits, schedules and lexicographic order.

use super::arithmetic::Sum;
use super::general::Poster;
use super::{Encoder, Order, VARIABLE_ROOM};
use crate::base::work::Result;
use crate::constraints::bounds::{Task, Timetable};
use crate::constraints::{Constraint, Lex, NoOverlap, Routes};
use crate::domain::Var;
use crate::learn::engine::{Lit, Number};
use crate::learn::propagators::Circuit;

/// A number in a sum, with more values than this and far more than the scope has variables, loses
/// more by a literal for each key than it gains.
const FEW_KEYS: usize = 32;
/// With more tasks on a machine, pairs of them get no literal for their order.
const MAX_ORDERED: usize = 200;

impl Encoder<'_, '_> {
    pub(super) fn all_different(&mut self, constraint: &Constraint) -> Result<bool> {
        let scope = &constraint.scope;
        let offsets = constraint.rule.offsets().unwrap_or(&[]);
        let is_dense = |&var: &Var| match self.is_summed(var) {
            true => self.size(var) <= (2 * scope.len()).max(FEW_KEYS),
            false => self.is_small(var) || self.size(var) <= 4 * scope.len(),
        };
        if scope.iter().all(is_dense) && self.affords(self.spelling_room(scope)) {
            let mut keys = Vec::new();
            for (&var, offset) in scope.iter().zip(offsets) {
                keys.extend(self.spelling(var).iter().map(|&(number, lit)| (number + offset, lit)));
                self.work.spend(32 * self.size(var))?;
            }
            self.each_key_once(keys, scope.len());
            return Ok(true);
        }
        Ok(false)
    }

    /// So many of the literals hold, and no two with one key.
    fn each_key_once(&mut self, mut keys: Vec<(i64, Lit)>, needed: usize) {
        keys.sort_unstable();
        let holders = keys.chunk_by(|(a, _), (b, _)| a == b);
        let distinct = holders.clone().count();
        for lits in holders.map(|holders| holders.iter().map(|&(_, lit)| lit).collect::<Vec<_>>()) {
            match lits.len() {
                _ if distinct == needed => self.exactly_one(&lits),
                1 => {}
                _ => self.at_most_one(&lits),
            }
        }
        if distinct < needed {
            self.clause([]);
        }
    }

    pub(super) fn circuit(
        &mut self,
        scope: &[Var],
        may_skip: bool,
        fleet: Option<&Routes>,
    ) -> Result<bool> {
        if scope.len() < 2 || !self.affords(self.spelling_room(scope)) {
            return Ok(false);
        }
        let mut arcs = Vec::new();
        for (from, &var) in scope.iter().enumerate() {
            self.work.spend(32 * self.size(var))?;
            for &(number, lit) in self.spelling(var).iter() {
                match usize::try_from(number)
                    .ok()
                    .filter(|&to| to < scope.len() && (may_skip || to != from))
                {
                    Some(to) => arcs.push((from, to, lit)),
                    None => self.clause([!lit]),
                }
            }
        }
        self.each_key_once(
            arcs.iter().map(|&(_, to, lit)| (to as i64, lit)).collect(),
            scope.len(),
        );
        self.out.rows.add_circuit(scope.len(), &arcs, fleet, &self.out.engine.trail);
        let circuit = Circuit::new(arcs, scope.len());
        let watched = circuit.watched();
        self.propagator(circuit, watched);
        Ok(true)
    }

    pub(super) fn routes(&mut self, fleet: &Routes, constraint: &Constraint) -> Result<bool> {
        let is_encoded = self.circuit(&constraint.scope, false, Some(fleet))?;
        if is_encoded {
            self.own_propagators(&constraint.rule, &constraint.scope)?;
        }
        Ok(is_encoded)
    }

    /// From the last pair back: whether the pairs from there on are in order.
    pub(super) fn is_in_order(&mut self, lex: &Lex, scope: &[Var]) -> Lit {
        let mut rest = if lex.is_strict { Lit::FALSE } else { Lit::TRUE };
        for &(a, b) in lex.pairs.iter().rev() {
            let [at_most, less] = [0, 1].map(|gap| {
                let gap = self.gap(scope[a], scope[b], gap);
                self.is_at_most_zero(gap)
            });
            self.quiet_clause([!less, at_most]);
            let decided_well = self.any(vec![less, rest]);
            rest = self.all(vec![at_most, decided_well]);
        }
        rest
    }

    pub(super) fn lex(&mut self, lex: &Lex, scope: &[Var]) -> bool {
        let is_in_order = self.is_in_order(lex, scope);
        self.clause([is_in_order]);
        true
    }

    pub(super) fn no_overlap(
        &mut self,
        machine: &NoOverlap,
        constraint: &Constraint,
    ) -> Result<bool> {
        let scope = &constraint.scope;
        let mut tasks = machine.tasks(&self.each_number(scope));
        tasks.retain(|task| !self.out.engine.trail.fails(task.is_present));
        if tasks.len() > MAX_ORDERED || !self.affords(tasks.len().pow(2) * VARIABLE_ROOM) {
            self.note_unordered(tasks.iter().copied());
            let poster = &mut Poster { encoder: self, scope };
            return Ok(Timetable::post(tasks, Number::constant(1), poster).is_ok());
        }
        for (index, &a) in tasks.iter().enumerate() {
            self.work.spend(128 * index)?;
            tasks[..index].iter().for_each(|&b| self.order(a, b));
            self.out.followers.push(a.start.view);
        }
        self.out.schedule.tasks.extend(tasks);
        self.own_propagators(&constraint.rule, scope)?;
        Ok(true)
    }

    pub(super) fn note_unordered(&mut self, tasks: impl Iterator<Item = Task>) {
        for task in tasks {
            self.out.schedule.tasks.push(task);
            self.out.schedule.unordered.push(task.start);
        }
    }

    /// One of two tasks ends before the other starts, unless one is absent or takes no time.
    fn order(&mut self, a: Task, b: Task) {
        let [a_first, b_first] = [(a, b), (b, a)].map(|(first, second)| {
            let mut overlap = Sum::between(first.start, second.start);
            overlap.add(1, first.duration);
            overlap
        });
        let empty = [a.duration.at_most(0), b.duration.at_most(0)];
        let absent = [!a.is_present, !b.is_present];
        let never = |lits: [Lit; 2]| lits.iter().all(|&lit| self.out.engine.trail.fails(lit));
        let orders = if !never(empty) {
            let orders = [self.is_at_most_zero(a_first), self.is_at_most_zero(b_first)];
            self.quiet_clause(orders.into_iter().chain(empty).chain(absent));
            orders
        } else if never(absent) {
            let is_a_first = self.boolean();
            self.at_most_zero(is_a_first, a_first);
            self.at_most_zero(!is_a_first, b_first);
            [is_a_first, !is_a_first]
        } else {
            // Neither order holds unless both are present, so the search need not decide it.
            let orders = [a_first, b_first].map(|overlap| {
                let is_first = self.boolean();
                self.at_most_zero(is_first, overlap);
                absent.into_iter().for_each(|it| self.quiet_clause([!is_first, !it]));
                is_first
            });
            self.quiet_clause(orders.map(|it| !it));
            self.quiet_clause(orders.into_iter().chain(absent));
            orders
        };
        let starts = [a.start.view, b.start.view];
        self.out.schedule.orders.extend(orders.map(|lit| Order { starts, lit }));
    }
}
