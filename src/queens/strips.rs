//! Tables of the ways to fill a few adjacent columns, each as words of diagonals.
//!
//! A word holds the diagonals that leave some columns toward the middle, in two fields of `n - 1`
//! bits. A diagonal's bit is how many more columns it has before it runs off the board:
//!
//! ```text
//!  63        2(n-1)      n-1         0
//!  | 0 ... 0 |  rising   |  falling  |
//! ```
//!
//! Moving on a column is then a shift to the right. Seen from the other side of an edge, the same
//! diagonals have their bits in reverse order.

use std::ops::Range;

use super::sets::Subsets;
use super::sides;
use super::words::{LANES, PADDING};
use crate::base::work::{Result, Work};
use crate::domain::{low_bits, ones};

pub const CODE: u32 = 54;

/// The geometry of a word.
#[derive(Clone, Copy)]
pub struct Edge {
    pub field: usize,
}

impl Edge {
    fn both_fields(self, field: u64) -> u64 {
        field | field << self.field
    }

    /// The bits that are still on the board after a shift by `columns`.
    pub fn survivors(self, columns: usize) -> u64 {
        self.both_fields(low_bits(self.field.saturating_sub(columns)))
    }

    fn ahead(self, word: u64, columns: usize) -> u64 {
        word >> columns & self.survivors(columns)
    }

    pub fn back(self, word: u64, columns: usize) -> u64 {
        (word & self.survivors(columns)) << columns
    }

    fn mirror(self, word: u64) -> u64 {
        word.reverse_bits().checked_shr(64 - 2 * self.field as u32).unwrap_or(0)
    }

    /// The diagonals that leave a queen's column.
    fn leaving(self, row: usize) -> u64 {
        1 << (self.field - row) >> 1 | 1 << row >> 1 << self.field
    }

    /// The diagonals that would hit a queen on entering its column.
    pub fn entering(self, row: usize) -> u64 {
        self.mirror(self.leaving(row))
    }
}

/// Every way to fill a few adjacent columns, by the set of rows used.
pub struct Strips {
    pub width: usize,
    /// Where each row set's placements start. Each run is padded to whole vectors.
    runs: Vec<(u32, u32)>,
    /// The diagonals that would hit a placement on entering the strip, and those that leave it.
    /// The first also holds, from bit `CODE` on, its side's code if the strip is next to the middle.
    pub entering: Vec<u64>,
    pub leaving: Vec<u64>,
}

/// A strip that is being filled: its queens' rows, and the diagonals that enter and leave.
type Placement = ([u8; 8], u64, u64);

/// Adds each way to fill the strip's last columns with some rows.
fn place(edge: Edge, width: usize, rows: u64, so_far: Placement, all: &mut Vec<Placement>) {
    let ((mut queens, entering, leaving), column) = (so_far, width - rows.count_ones() as usize);
    if rows == 0 {
        all.push(so_far);
    }
    for row in ones(rows).filter(|&row| leaving & edge.entering(row) == 0) {
        queens[column] = row as u8;
        let entering = entering | edge.back(edge.entering(row), column);
        place(
            edge,
            width,
            rows ^ 1 << row,
            (queens, entering, edge.ahead(leaving, 1) | edge.leaving(row)),
            all,
        );
    }
}

impl Strips {
    pub fn new(size: usize, edge: Edge, width: usize, work: &mut Work) -> Result<Self> {
        let mut strips =
            Self { width, runs: Vec::new(), entering: Vec::new(), leaving: Vec::new() };
        let code = |it: &Placement| {
            sides::code(it.0[..width].iter().rev().map(|&row| (2 * row as usize + 1).cmp(&size)))
        };
        let mut placements = Vec::new();
        let mut subsets = Subsets::default();
        subsets.fill(low_bits(size), width);
        for &(rows, _) in subsets.of_size(width) {
            work.spend(1 << 10)?;
            place(edge, width, rows.into(), Placement::default(), &mut placements);
            strips.runs.push((strips.leaving.len() as u32, placements.len() as u32));
            strips.entering.extend(placements.iter().map(|it| it.1 | code(it) << CODE));
            strips.leaving.extend(placements.drain(..).map(|it| it.2));
            let padded = strips.leaving.len().next_multiple_of(LANES);
            strips.entering.resize(padded, PADDING);
            strips.leaving.resize(padded, PADDING);
        }
        Ok(strips)
    }

    #[inline(always)]
    pub fn run(&self, rank: u32, lanes: usize) -> Range<usize> {
        let (start, length) = self.runs[rank as usize];
        start as usize..start as usize + (length as usize).next_multiple_of(lanes)
    }

    #[inline(always)]
    pub fn padded_leaving(&self, rank: u32, lanes: usize) -> &[u64] {
        &self.leaving[self.run(rank, lanes)]
    }
}
