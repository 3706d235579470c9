//! Counts the pairs of a left and a right half that share no diagonal.
//!
//! One side is cut into blocks of 512 words, and each block is transposed into bit planes: plane
//! `b` says which of its words have bit `b`. For every six bits of a word, a table holds the words
//! that miss them all. A word of the other side, a *query*, then costs one look-up for each table
//! and, since few pairs fit, a share of one population count.
//!
//! A pair counts twice, or once if either half is tied.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::strips::Edge;
use super::words::{LANES, PADDING, TIED, Words, push_where_zero};
use crate::base::work::{Result, Work};

const BLOCK: usize = 64 * LANES;
const TABLE_BITS: usize = 6;
/// Splitting so few words would cost more than it saves.
const UNSPLIT: usize = 2 * BLOCK;
/// The queries that share a population count.
const BATCH: usize = 32;
const MAX_TABLES: usize = 9;

/// Words of the tabulated side that are still to be paired with some queries.
struct Task {
    words: Range<usize>,
    queries: Range<usize>,
    splits: usize,
}

pub struct Pairs<S: Simd> {
    simd: S,
    tables: Box<[[u64x8<S>; 1 << TABLE_BITS]; MAX_TABLES]>,
    tasks: Vec<Task>,
    spare: Words,
}

impl<S: Simd> Pairs<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let tables = Box::new([[u64x8::splat(simd, 0); 1 << TABLE_BITS]; MAX_TABLES]);
        Self { simd, tables, tasks: Vec::new(), spare: Words::default() }
    }

    /// About the look-ups that it takes with one side as the words, whose last block is not full.
    pub fn cost(words: usize, queries: usize) -> u64 {
        words.div_ceil(BLOCK) as u64 * (queries + BLOCK / 4) as u64
    }

    /// Words that all have some diagonal need only meet the queries without it. So they are split
    /// by one diagonal after another, the long central ones first, for as long as blocks stay full.
    #[inline(always)]
    pub fn count(
        &mut self,
        edge: Edge,
        words: &mut Words,
        queries: &mut Words,
        work: &mut Work,
    ) -> Result<u64> {
        let (words, bits) = (words.padded(BLOCK), 2 * edge.field);
        self.tasks.push(Task { words: 0..words.len(), queries: 0..queries.len, splits: 0 });
        // The tied queries go first, and stay first through every split.
        let count = queries.len;
        let all = queries.padded(LANES);
        all[count..].fill(0);
        self.partition(all, TIED);
        queries.padded(LANES);
        let mut pairs = 0;
        while let Some(task) = self.tasks.pop() {
            let own = &mut words[task.words.clone()];
            if own.len() <= UNSPLIT || task.splits == bits {
                for block in own.as_chunks().0 {
                    work.spend(BLOCK + task.queries.len())?;
                    pairs += self.count_block(bits, block, &queries.buffer[task.queries.clone()]);
                }
                continue;
            }
            work.spend((own.len() + task.queries.len()) / LANES)?;
            let (bit, splits) = (central_bit(edge, task.splits), task.splits + 1);
            let cut = task.words.start + self.partition(own, 1 << bit) / BLOCK * BLOCK;
            self.tasks.push(Task {
                words: cut..task.words.end,
                queries: task.queries.clone(),
                // Later diagonals are rarer, and would not fill a block either.
                splits: if cut > task.words.start { splits } else { bits },
            });
            if cut > task.words.start {
                let queries = without(self.simd, queries, task.queries, 1 << (bits - 1 - bit));
                self.tasks.push(Task { words: task.words.start..cut, queries, splits });
            }
        }
        Ok(pairs)
    }

    /// Moves the words that have `bit` to the front, and says how many they are.
    #[inline(always)]
    fn partition(&mut self, words: &mut [u64], bit: u64) -> usize {
        self.spare.reserve(words.len());
        let (bit, mut with, mut others) = (S::u64s::splat(self.simd, bit), 0, 0);
        for start in (0..words.len()).step_by(S::u64s::LEN) {
            let vector = S::u64s::from_slice(self.simd, &words[start..][..S::u64s::LEN]);
            push_where_zero::<S>(vector, 0, vector & bit, &mut self.spare.buffer, &mut others);
            push_where_zero::<S>(vector, 0, !vector & bit, words, &mut with);
        }
        words[with..].copy_from_slice(&self.spare.buffer[..others]);
        with
    }

    #[inline(always)]
    fn count_block(&mut self, bits: usize, block: &[u64; BLOCK], queries: &[u64]) -> u64 {
        let planes = transpose(self.simd, block);
        let (untied, tables) = (!planes[TIED.ilog2() as usize], bits.div_ceil(TABLE_BITS).max(5));
        for (index, table) in self.tables[..tables].iter_mut().enumerate() {
            // Only padding has the top bit.
            table[0] = !planes[63];
            let first = index * TABLE_BITS;
            for bit in 0..bits.saturating_sub(first).min(TABLE_BITS) {
                let misses = !planes[(bits - 1 - first - bit) % 64];
                let (known, new) = table.split_at_mut(1 << bit);
                new.iter_mut().zip(&*known).for_each(|(new, known)| *new = *known & misses);
            }
        }
        match tables {
            5 => self.look_up::<5>(queries, untied),
            6 => self.look_up::<6>(queries, untied),
            7 => self.look_up::<7>(queries, untied),
            8 => self.look_up::<8>(queries, untied),
            _ => self.look_up::<MAX_TABLES>(queries, untied),
        }
    }

    #[inline(always)]
    fn partners<const TABLES: usize>(&self, query: u64) -> u64x8<S> {
        let index = |table| (query >> (table * TABLE_BITS)) as usize % (1 << TABLE_BITS);
        let mut partners = self.tables[0][index(0)];
        for table in 1..TABLES {
            partners &= self.tables[table][index(table)];
        }
        partners
    }

    #[inline(always)]
    fn look_up<const TABLES: usize>(&self, queries: &[u64], untied: u64x8<S>) -> u64 {
        let zero = u64x8::splat(self.simd, 0);
        let (tied, plain) = queries.split_at(queries.partition_point(|query| query & TIED != 0));
        let mut total = zero;
        for (queries, doubled) in [(plain, untied), (tied, zero)] {
            for batch in queries.chunks(BATCH) {
                // Each word's partners, counted in two bits. Seldom does one have more.
                let (mut ones, mut twos, mut overflow) = (zero, zero, zero);
                for &query in batch {
                    let partners = self.partners::<TABLES>(query);
                    let carry = ones & partners;
                    overflow |= twos & carry;
                    (ones, twos) = (ones ^ partners, twos ^ carry);
                }
                total += weigh(ones & !overflow, doubled) + (weigh(twos & !overflow, doubled) << 1);
                if overflow.simd_eq(0).any_false() {
                    for &query in batch {
                        total += weigh(self.partners::<TABLES>(query) & overflow, doubled);
                    }
                }
            }
        }
        total.reduce_sum()
    }
}

#[inline(always)]
fn weigh<S: Simd>(words: u64x8<S>, doubled: u64x8<S>) -> u64x8<S> {
    words.count_ones() + (words & doubled).count_ones()
}

/// The bits from the middle of both fields outward.
#[inline(always)]
fn central_bit(edge: Edge, rank: usize) -> usize {
    let (field, step) = (rank % 2, rank / 2);
    let within =
        if step % 2 == 0 { edge.field / 2 + step / 2 } else { edge.field / 2 - step / 2 - 1 };
    field * edge.field + within
}

/// Copies the queries in `range` that lack `bit` to just behind it, where nothing is needed now.
#[inline(always)]
fn without<S: Simd>(simd: S, queries: &mut Words, range: Range<usize>, bit: u64) -> Range<usize> {
    let start = range.end.next_multiple_of(LANES);
    queries.len = start;
    queries.reserve(range.len() + LANES);
    let (from, to) = queries.buffer.split_at_mut(start);
    let mut len = 0;
    for words in from[range.start..].chunks_exact(S::u64s::LEN) {
        let words = S::u64s::from_slice(simd, words);
        push_where_zero::<S>(words, 0, words & bit, to, &mut len);
    }
    to[len..len + LANES].fill(PADDING);
    start..start + len
}

/// Transposes the 64 by 64 bits in each lane, by swapping ever smaller squares.
#[inline(always)]
fn transpose<S: Simd>(simd: S, block: &[u64; BLOCK]) -> [u64x8<S>; 64] {
    let mut rows = [u64x8::splat(simd, 0); 64];
    for (row, words) in rows.iter_mut().zip(block.as_chunks().0) {
        *row = u64x8::load_array_ref(simd, words);
    }
    for side in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64x8::splat(simd, u64::MAX / ((1 << side) + 1));
        for pair in 0..32 {
            let upper = pair / side * 2 * side + pair % side;
            let differ = (rows[upper] >> side as u32 ^ rows[upper + side]) & low_halves;
            rows[upper] ^= differ << side as u32;
            rows[upper + side] ^= differ;
        }
    }
    rows
}
