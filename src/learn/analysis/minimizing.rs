//! Makes a learned clause short: it leaves out what the rest imply, and then says each level's
//! literals by one, if it can.

use super::{Analysis, LearnedClause, Mark};
use crate::base::audit::fired;
use crate::learn::engine::{Engine, Lit, Reason};

/// How far back a literal's reasons are followed to show that it is redundant.
const MAX_DEPTH: usize = 24;
/// The work that a literal fewer in a clause is worth, and the most of that which is saved up.
const LITERAL_WORTH: usize = 128;
const MAX_CREDIT: i64 = 1 << 16;

impl Analysis {
    pub(super) fn make_clause(&mut self, point: usize, engine: &Engine) -> LearnedClause {
        let trail = &engine.trail;
        let mut events = std::mem::take(&mut self.earlier);
        let level_of = |event: usize| trail.events[event].level as usize;
        let view_of = |event: usize| trail.events[event].lit.view.index();
        events.push(point);
        events.sort_unstable_by(|a, b| b.cmp(a));
        // Of one view's bounds the latest says all. The others still count as known.
        events.retain(|&event| {
            let is_latest = self.in_clause[view_of(event)] == 0;
            if is_latest {
                self.in_clause[view_of(event)] = event as u32 + 1;
                self.has_level[level_of(event)] = true;
            } else {
                self.marks[event] = Mark::Unseen;
            }
            is_latest
        });
        let mut kept = std::mem::take(&mut self.kept);
        kept.clear();
        for &event in &events {
            if event == point || !self.follows(event, 0, engine) {
                kept.push((level_of(event), self.needed(event, trail)));
            }
        }
        let cost = self.cost;
        let mut shrunk = Vec::with_capacity(kept.len());
        for block in kept.chunk_by(|(a, _), (b, _)| a == b) {
            match self.implication_point(block, engine) {
                Some(point) => shrunk.push(point),
                None => shrunk.extend(block),
            }
        }
        self.credit += (LITERAL_WORTH * (kept.len() - shrunk.len()) + cost / 16) as i64
            - (self.cost - cost) as i64;
        self.credit = self.credit.min(MAX_CREDIT);
        self.kept = kept;
        for event in events.drain(..) {
            self.in_clause[view_of(event)] = 0;
            self.has_level[level_of(event)] = false;
        }
        self.earlier = events;
        shrunk.retain(|(_, lit)| std::mem::replace(&mut self.in_clause[lit.view.index()], 1) == 0);
        shrunk.iter().for_each(|(_, lit)| self.in_clause[lit.view.index()] = 0);
        self.clause.clear();
        self.clause.extend(shrunk.iter().map(|&(_, lit)| !lit));
        let glue = shrunk.chunk_by(|(a, _), (b, _)| a == b).count() as u32;
        let back = shrunk.get(1).map_or(0, |&(level, _)| level);
        self.cost += 8 * self.marked.len();
        self.marked.drain(..).for_each(|event| self.marks[event] = Mark::Unseen);
        LearnedClause { backjump_level: back, glue }
    }

    /// Whether an event follows from literals of the clause that came before it. No two can
    /// then be left out because of each other.
    fn follows(&mut self, event: usize, depth: usize, engine: &Engine) -> bool {
        let trail = &engine.trail;
        let start = self.reasons.len();
        let reason = trail.events[event].reason;
        if matches!(reason, Reason::Decision) || depth > MAX_DEPTH {
            return false;
        }
        self.cost += engine.explain(reason, self.needed(event, trail), event, &mut self.reasons);
        let all_follow = (start..self.reasons.len())
            .all(|at| self.is_known(self.reasons[at], event, depth, engine));
        self.reasons.truncate(start);
        all_follow
    }

    /// Whether a literal follows from those of the clause that came before an event.
    #[inline(always)]
    fn is_known(&mut self, lit: Lit, event: usize, depth: usize, engine: &Engine) -> bool {
        let trail = &engine.trail;
        let held = self.in_clause[lit.view.index()] as usize;
        if trail.always_holds(lit)
            || (1..=event).contains(&held) && self.needs[held - 1] >= lit.bound
        {
            return true;
        }
        let cause = trail.event_of(lit);
        if self.marks[cause] != Mark::Unseen || !self.has_level[trail.events[cause].level as usize]
        {
            return self.marks[cause] == Mark::Redundant && self.needs[cause] >= lit.bound;
        }
        self.needs[cause] = lit.bound;
        let follows = self.follows(cause, depth + 1, engine);
        self.marks[cause] = if follows { Mark::Redundant } else { Mark::Essential };
        self.marked.push(cause);
        follows
    }

    /// One literal that implies all of the clause's on its level, given those on earlier levels.
    fn implication_point(
        &mut self,
        block: &[(usize, Lit)],
        engine: &Engine,
    ) -> Option<(usize, Lit)> {
        let trail = &engine.trail;
        let &[(level, _), _, ..] = block else { return None };
        (self.credit >= 0).then_some(())?;
        let start = trail.end_of(level - 1);
        self.open.clear();
        self.open.extend(block.iter().map(|&(_, lit)| (trail.event_of(lit), lit.bound)));
        for _ in 0..16 + 4 * block.len() {
            let (event, bound) = self.open.pop()?;
            while self.open.peek().is_some_and(|&(next, _)| next == event) {
                self.open.pop();
            }
            let lit = trail.events[event].lit.view.at_least(bound);
            let reason = trail.events[event].reason;
            if self.open.is_empty() {
                fired("one literal for a level");
                return Some((level, lit));
            }
            // Only a level of assumptions has a decision after its first event.
            (!matches!(reason, Reason::Decision)).then_some(())?;
            self.reasons.clear();
            self.cost += 8 + engine.explain(reason, lit, event, &mut self.reasons);
            for at in 0..self.reasons.len() {
                let lit = self.reasons[at];
                match (!trail.always_holds(lit)).then(|| trail.event_of(lit)) {
                    Some(cause) if cause >= start => self.open.push((cause, lit.bound)),
                    _ => self.is_known(lit, start, 0, engine).then_some(())?,
                }
            }
        }
        None
    }
}
