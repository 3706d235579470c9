//! Adds variables and constraints to the engine, at the root.

use super::{Channel, Difference, Engine, Lit, Propagator, Reaction, Reason, Term, View};

impl Engine {
    pub fn new() -> Self {
        let mut engine = Self::default();
        engine.add_views();
        engine
    }

    fn add_views(&mut self) {
        let views = 2 * self.trail.variables();
        self.reactions.resize_with(views, Vec::new);
        self.clauses.set_views(views);
        self.sums.set_views(views);
    }

    pub fn add_integer(&mut self, low: i64, high: i64) -> View {
        let view = self.trail.add_variable(low, high);
        self.add_views();
        view
    }

    fn on(&mut self, view: View, reaction: Reaction) {
        self.reactions[view.index()].push(reaction);
    }

    pub fn require(&mut self, lit: Lit) {
        self.is_refuted |= self.trail.set(lit, Reason::Decision).is_err();
    }

    /// Leaves `lits` with those that are open, each view once; empty if that settles it.
    pub fn add_clause(&mut self, lits: &mut Vec<Lit>) {
        if lits.iter().any(|&lit| self.trail.holds(lit)) {
            return lits.clear();
        }
        lits.retain(|&lit| !self.trail.fails(lit));
        lits.sort_unstable();
        lits.dedup_by_key(|lit| lit.view);
        match lits[..] {
            [] => self.is_refuted = true,
            [lit] => self.require(lit),
            [a, b] => self.add_pair(a, b),
            _ => drop(self.clauses.add(lits, 0)),
        }
    }

    /// Adds a learned clause at any level, and sets its first literal. All others are false.
    pub fn assert_clause(&mut self, clause: &[Lit], glue: u32) {
        let reason = match *clause {
            [_] => Reason::Decision,
            [a, b] => {
                self.add_pair(a, b);
                Reason::Lit(!b)
            }
            _ => Reason::Clause(self.clauses.add(clause, glue)),
        };
        self.is_refuted |= self.trail.set(clause[0], reason).is_err();
    }

    /// A clause of two literals, neither of them false for good.
    fn add_pair(&mut self, a: Lit, b: Lit) {
        self.on((!a).view, Reaction::Implies { at: (!a).bound, then: b });
        self.on((!b).view, Reaction::Implies { at: (!b).bound, then: a });
    }

    /// At most one of them holds.
    pub fn add_group(&mut self, lits: &[Lit]) {
        if let Some(chosen) = lits.iter().position(|&lit| self.trail.holds(lit)) {
            return (0..lits.len())
                .filter(|&at| at != chosen)
                .for_each(|at| self.require(!lits[at]));
        }
        let group = self.groups.len() as u32;
        let lits = lits.iter().copied();
        let open: Vec<_> = lits.filter(|&lit| !self.trail.fails(lit)).collect();
        for (member, lit) in (0..).zip(&open) {
            self.on(lit.view, Reaction::Excludes { at: lit.bound, group, member });
        }
        self.groups.push(open);
    }

    /// `condition → to >= from + gap`
    pub fn add_difference(&mut self, condition: Lit, from: View, to: View, gap: i64) {
        let id = self.differences.len() as u32;
        let forward = Difference { condition, from, to, gap };
        self.differences.extend([forward, forward.mirrored()]);
        self.on(from, Reaction::Pushes { difference: id });
        self.on(-to, Reaction::Pushes { difference: id + 1 });
        if !self.trail.holds(condition) {
            self.on(condition.view, Reaction::Enables { at: condition.bound, difference: id });
        }
        for id in [id, id + 1] {
            self.is_refuted |=
                self.differences[id as usize].propagate(id, &mut self.trail).is_err();
        }
    }

    /// `condition → Σ terms <= bound`, with no variable in two terms.
    pub fn add_sum(&mut self, condition: Lit, terms: &[Term], bound: i128) -> u32 {
        let sum = self.sums.add(condition, terms, bound, &self.trail, self.head);
        if !self.trail.holds(condition) {
            self.on(condition.view, Reaction::EnablesSum { at: condition.bound, sum });
        }
        sum
    }

    /// At a fixpoint of the root.
    pub fn remove_sum(&mut self, sum: u32) {
        self.sums.remove(sum);
    }

    /// The view has just these rising values, and equals each exactly when its literal holds.
    pub fn add_channel(&mut self, view: View, values: Vec<(i64, Lit)>) {
        let channel = self.channels.len() as u32;
        for (index, &(value, lit)) in (0..).zip(&values) {
            for then in [view.at_least(value), view.at_most(value)] {
                match self.trail.holds(lit) {
                    true => self.require(then),
                    false => self.on(lit.view, Reaction::Implies { at: lit.bound, then }),
                }
            }
            self.on((!lit).view, Reaction::RemovesValue { at: (!lit).bound, channel, index });
        }
        let falling = values.iter().rev().map(|&(value, lit)| (-value, lit)).collect();
        for end in [Channel { view, values }, Channel { view: -view, values: falling }] {
            self.on(end.view, Reaction::RaisesBound { channel: self.channels.len() as u32 });
            self.is_refuted |= end.exclude_below_bound(i64::MIN, &mut self.trail, &mut 0).is_err();
            self.channels.push(end);
        }
    }

    /// It runs now, and whenever one of the views rises.
    pub fn add_propagator(
        &mut self,
        it: impl Propagator + 'static,
        watched: impl IntoIterator<Item = View>,
    ) {
        let propagator = self.propagators.len() as u32;
        self.propagators.push((Box::new(it), true));
        self.queue.push_back(propagator);
        for (index, view) in (0..).zip(watched) {
            self.on(view, Reaction::Wakes { propagator, index });
        }
    }
}
