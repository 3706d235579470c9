//! Large-neighborhood search: most variables are first given their values in the best solution.
//!
//! Those are ordinary decisions, so what is learned near one solution holds everywhere.

use super::encode::Schedule;
use super::engine::{Lit, Trail};
use super::phases::Phases;
use super::relax::Relaxation;
use crate::base::random::Random;
use crate::base::work::{Result, Work};
use crate::domain::{Value, Var};
use crate::model::Model;

/// After so many, the free variables are taken to have been searched through.
const MAX_BACKJUMPS: usize = 3;
/// A walk along constraints passes through at most so many helpers in a row.
const MAX_HOPS: usize = 4;

/// How the variables that are left open are picked.
#[derive(Clone, Copy)]
enum Kind {
    AtRandom,
    AlongConstraints,
    /// Those that have one of a few values, as the items of a few bins do.
    ByValue,
    /// Those that were declared together, as a few rows are.
    InARow,
    /// Those on which the relaxation disagrees most.
    Disputed,
    /// Tasks, of which the others keep their machines and their order, but not their times.
    TasksInAWindow,
    TasksAtRandom,
}

const KINDS: [Kind; 7] = [
    Kind::AtRandom,
    Kind::AlongConstraints,
    Kind::ByValue,
    Kind::InARow,
    Kind::Disputed,
    Kind::TasksInAWindow,
    Kind::TasksAtRandom,
];

/// The best solution.
pub struct Best<'a> {
    pub values: &'a [Value],
    /// The literals that keep each declared variable as it is.
    pub fixing: &'a [[Lit; 2]],
    pub phases: &'a Phases,
    /// If the search is to follow it.
    pub relaxation: Option<&'a Relaxation>,
}

pub struct Neighborhoods {
    /// For each kind, the share to leave open: without the relaxation, and with it.
    shares: [[f64; KINDS.len()]; 2],
    is_relaxed: bool,
    kind: usize,
    /// The declared variables that do not follow from others. To keep any other would keep those.
    pub free: Vec<Var>,
    schedule: Schedule,
    /// The literals to decide first, and how many of them hold or fail.
    kept: Vec<Lit>,
    passed: usize,
    /// How many were passed before each level.
    marks: Vec<usize>,
    /// How often the search has come back from the open variables to the kept ones.
    backjumps: usize,
    random: Random,
}

impl Neighborhoods {
    pub fn new(schedule: Schedule, seed: u64) -> Self {
        Self {
            shares: [[0.2; KINDS.len()]; 2],
            is_relaxed: false,
            kind: 0,
            free: Vec::new(),
            schedule,
            kept: Vec::new(),
            passed: 0,
            marks: Vec::new(),
            backjumps: 0,
            random: Random::new(seed),
        }
    }

    /// Picks the next.
    pub fn begin(&mut self, model: &Model, best: Best, work: &mut Work) -> Result<()> {
        let by_tasks = !self.schedule.tasks.is_empty() && self.random.below(8) > 0;
        self.is_relaxed = best.relaxation.is_some();
        let kinds = if self.is_relaxed { 6 } else { 4 };
        self.kind =
            if by_tasks { 5 + self.random.below(3) / 2 } else { self.random.below(kinds).min(4) };
        self.kept =
            if by_tasks { self.keep_tasks(best.phases) } else { self.keep_variables(model, &best) };
        self.passed = 0;
        self.backjumps = 0;
        self.marks.clear();
        work.spend(32 * best.values.len() + 2 * self.schedule.orders.len())
    }

    fn to_open(&self, count: usize) -> usize {
        ((count as f64 * self.shares[usize::from(self.is_relaxed)][self.kind]) as usize + 1)
            .min(count)
    }

    fn keep_variables(&mut self, model: &Model, best: &Best) -> Vec<Lit> {
        let mut vars = self.free.clone();
        let count = self.to_open(vars.len());
        match KINDS[self.kind] {
            Kind::InARow => vars.rotate_left(self.random.below(self.free.len())),
            _ => self.random.shuffle(&mut vars),
        }
        let mut is_open = vec![false; model.variables()];
        match KINDS[self.kind] {
            Kind::ByValue => {
                let salt = self.random.below(1 << 30);
                vars.sort_by_cached_key(|&var| {
                    Random::new((salt ^ best.values[var]) as u64).below(1 << 30)
                });
            }
            Kind::Disputed => vars.sort_by_cached_key(|&var| {
                let shortfall = |&lit| best.relaxation.map_or(0.0, |it| it.root_shortfall(lit));
                let dispute = best.fixing[var].iter().map(shortfall).sum::<f64>().min(1.0);
                -(((dispute + 0.02) * self.random.below(1 << 20) as f64) as i64)
            }),
            Kind::AlongConstraints if count > 0 => {
                self.spread(model, vars[0], count, &mut is_open);
                vars.sort_by_key(|&var| !is_open[var]);
            }
            _ => {}
        }
        self.random.shuffle(&mut vars[count..]);
        vars[count..].iter().flat_map(|&var| best.fixing[var]).collect()
    }

    /// Marks about so many declared variables that share constraints, from one on.
    fn spread(&mut self, model: &Model, first: Var, count: usize, is_open: &mut [bool]) {
        let mut open = vec![first];
        is_open[first] = true;
        for _ in 0..8 * count {
            let mut var = open[self.random.below(open.len())];
            for _ in 0..MAX_HOPS {
                let uses = model.uses(var);
                let Some(place) = uses.get(self.random.below(uses.len())) else { break };
                let scope = &model.constraints()[place.constraint].scope;
                let start = self.random.below(scope.len());
                let others = scope[start..]
                    .iter()
                    .chain(&scope[..start])
                    .take(count.saturating_sub(open.len()));
                let declared = others.filter(|&&it| it < model.declared_variables());
                open.extend(declared.filter(|&&it| !std::mem::replace(&mut is_open[it], true)));
                var = scope[start];
                if open.len() >= count {
                    return;
                } else if var < model.declared_variables() {
                    break;
                }
            }
        }
    }

    fn keep_tasks(&mut self, best: &Phases) -> Vec<Lit> {
        let Schedule { tasks, orders, unordered } = &self.schedule;
        let mut starts: Vec<_> =
            tasks.iter().map(|it| (best.number(it.start), it.start.view.var())).collect();
        starts.sort_unstable();
        starts.dedup();
        let count = self.to_open(starts.len());
        let mut first = 0;
        match KINDS[self.kind] {
            Kind::TasksAtRandom => self.random.shuffle(&mut starts),
            _ => {
                first = self
                    .random
                    .below(starts.len())
                    .saturating_sub(count / 2)
                    .min(starts.len() - count)
            }
        }
        let mut is_kept = vec![true; best.variables()];
        starts[first..first + count].iter().for_each(|&(_, var)| is_kept[var] = false);
        let kept = tasks.iter().filter(|it| is_kept[it.start.view.var()]);
        let presences =
            kept.map(|it| if best.holds(it.is_present) { it.is_present } else { !it.is_present });
        let orders = orders
            .iter()
            .filter(|it| best.holds(it.lit) && it.starts.iter().all(|start| is_kept[start.var()]));
        // With no literals for their order, later tasks move up together, by one.
        let (window, _) = starts[first];
        let times = unordered.iter().filter(|it| is_kept[it.view.var()]).flat_map(|&start| {
            let time = best.number(start);
            match KINDS[self.kind] {
                Kind::TasksAtRandom => [start.at_most(time), Lit::TRUE],
                _ if time > window => [start.at_most(time - 1), start.at_least(time - 1)],
                _ => [start.at_most(time), start.at_least(time)],
            }
        });
        presences.chain(orders.map(|it| it.lit)).chain(times).collect()
    }

    /// A neighborhood that was searched through was too small, and any other too large.
    pub fn end(&mut self) {
        let share = &mut self.shares[usize::from(self.is_relaxed)][self.kind];
        // The relaxation has time for fewer runs.
        let step = if self.is_relaxed { 0.15 } else { 0.05 };
        *share = (*share * if self.backjumps >= MAX_BACKJUMPS { 1.0 + step } else { 1.0 - step })
            .clamp(0.001, 0.95);
        self.kept.clear();
        self.backjumps = 0;
    }

    /// Whether all that is kept has been decided.
    pub fn is_inside(&self, trail: &Trail) -> bool {
        self.marks.get(trail.level()).or(self.marks.last()).is_some_and(|&it| it == self.kept.len())
    }

    pub fn is_exhausted(&self) -> bool {
        self.backjumps >= MAX_BACKJUMPS
    }

    /// The next literal to keep, if one is open.
    pub fn decide(&mut self, trail: &Trail) -> Option<Lit> {
        if let Some(&passed) = self.marks.get(trail.level()) {
            self.backjumps += usize::from(passed < self.passed && self.passed == self.kept.len());
            self.passed = passed;
        }
        self.marks.resize(trail.level(), self.passed);
        let is_open = |lit: &Lit| !trail.holds(*lit) && !trail.fails(*lit);
        self.passed += self.kept.iter().skip(self.passed).take_while(|lit| !is_open(lit)).count();
        self.marks.push(self.passed);
        self.kept.get(self.passed).copied()
    }
}
