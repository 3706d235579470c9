//! Domains of any size, restored from a trail that also remembers why each value went.

use std::ops::Range;

use super::bitsets::{Bitsets, Span};
use super::{Store, Value, Var, WORD, low_bits};
use crate::work::{Halt, Result};

/// What removed a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The variable took another value.
    Assigned,
    /// It breaks this constraint, given the assignment.
    Breaks(u32),
    /// It has no support left in this constraint.
    Unsupported(u32),
    /// It goes with no value left to this variable.
    NoPartner(u32),
}

#[derive(Clone, Copy)]
pub struct Change {
    var: u32,
    before: Span,
    left: u32,
    /// The bits that were cleared, and their word in the whole store.
    cleared: u64,
    word: u32,
    cause: Cause,
}

impl Change {
    pub fn var(&self) -> Var {
        self.var as Var
    }

    /// The size of the domain after the change.
    pub fn left(&self) -> usize {
        self.left as usize
    }

    /// How many values were pruned, as opposed to passed over by an assignment.
    pub fn pruned(&self) -> u64 {
        if self.cause == Cause::Assigned { 0 } else { (self.before.size - self.left).into() }
    }
}

#[derive(Clone)]
pub struct Trailed {
    now: Bitsets,
    trail: Vec<Change>,
    saves: Vec<usize>,
    /// Recorded with each change from now on.
    pub cause: Cause,
}

impl Trailed {
    pub fn new(now: Bitsets) -> Self {
        Self { now, trail: Vec::new(), saves: Vec::new(), cause: Cause::Assigned }
    }

    pub fn bitsets(&self) -> &Bitsets {
        &self.now
    }

    pub fn trail(&self) -> &[Change] {
        &self.trail
    }

    /// Undoes changes until the trail has this length.
    pub fn rewind(&mut self, length: usize) {
        for change in self.trail.drain(length..).rev() {
            self.now.spans[change.var()] = change.before;
            self.now.words[change.word as usize] |= change.cleared;
        }
    }

    /// Fails once the trail holds over a gigabyte.
    pub fn check_room(&self) -> Result<()> {
        if self.trail.len() < 1 << 25 { Ok(()) } else { Err(Halt::TooLarge) }
    }

    /// The changes since the last `save`.
    pub fn recent(&self) -> &[Change] {
        &self.trail[self.saves.last().copied().unwrap_or(0)..]
    }

    /// What removed the value, if it is gone.
    pub fn cause_of(&self, var: Var, value: Value) -> Option<Cause> {
        if self.contains(var, value) {
            return None;
        }
        let word = (self.now.first_word[var] + value / WORD) as u32;
        let by_span = self.now.has_bit(var, value);
        let removed_it = |change: &&Change| match by_span {
            true => change.var() == var && change.before.range().contains(&value),
            false => change.word == word && change.cleared >> (value % WORD) & 1 == 1,
        };
        self.trail.iter().rfind(removed_it).map(|change| change.cause)
    }

    /// The values that the changes since the last `save` pruned, in order.
    pub fn recently_pruned(&self) -> Vec<(Var, Value)> {
        let mut changes: Vec<_> = self.recent().iter().filter(|c| c.pruned() > 0).collect();
        changes.sort_by_key(|change| change.var);
        let mut pruned = Vec::new();
        for changes in changes.chunk_by(|a, b| a.var == b.var) {
            let (var, start) = (changes[0].var(), pruned.len());
            let (before, now) = (changes[0].before.range(), self.now.spans[var].range());
            for change in changes.iter().filter(|change| change.cleared != 0) {
                let base = (change.word as usize - self.now.first_word[var]) * WORD;
                pruned.extend(super::ones(change.cleared).map(|bit| (var, base + bit)));
            }
            let outside = (before.start..now.start).chain(now.end.max(before.start)..before.end);
            pruned.extend(outside.filter(|&v| self.now.has_bit(var, v)).map(|v| (var, v)));
            pruned[start..].sort_unstable();
        }
        pruned
    }

    #[inline]
    fn record(&mut self, var: Var, after: Span, word: usize, cleared: u64) {
        let before = std::mem::replace(&mut self.now.spans[var], after);
        let (var, word, cause) = (var as u32, word as u32, self.cause);
        self.trail.push(Change { var, before, left: after.size, cleared, word, cause });
    }

    /// Clears bits that are all in the domain.
    #[inline]
    fn clear_bits(&mut self, var: Var, index: usize, bits: u64) {
        let (word, span) = (self.now.first_word[var] + index, self.now.spans[var]);
        self.now.words[word] &= !bits;
        let after = self.now.tighten(var, span.range(), (span.size - bits.count_ones()) as usize);
        self.record(var, after, word, bits);
    }
}

impl Store for Trailed {
    #[inline]
    fn size(&self, var: Var) -> usize {
        self.now.spans[var].size as usize
    }

    #[inline]
    fn first(&self, var: Var) -> Value {
        self.now.spans[var].start as Value
    }

    #[inline]
    fn last(&self, var: Var) -> Value {
        self.now.spans[var].end.saturating_sub(1) as Value
    }

    #[inline]
    fn next(&self, var: Var, from: Value) -> Option<Value> {
        self.now.next(var, from)
    }

    #[inline]
    fn contains(&self, var: Var, value: Value) -> bool {
        self.now.spans[var].range().contains(&value) && self.now.has_bit(var, value)
    }

    #[inline]
    fn word(&self, var: Var) -> u64 {
        let span = self.now.spans[var].range();
        self.now.words[self.now.first_word[var]] & low_bits(span.end) & !low_bits(span.start)
    }

    #[inline]
    fn keep_word(&mut self, var: Var, mask: u64) {
        let lost = self.word(var) & !mask;
        if lost != 0 {
            self.clear_bits(var, 0, lost);
        }
    }

    fn keep_range(&mut self, var: Var, range: Range<Value>) {
        let span = self.now.spans[var].range();
        if span.is_empty() || (range.start <= span.start && span.end <= range.end) {
            return;
        }
        let start = range.start.clamp(span.start, span.end);
        let kept = start..range.end.clamp(start, span.end);
        let count = |range| -> usize {
            self.now.words_in(var, range).map(|(_, word)| word.count_ones() as usize).sum()
        };
        let size = if self.size(var) == span.len() {
            kept.len()
        } else if 2 * kept.len() < span.len() {
            count(kept.clone())
        } else {
            self.size(var) - count(span.start..kept.start) - count(kept.end..span.end)
        };
        self.record(var, self.now.tighten(var, kept, size), 0, 0);
    }

    #[inline]
    fn remove(&mut self, var: Var, value: Value) {
        if self.contains(var, value) {
            self.clear_bits(var, value / WORD, 1 << (value % WORD));
        }
    }

    fn save(&mut self) {
        self.saves.push(self.trail.len());
    }

    fn restore(&mut self) {
        let mark = self.saves.pop().unwrap_or(0);
        self.rewind(mark);
    }
}
