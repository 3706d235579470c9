//! The learner's loop. Its modes take turns, and share all that they learn.

use super::analysis::Analysis;
use super::branching::Branching;
use super::encode::{Encoding, ROOM, Variable, encode};
use super::engine::{Engine, Lit, MAX_LEARNED, Number, Reason, View};
use super::neighborhoods::{Best, Neighborhoods};
use super::phases::Phases;
use super::relax::{Relaxation, Rows};
use super::turns::{Mode, Turns};
use crate::base::random::Random;
use crate::base::work::{Halt, Result, Work};
use crate::domain::{Propagated, Stop, Value, Var};
use crate::model::{Derivation, Model};

/// Runs between restarts have this many conflicts, times Luby's sequence.
const RUN: u64 = 100;
const NEAR_RUN: u64 = 50;
/// A solution that took fewer conflicts than this came easily.
const EASY: u64 = 16;
/// The conflicts between reductions of the learned clauses, which grow slowly.
const REDUCTION: u64 = 1000;

pub enum Outcome {
    /// A value for each declared variable.
    Found(Vec<Value>),
    Refuted,
    Paused,
}

pub struct Learner {
    model: Model,
    engine: Engine,
    variables: Vec<Variable>,
    objective: Option<Number>,
    /// The rows, until the relaxation is first needed.
    rows: Option<Rows>,
    relaxation: Option<Relaxation>,
    analysis: Analysis,
    branching: Branching,
    phases: Phases,
    neighborhoods: Neighborhoods,
    turns: Turns,
    has_tasks: bool,
    best: Vec<Value>,
    /// The value to beat.
    target: Option<i64>,
    conflicts: u64,
    runs: u64,
    reductions: u64,
    /// The conflicts at which these are due, or happened.
    next_restart: u64,
    pub(super) next_reduction: u64,
    last_found: u64,
    /// While solutions come easily, the gain that is asked for doubles.
    gain: i64,
}

/// 1, 1, 2, 1, 1, 2, 4, ...
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

impl Learner {
    /// `None` if there is plainly no solution. The model's formulas are expanded.
    pub fn new(
        model: Model,
        givens: &[(Var, Value)],
        objective: Option<Var>,
        seed: u64,
        work: &mut Work,
    ) -> Result<Option<Self>> {
        let Some(encoding) = encode(&model, givens, objective, ROOM, work)? else {
            return Ok(None);
        };
        let Encoding { engine, variables, rows, mut followers, objective, schedule } = encoding;
        let trail = &engine.trail;
        let cheap_ends = objective.map_or(Vec::new(), |it| rows.cheap_ends(it.view, trail));
        let mut order = cheap_ends.clone();
        variables[..model.declared_variables()]
            .iter()
            .for_each(|variable| order.extend(variable.first_tries(trail)));
        if seed > 0 {
            Random::new(seed).shuffle(&mut order);
        }
        followers.splice(0..0, objective.map(|it| it.view));
        work.spend(32 * trail.variables())?;
        Ok(Some(Self {
            branching: Branching::new(trail, &order, &followers),
            phases: Phases::new(&cheap_ends, trail),
            turns: objective.map_or(Turns::to_satisfy(rows.size()), |_| Turns::to_optimize()),
            has_tasks: !schedule.tasks.is_empty(),
            target: None,
            model,
            engine,
            variables,
            objective,
            rows: Some(rows),
            relaxation: None,
            analysis: Analysis::default(),
            neighborhoods: Neighborhoods::new(schedule, seed),
            best: Vec::new(),
            conflicts: 0,
            runs: 1,
            reductions: 0,
            next_restart: RUN,
            next_reduction: REDUCTION,
            last_found: 0,
            gain: 1,
        }))
    }

    /// Until there are conflicts, these values are tried before all others.
    pub fn follow(&mut self, hint: &[(Var, Value)]) {
        for &(var, value) in hint {
            let lits = self.variables[var].fixing(self.model.number(var, value));
            lits.into_iter().for_each(|lit| self.branching.prefer(lit));
        }
    }

    /// No solution that still counts has a lower objective.
    pub fn bound(&self) -> Option<i64> {
        self.objective.map(|it| self.engine.trail.floor(it.view) + it.offset)
    }

    /// From now on, only solutions that are better than this one count.
    pub fn beat(&mut self, solution: &[Value], value: i64, work: &mut Work) -> Result<()> {
        let is_first = self.target.replace(value).is_none();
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
            self.shave_objective(work)?;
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
        self.engine.is_refuted |= !Stop::survived(self.engine.propagate(work))?;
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
            self.engine.is_refuted |= !Stop::survived(self.engine.propagate(work))?;
            let low = self.engine.trail.min(objective);
            if self.engine.is_refuted || low >= high {
                return Ok(());
            }
            let middle = low + (high - low) / 2;
            self.engine.trail.open_level();
            let is_set = self.engine.trail.set(objective.at_most(middle), Reason::Decision).is_ok();
            let may_hold = is_set && Stop::survived(self.engine.propagate(work))?;
            self.backtrack(0);
            match may_hold {
                true => high = middle,
                false => self.engine.require(objective.at_least(middle + 1)),
            }
        }
    }

    /// From now on, no solution has these values for these variables.
    pub fn forbid(&mut self, vars: &[Var], values: &[Value], work: &mut Work) -> Result<()> {
        self.backtrack(0);
        let fixing = |(&var, &value): (&Var, &Value)| {
            self.variables[var].fixing(self.model.number(var, value))
        };
        let mut clause = vars.iter().zip(values).flat_map(fixing).map(|lit| !lit).collect();
        self.engine.add_clause(&mut clause);
        work.spend(64 + 16 * vars.len())?;
        self.engine.make_room()
    }

    /// The literals that give each declared variable its value in the best solution.
    fn fixing_best(&self) -> Vec<[Lit; 2]> {
        let values = self.best.iter().enumerate();
        values
            .map(|(var, &value)| self.variables[var].fixing(self.model.number(var, value)))
            .collect()
    }

    /// Goes to another search's solution, to see what the engine's own variables are there.
    fn visit_best(&mut self, work: &mut Work) -> Result<()> {
        self.backtrack(0);
        self.engine.is_refuted |= !Stop::survived(self.engine.propagate(work))?;
        self.engine.trail.open_level();
        let mut lits = self.fixing_best().into_iter().flatten();
        if lits.all(|lit| self.engine.trail.set(lit, Reason::Decision).is_ok()) {
            Stop::survived(self.engine.propagate(work))?;
        }
        self.phases.keep_as_best(&self.engine.trail);
        Ok(())
    }

    fn backtrack(&mut self, level: usize) {
        self.branching.backtrack(level, &self.engine.trail);
        self.engine.backtrack(level);
    }

    /// Searches on until the meter says `until`. After an error it cannot go on.
    pub fn run(&mut self, until: u64, work: &mut Work) -> Result<Outcome> {
        while !self.engine.is_refuted {
            let start = work.spent();
            if start >= until {
                return Ok(Outcome::Paused);
            }
            let is_solved = self.step(work)?;
            self.turns.charge(work.spent() - start);
            if is_solved {
                return self.keep_solution().map(Outcome::Found);
            }
        }
        Ok(Outcome::Refuted)
    }

    /// One conflict, restart or decision; true if there is nothing left to decide.
    fn step(&mut self, work: &mut Work) -> Result<bool> {
        self.engine.make_room()?;
        let is_over = self.conflicts >= self.next_restart || self.neighborhoods.is_exhausted();
        if !Stop::survived(self.propagate(work))? {
            self.learn(work)?;
        } else if is_over || self.turn_left() <= 0 {
            self.restart(work)?;
        } else if self.relaxed().is_none_or(|it| !it.is_busy) {
            let Some(lit) = self.decide(work)? else { return Ok(true) };
            self.engine.trail.open_level();
            self.engine.require(lit);
        }
        Ok(false)
    }

    fn turn_left(&self) -> i64 {
        self.turns.left(self.objective.is_some() && self.engine.trail.level() > 0)
    }

    fn relaxed(&self) -> Option<&Relaxation> {
        self.relaxation.as_ref().filter(|_| self.turns.mode == Mode::Relaxed)
    }

    fn propagate(&mut self, work: &mut Work) -> Propagated {
        self.engine.propagate(work)?;
        let bound = self.bound();
        let left = self.turn_left();
        let (Mode::Relaxed, Some(relaxation), 1..) = (self.turns.mode, &mut self.relaxation, left)
        else {
            return Ok(());
        };
        let outcome = relaxation.propagate(&mut self.engine, work.spent() + left as u64, work);
        let outcome = outcome.and_then(|()| self.engine.propagate(work));
        self.turns.tally.by_relaxation += u64::from(outcome.is_err());
        self.turns.tally.has_raised_bound |= self.bound() > bound;
        outcome
    }

    fn learn(&mut self, work: &mut Work) -> Result<()> {
        let Some(learned) = self.analysis.learn(&mut self.engine) else {
            self.engine.is_refuted = true;
            return Ok(());
        };
        self.conflicts += 1;
        self.turns.tally.conflicts += 1;
        let undone =
            self.engine.trail.events.len() - self.engine.trail.end_of(learned.backjump_level);
        self.phases.note_conflict(&self.engine.trail);
        self.branching.bump(&self.analysis.involved);
        self.backtrack(learned.backjump_level);
        self.engine.assert_clause(&self.analysis.clause, learned.glue);
        if self.engine.clauses.learned_lits > MAX_LEARNED {
            self.next_reduction = 0;
        }
        self.next_restart = self.next_restart.min(self.next_reduction);
        work.spend(64 + self.analysis.cost + 4 * undone)
    }

    fn restart(&mut self, work: &mut Work) -> Result<()> {
        work.spend(64 + 4 * self.engine.trail.events.len())?;
        self.backtrack(0);
        if self.conflicts >= self.next_reduction {
            self.reductions += 1;
            self.next_reduction = self.conflicts + REDUCTION + REDUCTION / 10 * self.reductions;
            work.spend(4 * self.engine.clauses.reduce(&self.engine.trail)?)?;
        }
        if self.turns.mode == Mode::Neighborhood {
            self.neighborhoods.end();
            self.phases.alternate();
        }
        if self.turn_left() <= 0 {
            self.next_turn(work)?;
        }
        if self.conflicts >= self.last_found + EASY {
            self.gain = 1;
        }
        self.begin_run(work)
    }

    fn begin_run(&mut self, work: &mut Work) -> Result<()> {
        if self.turns.mode == Mode::Neighborhood {
            let best =
                Best { values: &self.best, fixing: &self.fixing_best(), phases: &self.phases };
            self.next_restart = self.conflicts + NEAR_RUN;
            return self.neighborhoods.begin(&self.model, best, work);
        }
        self.runs += 1;
        self.next_restart = self.conflicts + RUN * luby(self.runs);
        Ok(())
    }

    fn next_turn(&mut self, work: &mut Work) -> Result<()> {
        self.turns.advance(|mode| match mode {
            Mode::Relaxed => self.rows.is_some() || self.relaxation.is_some(),
            _ => self.phases.has_best(),
        });
        if self.turns.mode == Mode::Plain {
            self.phases.alternate();
        } else if let Some(rows) = self.rows.take_if(|_| self.turns.mode == Mode::Relaxed) {
            self.relaxation =
                Relaxation::new(rows, self.objective.map(|it| it.view), &self.engine, work)?;
        }
        Ok(())
    }

    fn decide(&mut self, work: &mut Work) -> Result<Option<Lit>> {
        let trail = &self.engine.trail;
        let is_lns = self.turns.mode == Mode::Neighborhood;
        let mut cost = 16;
        let relaxed = self.relaxation.as_ref().filter(|_| self.turns.mode == Mode::Relaxed);
        let probed_objective = self
            .objective
            .filter(|it| self.gain > 1 && trail.level() == 0 && !trail.is_fixed(it.view));
        let lit = probed_objective
            .map(|it| {
                it.at_most(trail.max(it) - self.gain.min((trail.max(it) - trail.min(it) + 1) / 2))
            })
            .or_else(|| is_lns.then(|| self.neighborhoods.decide(trail))?)
            .or_else(|| relaxed?.branch(trail, |view: View| self.branching.activity(view)))
            .or_else(|| {
                let view = self.branching.choose(trail, &mut cost)?;
                let preferred =
                    relaxed.and_then(|it| it.value(view)).map(|value| value.round() as i64);
                let preferred = preferred.or(self.phases.preferred_value(view, is_lns));
                Some(self.branching.toward(view, preferred, trail))
            });
        work.spend(cost).map(|()| lit)
    }

    fn keep_solution(&mut self) -> Result<Vec<Value>> {
        let trail = &self.engine.trail;
        let is_easy =
            self.conflicts < std::mem::replace(&mut self.last_found, self.conflicts) + EASY;
        let gap = self.objective.map_or(0, |it| trail.low(it.view) - trail.floor(it.view));
        self.gain = if is_easy { self.gain.saturating_mul(2).max(gap / 8) } else { 1 };
        self.turns.tally.solutions += 1;
        if self.rows.is_some() {
            // The relaxation comes next, since its bound may settle the matter.
            self.turns.cut_short();
        }
        self.phases.keep_as_best(trail);
        let value = |var| self.model.values(var).find(self.variables[var].value(trail));
        self.best = (0..self.model.declared_variables())
            .map(value)
            .collect::<Option<_>>()
            .ok_or(Halt::Fault)?;
        Ok(self.best.clone())
    }
}
