//! A row of 512 cells dealt out over eight words: cell x is bit x / 8 of word x % 8.
//!
//! The cell to the right is thus the same bit of the next word, and a kernel reaches it by moving
//! whole words. A plain layout would need a shift across words for every neighbour.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not, Range};

use bytemuck::{Pod, Zeroable};
use lifescope_core::grid::{bit_span, deinterleave, interleave};

pub(super) const ROW_CELLS: i64 = 512;
/// This many cells of a row belong to its tile. The rest is room for the halo while stepping.
pub(super) const PAYLOAD: i64 = 464;
/// This many cells on either side of a tile fit in a row with it, so no stride can be longer.
pub(super) const HALO: i64 = (ROW_CELLS - PAYLOAD) / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub [u64; 8]);

impl Row {
    pub const EMPTY: Self = Self([0; 8]);

    /// Sets the cells `start..end`, as far as they lie in the row.
    #[inline(always)]
    pub fn span(start: i64, end: i64) -> Self {
        Self(from_fn(|word| {
            let first_bit = (start + 7 - word as i64) >> 3;
            let end_bit = (end + 7 - word as i64) >> 3;
            bit_span(first_bit, end_bit)
        }))
    }

    /// Converts from the plain layout, which has words of 64 consecutive cells.
    #[inline]
    pub(crate) fn from_plain(words: [u64; 8]) -> Self {
        Self(interleave(words))
    }

    #[inline]
    pub(crate) fn to_plain(self) -> [u64; 8] {
        deinterleave(self.0)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub fn population(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Returns the columns from the first live cell to the last.
    pub fn extent(&self) -> Range<u32> {
        let words = || (0..8).zip(self.0).filter(|&(_, word)| word != 0);
        let first = words().map(|(index, word)| 8 * word.trailing_zeros() + index).min();
        let last = words().map(|(index, word)| 8 * word.ilog2() + index).max();
        first.unwrap_or(0)..last.map_or(0, |last| last + 1)
    }

    /// Cell x of the result is cell x + `OFFSET` of this row. `OFFSET` is a multiple of 8.
    #[inline(always)]
    pub(crate) fn starting_at<const OFFSET: i64>(mut self) -> Self {
        for word in &mut self.0 {
            *word = if OFFSET < 0 { *word << (-OFFSET / 8) } else { *word >> (OFFSET / 8) };
        }
        self
    }
}

/// A shift does what [`Row::starting_at`] does, for any offset. It is prepared once for many rows.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    first_word: usize,
    down: [u64; 8],
    up: [u64; 8],
}

impl Shift {
    #[inline(always)]
    pub fn new(offset: i64) -> Self {
        let bits = |word: usize| (offset + word as i64) >> 3;
        let down = from_fn(|word| bits(word).max(0) as u64);
        let up = from_fn(|word| (-bits(word)).max(0) as u64);
        Self { first_word: (offset & 7) as usize, down, up }
    }

    #[inline(always)]
    pub fn apply(&self, row: &Row) -> Row {
        let mut shifted = *row;
        if self.first_word != 0 {
            for (index, word) in shifted.0.iter_mut().enumerate() {
                *word = row.0[(self.first_word + index) & 7];
            }
        }
        for (index, word) in shifted.0.iter_mut().enumerate() {
            // Spelt like this, each shift of the whole row is one vector instruction.
            let lowered = if self.down[index] < 64 { *word >> self.down[index] } else { 0 };
            *word = if self.up[index] < 64 { lowered << self.up[index] } else { 0 };
        }
        shifted
    }
}

macro_rules! word_by_word {
    ($operator:ident, $method:ident) => {
        impl $operator for Row {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for (word, other) in self.0.iter_mut().zip(&other.0) {
                    *word = word.$method(*other);
                }
                self
            }
        }
    };
}
word_by_word!(BitAnd, bitand);
word_by_word!(BitOr, bitor);
word_by_word!(BitXor, bitxor);

impl Not for Row {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; 8])
    }
}
