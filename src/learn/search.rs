//! The learner's loop. Its modes take turns, and share all that they learn.

use super::advised::Advised;
use super::analysis::Analysis;
use super::assuming::blamed;
use super::branching::{Branching, DECAY_TO_OPTIMIZE, DECAY_TO_SATISFY};
use super::cores::Cores;
use super::encode::{Encoding, ROOM, Variable, encode};
use super::engine::{Engine, Lit, MAX_LEARNED, Number};
use super::neighborhoods::{Best, Neighborhoods};
use super::phases::Phases;
use super::priority::Priority;
use super::probing::Probing;
use super::relax::{Relaxation, Rows};
use super::turns::{Mode, Turns};
use crate::base::audit::{HASTE, fired};
use crate::base::random::Random;
use crate::base::work::{Halt, Result, Work};
use crate::domain::{Propagated, Stop, Value, Var};
use crate::model::Model;

/// Runs between restarts have this many conflicts, times Luby's sequence.
const RUN: u64 = 100;
const NEAR_RUN: u64 = 50;
/// A solution that took fewer conflicts than this came easily.
const EASY: u64 = 16;
/// The conflicts between reductions of the learned clauses, which grow slowly.
const REDUCTION: u64 = 1500 >> (HASTE / 2);

pub enum Outcome {
    /// A value for each declared variable.
    Found(Vec<Value>),
    Refuted,
    Paused,
}

pub struct Learner {
    pub(super) model: Model,
    pub(super) engine: Engine,
    pub(super) variables: Vec<Variable>,
    pub(super) objective: Option<Number>,
    /// The rows, until the relaxation is first needed.
    rows: Option<Rows>,
    relaxation: Option<Relaxation>,
    cores: Option<Cores>,
    /// The mode's own bound when its turn began.
    turn_bound: i128,
    probing: Probing,
    advised: Advised,
    analysis: Analysis,
    branching: Branching,
    priority: Priority,
    pub(super) phases: Phases,
    pub(super) neighborhoods: Neighborhoods,
    turns: Turns,
    pub(super) has_tasks: bool,
    pub(super) best: Vec<Value>,
    /// Whether there is a value to beat.
    pub(super) has_target: bool,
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
        let cores = objective.and_then(|it| {
            let (terms, constant) = rows.terms_of(it.view, trail)?;
            Cores::new(it.view, terms, constant, trail)
        });
        let decay = objective.map_or(DECAY_TO_SATISFY, |_| DECAY_TO_OPTIMIZE);
        followers.splice(0..0, objective.map(|it| it.view));
        work.spend(32 * trail.variables())?;
        let mut turns = objective.map_or(Turns::to_satisfy(rows.size()), |_| Turns::to_optimize());
        if !model.advice.is_empty() {
            fired("advised search");
            turns.mode = Mode::Advised;
        }
        Ok(Some(Self {
            branching: Branching::new(trail, &order, &followers, decay),
            phases: Phases::new(&cheap_ends, trail),
            priority: Priority::default(),
            turns,
            has_tasks: !schedule.tasks.is_empty(),
            advised: Advised::new(&model),
            has_target: false,
            model,
            engine,
            variables,
            objective,
            rows: Some(rows),
            relaxation: None,
            cores,
            turn_bound: 0,
            probing: Probing::default(),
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

    pub(super) fn backtrack(&mut self, level: usize) {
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
            if !self.learn_core(work)? {
                self.learn(work)?;
            }
        } else if is_over || self.turn_left() <= 0 {
            self.restart(work)?;
        } else if let (Mode::Cores, Some(cores), 0) =
            (self.turns.mode, &mut self.cores, self.engine.trail.level())
        {
            cores.assume(&mut self.engine, work)?;
        } else if self.relaxation.as_ref().is_none_or(|it| !(it.is_busy && self.is_relaxed())) {
            let Some(lit) = self.decide(work)? else { return Ok(true) };
            self.engine.trail.open_level();
            self.engine.require(lit);
        }
        Ok(false)
    }

    fn turn_left(&self) -> i64 {
        self.turns.left(self.engine.trail.level() > 0)
    }

    /// Whether the relaxation is solved at this node.
    fn is_relaxed(&self) -> bool {
        match self.turns.mode {
            Mode::RelaxedNeighborhood => self.neighborhoods.is_inside(&self.engine.trail),
            mode => mode == Mode::Relaxed,
        }
    }

    fn propagate(&mut self, work: &mut Work) -> Propagated {
        self.engine.propagate(work)?;
        let left = self.turn_left();
        let (true, Some(relaxation), 1..) = (self.is_relaxed(), &mut self.relaxation, left) else {
            return Ok(());
        };
        let outcome = relaxation.propagate(&mut self.engine, work.spent() + left as u64, work);
        let outcome = outcome.and_then(|()| self.engine.propagate(work));
        self.turns.tally.by_relaxation += u64::from(outcome.is_err());
        outcome
    }

    /// False unless the conflict follows from the assumptions alone.
    fn learn_core(&mut self, work: &mut Work) -> Result<bool> {
        let (Mode::Cores, Some(cores), 1..) =
            (self.turns.mode, &mut self.cores, self.engine.trail.level())
        else {
            return Ok(false);
        };
        let Some(core) = blamed(&self.engine, 1, work)? else { return Ok(false) };
        self.branching.backtrack(0, &self.engine.trail);
        self.engine.backtrack(0);
        cores.take_in(core, &mut self.engine, work)?;
        self.branching.add_followers(&self.engine.trail);
        Ok(true)
    }

    fn learn(&mut self, work: &mut Work) -> Result<()> {
        let Some(learned) = self.analysis.learn(&mut self.engine) else {
            self.engine.is_refuted = true;
            return Ok(());
        };
        self.conflicts += 1;
        self.turns.tally.conflicts += 1;
        if self.turns.mode == Mode::Plain {
            self.priority.note_conflict(self.branching.numbers_wait, self.engine.trail.level());
        }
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
            self.reduce(work)?;
        }
        if self.turns.mode.is_near_best() {
            self.neighborhoods.end();
            self.phases.alternate();
        } else if let (Mode::Cores, Some(cores)) = (self.turns.mode, &mut self.cores) {
            cores.end_run(&self.engine.trail);
        }
        if self.turn_left() <= 0 {
            self.next_turn(work)?;
        }
        if self.conflicts >= self.last_found + EASY {
            self.gain = 1;
        }
        self.begin_run(work)
    }

    fn reduce(&mut self, work: &mut Work) -> Result<()> {
        self.reductions += 1;
        self.next_reduction = self.conflicts + REDUCTION + REDUCTION / 10 * self.reductions;
        self.probing.run(&mut self.engine, self.turns.spent, work)?;
        match self.engine.is_refuted {
            true => Ok(()),
            false => work.spend(4 * self.engine.clauses.reduce(&self.engine.trail)?),
        }
    }

    pub(super) fn begin_run(&mut self, work: &mut Work) -> Result<()> {
        if self.turns.mode.is_near_best() {
            let relaxation = self.relaxation.as_ref().filter(|_| self.turns.mode.is_relaxed());
            let fixing = &self.fixing_best();
            let best = Best { values: &self.best, fixing, phases: &self.phases, relaxation };
            self.next_restart = self.conflicts + NEAR_RUN;
            return self.neighborhoods.begin(&self.model, best, work);
        }
        self.runs += 1;
        self.next_restart = self.conflicts + RUN * luby(self.runs);
        Ok(())
    }

    /// Of the objective's view.
    fn own_bound(&self) -> i128 {
        match (self.turns.mode, &self.cores) {
            (Mode::Cores, Some(cores)) => cores.bound(&self.engine.trail),
            _ => self.objective.map_or(0, |it| self.engine.trail.floor(it.view).into()),
        }
    }

    fn next_turn(&mut self, work: &mut Work) -> Result<()> {
        let gain = self.own_bound() - self.turn_bound;
        let most = self.objective.map_or(0, |it| self.engine.trail.high(it.view));
        self.turns.tally.closed = gain as f64 / (i128::from(most) - self.turn_bound).max(1) as f64;
        if let (Mode::Cores, Some(cores), 1..) = (self.turns.mode, &mut self.cores, gain) {
            cores.post(&mut self.engine, work)?;
        }
        let relaxation = self.relaxation.as_mut().filter(|_| self.turns.mode == Mode::Relaxed);
        if let Some(relaxation) = relaxation {
            self.turns.tally.is_climbing = relaxation.is_climbing();
            self.turns.tally.closed += relaxation.closed_by_cuts();
        }
        let has_best = self.phases.has_best();
        self.turns.advance(|mode| match mode {
            Mode::Plain => true,
            Mode::Relaxed => self.rows.is_some() || self.relaxation.is_some(),
            Mode::Neighborhood => has_best,
            Mode::RelaxedNeighborhood => {
                has_best
                    && !self.has_tasks
                    && self.relaxation.as_ref().is_some_and(Relaxation::has_solved_root)
            }
            Mode::Cores => has_best && self.cores.as_ref().is_some_and(Cores::has_room),
            Mode::InOrder => !has_best && self.model.advice.is_empty(),
            Mode::Advised => !self.model.advice.is_empty(),
        });
        self.turn_bound = self.own_bound();
        let wait = self.priority.numbers_wait(self.turns.mode == Mode::Plain, self.turns.spent);
        work.spend(self.branching.let_numbers_wait(wait))?;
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
        let mode = self.turns.mode;
        let mut cost = 16;
        let is_relaxed = self.is_relaxed();
        let probed_objective = self
            .objective
            .filter(|it| self.gain > 1 && trail.level() == 0 && !trail.is_fixed(it.view));
        let lit = probed_objective
            .map(|it| {
                it.at_most(trail.max(it) - self.gain.min((trail.max(it) - trail.min(it) + 1) / 2))
            })
            .or_else(|| {
                mode.is_ordered().then(|| self.advised.decide(&self.variables, trail, &mut cost))?
            })
            .or_else(|| mode.is_near_best().then(|| self.neighborhoods.decide(trail))?)
            .or_else(|| {
                let relaxed = self.relaxation.as_mut().filter(|_| is_relaxed)?;
                // Neither way of choosing is the better one on most models.
                match self.phases.has_best() && self.objective.is_some() && self.runs % 2 == 1 {
                    true => relaxed.branch(trail),
                    false => relaxed.dive(trail, |view| self.branching.activity(view)),
                }
            })
            .or_else(|| {
                let relaxed = self.relaxation.as_ref().filter(|_| is_relaxed);
                let view = self.branching.choose(trail, &mut cost)?;
                let preferred =
                    relaxed.and_then(|it| it.value(view)).map(|value| value.round() as i64);
                let preferred =
                    preferred.or(self.phases.preferred_value(view, mode.is_near_best()));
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
        if let (Mode::Cores, Some(cores)) = (self.turns.mode, &mut self.cores) {
            cores.widen(trail);
        }
        if self.rows.is_some() || self.turns.mode == Mode::InOrder {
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
