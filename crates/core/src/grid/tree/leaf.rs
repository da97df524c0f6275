//! The 32×32 cells of a leaf, laid out as the CPU's kernel wants them.
//!
//! A plane of a leaf is 16 words. Cell (x, y) is in word `8 * (y % 8 / 4) + x % 8`, at bit
//! `FIELDS[y % 4] + 8 * (y / 8) + x / 8`. So a cell's neighbours are the same bit of other words, and four
//! leaves are joined by a few shifts.

use crate::grid::{deinterleave, interleave};

pub const LEAF_LEVEL: u32 = 5;
pub const LEAF_SIDE: usize = 1 << LEAF_LEVEL;
/// One plane of a leaf takes this many words.
pub const LEAF_WORDS: usize = 16;

/// Seen as 8×8 bits, a word has four fields of 4×4, which begin at these bits.
pub const FIELDS: [u32; 4] = [0, 4, 32, 36];
pub const FIRST_FIELD: u64 = 0x0f0f_0f0f;

/// One bit of each cell in a leaf, in plain rows. The lowest bit of a row is its leftmost cell.
pub type LeafRows = [u32; LEAF_SIDE];

pub(super) type LeafPlane = [u64; LEAF_WORDS];

#[inline]
pub fn plane_from_rows(rows: &LeafRows) -> LeafPlane {
    let halves = [0, 1].map(|half| {
        let row_pair = |pair: usize| {
            let y = first_row_of(half, pair);
            u64::from(rows[y]) | u64::from(rows[y + 1]) << 32
        };
        interleave(std::array::from_fn(row_pair))
    });
    bytemuck::cast(halves)
}

pub(super) fn rows_of(plane: LeafPlane) -> LeafRows {
    let mut rows = [0; LEAF_SIDE];
    let halves: [[u64; 8]; 2] = bytemuck::cast(plane);
    for (half, words) in halves.into_iter().enumerate().filter(|(_, words)| *words != [0; 8]) {
        for (pair, cells) in deinterleave(words).into_iter().enumerate() {
            let y = first_row_of(half, pair);
            rows[y] = cells as u32;
            rows[y + 1] = (cells >> 32) as u32;
        }
    }
    rows
}

/// Returns the last of the plain rows, for less than it takes to make them all.
pub(super) fn last_row_of(plane: &LeafPlane) -> u32 {
    let mut row = 0;
    for (column, word) in plane[8..].iter().enumerate() {
        let cells = (word >> (FIELDS[3] + 8 * 3)) as u32;
        // The multiplication puts the four cells eight bits apart.
        row |= ((cells * 0x0020_4081) & 0x0101_0101) << column;
    }
    row
}

/// Eight words of a plane give eight plain words, each of which holds a pair of rows.
fn first_row_of(half: usize, pair: usize) -> usize {
    8 * (pair % 4) + 4 * half + 2 * (pair / 4)
}
