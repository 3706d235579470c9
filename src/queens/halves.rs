//! Lists the ways to fill half of the board with a given set of rows, by joining strips.

use fearless_simd::prelude::*;

use super::sets::Subsets;
use super::sides::Code;
use super::strips::{CODE, Edge, Strips};
use super::words::{LANES, PADDING, TIED, TOP_BIT, Words, push_where_zero};
use crate::base::work::{Result, Work};

/// A table of more words than this outgrows the nearer caches.
const CACHED: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Filter {
    /// Diagonals that must not leave the half.
    pub forbidden: u64,
    /// Words are given as they are so many columns past the half.
    pub beyond: usize,
    /// The greatest code of its side.
    pub ceiling: Code,
}

impl Filter {
    pub const NONE: Self = Self { forbidden: 0, beyond: 0, ceiling: 1 << 8 };
}

/// The placements of one strip that pass a filter: what would hit each, and its part of a word.
struct Passed {
    hits: [u64; 128],
    words: [u64; 128],
}

#[derive(Default)]
pub struct Scratch {
    subsets: [Subsets; 2],
    between: Words,
    clear: Words,
    passed: Passed,
}

impl Default for Passed {
    fn default() -> Self {
        Self { hits: [0; 128], words: [0; 128] }
    }
}

/// A half is two or three strips: `inner` next to the middle, then `between`, then `outer`.
pub struct Halves {
    pub edge: Edge,
    tables: Vec<Strips>,
    widths: Vec<usize>,
}

impl Halves {
    pub fn new(size: usize, max_strip: usize, work: &mut Work) -> Result<Self> {
        let (edge, half) = (Edge { field: size.saturating_sub(1) }, size / 2);
        let strips = half.div_ceil(max_strip).clamp(2, 3);
        let widths: Vec<_> = (0..strips).map(|strip| (half + strip) / strips).collect();
        let tables =
            (widths[0]..=widths[strips - 1]).map(|width| Strips::new(size, edge, width, work));
        Ok(Self { edge, tables: tables.collect::<Result<_>>()?, widths })
    }

    #[inline(always)]
    fn strips(&self, position: usize) -> &Strips {
        &self.tables[self.widths[position] - self.widths[0]]
    }

    /// The lines that a side's code tells of.
    pub fn coded_lines(&self) -> usize {
        self.widths[0]
    }

    /// Lists the placements on `rows` that pass a filter.
    #[inline(always)]
    pub fn list<S: Simd>(
        &self,
        simd: S,
        rows: u64,
        filter: Filter,
        out: &mut Words,
        Scratch { subsets: [all, rest], between, clear, passed }: &mut Scratch,
        work: &mut Work,
    ) -> Result<()> {
        out.len = 0;
        let (inner, outer, lanes) =
            (self.strips(0), self.strips(self.widths.len() - 1), S::u64s::LEN);
        all.fill(rows, outer.width);
        let outer_sets = all.of_size(outer.width);
        if self.widths.len() == 2 && outer.leaving.len() > CACHED {
            // Fetched together, the runs cost far less than one by one.
            let runs = outer_sets.iter().map(|set| outer.padded_leaving(set.1, lanes));
            let touch =
                |all, run: &[u64]| run.iter().step_by(LANES).fold(all, |all, word| all ^ word);
            std::hint::black_box(runs.fold(0, touch));
        }
        for (index, &(inner_rows, inner_rank)) in all.of_size(inner.width).iter().enumerate() {
            let arriving = if self.widths.len() == 2 {
                outer.padded_leaving(outer_sets[outer_sets.len() - 1 - index].1, lanes)
            } else {
                between.len = 0;
                rest.fill(rows ^ u64::from(inner_rows), outer.width);
                for (own, other) in
                    rest.of_size(self.widths[1]).iter().zip(rest.of_size(outer.width).iter().rev())
                {
                    let arriving = outer.padded_leaving(other.1, lanes);
                    self.join(
                        simd,
                        arriving,
                        (self.strips(1), own.1),
                        Filter::NONE,
                        passed,
                        between,
                    );
                }
                between.padded(lanes)
            };
            work.spend(4 * arriving.len())?;
            let arriving = match self.edge.back(filter.forbidden, inner.width) {
                0 => arriving,
                blocked => missing(simd, arriving, blocked, clear),
            };
            self.join(simd, arriving, (inner, inner_rank), filter, passed, out);
        }
        Ok(())
    }

    /// Extends each `arriving` word by each placement that it misses, of one set of rows in the next strip.
    #[inline(always)]
    fn join<S: Simd>(
        &self,
        simd: S,
        arriving: &[u64],
        (strips, rank): (&Strips, u32),
        filter: Filter,
        passed: &mut Passed,
        out: &mut Words,
    ) {
        let (edge, lanes, Filter { forbidden, beyond, ceiling }) =
            (self.edge, S::u64s::LEN, filter);
        let (run, shift) = (strips.run(rank, lanes), strips.width + beyond);
        let mut count = 0;
        for start in run.step_by(lanes) {
            let entering = S::u64s::from_slice(simd, &strips.entering[start..start + lanes]);
            let leaving = S::u64s::from_slice(simd, &strips.leaving[start..start + lanes]);
            // Below zero, this has the top bit. So has padding, whose code is too large.
            let to_spare = S::u64s::splat(simd, ceiling) - (entering >> CODE);
            let test = leaving & forbidden | to_spare & TOP_BIT;
            let word = (leaving >> beyond as u32) & edge.survivors(beyond) | (to_spare - 1) & TIED;
            push_where_zero::<S>(entering, TOP_BIT, test, &mut passed.hits, &mut count.clone());
            push_where_zero::<S>(word, 0, test, &mut passed.words, &mut count);
        }
        out.reserve(arriving.len() * count);
        let (buffer, mut len) = (&mut out.buffer[..], out.len);
        for words in arriving.chunks_exact(lanes) {
            let words = S::u64s::from_slice(simd, words);
            let moved = (words >> shift as u32) & edge.survivors(shift);
            for (&hit, &word) in passed.hits[..count].iter().zip(&passed.words) {
                push_where_zero::<S>(moved, word, words & hit, buffer, &mut len);
            }
        }
        out.len = len;
    }
}

/// The words that have none of some bits, padded.
#[inline(always)]
fn missing<'a, S: Simd>(simd: S, words: &[u64], bits: u64, out: &'a mut Words) -> &'a [u64] {
    out.len = 0;
    out.reserve(words.len());
    for words in words.chunks_exact(S::u64s::LEN) {
        let words = S::u64s::from_slice(simd, words);
        push_where_zero::<S>(words, 0, words & bits, &mut out.buffer, &mut out.len);
    }
    out.buffer[out.len..][..S::u64s::LEN].fill(PADDING);
    &out.buffer[..out.len.next_multiple_of(S::u64s::LEN)]
}
