//! Branches on the variable that recent conflicts name most, toward the value that it last had.

use super::engine::{Lit, Trail, View};

const ABSENT: u32 = u32::MAX;
/// After each conflict, the earlier ones count for this much of what they did.
pub const DECAY_TO_SATISFY: f64 = 0.95;
/// Each better solution changes the problem, so the past counts for less.
pub const DECAY_TO_OPTIMIZE: f64 = 0.92;
/// A range wider than this is halved after a conflict, so that no search crawls through it.
const WIDE: i64 = 16;

#[derive(Clone, Copy)]
struct Variable {
    activity: f64,
    /// Whether it has more than two values.
    is_number: bool,
    place: u32,
    /// It waits for the others, and then takes its least value.
    follows: bool,
    /// Whether a conflict has named it since it was last branched on.
    in_recent_conflict: bool,
    /// The last conflict that named it turned on whether it is at least this.
    pivot: i64,
    saved: i64,
}

pub struct Branching {
    variables: Vec<Variable>,
    /// Every open variable, and some others, the most active first.
    heap: Vec<u32>,
    increment: f64,
    decay: f64,
    /// Whether numbers come after all that is yes or no.
    pub numbers_wait: bool,
}

impl Branching {
    /// Until there are conflicts, `order` goes first, and each of its literals is tried true.
    pub fn new(trail: &Trail, order: &[Lit], followers: &[View], decay: f64) -> Self {
        let variable = |var| {
            let low = trail.low(View::of(var));
            Variable {
                activity: 0.0,
                is_number: low + 1 < trail.high(View::of(var)),
                place: ABSENT,
                follows: false,
                in_recent_conflict: false,
                pivot: low,
                saved: low,
            }
        };
        let mut this = Self {
            variables: (0..trail.variables()).map(variable).collect(),
            heap: Vec::new(),
            increment: 1.0,
            decay,
            numbers_wait: false,
        };
        for (rank, &lit) in order.iter().enumerate().rev() {
            let own = &mut this.variables[lit.view.var()];
            own.activity = 0.5 / (1 + rank) as f64;
            own.saved = lit.bound * lit.view.sign();
        }
        for (rank, view) in followers.iter().enumerate().rev() {
            let own = &mut this.variables[view.var()];
            own.activity = -1.0 - rank as f64;
            own.follows = true;
            own.saved = i64::MIN / 2 * view.sign();
        }
        (0..trail.variables()).for_each(|var| this.insert(var));
        this
    }

    /// Takes in the engine's new variables, which wait for the others.
    pub fn add_followers(&mut self, trail: &Trail) {
        for var in self.variables.len()..trail.variables() {
            let activity = -1.0 - var as f64;
            self.variables.push(Variable {
                activity,
                follows: true,
                saved: i64::MIN / 2,
                place: ABSENT,
                ..self.variables[0]
            });
            self.insert(var);
        }
    }

    /// Puts a literal ahead of the first order. It is called before any search.
    pub fn prefer(&mut self, lit: Lit) {
        let own = &mut self.variables[lit.view.var()];
        if !own.follows {
            own.activity = 0.75;
            own.saved = lit.bound * lit.view.sign();
            self.sift_up(lit.view.var());
        }
    }

    pub fn activity(&self, view: View) -> f64 {
        self.variables[view.var()].activity
    }

    fn put(&mut self, var: u32, place: usize) {
        self.heap[place] = var;
        self.variables[var as usize].place = place as u32;
    }

    /// The greatest goes first. A follower's is below -1.
    fn rank(&self, var: usize) -> f64 {
        let own = &self.variables[var];
        let waits = self.numbers_wait & own.is_number & !own.follows;
        if waits { -1.0 / (2.0 + own.activity) } else { own.activity }
    }

    fn rank_at(&self, place: usize) -> f64 {
        self.rank(self.heap[place] as usize)
    }

    /// Gives the cost of the change.
    pub fn let_numbers_wait(&mut self, wait: bool) -> usize {
        if std::mem::replace(&mut self.numbers_wait, wait) == wait {
            return 0;
        }
        (0..self.heap.len()).for_each(|place| self.sift_up(self.heap[place] as usize));
        8 * self.heap.len()
    }

    fn sift_up(&mut self, var: usize) {
        let mut place = self.variables[var].place as usize;
        while place > 0 && self.rank_at((place - 1) / 2) < self.rank(var) {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(var as u32, place);
    }

    fn insert(&mut self, var: usize) {
        if self.variables[var].place == ABSENT {
            self.variables[var].place = self.heap.len() as u32;
            self.heap.push(var as u32);
            self.sift_up(var);
        }
    }

    fn remove_first(&mut self) {
        self.variables[self.heap.swap_remove(0) as usize].place = ABSENT;
        let Some(&var) = self.heap.first() else { return };
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let left = 2 * place + 1;
            let right = (2 * place + 2).min(self.heap.len() - 1);
            let child = if self.rank_at(right) > self.rank_at(left) { right } else { left };
            if self.rank_at(child) <= self.rank(var as usize) {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(var, place);
    }

    /// Notes the literals of a conflict.
    pub fn bump(&mut self, lits: &[Lit]) {
        for &lit in lits {
            let own = &mut self.variables[lit.view.var()];
            own.pivot = if lit.view.sign() > 0 { lit.bound } else { (!lit).bound };
            own.in_recent_conflict = true;
            if !own.follows {
                own.activity += self.increment;
                if own.place != ABSENT {
                    self.sift_up(lit.view.var());
                }
            }
        }
        self.increment /= self.decay;
        if self.increment > 1e100 {
            self.increment *= 1e-100;
            self.variables.iter_mut().filter(|it| !it.follows).for_each(|it| it.activity *= 1e-100);
        }
    }

    /// Called before the trail goes back to a level.
    pub fn backtrack(&mut self, level: usize, trail: &Trail) {
        for view in
            trail.events[trail.end_of(level)..].iter().map(|event| View::of(event.lit.view.var()))
        {
            let own = &mut self.variables[view.var()];
            if !own.follows {
                own.saved = own.saved.max(trail.low(view)).min(trail.high(view));
            }
            self.insert(view.var());
        }
    }

    /// The most active variable that is open.
    pub fn choose(&mut self, trail: &Trail, cost: &mut usize) -> Option<View> {
        loop {
            let view = View::of(*self.heap.first()? as usize);
            if !trail.is_fixed(view) {
                return Some(view);
            }
            self.remove_first();
            *cost += 16;
        }
    }

    /// A literal that narrows a variable toward a preferred value, or else toward its saved value.
    pub fn toward(&mut self, view: View, preferred: Option<i64>, trail: &Trail) -> Lit {
        let own = &mut self.variables[view.var()];
        let low = trail.low(view);
        let high = trail.high(view);
        let preferred = preferred.filter(|_| !own.follows).unwrap_or(own.saved).clamp(low, high);
        let in_recent_conflict = std::mem::take(&mut own.in_recent_conflict);
        let split = match own.pivot {
            pivot if low < pivot && pivot <= high && !own.follows => pivot,
            _ if in_recent_conflict && high - low > WIDE => low.midpoint(high + 1),
            _ => preferred.max(low + 1),
        };
        if preferred >= split { view.at_least(split) } else { view.at_most(split - 1) }
    }
}
