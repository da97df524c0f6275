//! Steps one small tile of a soup.
//!
//! A tile with its halo is 64×64 cells, [folded](crate::cpu::folded) into eight rows. Then a bit
//! of any word stands for a **square** of 8×8 cells: bit `8 * y + x` for square (x, y). So shifting words moves whole squares.

use lifescope_core::grid::{Bitmap, Point, Rect, bit_span};

use crate::cpu::folded::{FOLDED_ROWS, Folded, HALO_ROWS, ROWS, step_life, step_planes};
use crate::cpu::kernel::Kernel;
use crate::cpu::lanes::{EACH_BYTE, RowLogic};
use crate::cpu::plane::Plane;
use crate::cpu::row::Row;

/// A pass takes this many generations, and so needs a halo of one square.
pub(super) const PASS: u64 = 8;
pub(super) const SIDE: i64 = 48;
const SQUARES_PER_SIDE: i64 = SIDE / 8;

/// This has a bit for each square of a tile.
pub(super) type Squares = u64;

pub(super) type TileCells = Folded;

/// The cells of a tile, unfolded.
pub(super) type Rows = [u64; SIDE as usize];

pub(super) const EMPTY: TileCells = [Row::EMPTY; FOLDED_ROWS];

const ALL: Squares = 0x3f3f_3f3f_3f3f;
const WEST: Squares = ALL & EACH_BYTE;
const EAST: Squares = WEST << (SQUARES_PER_SIDE - 1);
const NORTH: Squares = ALL & 0xff;
const SOUTH: Squares = NORTH << (8 * (SQUARES_PER_SIDE - 1));

/// For each of the nine tiles around and at a tile, in reading order, these are the squares of it that the other one sees.
pub(super) const SEEN_BY: [Squares; 9] =
    [NORTH & WEST, NORTH, NORTH & EAST, WEST, ALL, EAST, SOUTH & WEST, SOUTH, SOUTH & EAST];

/// Returns the middle one of nine tiles a pass later. `scratch` is needed unless the rule is Life.
#[inline(always)]
pub(super) fn stepped<const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    kernel: &Kernel,
    around: [&TileCells; 9],
    generation: u64,
    scratch: &mut [Plane],
) -> TileCells {
    if kernel.is_life() {
        let mut rows = EMPTY;
        gather(lanes, around, &mut rows);
        for _ in 0..PASS {
            step_life(lanes, &mut rows);
        }
        return middle_of(lanes, &rows);
    }
    gather(lanes, around, &mut scratch[0][HALO_ROWS..ROWS]);
    for generation in generation..generation + PASS {
        step_planes(lanes, kernel, scratch, generation);
    }
    middle_of(lanes, &scratch[0][HALO_ROWS..ROWS])
}

#[inline(always)]
fn gather<const PARTS: usize>(lanes: impl RowLogic<PARTS>, around: [&TileCells; 9], rows: &mut [Row]) {
    for (index, row) in rows.iter_mut().enumerate() {
        let north = with_side_halos(lanes, &around[..3], index).starting_at::<{ 64 * (SQUARES_PER_SIDE - 1) }>();
        let own = with_side_halos(lanes, &around[3..6], index).starting_at::<-64>();
        let south = with_side_halos(lanes, &around[6..], index).starting_at::<{ -64 * (SQUARES_PER_SIDE + 1) }>();
        *row = lanes.either(lanes.either(north, own), south);
    }
}

/// Joins a row of the middle one of three tiles with the squares to its left and right.
#[inline(always)]
fn with_side_halos<const PARTS: usize>(lanes: impl RowLogic<PARTS>, tiles: &[&TileCells], index: usize) -> Row {
    let west = lanes.both(tiles[0][index], Row([EAST; 8])).starting_at::<{ SIDE - 8 }>();
    let middle = tiles[1][index].starting_at::<-8>();
    let east = lanes.both(tiles[2][index], Row([WEST; 8])).starting_at::<{ -SIDE - 8 }>();
    lanes.either(lanes.either(west, middle), east)
}

/// The kernel has drifted by a square, so the middle is now at the left edge and the bottom.
#[inline(always)]
fn middle_of<const PARTS: usize>(lanes: impl RowLogic<PARTS>, rows: &[Row]) -> TileCells {
    let mut middle = EMPTY;
    for (middle, row) in middle.iter_mut().zip(rows) {
        *middle = lanes.both(row.starting_at::<{ 2 * 64 }>(), Row([ALL; 8]));
    }
    middle
}

/// Returns the squares in which two tiles differ.
#[inline(always)]
pub(super) fn differences<const PARTS: usize>(lanes: impl RowLogic<PARTS>, a: &TileCells, b: &TileCells) -> Squares {
    let mut different = Row::EMPTY;
    for (&a, &b) in a.iter().zip(b) {
        different = lanes.either(different, lanes.difference(a, b));
    }
    different.0.iter().fold(0, |squares, word| squares | word)
}

/// Returns the squares that `area` touches. It is counted from the tile's corner.
pub(super) fn squares_in(area: Rect) -> Squares {
    let squares = area.in_units_of(8, 8);
    let columns = bit_span(squares.left, squares.right) & 0xff;
    (columns * EACH_BYTE) & bit_span(8 * squares.top, 8 * squares.bottom) & ALL
}

/// Returns the smallest area that holds some squares, counted from the tile's corner.
#[inline(always)]
pub(super) fn area_of(squares: Squares) -> Rect {
    let columns = squares.to_le_bytes().into_iter().fold(0, |columns, row| columns | row);
    Rect {
        left: 8 * i64::from(columns.trailing_zeros()),
        top: 8 * i64::from(squares.trailing_zeros() / 8),
        right: 8 * i64::from(columns.ilog2() + 1),
        bottom: 8 * i64::from(squares.ilog2() / 8 + 1),
    }
}

/// Returns the cells that are in `squares`, and those that are not.
pub(super) fn parted(cells: &TileCells, squares: Squares) -> (TileCells, TileCells) {
    let squares = Row([squares; 8]);
    (cells.map(|row| row & squares), cells.map(|row| row & !squares))
}

/// Unfolds a tile to a word for each row.
pub(super) fn to_rows(cells: &TileCells) -> Rows {
    let mut rows = [0; SIDE as usize];
    for (index, row) in cells.iter().enumerate() {
        for (fold, word) in rows.chunks_exact_mut(FOLDED_ROWS).zip(row.to_plain()) {
            fold[index] = word;
        }
    }
    rows
}

/// Folds the part of `bitmap` that lies in the tile at `corner`.
pub(super) fn from_bitmap(bitmap: Bitmap, corner: Point) -> TileCells {
    let mut folds = [[0; 8]; FOLDED_ROWS];
    let area = bitmap.area();
    for y in area.top.max(corner.y)..area.bottom.min(corner.y + SIDE) {
        let row = (y - corner.y) as usize;
        folds[row % FOLDED_ROWS][row / FOLDED_ROWS] = bitmap.word_at(corner.x, y) & bit_span(0, SIDE);
    }
    folds.map(Row::from_plain)
}
