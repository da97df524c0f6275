//! Stores 256×256 cells so that a window can be read or written anywhere, by whole vectors.

use bytemuck::{Pod, Zeroable};
use lifescope_core::grid::{Point, Rect, SmallBitmaps};

use super::squares::{CHUNK_SQUARES, SQUARE};
use super::window::{self, INNER_SIDE, Window};
use crate::Ink;
use crate::cpu::lanes::RowLogic;
use crate::cpu::row::Row;

pub(super) const SIDE: i64 = CHUNK_SQUARES * SQUARE;
const COLUMNS: usize = SIDE as usize / 64;

/// So many lines above and below the chunk stay empty. A window that sticks out can then be read like any other.
const MARGIN: i64 = window::SIDE;
const WORDS: usize = (SIDE + 2 * MARGIN) as usize / 8;

/// A column is one word wide. As in a window, line y is at `[y % 8][y / 8]`. Lines are counted from the margin's top.
type Column = [[u64; WORDS]; 8];

/// These cells of a row are right after a pass.
const VALID: Row = {
    let mut valid = [(1 << INNER_SIDE) - 1; 8];
    valid[INNER_SIDE as usize / 8] = 0;
    Row(valid)
};

static EMPTY: Column = [[0; WORDS]; 8];

/// This is all ones for the words of a column that are not in the margin.
static INSIDE: [u64; WORDS] = {
    let mut inside = [0; WORDS];
    let mut word = MARGIN as usize / 8;
    while word < WORDS - MARGIN as usize / 8 {
        inside[word] = u64::MAX;
        word += 1;
    }
    inside
};

/// The cells of a chunk in one generation.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ChunkCells([Column; COLUMNS]);

/// All places are counted from the chunk's corner. A window overlaps the chunk, and its top is a multiple of four.
impl ChunkCells {
    /// Returns the cells that lie in the window at `corner`.
    #[inline(always)]
    pub fn read<const PARTS: usize>(&self, lanes: impl RowLogic<PARTS>, corner: Point) -> Window {
        let left = Overlap::<false>::at(corner.x);
        let right = Overlap::<true>::at(corner.x);
        let column = |column: Option<usize>| column.map_or(&EMPTY, |column| &self.0[column]);
        let columns = [column(left.column()), column(right.column())];
        let mut window = window::EMPTY;
        for (half, rows) in window.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let (first_row, word) = place_of(corner.y, half);
            for (index, row) in rows.iter_mut().enumerate() {
                let from_left = left.to_window(row_at(&columns[0][first_row + index], word));
                let from_right = right.to_window(row_at(&columns[1][first_row + index], word));
                *row = lanes.either(from_left, from_right);
            }
        }
        window
    }

    /// Stores what a pass has made of a window whose `middle` begins here.
    #[inline(always)]
    pub fn write<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>, middle: Point, stepped: &Window) {
        self.write_column(lanes, Overlap::<false>::at(middle.x), middle.y, stepped);
        self.write_column(lanes, Overlap::<true>::at(middle.x), middle.y, stepped);
    }

    /// Makes the cells of `word`, which begins at `start`, alive or dead, as far as they lie in the chunk.
    pub fn paint(&mut self, start: Point, word: u64, ink: Ink) {
        let line = (start.y + MARGIN) as usize;
        let spread = u128::from(word) << (start.x & 63);
        for (column, part) in [(start.x >> 6, spread as u64), ((start.x >> 6) + 1, (spread >> 64) as u64)] {
            if let Some(column) = self.0.get_mut(column as usize) {
                let cells = &mut column[line % 8][line / 8];
                *cells = if ink == Ink::Live { *cells | part } else { *cells & !part };
            }
        }
    }

    /// There are no cells outside `area`, which lies within the chunk.
    #[inline(always)]
    pub fn population(&self, area: Rect) -> u64 {
        let Rect { left, top, right, bottom } = area.moved(0, MARGIN).in_units_of(64, 8);
        let mut counts = [0; 8];
        // A row that goes past the area ends in the margin at the latest.
        for word in (top as usize..bottom as usize).step_by(8) {
            for words in self.0[left as usize..right as usize].as_flattened() {
                for (count, word) in counts.iter_mut().zip(row_at(words, word).0) {
                    *count += u64::from(word.count_ones());
                }
            }
        }
        counts.iter().sum()
    }

    /// Adds the cells to `cells`, moved by `offset`. There are none outside `area`, which lies within the chunk.
    pub fn copy_to(&self, area: Rect, offset: Point, cells: &mut SmallBitmaps) {
        let Rect { left, top, right, bottom } = area.in_units_of(64, 8);
        let mut lines = [[0; 8]; SIDE as usize / 8];
        let lines = &mut lines[..(bottom - top) as usize];
        for x in left..right {
            for (row, words) in self.0[x as usize].iter().enumerate() {
                for (eight, &word) in lines.iter_mut().zip(&words[(top + MARGIN / 8) as usize..]) {
                    eight[row] = word;
                }
            }
            cells.push(Point::new(offset.x + 64 * x, offset.y + 8 * top), lines.as_flattened());
        }
    }

    #[inline(always)]
    fn write_column<const PARTS: usize, const RIGHT: bool>(
        &mut self,
        lanes: impl RowLogic<PARTS>,
        overlap: Overlap<RIGHT>,
        top: i64,
        stepped: &Window,
    ) {
        let Some(column) = overlap.column() else { return };
        for (half, rows) in stepped.as_chunks::<4>().0.iter().enumerate() {
            let (first_row, word) = place_of(top, half);
            let written = lanes.both(overlap.to_column(VALID), row_at(&INSIDE, word));
            for (words, &row) in self.0[column][first_row..][..4].iter_mut().zip(rows) {
                let held = row_at(words, word);
                let flipped = lanes.both(lanes.difference(held, overlap.to_column(row)), written);
                words[word..word + 8].copy_from_slice(&lanes.difference(held, flipped).0);
            }
        }
    }
}

/// Finds the upper or the lower four rows of a window in a column. Returns the first of the rows, and its first word.
#[inline(always)]
fn place_of(top: i64, half: usize) -> (usize, usize) {
    let line = (top + MARGIN) as usize + 4 * half;
    (line & 4, line / 8)
}

#[inline(always)]
fn row_at(words: &[u64; WORDS], first: usize) -> Row {
    let mut row = Row::EMPTY;
    row.0.copy_from_slice(&words[first..first + 8]);
    row
}

/// How a window lies on the left or the `RIGHT` one of the two columns that it covers.
#[derive(Clone, Copy)]
struct Overlap<const RIGHT: bool> {
    column: usize,
    /// The left edges of the two are this far apart.
    distance: u32,
}

impl<const RIGHT: bool> Overlap<RIGHT> {
    #[inline(always)]
    fn at(left: i64) -> Self {
        let past_the_edge = (left & 63) as u32;
        Self {
            column: ((left >> 6) + i64::from(RIGHT)) as usize,
            distance: if RIGHT { 64 - past_the_edge } else { past_the_edge },
        }
    }

    /// Returns the column, unless it is outside the chunk or has none of the window.
    #[inline(always)]
    fn column(self) -> Option<usize> {
        (self.column < COLUMNS && self.distance < 64).then_some(self.column)
    }

    #[inline(always)]
    fn to_window(self, row: Row) -> Row {
        self.shifted(row, RIGHT)
    }

    #[inline(always)]
    fn to_column(self, row: Row) -> Row {
        self.shifted(row, !RIGHT)
    }

    #[inline(always)]
    fn shifted(self, mut row: Row, upward: bool) -> Row {
        for word in &mut row.0 {
            *word = if upward { word.wrapping_shl(self.distance) } else { word.wrapping_shr(self.distance) };
        }
        row
    }
}
