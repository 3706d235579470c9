//! The default method for one solution or the best: depth-first search against the learner.
//!
//! On one thread they take turns by work done, so a run repeats. With more they run side by side.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::contenders::{Contender, Job, depth_first, learner};
use super::incumbent::Incumbent;
use crate::base::threads::first_to_finish;
use crate::base::work::{Halt, Result, Work};
use crate::domain::{Value, WORD};
use crate::learn::Outcome;
use crate::model::Model;
use crate::schedule::Scheduler;
use crate::schedule::tuning::race::*;

/// The index of that contender. Any other is a learner.
const DEPTH_FIRST: usize = 0;

type Shared<'a> = Mutex<&'a mut Incumbent>;

struct Entry {
    index: usize,
    contender: Option<Box<dyn Contender>>,
    /// The improvements that it knows of.
    heard: usize,
    /// The work that it has saved up, and how much of that its next try at setting up waits for.
    saved: i64,
    needed: i64,
    /// The work that its first try at setting up gets for nothing.
    grace: u64,
}

fn lock<'a, 'k>(known: &'a Shared<'k>) -> MutexGuard<'a, &'k mut Incumbent> {
    known.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Entry {
    fn new(index: usize) -> Self {
        Self { index, contender: None, heard: 0, saved: 0, needed: 0, grace: 0 }
    }

    /// False if that shows that there is no solution.
    fn set_up(&mut self, job: &Job, work: &mut Work) -> Result<bool> {
        self.contender = match self.index {
            DEPTH_FIRST => depth_first(job, work)?,
            index => learner(job, index as u64 - 1, work)?,
        };
        Ok(self.contender.is_some())
    }

    /// The work to charge for a turn, or `None` if the job is then done. Setting up must fit in a
    /// turn too, so that a costly setup cannot hold up the other contender.
    fn take_turn(
        &mut self,
        length: i64,
        job: &Job,
        known: &Shared,
        work: &mut Work,
    ) -> Result<Option<i64>> {
        if self.contender.is_none() && self.saved + length <= self.needed {
            self.saved += length;
            return Ok(Some(length));
        }
        let saved = std::mem::take(&mut self.saved);
        let allowance = (length + saved) as u64;
        let mut start = work.spent();
        if self.contender.is_none() {
            let grace = std::mem::take(&mut self.grace);
            match work.within(grace.saturating_add(allowance), |work| self.set_up(job, work))? {
                Some(false) => return Ok(None),
                Some(true) => start += grace.min(work.spent() - start),
                None => self.needed = SETUP_BACKOFF * (work.spent() - start) as i64,
            }
        }
        let is_done = self.search(start + allowance, job, known, work)?;
        Ok((!is_done).then(|| (work.spent() - start) as i64 - saved))
    }

    fn search(&mut self, until: u64, job: &Job, known: &Shared, work: &mut Work) -> Result<bool> {
        let Some(contender) = self.contender.as_mut().filter(|_| work.spent() < until) else {
            return Ok(false);
        };
        loop {
            let news = lock(known).since(&mut self.heard);
            if let Some((solution, value)) = news {
                contender.beat(&solution, value, work)?;
            }
            let outcome = contender.run(until, work)?;
            let mut known = lock(known);
            contender.bound().into_iter().for_each(|bound| known.raise_bound(bound));
            match (outcome, job.objective) {
                (Outcome::Refuted, _) => return Ok(true),
                (Outcome::Paused, _) => return Ok(false),
                (Outcome::Found(solution), None) => {
                    known.solution.get_or_insert(solution);
                    return Ok(true);
                }
                (Outcome::Found(solution), Some(objective)) => {
                    let value = objective.value(|var| solution[var], work)?;
                    known.improve(&solution, value.ok_or(Halt::Fault)?);
                    known.report(work);
                }
            }
        }
    }
}

/// About the work of setting the learner up.
pub fn size_of(model: &Model) -> u64 {
    let places = model.constraints().iter().flat_map(|constraint| &constraint.scope);
    places.map(|&var| 64 + 4 * model.size(var).min(WORD) as u64).sum()
}

/// How fast depth-first search is getting through its tree.
#[derive(Default)]
struct Pace {
    done: f64,
    /// A fading average of the share of the tree for each unit of work.
    rate: f64,
}

impl Pace {
    fn note(&mut self, done: f64, work: u64) {
        // A restart goes back to nothing, so only new ground counts.
        let gain = (done - self.done).max(0.0);
        self.done += gain;
        self.rate += (gain / work.max(1) as f64 - self.rate) * PACE_SMOOTHING;
    }

    /// The work that it gets for each unit of the learner's: more if its tree is within reach, and
    /// less once it has had its chance of a lucky guess.
    fn odds(&self, suits_learning: bool, spent: u64) -> f64 {
        match self.rate * spent as f64 {
            ..FAST if suits_learning => ODDS_IF_LEARNING_SUITS,
            PROMISING.. => ODDS_IF_PROMISING,
            ..HOPELESS if spent > LUCKY => ODDS_IF_HOPELESS,
            _ => 1.0,
        }
    }

    /// Its share and the learner's, of which the larger is 1.
    fn shares(&self, suits_learning: bool, spent: u64) -> [f64; 2] {
        let odds = self.odds(suits_learning, spent);
        [odds.min(1.0), odds.recip().min(1.0)]
    }
}

/// When this ends well, `known` has a solution, the least if there is an objective, or there is none.
pub fn race(job: &Job, threads: usize, known: &mut Incumbent, work: &mut Work) -> Result<()> {
    let known = Mutex::new(known);
    let run_alone = |index, work: &mut Work| {
        let mut entry = Entry::new(index);
        let is_open = entry.set_up(job, work)?;
        while is_open && !entry.search(work.spent() + FIRST_TURN as u64, job, &known, work)? {}
        Ok(())
    };
    let report = |work: &mut Work| lock(&known).report(work);
    let has_threads = threads > 1 && !job.model.has_predicates();
    let outcome =
        has_threads.then(|| first_to_finish(threads.min(MAX_THREADS), work, run_alone, report));
    outcome.flatten().unwrap_or_else(|| by_turns(job, &known, work))
}

fn by_turns(job: &Job, known: &Shared, work: &mut Work) -> Result<()> {
    let model = job.model;
    let size = size_of(model);
    let start = work.spent();
    let is_logic = size < LARGE_MODEL && (0..model.variables()).all(|var| model.size(var) <= 2);
    let suits_learning = job.objective.is_some() || is_logic || !job.hint.is_empty();
    let mut pace = Pace::default();
    let mut scheduler = Scheduler::new([1.0; 2], FIRST_TURN, GROWTH);
    let mut entries = [Entry::new(DEPTH_FIRST), Entry::new(1)];
    let mut is_running = [true; 2];

    // An easy problem is over before the second is set up.
    let mut index = usize::from(suits_learning);
    entries[index].saved = size as i64 + i64::from(suits_learning) * LEARNERS_HEAD_START;
    entries[index].grace = if suits_learning { LUCKY + size } else { u64::MAX };
    entries[1 - index].needed = size as i64;
    scheduler.shares = pace.shares(suits_learning, 0);
    loop {
        let before = work.spent();
        let length = (scheduler.length() as f64 * scheduler.shares[index]) as i64;
        match entries[index].take_turn(length, job, known, work) {
            Ok(None) => return Ok(()),
            Ok(Some(spent)) => scheduler.charge(index, spent),
            // What is too large for one may not be for the other, but none can try a vast domain.
            Err(Halt::TooLarge | Halt::Creeping | Halt::Beyond32Bits) if is_running[1 - index] => {
                is_running[index] = false;
                entries[index].contender = None;
            }
            Err(halt) => return Err(halt),
        }
        if index == DEPTH_FIRST && work.spent() > before {
            let done = entries[index].contender.as_ref().map_or(0.0, |it| it.progress());
            pace.note(done, work.spent() - before);
        }
        lock(known).report(work);
        scheduler.shares = pace.shares(suits_learning, work.spent() - start);
        index = scheduler.next_turn(|index| is_running[index]);
    }
}

pub fn first_solution(job: &Job, threads: usize, work: &mut Work) -> Result<Option<Vec<Value>>> {
    let mut known = Incumbent::default();
    race(job, threads, &mut known, work)?;
    Ok(known.solution)
}
