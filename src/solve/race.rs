//! The default method for one solution or the best: depth-first search against the learner, with
//! a heuristic that feeds both.
//!
//! On one thread they take turns by work done, so a run repeats. With more they run side by side.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::contenders::{Aim, Contender, Job, depth_first, learner};
use super::incumbent::Incumbent;
use super::proposals::heuristic;
use super::windows::small_solution;
use crate::base::threads::first_to_finish;
use crate::base::work::{Halt, Result, Work};
use crate::domain::{Value, WORD};
use crate::heuristics;
use crate::learn::Outcome;
use crate::model::Model;
use crate::schedule::Scheduler;
use crate::schedule::tuning::race::*;

/// The contenders' indices. Any later one is a learner too.
const DEPTH_FIRST: usize = 0;
const LEARNER: usize = 1;
const HEURISTIC: usize = 2;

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
            LEARNER => learner(job, 0, work)?,
            HEURISTIC => heuristic(job, work)?,
            index => learner(job, (index - HEURISTIC) as u64, work)?,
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
    fn odds(&self, suits_learning: bool, has_solution: bool, spent: u64) -> f64 {
        match self.rate * spent as f64 {
            ..HOPELESS if has_solution && spent > LUCKY => ODDS_IF_OUTDONE,
            ..FAST if suits_learning => ODDS_IF_LEARNING_SUITS,
            PROMISING.. => ODDS_IF_PROMISING,
            ..HOPELESS if spent > LUCKY => ODDS_IF_HOPELESS,
            _ => 1.0,
        }
    }

    /// Its share and the learner's, of which the larger is 1.
    fn shares(&self, suits_learning: bool, has_solution: bool, spent: u64) -> [f64; 2] {
        let odds = self.odds(suits_learning, has_solution, spent);
        [odds.min(1.0), odds.recip().min(1.0)]
    }
}

/// When this ends well, `known` has a solution, the least if there is an objective, or there is none.
pub fn race(job: &Job, threads: usize, known: &mut Incumbent, work: &mut Work) -> Result<()> {
    let known = Mutex::new(known);
    let run_alone = |thread, work: &mut Work| {
        let mut entry = match thread {
            DEPTH_FIRST => return by_turns(job, false, &known, work),
            LEARNER => Entry::new(LEARNER),
            _ => Entry::new(thread + 1),
        };
        let is_open = entry.set_up(job, work)?;
        while is_open && !entry.search(work.spent() + FIRST_TURN as u64, job, &known, work)? {}
        Ok(())
    };
    let report = |work: &mut Work| lock(&known).report(work);
    let has_threads = threads > 1 && !job.calls_host();
    let outcome =
        has_threads.then(|| first_to_finish(threads.min(MAX_THREADS), work, run_alone, report));
    outcome.flatten().unwrap_or_else(|| by_turns(job, true, &known, work))
}

fn by_turns(job: &Job, with_learner: bool, known: &Shared, work: &mut Work) -> Result<()> {
    let model = job.model;
    let size = size_of(model);
    let start = work.spent();
    let is_logic = size < LARGE_MODEL && (0..model.variables()).all(|var| model.size(var) <= 2);
    let suits_learning = job.objective.is_some() || is_logic || !job.hint.is_empty();
    let mut pace = Pace::default();
    let mut scheduler = Scheduler::new([1.0; 3], FIRST_TURN, GROWTH);
    let mut entries = [DEPTH_FIRST, LEARNER, HEURISTIC].map(Entry::new);
    let mut is_running = [true, with_learner, job.aim == Aim::Best && !job.calls_host()];

    // An easy problem is over before the second is set up.
    let mut index = usize::from(suits_learning && with_learner);
    entries[index].saved = size as i64 + i64::from(index == LEARNER) * LEARNERS_HEAD_START;
    entries[index].grace = if index == LEARNER { LUCKY + size } else { u64::MAX };
    entries[1 - index].needed = size as i64;
    let is_large = job.objective.is_some() || size > FIRST_TURN as u64;
    let heuristic_leads = is_running[HEURISTIC] && is_large && heuristics::suits(model);
    if heuristic_leads {
        index = HEURISTIC;
        entries[index].grace = LUCKY + SETUP_BACKOFF as u64 * size;
    } else {
        entries[HEURISTIC].needed = HEURISTIC_WAIT + size as i64;
    }
    let leader = usize::from(suits_learning && with_learner);
    // The work so far when the heuristic last did well, or had its first turn.
    let mut success = 0;
    loop {
        let before = work.spent();
        let improvements = lock(known).values.len();
        let [depth_first, learner] = pace.shares(suits_learning, improvements > 0, before - start);
        let recency = (success + 1) as f64 / (before - start + 1) as f64;
        let share = match job.objective {
            Some(_) if heuristic_leads => HEURISTIC_GREATEST * recency,
            Some(_) => recency * recency.sqrt(),
            None => 0.0,
        };
        let is_waiting = !heuristic_leads && entries[HEURISTIC].contender.is_none();
        let share = if is_waiting { HEURISTIC_WAITING } else { share.max(HEURISTIC_LEAST) };
        scheduler.shares = [depth_first, learner, share];
        let length = (scheduler.length() as f64 * scheduler.shares[index].min(1.0)) as i64;
        match entries[index].take_turn(length, job, known, work) {
            Ok(None) => return Ok(()),
            // A heuristic may have nothing left to try.
            Ok(Some(spent)) if index == HEURISTIC => scheduler.charge(index, spent.max(length)),
            Ok(Some(spent)) => scheduler.charge(index, spent),
            // What is too large for one may not be for another, but none can try a vast domain.
            Err(halt) if halt.is_about_size() && (index == HEURISTIC || is_running[1 - index]) => {
                is_running[index] = false;
                entries[index].contender = None;
            }
            Err(Halt::TooWide) if index == HEURISTIC => is_running[index] = false,
            Err(halt) => return Err(halt),
        }
        if index == DEPTH_FIRST && work.spent() > before {
            let done = entries[index].contender.as_ref().map_or(0.0, |it| it.progress());
            pace.note(done, work.spent() - before);
        } else if index == HEURISTIC
            && (is_waiting || success == 0 || lock(known).values.len() > improvements)
        {
            success = work.spent() - start;
        }
        lock(known).report(work);
        let has_led = index != HEURISTIC || scheduler.account(leader) != 0.0;
        let next = scheduler.next_turn(|index| is_running[index]);
        index = if has_led || !is_running[leader] { next } else { leader };
    }
}

pub fn first_solution(job: &Job, threads: usize, work: &mut Work) -> Result<Option<Vec<Value>>> {
    if let found @ Some(_) = small_solution(job, work)? {
        return Ok(found);
    }
    let mut known = Incumbent::default();
    race(job, threads, &mut known, work)?;
    Ok(known.solution)
}
