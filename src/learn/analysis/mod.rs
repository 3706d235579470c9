//! Turns a conflict into a clause, at the first unique implication point.

mod minimizing;

use std::collections::BinaryHeap;

use super::engine::{Engine, Lit, Reason, Trail};

/// A clause with fewer literals has their reasons count as involved too.
const SHORT: usize = 30;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mark {
    #[default]
    Unseen,
    /// The conflict needs the event, up to its bound in `needs`.
    Needed,
    /// Up to that bound, it follows from earlier events that are needed.
    Redundant,
    Essential,
}

#[derive(Default)]
pub struct Analysis {
    /// For each event.
    marks: Vec<Mark>,
    needs: Vec<i64>,
    marked: Vec<usize>,
    /// The needed events below the conflict's level.
    earlier: Vec<usize>,
    /// For each view, one more than the event that has it in the clause.
    in_clause: Vec<u32>,
    has_level: Vec<bool>,
    reasons: Vec<Lit>,
    /// The clause's literals with their levels, and the events of one level that are yet to be explained.
    kept: Vec<(usize, Lit)>,
    open: BinaryHeap<(usize, i64)>,
    /// The work that looking for one literal for each level has earned.
    credit: i64,
    pub cost: usize,
    /// Its first literal is the one to assert, and its second is of the level to go back to.
    pub clause: Vec<Lit>,
    /// The literals that took part.
    pub involved: Vec<Lit>,
}

/// Describes the clause that analysis leaves in [`Analysis::clause`].
pub struct LearnedClause {
    pub backjump_level: usize,
    /// The number of decision levels in the clause.
    pub glue: u32,
}

impl Analysis {
    /// `None` if the conflict depends on no decision.
    pub fn learn(&mut self, engine: &mut Engine) -> Option<LearnedClause> {
        if engine.trail.level() == 0 {
            return None;
        }
        let events = engine.trail.events.len();
        self.marks.resize(events.max(self.marks.len()), Mark::Unseen);
        self.needs.resize(self.marks.len(), 0);
        self.in_clause.resize(2 * engine.trail.variables(), 0);
        self.has_level.resize(self.has_level.len().max(engine.trail.level() + 1), false);
        self.involved.clear();
        self.reasons.clear();
        self.cost = engine.explain_failure(&mut self.reasons);

        // A costly propagator may notice a conflict some levels late.
        let trail = &engine.trail;
        let open = self.reasons.iter().filter(|&&lit| !trail.always_holds(lit));
        let mut index = open.map(|&lit| trail.event_of(lit)).max()?;
        let start = trail.end_of(trail.events[index].level as usize - 1);
        let mut pending = 0;
        let (_, mut reason) = trail.failure;
        loop {
            if let Reason::Clause(clause) = reason {
                engine.clauses.touch(clause);
            }
            pending += self.need_reasons(start, &engine.trail);
            index = self.marks[..=index].iter().rposition(|&mark| mark == Mark::Needed)?;
            if pending == 1 {
                break;
            }
            self.marks[index] = Mark::Unseen;
            reason = engine.trail.events[index].reason;
            self.cost +=
                engine.explain(reason, self.needed(index, &engine.trail), index, &mut self.reasons);
            pending -= 1;
        }
        let learned = self.make_clause(index, engine);
        if self.clause.len() < SHORT {
            self.involve_reasons(engine);
        }
        Some(learned)
    }

    /// What implied the clause's literals is as near to the conflict as they are. A sum's reasons
    /// are too many to tell much.
    fn involve_reasons(&mut self, engine: &Engine) {
        let trail = &engine.trail;
        self.reasons.clear();
        for &lit in &self.clause[1..] {
            let event = trail.event_of(!lit);
            let reason = trail.events[event].reason;
            if !matches!(reason, Reason::Sum(..)) {
                self.cost += engine.explain(reason, !lit, event, &mut self.reasons);
            }
        }
        self.reasons.sort_unstable();
        self.reasons.dedup_by_key(|lit| lit.view);
        self.involved.extend(self.reasons.iter().filter(|&&lit| !trail.always_holds(lit)));
    }

    fn needed(&self, event: usize, trail: &Trail) -> Lit {
        trail.events[event].lit.view.at_least(self.needs[event])
    }

    /// Marks the reasons' events, and counts those from `start` on that are new.
    fn need_reasons(&mut self, start: usize, trail: &Trail) -> usize {
        let mut new = 0;
        for lit in self.reasons.drain(..).filter(|&lit| !trail.always_holds(lit)) {
            let event = trail.event_of(lit);
            if self.marks[event] == Mark::Needed {
                self.needs[event] = self.needs[event].max(lit.bound);
                continue;
            }
            self.marks[event] = Mark::Needed;
            self.needs[event] = lit.bound;
            self.marked.push(event);
            self.involved.push(lit);
            if event < start {
                self.earlier.push(event);
            } else {
                new += 1;
            }
        }
        new
    }
}
