//! The clauses that watch one view. A rise concerns only those whose bound it passes, so a long
//! list is split by bound.

use std::ops::Range;

use super::Lit;

/// A part has about so many watches, and a list at most so many parts.
const PART: usize = 8;
const MAX_PARTS: usize = 64;

/// Listed under the view whose rise to `at` makes the watched literal false.
#[derive(Clone, Copy)]
pub struct Watch {
    pub at: i64,
    /// Another of the clause's literals, which saves a visit if it holds.
    pub blocker: Lit,
    pub clause: u32,
}

pub struct Split {
    parts: Vec<Vec<Watch>>,
    /// The first part's bounds start here, and each has `1 << shift`. The outer two have no end.
    start: i64,
    shift: u32,
}

impl Split {
    #[inline(always)]
    fn part_of(&self, at: i64) -> usize {
        let steps = at.saturating_sub(self.start).max(0) >> self.shift;
        steps.min(self.parts.len() as i64 - 1) as usize
    }
}

pub enum Watches {
    Whole(Vec<Watch>),
    Split(Box<Split>),
}

impl Default for Watches {
    fn default() -> Self {
        Self::Whole(Vec::new())
    }
}

impl Watches {
    #[inline(always)]
    pub fn push(&mut self, watch: Watch) {
        let part = self.passed(watch.at - 1, watch.at).start;
        self.part(part).push(watch);
    }

    /// The parts that have the bounds above `old`, up to `new`.
    #[inline(always)]
    pub fn passed(&self, old: i64, new: i64) -> Range<usize> {
        match self {
            Self::Whole(all) => 0..usize::from(!all.is_empty()),
            Self::Split(split) => split.part_of(old + 1)..split.part_of(new) + 1,
        }
    }

    #[inline(always)]
    pub fn part(&mut self, index: usize) -> &mut Vec<Watch> {
        match self {
            Self::Whole(all) => all,
            Self::Split(split) => &mut split.parts[index],
        }
    }

    /// Splits a whole list, if that is worth it.
    pub fn split(&mut self) {
        let Self::Whole(all) = self else { return };
        let widen = |(low, high): (i64, i64), it: &Watch| (low.min(it.at), high.max(it.at));
        let (start, end) = all.iter().fold((i64::MAX, i64::MIN), widen);
        if all.len() >= 2 * PART && start < end {
            let most = (all.len() / PART).min(MAX_PARTS) as u64;
            let shift = (end.abs_diff(start) / most + 1).next_power_of_two().ilog2();
            let parts = vec![Vec::new(); (end.abs_diff(start) >> shift) as usize + 1];
            let all = std::mem::take(all);
            *self = Self::Split(Box::new(Split { parts, start, shift }));
            all.into_iter().for_each(|watch| self.push(watch));
        }
    }
}

#[cfg(test)]
#[test]
fn a_rise_visits_every_watch_that_it_passes() {
    let mut splits = 0;
    for seed in 0..300 {
        let random = &mut crate::base::random::Random::new(seed);
        let step = [1, 1, 7, 1 << 54][random.below(4)];
        let (mut watches, mut bounds) = (Watches::default(), Vec::new());
        // Those that come after the split reach beyond its ends.
        for reach in [1 + random.below(60), 120] {
            for _ in 0..random.below(200) {
                let at = (random.below(2 * reach) as i64 - reach as i64) * step;
                watches.push(Watch { at, blocker: Lit::TRUE, clause: 0 });
                bounds.push(at);
            }
            watches.split();
        }
        splits += usize::from(matches!(watches, Watches::Split(_)));
        for _ in 0..20 {
            let old = (random.below(250) as i64 - 125) * step;
            let passed = old + 1..=old + 1 + random.below(3).pow(4) as i64 * step;
            let parts = watches.passed(old, *passed.end());
            let visited = parts.flat_map(|part| watches.part(part).clone());
            let due = bounds.iter().filter(|at| passed.contains(at)).count();
            assert_eq!(visited.filter(|it| passed.contains(&it.at)).count(), due, "seed {seed}");
        }
    }
    assert!(splits > 200, "{splits}");
}
