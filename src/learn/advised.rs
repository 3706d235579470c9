//! Branches as the model's author advises. With no advice, it gives the declared variables their
//! least values, one after another, as the textbook does.
//!
//! Models are often written so that this soon finds a solution, which activity can lead away from.

use super::encode::Variable;
use super::engine::{Lit, Trail};
use crate::domain::Var;
use crate::model::{FirstTry, Model, Pick, Stage};

/// A pick looks at no more variables, or one descent would take their number squared.
const MAX_RIVALS: usize = 1 << 10;

pub struct Advised {
    stages: Vec<Stage>,
    /// For each level, the stage and the place in it before which all was fixed.
    starts: Vec<(usize, usize)>,
}

/// What is left of a variable that is not fixed.
struct Open<'a> {
    variable: &'a Variable,
    trail: &'a Trail,
}

impl Open<'_> {
    fn values(&self) -> impl DoubleEndedIterator<Item = (i64, Lit)> {
        let all = self.variable.spelling.as_deref().unwrap_or_default();
        all.iter().copied().filter(|&(_, lit)| !self.trail.fails(lit))
    }

    /// Its least or its greatest number, and the literal that it has that.
    fn end(&self, is_high: bool) -> Option<(i64, Lit)> {
        match (self.variable.number, is_high) {
            (Some(it), false) => Some((self.trail.min(it), it.at_most(self.trail.min(it)))),
            (Some(it), true) => Some((self.trail.max(it), it.at_least(self.trail.max(it)))),
            (None, false) => self.values().next(),
            (None, true) => self.values().next_back(),
        }
    }

    fn is_fixed(&self) -> bool {
        self.end(false).is_none_or(|(_, lit)| self.trail.holds(lit))
    }

    fn size(&self) -> i64 {
        match (&self.variable.spelling, self.variable.number) {
            (None, Some(it)) => self.trail.max(it) - self.trail.min(it) + 1,
            _ => self.values().count() as i64,
        }
    }

    /// The least goes first.
    fn rank(&self, pick: Pick) -> i64 {
        let end = |is_high| self.end(is_high).map_or(0, |(number, _)| number);
        match pick {
            Pick::First => 0,
            Pick::FewestValues => self.size(),
            Pick::MostValues => -self.size(),
            Pick::LeastValue => end(false),
            Pick::GreatestValue => -end(true),
        }
    }

    fn decision(&self, first_try: FirstTry) -> Option<Lit> {
        let lower_half = self.variable.number.map(|it| {
            it.at_most(self.trail.min(it) + (self.trail.max(it) - self.trail.min(it)) / 2)
        });
        let end = |is_high| self.end(is_high).map(|(_, lit)| lit);
        match first_try {
            FirstTry::Least => end(false),
            FirstTry::Greatest => end(true),
            FirstTry::LowerHalf => lower_half.or_else(|| end(false)),
            FirstTry::UpperHalf => lower_half.map(|lit| !lit).or_else(|| end(true)),
        }
    }
}

impl Advised {
    pub fn new(model: &Model) -> Self {
        let mut stages = model.advice.to_vec();
        if stages.is_empty() {
            let vars = (0..model.declared_variables()).collect();
            stages.push(Stage { vars, pick: Pick::First, first_try: FirstTry::Least });
        }
        Self { stages, starts: Vec::new() }
    }

    pub fn decide(&mut self, all: &[Variable], trail: &Trail, cost: &mut usize) -> Option<Lit> {
        self.starts.truncate(trail.level());
        let start = self.starts.last().copied().unwrap_or_default();
        self.starts.resize(trail.level(), start);
        let (mut index, mut place) = start;
        let mut open = |&var: &Var| {
            let variable = &all[var];
            *cost += 4 + variable.spelling.as_ref().map_or(0, |it| it.len() / 2);
            Some(Open { variable, trail }).filter(|it| !it.is_fixed())
        };
        while let Some(Stage { vars, pick, first_try }) = self.stages.get(index) {
            let Some(passed) = vars[place..].iter().position(|var| open(var).is_some()) else {
                (index, place) = (index + 1, 0);
                continue;
            };
            self.starts.push((index, place + passed));
            let rivals = if *pick == Pick::First { 1 } else { MAX_RIVALS };
            let candidates = vars[place + passed..].iter().take(rivals).filter_map(open);
            return candidates.min_by_key(|it| it.rank(*pick))?.decision(*first_try);
        }
        self.starts.push((index, 0));
        None
    }
}
