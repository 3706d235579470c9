//! Lists of words that whole vectors can be stored into.

use fearless_simd::prelude::*;

/// The words in the widest vector.
pub const LANES: usize = 8;
/// Fills the last lanes of a vector. Its top bit, which no real word has, fails every test.
pub const PADDING: u64 = u64::MAX;
pub const TOP_BIT: u64 = 1 << 63;
/// Marks a half whose [code](super::sides) equals the greatest allowed.
pub const TIED: u64 = 1 << 62;

/// A list of words with room behind it to store whole vectors.
#[derive(Default)]
pub struct Words {
    pub buffer: Vec<u64>,
    pub len: usize,
}

impl Words {
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        if self.buffer.len() < self.len + more + LANES {
            self.buffer.resize(self.len + more + LANES, 0);
        }
    }

    /// Fills up to a multiple of `block` without counting the padding, and gives all of that.
    #[inline(always)]
    pub fn padded(&mut self, block: usize) -> &mut [u64] {
        let end = self.len.next_multiple_of(block);
        self.reserve(block);
        self.buffer[self.len..end].fill(PADDING);
        &mut self.buffer[..end]
    }
}

/// Stores the lanes of `words` at which `test` is zero from `out[*len]` on, with some bits added.
#[inline(always)]
pub fn push_where_zero<S: Simd>(
    words: S::u64s,
    bits: u64,
    test: S::u64s,
    out: &mut [u64],
    len: &mut usize,
) {
    // As a `u32`, the place needs one bounds check and not two.
    let (is_zero, start) = (test.simd_eq(0), *len as u32 as usize);
    (words.compress(is_zero) | bits).store_slice(&mut out[start..start + S::u64s::LEN]);
    *len += is_zero.to_bitmask().count_ones() as usize;
}
