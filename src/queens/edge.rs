//! The diagonals that cross the edge between two columns, as bits.
//!
//! A *mask* has two fields of `n - 1` bits. A diagonal's bit is how many more columns it has before
//! it runs off the board:
//!
//! ```text
//!  63        2(n-1)      n-1         0
//!  | 0 ... 0 |  rising   |  falling  |
//! ```
//!
//! Moving on a column is then a shift to the right. Seen from the other side of an edge, the same
//! diagonals have their bits in reverse order.
//!
//! A *word* is a mask with the fields overlapped. The highest falling bit is a queen on the first
//! row, and the lowest rising bit attacks only that row, so whoever has the row needs only the
//! former and everyone else only the latter. The same goes for the last row and the mask's two
//! ends: 18 queens would need 33 bits, but the last can wrap onto the first.

use super::words::Word;
use crate::domain::low_bits;

#[derive(Clone, Copy)]
pub struct Edge {
    pub field: usize,
}

impl Edge {
    pub fn new(size: usize) -> Self {
        Self { field: size.saturating_sub(1) }
    }

    pub fn fits<W: Word>(self) -> bool {
        2 * self.overlap() <= W::BITS
    }

    /// The bit of a word that both fields have.
    #[inline(always)]
    pub fn overlap(self) -> usize {
        self.field.saturating_sub(1)
    }

    /// The bits that a word uses.
    #[inline(always)]
    pub fn bits<W: Word>(self) -> usize {
        W::BITS.min(2 * self.overlap() + 1)
    }

    /// The bits that are still on the board after a shift by `columns`.
    #[inline(always)]
    fn survivors(self, columns: usize) -> u64 {
        let field = low_bits(self.field.saturating_sub(columns));
        field | field << self.field
    }

    #[inline(always)]
    pub fn ahead(self, mask: u64, columns: usize) -> u64 {
        mask >> columns & self.survivors(columns)
    }

    #[inline(always)]
    pub fn back(self, mask: u64, columns: usize) -> u64 {
        (mask & self.survivors(columns)) << columns
    }

    /// The diagonals that leave a queen's column.
    pub fn leaving(self, row: usize) -> u64 {
        1 << (self.field - row) >> 1 | 1 << row >> 1 << self.field
    }

    /// The diagonals that would hit a queen on entering its column.
    pub fn entering(self, row: usize) -> u64 {
        self.leaving(row).reverse_bits().checked_shr(64 - 2 * self.field as u32).unwrap_or(0)
    }

    /// The diagonals that are kept in the words of queens on some rows.
    #[inline(always)]
    pub fn kept(self, rows: u64) -> u64 {
        let first = if rows & 1 != 0 { self.field } else { self.overlap() };
        let last = if rows >> self.field & 1 != 0 { 0 } else { self.field + self.overlap() };
        self.survivors(0) & !(1 << first | 1 << last)
    }

    /// Of those, the ones that can hit the `other` rows after so many columns, as they are then.
    #[inline(always)]
    pub fn reaching(self, rows: u64, columns: usize, other: u64) -> u64 {
        self.ahead(self.kept(rows), columns) & self.kept(!other)
    }

    #[inline(always)]
    pub fn word<W: Word>(self, mask: u64) -> W {
        W::wrapped(mask & low_bits(self.field) | mask >> self.field << self.overlap())
    }
}
