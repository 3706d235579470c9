//! An assignment made one move at a time, with the domains that the textbook would show.

use std::sync::Arc;

use crate::domain::{Bitsets, Cause, Store, Trailed, Value, Var};
use crate::model::Model;
use crate::propagate::{arc, forward};
use crate::work::{Result, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inference {
    None,
    Forward,
    Arc,
}

#[derive(Clone)]
pub struct Stepper {
    pub model: Arc<Model>,
    inference: Inference,
    /// Always at least forward checked, so it holds just the values that may be assigned.
    legal: Trailed,
    /// The domains to show, where those prune less: no inference, or quiet constraints.
    shown: Option<Trailed>,
    assignment: Vec<Option<u32>>,
    /// Each move's variable, and whether a domain was wiped out before it.
    moves: Vec<(Var, bool)>,
    wiped: bool,
}

impl Stepper {
    /// Applies unary constraints and `givens`. Also gives the index of the first given that is
    /// ruled out, if any; the stepper then holds those before it.
    pub fn new(
        model: Arc<Model>,
        inference: Inference,
        givens: &[(Var, Value)],
        work: &mut Work,
    ) -> Result<(Self, Option<usize>)> {
        let mut legal = Trailed::new(model.declared_domains());
        for (index, constraint) in model.constraints().iter().enumerate() {
            legal.cause = Cause::Breaks(index as u32);
            forward::check_unary(&model, constraint, &mut legal, work)?;
        }
        let prunes_less =
            inference == Inference::None || model.constraints().iter().any(|c| c.quiet);
        let shown = prunes_less.then(|| legal.clone());
        let assignment = vec![None; model.variables()];
        let mut this =
            Self { model, inference, legal, shown, assignment, moves: vec![], wiped: false };
        for (index, &(var, value)) in givens.iter().enumerate() {
            if !this.legal.contains(var, value) {
                return Ok((this, Some(index)));
            }
            this.place(var, value, work)?;
        }
        if inference == Inference::Arc && this.wiped_out().is_empty() {
            arc::propagate(
                &this.model,
                &this.assignment,
                0..this.model.variables(),
                &mut this.legal,
                work,
            )?;
        }
        this.wiped = !this.wiped_out().is_empty();
        Ok((this, None))
    }

    /// Assigns a legal value to an unassigned variable.
    pub fn assign(&mut self, var: Var, value: Value, work: &mut Work) -> Result<()> {
        self.save(var);
        self.infer(var, value, work).inspect_err(|_| {
            self.undo();
        })
    }

    /// How many legal values of other variables the move would directly rule out.
    pub fn rules_out(&mut self, var: Var, value: Value, work: &mut Work) -> Result<u64> {
        self.save(var);
        let placed = self.place(var, value, work);
        let pruned = self.legal.recent().iter().map(|change| change.pruned()).sum();
        self.undo();
        placed.map(|()| pruned)
    }

    fn save(&mut self, var: Var) {
        self.moves.push((var, self.wiped));
        self.legal.save();
        self.shown.iter_mut().for_each(Trailed::save);
    }

    fn infer(&mut self, var: Var, value: Value, work: &mut Work) -> Result<()> {
        self.place(var, value, work)?;
        let wipes = |store: &Trailed| store.recent().iter().any(|change| change.left() == 0);
        if self.inference == Inference::Arc && !self.wiped && !wipes(&self.legal) {
            let changed: Vec<_> = self.legal.recent().iter().map(|change| change.var()).collect();
            arc::propagate(
                &self.model,
                &self.assignment,
                changed.into_iter(),
                &mut self.legal,
                work,
            )?;
        }
        self.wiped |= wipes(self.shown());
        Ok(())
    }

    fn place(&mut self, var: Var, value: Value, work: &mut Work) -> Result<()> {
        self.assignment[var] = Some(value as u32);
        self.legal.check_room()?;
        for store in std::iter::once(&mut self.legal).chain(&mut self.shown) {
            store.cause = Cause::Assigned;
            store.fix(var, value);
        }
        let is_assigned = |var: Var| self.assignment[var].is_some();
        for &place in self.model.uses(var) {
            forward::check(&self.model, place, is_assigned, &mut self.legal, work)?;
            let quiet = self.model.constraints()[place.constraint].quiet;
            if let Some(shown) = &mut self.shown
                && !quiet
                && self.inference != Inference::None
            {
                forward::check(&self.model, place, is_assigned, shown, work)?;
            }
        }
        work.spend(1)
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<(Var, Value)> {
        let (var, wiped) = self.moves.pop()?;
        self.wiped = wiped;
        self.legal.restore();
        self.shown.iter_mut().for_each(Trailed::restore);
        Some((var, self.assignment[var].take()? as Value))
    }

    pub fn last_moved(&self) -> Option<Var> {
        self.moves.last().map(|&(var, _)| var)
    }

    pub fn legal(&self) -> &Trailed {
        &self.legal
    }

    pub fn shown(&self) -> &Trailed {
        self.shown.as_ref().unwrap_or(&self.legal)
    }

    pub fn assignment(&self) -> &[Option<u32>] {
        &self.assignment
    }

    pub fn value(&self, var: Var) -> Option<Value> {
        self.assignment[var].map(|value| value as Value)
    }

    pub fn is_dead_end(&self) -> bool {
        self.wiped
    }

    pub fn wiped_out(&self) -> Vec<Var> {
        (0..self.model.variables()).filter(|&var| self.shown().size(var) == 0).collect()
    }

    /// The domains as the lab prints them: empty for an assigned variable.
    pub fn printed(&self) -> Bitsets {
        let mut domains = self.shown().bitsets().clone();
        let assigned = (0..self.model.variables()).filter(|&var| self.assignment[var].is_some());
        assigned.for_each(|var| domains.set(var, &[]));
        domains
    }
}
