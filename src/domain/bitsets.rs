//! Every domain at one moment, as bits within bounds.

use std::ops::Range;
use std::sync::Arc;

use super::{Value, Var, WORD, low_bits};

/// The values of a domain are its set bits within `start..end`. Bits outside are ignored, so that
/// fixing or bounding a million values takes one step. Both ends are values, unless it is empty.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) size: u32,
}

impl Span {
    pub(super) fn range(self) -> Range<Value> {
        self.start as Value..self.end as Value
    }
}

#[derive(Clone)]
pub struct Bitsets {
    pub(super) first_word: Arc<[usize]>,
    pub(super) words: Vec<u64>,
    pub(super) spans: Vec<Span>,
}

impl Bitsets {
    pub fn full(sizes: impl Iterator<Item = usize>) -> Self {
        let (mut first_word, mut spans, mut words) = (Vec::new(), Vec::new(), 0);
        for size in sizes {
            first_word.push(words);
            words += size.div_ceil(WORD).max(1);
            spans.push(Span { start: 0, end: size as u32, size: size as u32 });
        }
        Self { first_word: first_word.into(), words: vec![u64::MAX; words], spans }
    }

    pub fn variables(&self) -> usize {
        self.spans.len()
    }

    pub fn size(&self, var: Var) -> usize {
        self.spans[var].size as usize
    }

    /// Replaces a domain by some of its declared values, in rising order.
    pub fn set(&mut self, var: Var, values: &[Value]) {
        let (start, end) = (values.first().map_or(0, |&v| v), values.last().map_or(0, |v| v + 1));
        let words = &mut self.words[self.first_word[var]..][..end.div_ceil(WORD)];
        words.fill(0);
        values.iter().for_each(|value| words[value / WORD] |= 1 << (value % WORD));
        self.spans[var] = Span { start: start as u32, end: end as u32, size: values.len() as u32 };
    }

    pub fn values(&self, var: Var) -> impl Iterator<Item = Value> {
        std::iter::successors(self.next(var, 0), move |&value| self.next(var, value + 1))
    }

    #[inline]
    pub(super) fn has_bit(&self, var: Var, value: Value) -> bool {
        self.words[self.first_word[var] + value / WORD] >> (value % WORD) & 1 == 1
    }

    /// The words that overlap `range`, cut to it, each with the value of its lowest bit.
    #[inline]
    pub(super) fn words_in(
        &self,
        var: Var,
        range: Range<Value>,
    ) -> impl DoubleEndedIterator<Item = (Value, u64)> {
        (range.start / WORD..range.end.div_ceil(WORD)).map(move |index| {
            let base = index * WORD;
            let inside = low_bits(range.end - base) & !low_bits(range.start.saturating_sub(base));
            (base, self.words[self.first_word[var] + index] & inside)
        })
    }

    #[inline]
    fn first_in(&self, var: Var, range: Range<Value>) -> Option<Value> {
        let (base, word) = self.words_in(var, range).find(|&(_, word)| word != 0)?;
        Some(base + word.trailing_zeros() as Value)
    }

    #[inline]
    pub(super) fn next(&self, var: Var, from: Value) -> Option<Value> {
        let span = self.spans[var].range();
        self.first_in(var, span.start.max(from)..span.end)
    }

    /// The span of the `size` values in `range`.
    #[inline]
    pub(super) fn tighten(&self, var: Var, range: Range<Value>, size: usize) -> Span {
        let last = self.words_in(var, range.clone()).rfind(|&(_, word)| word != 0);
        let (Some(start), Some((base, word))) = (self.first_in(var, range), last) else {
            return Span::default();
        };
        Span { start: start as u32, end: base as u32 + word.ilog2() + 1, size: size as u32 }
    }
}
