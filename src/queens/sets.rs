//! Counts, numbers and lists the sets of `k` rows, in the order of their bit patterns.

use crate::domain::{low_bits, ones};

const CHOOSE: [[u32; 32]; 32] = {
    let mut choose = [[0; 32]; 32];
    let mut at = 0;
    while at < 32 * 32 {
        let (n, k) = (at / 32, at % 32);
        choose[n][k] = match (n, k) {
            (_, 0) => 1,
            (0, _) => 0,
            _ => choose[n - 1][k - 1] + choose[n - 1][k],
        };
        at += 1;
    }
    choose
};

#[inline(always)]
pub fn count(n: usize, k: usize) -> usize {
    CHOOSE[n % 32][k % 32] as usize
}

#[inline(always)]
pub fn rank(set: u64) -> usize {
    ones(set).enumerate().map(|(index, row)| count(row, index + 1)).sum()
}

pub fn unrank(n: usize, mut k: usize, mut rank: usize) -> u64 {
    let mut set = 0;
    for row in (0..n).rev() {
        if k > 0 && count(row, k) <= rank {
            (set, rank, k) = (set | 1 << row, rank - count(row, k), k - 1);
        }
    }
    set
}

/// The subsets of `rows` that have `k` members.
#[inline(always)]
pub fn subsets(rows: u64, k: usize) -> impl Iterator<Item = u64> {
    let (mut members, n) = ([0; 32], rows.count_ones() as usize);
    ones(rows).enumerate().for_each(|(index, row)| members[index] = 1u64 << row);
    let mut pattern = low_bits(k);
    (0..count(n, k)).map(move |_| {
        let subset = ones(pattern).fold(0, |subset, index| subset | members[index % 32]);
        // Gosper's step to the next number with as many bits.
        let carried = pattern + (pattern & pattern.wrapping_neg());
        pattern = carried | (pattern ^ carried) >> 2 >> (pattern.trailing_zeros() % 64);
        subset
    })
}
