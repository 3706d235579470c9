//! Lists by depth-first search, with the learner's help while solutions are few and hard to find.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use crate::base::work::{Halt, Result, Work};
use crate::domain::{Value, Var};
use crate::learn::{Learner, Outcome};
use crate::lower::{Expansion, Purpose};
use crate::model::Model;
use crate::schedule::tuning::listing::{GROWTH, MAX_REMEMBERED};
use crate::search::{Lister, Stats};

/// The learner, as a source of solutions that have not been given yet.
pub struct Fresh {
    model: Arc<Model>,
    givens: Vec<(Var, Value)>,
    /// The variables by which solutions differ.
    over: Vec<Var>,
    /// Their values in each solution that has been given, and how many of those the learner knows.
    given: Vec<Value>,
    count: usize,
    forbidden: usize,
    /// It cannot go on after an error, and is then set up again. The lock only makes this `Sync`.
    learner: Mutex<Option<Learner>>,
}

impl Fresh {
    pub fn new(model: &Arc<Model>, givens: &[(Var, Value)], over: Option<&[Var]>) -> Self {
        let over = over.map_or_else(|| (0..model.declared_variables()).collect(), <[Var]>::to_vec);
        let learner = Mutex::default();
        Self {
            model: model.clone(),
            givens: givens.to_vec(),
            over,
            given: Vec::new(),
            count: 0,
            forbidden: 0,
            learner,
        }
    }

    fn key(&self, solution: &[Value]) -> Vec<Value> {
        self.over.iter().map(|&var| solution[var]).collect()
    }

    fn remember(&mut self, solution: &[Value]) {
        self.given.extend(self.over.iter().map(|&var| solution[var]));
        self.count += 1;
    }

    fn is_full(&self) -> bool {
        self.count * (self.over.len() + 8) > MAX_REMEMBERED
    }

    fn run(&mut self, until: u64, work: &mut Work) -> Result<Outcome> {
        let slot = self.learner.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut learner = match slot.take() {
            Some(learner) => learner,
            None => {
                self.forbidden = 0;
                let expanded = Expansion::of(&self.model, Purpose::Learning, work)?.model;
                let Some(learner) = Learner::new(expanded, &self.givens, None, 0, work)? else {
                    return Ok(Outcome::Refuted);
                };
                learner
            }
        };
        let width = self.over.len();
        for index in self.forbidden..self.count {
            learner.forbid(&self.over, &self.given[index * width..][..width], work)?;
        }
        self.forbidden = self.count;
        let outcome = learner.run(until, work)?;
        *slot = Some(learner);
        if let Outcome::Found(solution) = &outcome {
            let is_checked = self.model.variables() == solution.len();
            if is_checked && !self.model.is_solution(solution, work)? {
                return Err(Halt::Fault);
            }
            self.remember(solution);
        }
        Ok(outcome)
    }
}

/// The number of solutions, if they are few enough for the learner to list. The model is expanded.
pub fn by_learning(
    model: &Model,
    givens: &[(Var, Value)],
    work: &mut Work,
) -> Result<Option<usize>> {
    let mut fresh = Fresh::new(&Arc::new(model.clone()), givens, None);
    while !fresh.is_full() && !model.has_predicates() {
        match fresh.run(u64::MAX, work) {
            Ok(Outcome::Refuted) => return Ok(Some(fresh.count)),
            Err(halt) if halt.is_about_size() => break,
            outcome => drop(outcome?),
        }
    }
    Ok(None)
}

pub struct Helped {
    depth_first: Box<dyn Lister>,
    /// `None` once solutions are too many to remember, or the model is too large for the learner.
    fresh: Option<Fresh>,
    over: Vec<Var>,
    /// What the learner gave and depth-first search has yet to come to.
    ahead: FxHashSet<Vec<Value>>,
    /// The work that a solution may take before the learner is asked.
    patience: u64,
    /// The work that depth-first search has spent without a solution, and that the learner has.
    drought: u64,
    help: u64,
    is_over: bool,
}

impl Helped {
    pub fn new(depth_first: Box<dyn Lister>, fresh: Fresh, patience: u64) -> Self {
        let over = fresh.over.clone();
        Self {
            depth_first,
            fresh: Some(fresh),
            over,
            ahead: FxHashSet::default(),
            patience,
            drought: 0,
            help: 0,
            is_over: false,
        }
    }

    /// One of its own that is new, or that it has none left; `None` if its turn ends first.
    fn search(&mut self, stats: &mut Stats, work: &mut Work) -> Result<Option<Option<Vec<Value>>>> {
        let start = work.spent();
        // A step that is cut short starts again, so turns must grow.
        let turn =
            if self.fresh.is_some() { self.patience + self.drought / GROWTH } else { u64::MAX };
        let found = work.within(turn, |work| self.depth_first.next(stats, work))?;
        self.drought += work.spent() - start;
        let Some(Some(solution)) = &found else { return Ok(found) };
        if self.fresh.is_none() && self.ahead.is_empty() {
            return Ok(found);
        }
        let key = || self.over.iter().map(|&var| solution[var]).collect::<Vec<_>>();
        if !self.ahead.is_empty() && self.ahead.remove(&key()) {
            return Ok(None);
        }
        self.drought = self.drought.saturating_sub(self.patience);
        self.help = self.help.min(self.drought);
        self.fresh.iter_mut().for_each(|fresh| fresh.remember(solution));
        self.fresh.take_if(|fresh| fresh.is_full());
        Ok(found)
    }

    fn ask_learner(&mut self, work: &mut Work) -> Result<Option<Vec<Value>>> {
        let due = self.drought.saturating_sub(self.help);
        let Some(fresh) = self.fresh.as_mut().filter(|_| due >= self.patience) else {
            return Ok(None);
        };
        let start = work.spent();
        let outcome = fresh.run(start + due, work);
        self.help += work.spent() - start;
        match outcome {
            Ok(Outcome::Found(solution)) => {
                self.ahead.insert(fresh.key(&solution));
                self.fresh.take_if(|fresh| fresh.is_full());
                return Ok(Some(solution));
            }
            Ok(Outcome::Refuted) => self.is_over = true,
            Ok(Outcome::Paused) => {}
            Err(halt) if halt.is_about_size() => self.fresh = None,
            Err(halt) => return Err(halt),
        }
        Ok(None)
    }
}

impl Lister for Helped {
    /// Depth-first search goes first, so that a brief try at this never halts the learner.
    fn next(&mut self, stats: &mut Stats, work: &mut Work) -> Result<Option<Vec<Value>>> {
        while !self.is_over {
            match self.search(stats, work)? {
                Some(found) => return Ok(found),
                None => {
                    if let found @ Some(_) = self.ask_learner(work)? {
                        return Ok(found);
                    }
                }
            }
        }
        Ok(None)
    }
}
