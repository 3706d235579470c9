//! The moves made on a stepper, which can be wound to the moment after any of them.

use super::stepper::Stepper;
use crate::domain::{Value, Var};
use crate::work::{Result, Work};

/// An assignment, or `None` for an undo.
pub type Move = Option<(Var, Value)>;

#[derive(Clone, Copy)]
pub struct Step {
    pub var: Var,
    pub value: Value,
    pub is_undo: bool,
    /// The step that made the newest assignment standing after this one.
    top: Option<usize>,
    /// For an assignment: the one it extends, and how many stand below it.
    parent: Option<usize>,
    depth: usize,
}

#[derive(Clone)]
pub struct History {
    steps: Vec<Step>,
    stepper: Stepper,
    /// The steps whose assignments the stepper holds now.
    path: Vec<usize>,
}

impl History {
    pub fn new(stepper: Stepper) -> Self {
        Self { steps: Vec::new(), stepper, path: Vec::new() }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Adds a move without making it; false for an undo with nothing to undo.
    pub fn record(&mut self, made: Move) -> bool {
        let top = self.steps.last().and_then(|step| step.top);
        let below = top.map(|top| self.steps[top]);
        self.steps.push(match (made, below) {
            (Some((var, value)), _) => {
                let depth = below.map_or(0, |below| below.depth + 1);
                Step { var, value, is_undo: false, top: Some(self.steps.len()), parent: top, depth }
            }
            (None, Some(undone)) => Step { is_undo: true, top: undone.parent, ..undone },
            (None, None) => return false,
        });
        true
    }

    /// Makes a legal move after the last step and records it, or does neither.
    pub fn assign(&mut self, var: Var, value: Value, work: &mut Work) -> Result<()> {
        self.after(self.steps.len(), work)?;
        self.stepper.assign(var, value, work)?;
        let model = &self.stepper.model;
        let touched = model.uses(var).iter().map(|place| place.constraint);
        if let Err(halt) = model.raise_errors(touched, |var| self.stepper.value(var), work) {
            self.stepper.undo();
            return Err(halt);
        }
        self.path.push(self.steps.len());
        self.record(Some((var, value)));
        Ok(())
    }

    /// The stepper after the first `steps` steps. Only the moves that differ are replayed.
    pub fn after(&mut self, steps: usize, work: &mut Work) -> Result<&Stepper> {
        let mut top = self.steps[..steps].last().and_then(|step| step.top);
        let mut missing = Vec::new();
        while let Some(index) = top.filter(|i| self.path.get(self.steps[*i].depth) != Some(i)) {
            missing.push(index);
            top = self.steps[index].parent;
        }
        for _ in self.path.drain(top.map_or(0, |top| self.steps[top].depth + 1)..) {
            self.stepper.undo();
        }
        for index in missing.into_iter().rev() {
            self.stepper.assign(self.steps[index].var, self.steps[index].value, work)?;
            self.path.push(index);
        }
        Ok(&self.stepper)
    }
}
