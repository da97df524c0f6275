//! Keeps track of where cells may change, by squares of 8×8 cells, and places windows on them.
//!
//! From one pass to the next, the grid of squares moves by half a square, across and down. That is as far as a change
//! can travel. So a square that has changed wakes only the four squares of the next grid that overlap it.

use bytemuck::{Pod, Zeroable};
use lifescope_core::grid::{Point, Rect, bit_span};

use super::window::{INNER_SIDE, PASS};
use crate::cpu::lanes::RowLogic;
use crate::cpu::row::Row;

pub(super) const SQUARE: i64 = 2 * PASS;
/// A chunk is this many squares wide and high.
pub(super) const CHUNK_SQUARES: i64 = 32;
const WINDOW_SQUARES: i64 = 8;
const INNER_SQUARES: i64 = INNER_SIDE / SQUARE;

/// Up to 8×8 squares. Square (x, y) is bit `8 * y + x`.
#[derive(Clone, Copy)]
pub(super) struct Squares(u64);

impl Squares {
    /// The middle of a window, counted from its own corner.
    pub const MIDDLE: Self = Self(0x007f_7f7f_7f7f_7f7f);

    /// Returns the squares of a window's middle that have any cells. Each word has the cells of eight lines together.
    #[inline(always)]
    pub fn in_middle<const PARTS: usize>(lanes: impl RowLogic<PARTS>, cells: Row) -> Self {
        let mut bytes: [u8; 64] = bytemuck::cast(cells);
        for byte in &mut bytes {
            *byte = if *byte == 0 { u8::MAX } else { 0 };
        }
        Self(!lanes.packed(bytes) & Self::MIDDLE.0)
    }

    /// Returns the squares of the next grid that overlap these of a middle. They are counted from the window's corner.
    #[inline(always)]
    pub fn spread(self) -> Self {
        let wider = self.0 | self.0 << 1;
        Self(wider | wider << 8)
    }

    /// Returns the smallest rectangle of cells around them.
    #[inline(always)]
    pub fn area(self) -> Option<Rect> {
        let columns = [32, 16, 8].iter().fold(self.0, |rows, half| rows | rows >> half) as u8;
        Some(Rect {
            right: SQUARE * i64::from(columns.checked_ilog2()? + 1),
            bottom: SQUARE * i64::from(self.0.checked_ilog2()? / 8 + 1),
            left: SQUARE * i64::from(columns.trailing_zeros()),
            top: SQUARE * i64::from(self.0.trailing_zeros() / 8),
        })
    }

    /// Makes a word of each row, with the first square in column `left`. What is outside a chunk is left out.
    #[inline(always)]
    fn to_rows(self, left: i64) -> Row {
        let mut rows = Row::EMPTY;
        for (y, row) in rows.0.iter_mut().enumerate() {
            *row = (self.0 >> (8 * y) & 0xff) << (left + WINDOW_SQUARES) >> WINDOW_SQUARES & bit_span(0, CHUNK_SQUARES);
        }
        rows
    }
}

/// The squares of a chunk that a pass must step. All places are counted in cells, from the corner of the first square.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct AwakeSquares {
    /// There is a window's room above and below the chunk. What is in there does not count.
    rows: [u64; (CHUNK_SQUARES + 2 * WINDOW_SQUARES) as usize],
    /// This has a bit for each of the chunk's rows that is not empty.
    occupied_rows: u64,
}

impl AwakeSquares {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.occupied_rows == 0
    }

    /// Returns where to put the middle of a window, so that it has the first square and many others.
    #[inline(always)]
    pub fn next_middle(&self) -> Option<Point> {
        if self.is_empty() {
            return None;
        }
        let top = i64::from(self.occupied_rows.trailing_zeros());
        let rows = &self.rows[(WINDOW_SQUARES + top) as usize..][..INNER_SQUARES as usize];
        let leftmost = rows[0].trailing_zeros().saturating_sub(INNER_SQUARES as u32 - 1);
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        let left = leftmost + (columns >> leftmost).trailing_zeros();
        Some(Point::new(SQUARE * i64::from(left), SQUARE * top))
    }

    /// Adds squares that begin at `corner`. That is at most a window before the chunk, and not after its end.
    #[inline(always)]
    pub fn add<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>, squares: Squares, corner: Point) {
        let added = squares.to_rows(corner.x.div_euclid(SQUARE));
        self.change_rows(lanes, corner.y, |rows| lanes.either(rows, added));
    }

    /// Does the opposite.
    #[inline(always)]
    pub fn remove<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>, squares: Squares, corner: Point) {
        let removed = squares.to_rows(corner.x.div_euclid(SQUARE));
        self.change_rows(lanes, corner.y, |rows| lanes.both(rows, !removed));
    }

    /// Adds the squares that `area` touches.
    pub fn add_area(&mut self, area: Rect) {
        let chunk = Rect::new(0, 0, CHUNK_SQUARES, CHUNK_SQUARES);
        let Some(Rect { left, top, right, bottom }) = area.in_units_of(SQUARE, SQUARE).intersection(chunk) else {
            return;
        };
        for y in top..bottom {
            self.rows[(WINDOW_SQUARES + y) as usize] |= bit_span(left, right);
        }
        self.occupied_rows |= bit_span(top, bottom);
    }

    #[inline(always)]
    fn change_rows<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>, top: i64, change: impl Fn(Row) -> Row) {
        let first = WINDOW_SQUARES + top.div_euclid(SQUARE);
        let rows = self.rows[first as usize..].first_chunk_mut().expect("there is room");
        let changed = change(Row(*rows));
        *rows = changed.0;
        let in_place = |bits: u64| bits << first >> WINDOW_SQUARES & bit_span(0, CHUNK_SQUARES);
        self.occupied_rows = self.occupied_rows & !in_place(0xff) | in_place(lanes.occupied_words(changed));
    }
}
