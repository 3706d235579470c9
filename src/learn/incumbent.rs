//! What the learner makes of a best solution, which may be its own or another search's.

use super::Learner;
use super::assuming::{holds_with, settle};
use super::engine::{Lit, Reason};
use crate::base::audit::fired;
use crate::base::work::{Result, Work};
use crate::domain::{Stop, Value, Var};
use crate::model::Derivation;

impl Learner {
    /// From now on, only solutions that are better than this one count.
    pub fn beat(&mut self, solution: &[Value], value: i64, work: &mut Work) -> Result<()> {
        let is_first = !std::mem::replace(&mut self.has_target, true);
        if self.best != solution {
            self.best = solution.to_vec();
            self.visit_best(work)?;
        }
        if is_first {
            self.neighborhoods.free = self.free_variables(work)?;
        }
        self.backtrack(0);
        self.objective.into_iter().for_each(|it| self.engine.require(it.at_most(value - 1)));
        if is_first && self.has_tasks {
            self.engine.trail.is_thorough = true;
            self.shave_objective(work)?;
            self.engine.trail.is_thorough = false;
        }
        self.begin_run(work)
    }

    /// The declared variables that no equation gives. Those of one size are left out too if, in the
    /// best solution, the narrower ones settle them all, as the items' bins settle the loads.
    fn free_variables(&mut self, work: &mut Work) -> Result<Vec<Var>> {
        let sources = Derivation::of(&self.model, work)?.sources;
        let sized = (0..self.model.declared_variables()).map(|var| (self.model.size(var), var));
        let mut sized: Vec<_> =
            sized.filter(|&(size, var)| size > 1 && sources[var].is_none()).collect();
        sized.sort_unstable();
        let fixing = self.fixing_best();
        let mut free = Vec::new();
        self.backtrack(0);
        settle(&mut self.engine, work)?;
        self.engine.trail.open_level();
        let mut is_sound = true;
        for alike in sized.chunk_by(|(size, _), (other, _)| size == other) {
            let vars = alike.iter().map(|&(_, var)| var);
            let mut lits = vars.clone().flat_map(|var| fixing[var]);
            if !is_sound || !lits.clone().all(|lit| self.engine.trail.holds(lit)) {
                free.extend(vars);
                is_sound = is_sound
                    && lits.all(|lit| self.engine.trail.set(lit, Reason::Decision).is_ok())
                    && Stop::survived(self.engine.propagate(work))?;
            }
        }
        free.sort_unstable();
        Ok(free)
    }

    /// Raises the bound as far as propagation alone refutes, which is how a machine's load or a
    /// resource's energy comes to bound the end of a schedule.
    fn shave_objective(&mut self, work: &mut Work) -> Result<()> {
        let Some(objective) = self.objective else { return Ok(()) };
        let mut high = self.engine.trail.max(objective);
        loop {
            settle(&mut self.engine, work)?;
            let low = self.engine.trail.min(objective);
            if self.engine.is_refuted || low >= high {
                return Ok(());
            }
            let middle = low + (high - low) / 2;
            let may_hold = holds_with(&mut self.engine, objective.at_most(middle), work)?;
            self.backtrack(0);
            match may_hold {
                true => high = middle,
                false => {
                    fired("shaved objective");
                    self.engine.require(objective.at_least(middle + 1));
                }
            }
        }
    }

    /// The literals that give each declared variable its value in the best solution.
    pub(super) fn fixing_best(&self) -> Vec<[Lit; 2]> {
        let values = self.best.iter().enumerate();
        values
            .map(|(var, &value)| self.variables[var].fixing(self.model.number(var, value)))
            .collect()
    }

    /// Goes to another search's solution, to see what the engine's own variables are there.
    fn visit_best(&mut self, work: &mut Work) -> Result<()> {
        self.backtrack(0);
        settle(&mut self.engine, work)?;
        self.engine.trail.open_level();
        let mut lits = self.fixing_best().into_iter().flatten();
        if lits.all(|lit| self.engine.trail.set(lit, Reason::Decision).is_ok()) {
            Stop::survived(self.engine.propagate(work))?;
        }
        self.phases.keep_as_best(&self.engine.trail);
        Ok(())
    }
}
