//! The learner's loop. Three ways to search take turns, by work done, and share what they learn.

use super::analysis::Analysis;
use super::branching::Branching;
use super::encode::{Encoding, ROOM, Variable, encode};
use super::engine::{Engine, Lit, MAX_LEARNED, Number, Reason, View};
use super::neighborhoods::Neighborhoods;
use super::relax::{Relaxation, Rows};
use crate::base::work::{Halt, Result, Work};
use crate::domain::{Propagated, Stop, Value, Var};
use crate::model::Model;

pub fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|it| it.parse().ok()).unwrap_or(default)
}

/// The work in the first turn of each way. Later turns are longer.
const FIRST_TURN: u64 = 1 << 18;
/// Runs between restarts have this many conflicts, times Luby's sequence.
const RUN: u64 = 100;
const NEAR_RUN: u64 = 50;
/// A solution that took fewer conflicts than this came easily.
const EASY: u64 = 16;
const FIRST_REDUCTION: u64 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Plain,
    /// With the relaxation solved at each node, and followed.
    Relaxed,
    /// Near the best solution.
    Near,
}

pub enum Outcome {
    /// A value for each declared variable.
    Found(Vec<Value>),
    Refuted,
    Paused,
}

pub struct Learner {
    model: Model,
    pub(super) engine: Engine,
    pub(super) variables: Vec<Variable>,
    objective: Option<Number>,
    /// The rows, until the relaxation is first needed.
    rows: Option<Rows>,
    relaxation: Option<Relaxation>,
    pub(super) analysis: Analysis,
    branching: Branching,
    neighborhoods: Neighborhoods,
    /// The best solution, and each engine variable's value in it.
    solution: Vec<Value>,
    best: Vec<i64>,
    /// Until there is one: their values on the longest trail that met no conflict.
    target: Vec<i64>,
    deepest: usize,
    way: Way,
    /// The work that each way has had, in proportion to its share, and what is left of this turn.
    accounts: [f64; 3],
    shares: [f64; 3],
    turn_left: i64,
    turn: u64,
    /// This turn's conflicts, and those of them that the relaxation found.
    tally: (u64, u64),
    pub(super) conflicts: u64,
    runs: u64,
    next_restart: u64,
    pub(super) next_reduction: u64,
    reductions: u64,
    /// While solutions come easily, the gain that is asked for doubles.
    gain: i64,
    last_found: u64,
    decay: f64,
    steady: bool,
    run: u64,
    reduce: u64,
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
    pub fn new(model: Model, givens: &[(Var, Value)], objective: Option<Var>, seed: u64, work: &mut Work) -> Result<Option<Self>> {
        let Some(encoding) = encode(&model, givens, objective, ROOM, work)? else { return Ok(None) };
        let Encoding { engine, variables, rows, mut followers, objective } = encoding;
        let trail = &engine.trail;
        let mut order = Vec::new();
        for variable in &variables[..model.declared_variables()] {
            match (&variable.spelling, variable.number) {
                (Some(spelling), _) => order.extend(spelling.iter().map(|it| it.1)),
                (_, number) => order.extend(number.map(|it| it.at_most(trail.min(it)))),
            }
        }
        if seed > 0 {
            crate::base::random::Random::new(seed).shuffle(&mut order);
        }
        followers.splice(0..0, objective.map(|it| it.view));
        work.spend(32 * trail.variables())?;
        if knob("TRACE", 0.0) > 0.0 { eprintln!("encoded {} vars at {}", trail.variables(), work.spent()); }
        Ok(Some(Self {
            branching: Branching::new(trail, &order, &followers),
            model,
            engine,
            variables,
            objective,
            relaxation: None,
            analysis: Analysis::default(),
            neighborhoods: Neighborhoods::new(seed),
            solution: Vec::new(),
            best: Vec::new(),
            way: Way::Plain,
            // Setting the relaxation up waits until it would be a small part of the work.
            accounts: [0.0, if objective.is_some() { 0.0 } else { 64.0 * rows.size() as f64 }, 0.0],
            rows: Some(rows),
            target: Vec::new(),
            deepest: 0,
            shares: [knob("PLAIN", 1.0), knob("LP", if objective.is_some() { 1.0 } else { 0.25 }), knob("NEAR", 0.25)],
            turn_left: FIRST_TURN as i64,
            turn: FIRST_TURN,
            tally: (0, 0),
            conflicts: 0,
            runs: 1,
            next_restart: RUN,
            next_reduction: FIRST_REDUCTION,
            reductions: 0,
            gain: 1,
            last_found: 0,
            steady: false,
            run: knob("RUN", 100.0) as u64,
            reduce: knob("RED", 2000.0) as u64,
            decay: knob("DECAY", 0.95),
        }))
    }

    /// No solution that is still looked for has a lower objective.
    pub fn bound(&self) -> Option<i64> {
        self.objective.map(|it| self.engine.trail.floor(it.view) + it.offset)
    }

    /// From now on, only solutions that are better than this one count.
    pub fn beat(&mut self, solution: &[Value], value: i64, work: &mut Work) -> Result<()> {
        if self.solution != solution {
            self.solution = solution.to_vec();
            self.visit_solution(work)?;
        }
        self.backtrack(0);
        self.objective.into_iter().for_each(|it| self.engine.require(it.at_most(value - 1)));
        self.begin_run(work)
    }

    fn fixing(&self, var: Var) -> [Lit; 2] {
        self.variables[var].fixing(self.model.number(var, self.solution[var]))
    }

    /// Goes to another search's solution, to see what the engine's own variables are there.
    fn visit_solution(&mut self, work: &mut Work) -> Result<()> {
        self.backtrack(0);
        self.engine.is_refuted |= !Stop::survived(self.engine.propagate(work))?;
        self.engine.trail.open_level();
        let lits: Vec<_> = (0..self.solution.len()).flat_map(|var| self.fixing(var)).collect();
        if lits.into_iter().all(|lit| self.engine.trail.set(lit, Reason::Decision).is_ok()) {
            Stop::survived(self.engine.propagate(work))?;
        }
        self.keep_bounds_as_best();
        Ok(())
    }

    fn keep_bounds_as_best(&mut self) {
        let trail = &self.engine.trail;
        self.best = (0..trail.variables()).map(|var| trail.low(View::of(var))).collect();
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
            self.turn_left -= (work.spent() - start) as i64;
            self.accounts[self.way as usize] += (work.spent() - start) as f64 / self.shares[self.way as usize];
            if is_solved {
                // The relaxation comes next, since its bound may settle it.
                self.turn_left *= i64::from(self.rows.is_none());
                return self.keep_solution().map(Outcome::Found);
            }
        }
        if knob("TRACE", 0.0) > 0.0 { eprintln!("refuted after {} conflicts at {}", self.conflicts, work.spent()); }
        Ok(Outcome::Refuted)
    }

    /// One conflict, restart or decision; true if there is nothing left to decide.
    pub(super) fn step(&mut self, work: &mut Work) -> Result<bool> {
        if !Stop::survived(self.propagate(work))? {
            self.learn(work)?;
        } else if self.conflicts >= self.next_restart || self.turn_left <= 0 || self.neighborhoods.is_exhausted(&self.engine.trail) {
            self.restart(work)?;
        } else {
            let Some(lit) = self.decide(work)? else { return Ok(true) };
            self.engine.trail.open_level();
            self.engine.require(lit);
        }
        Ok(false)
    }

    fn propagate(&mut self, work: &mut Work) -> Propagated {
        self.engine.propagate(work)?;
        if let (Way::Relaxed, Some(relaxation)) = (self.way, &mut self.relaxation) {
            let until = work.spent() + self.turn_left.max(0) as u64;
            let outcome = relaxation.propagate(&mut self.engine, until, work).and_then(|()| self.engine.propagate(work));
            self.tally.1 += u64::from(outcome.is_err());
            return outcome;
        }
        Ok(())
    }

    fn learn(&mut self, work: &mut Work) -> Result<()> {
        let Some(lesson) = self.analysis.learn(&mut self.engine) else {
            self.engine.is_refuted = true;
            return Ok(());
        };
        (self.conflicts, self.tally.0) = (self.conflicts + 1, self.tally.0 + 1);
        let undone = self.engine.trail.events.len() - self.engine.trail.end_of(lesson.level);
        let calm = self.engine.trail.end_of(self.engine.trail.level() - 1);
        if self.is_steady() && calm > self.deepest {
            self.deepest = calm;
            self.target.resize(self.engine.trail.variables(), i64::MIN);
            for lit in self.engine.trail.events[..calm].iter().map(|event| event.lit) {
                self.target[lit.view.var()] = lit.bound * lit.view.sign();
            }
        }
        self.branching.bump(&self.analysis.involved, self.decay);
        self.backtrack(lesson.level);
        let (clause, engine) = (&self.analysis.clause, &mut self.engine);
        let reason = match clause[..] {
            [_] => Reason::Decision,
            [a, b] => {
                engine.add_pair(a, b);
                Reason::Lit(!b)
            }
            _ => Reason::Clause(engine.clauses.add(clause, lesson.glue)),
        };
        engine.is_refuted |= engine.trail.set(clause[0], reason).is_err();
        if engine.clauses.learned_lits > MAX_LEARNED {
            self.next_reduction = 0;
        }
        self.next_restart = self.next_restart.min(self.next_reduction);
        work.spend(64 + self.analysis.cost + 4 * undone)
    }

    fn is_steady(&self) -> bool {
        self.best.is_empty() && self.steady
    }

    fn restart(&mut self, work: &mut Work) -> Result<()> {
        work.spend(64 + 4 * self.engine.trail.events.len())?;
        self.backtrack(0);
        if self.conflicts >= self.next_reduction {
            self.reductions += 1;
            self.next_reduction = self.conflicts + self.reduce + self.reduce / 20 * self.reductions;
            work.spend(4 * self.engine.clauses.reduce(&self.engine.trail))?;
        }
        if self.way == Way::Near {
            self.neighborhoods.end();
        }
        if self.turn_left <= 0 {
            self.next_turn(work)?;
        }
        if self.conflicts >= self.last_found + EASY {
            self.gain = 1;
        }
        self.begin_run(work)
    }

    fn begin_run(&mut self, work: &mut Work) -> Result<()> {
        if self.way == Way::Near {
            let fixing: Vec<_> = (0..self.solution.len()).map(|var| self.fixing(var)).collect();
            self.neighborhoods.begin(&self.model, |var| fixing[var]);
            self.next_restart = self.conflicts + NEAR_RUN;
            return work.spend(32 * self.model.declared_variables());
        }
        self.runs += 1;
        self.next_restart = self.conflicts + self.run * luby(self.runs);
        Ok(())
    }

    fn next_turn(&mut self, work: &mut Work) -> Result<()> {
        if knob("TRACE", 0.0) > 1.0 { eprintln!("{:?} {:?} shares {:?} bound {:?} conflicts {} at {}", self.way, self.tally, self.shares, self.bound(), self.conflicts, work.spent()); }
        let (conflicts, by_relaxation) = std::mem::take(&mut self.tally);
        if self.way == Way::Relaxed {
            let is_starting = conflicts == 0 && self.accounts[Way::Relaxed as usize] < knob("PATIENCE", 3e7);
            let change = if 4 * by_relaxation > conflicts { 1.5 } else if is_starting { 1.0 } else { 0.5 };
            let share = &mut self.shares[Way::Relaxed as usize];
            *share = (*share * change).clamp(1.0 / 32.0, 4.0);
        }
        let has_relaxation = self.rows.is_some() || self.relaxation.is_some();
        let ways = [(Way::Plain, true), (Way::Relaxed, has_relaxation), (Way::Near, !self.best.is_empty())];
        for (way, _) in ways.into_iter().filter(|way| !way.1) {
            self.accounts[way as usize] = self.accounts[Way::Plain as usize];
        }
        let open = ways.into_iter().filter(|way| way.1).map(|way| way.0);
        self.way = open.min_by(|&a, &b| self.accounts[a as usize].total_cmp(&self.accounts[b as usize])).unwrap_or(Way::Plain);
        if self.way == Way::Plain {
            self.steady = match knob("STEADY", 1.0) { 0.0 => false, 1.0 => !self.steady, _ => true };
            self.deepest = 0;
        }
        self.turn += self.turn / 16;
        self.turn_left = self.turn as i64;
        if self.way == Way::Relaxed && let Some(rows) = self.rows.take() {
            self.relaxation = Relaxation::new(rows, self.objective.map(|it| it.view), &self.engine, work)?;
        }
        Ok(())
    }

    fn decide(&mut self, work: &mut Work) -> Result<Option<Lit>> {
        let trail = &self.engine.trail;
        if let Some(objective) = self.objective.filter(|_| self.gain > 1 && trail.level() == 0) {
            let (least, most) = (trail.min(objective), trail.max(objective));
            if least < most {
                return Ok(Some(objective.at_most(most - self.gain.min((most - least + 1) / 2))));
            }
        }
        if self.way == Way::Near && let Some(lit) = self.neighborhoods.decide(trail) {
            return work.spend(16).map(|()| Some(lit));
        }
        let relaxation = self.relaxation.as_ref().filter(|it| self.way == Way::Relaxed && it.is_solved);
        let is_open = |&(view, value): &(View, f64)| (trail.low(view) as f64) < value && value < trail.high(view) as f64;
        let urgency = |&(view, value): &(View, f64)| (self.branching.activity(view) + 1.0) * (value - value.floor());
        let fractional = relaxation.into_iter().flat_map(Relaxation::fractional).filter(is_open);
        if let Some((view, value)) = fractional.max_by(|a, b| urgency(a).total_cmp(&urgency(b))) {
            return Ok(Some(view.at_least((value.ceil() as i64).clamp(trail.low(view) + 1, trail.high(view)))));
        }
        let mut cost = 16;
        let lit = self.branching.choose(trail, &mut cost).map(|view| {
            let relaxed = relaxation.and_then(|it| it.value(view)).map(|value| value.round() as i64);
            self.branching.toward(view, relaxed.or(self.best.get(view.var()).or(self.target.get(view.var()).filter(|&&it| self.steady && it > i64::MIN)).copied()), trail)
        });
        work.spend(cost).map(|()| lit)
    }

    fn keep_solution(&mut self) -> Result<Vec<Value>> {
        let trail = &self.engine.trail;
        if knob("TRACE", 0.0) > 0.0 { eprintln!("found {:?} by {:?} after {} conflicts", self.objective.map(|it| trail.min(it)), self.way, self.conflicts); }
        let is_easy = self.conflicts < std::mem::replace(&mut self.last_found, self.conflicts) + EASY;
        let gap = self.objective.map_or(0, |it| trail.low(it.view) - trail.floor(it.view));
        self.gain = if is_easy { self.gain.saturating_mul(2).max(gap / knob("GAP", 8.0) as i64) } else { 1 };
        let value = |var| self.model.values(var).find(self.variables[var].value(trail));
        self.solution = (0..self.model.declared_variables()).map(value).collect::<Option<_>>().ok_or(Halt::TooLarge)?;
        self.keep_bounds_as_best();
        Ok(self.solution.clone())
    }
}
