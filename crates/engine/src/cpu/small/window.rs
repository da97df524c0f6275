//! A window of 64×64 cells, and how it is stepped.
//!
//! A word is one line of cells, with the leftmost in its lowest bit. Line y is word `y / 8` of row `y % 8`. So the
//! lines above and below are the same word of other rows, and the kernel works on full vectors.

use std::ops::Range;

use lifescope_core::rule::{LineSums, conway};

use crate::cpu::kernel::Kernel;
use crate::cpu::lanes::{Layout, RowLogic, line_of};
use crate::cpu::plane::Plane;
use crate::cpu::row::Row;
use crate::cpu::trace::Turn;

/// A pass takes this many generations, in which a change travels at most as many cells.
pub(super) const PASS: i64 = 4;
pub(super) const SIDE: i64 = 64;
/// After a pass, the cells are right in a square of this side in the middle of the window.
pub(super) const INNER_SIDE: i64 = SIDE - 2 * PASS;

const ROWS: usize = 8;
/// The kernel needs the two lines below each line.
const HALO_ROWS: usize = 2;

/// A generation is one turn of an assembled kernel.
pub(super) const TURN: Turn = Turn { rows: ROWS + HALO_ROWS, layout: Layout::Words };

pub(super) type Window = [Row; ROWS];

pub(super) const EMPTY: Window = [Row::EMPTY; ROWS];

#[inline(always)]
pub(super) fn line(window: &Window, y: i64) -> u64 {
    window[y as usize % ROWS].0[y as usize / ROWS % 8]
}

/// Brings the cells of `other` to life.
#[inline(always)]
pub(super) fn add<const PARTS: usize>(lanes: impl RowLogic<PARTS>, window: &mut Window, other: &Window) {
    for (row, &other) in window.iter_mut().zip(other) {
        *row = lanes.either(*row, other);
    }
}

/// Steps some `generations`, which are at most a pass. The cells drift, so that the middle of the window ends up in its
/// top-left corner. `scratch` is needed unless the rule is Life.
#[inline(always)]
pub(super) fn step<const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    kernel: &Kernel,
    window: &mut Window,
    generations: Range<u64>,
    scratch: &mut [Plane],
) {
    let count = (generations.end - generations.start) as usize;
    if kernel.is_life() {
        for _ in generations {
            step_life(lanes, window);
        }
    } else {
        scratch[0][..ROWS].copy_from_slice(window);
        // The kernel leaves its result two rows further on.
        for (first, generation) in (0..).step_by(HALO_ROWS).zip(generations) {
            for row in first..first + HALO_ROWS {
                scratch[0][row + ROWS] = eight_lines_down(lanes, scratch[0][row]);
            }
            kernel.step(lanes, scratch, first..first + TURN.rows, generation);
        }
        window.copy_from_slice(&scratch[0][count * HALO_ROWS..][..ROWS]);
    }
    if count < PASS as usize {
        *window = drifted(lanes, window, PASS as usize - count);
    }
}

/// Moves the cells up and to the left by less than eight.
#[inline(always)]
fn drifted<const PARTS: usize>(lanes: impl RowLogic<PARTS>, window: &Window, distance: usize) -> Window {
    let mut drifted = EMPTY;
    for (index, row) in (distance..).zip(&mut drifted) {
        *row = if index < ROWS { window[index] } else { eight_lines_down(lanes, window[index - ROWS]) };
        for line in &mut row.0 {
            *line >>= distance;
        }
    }
    drifted
}

/// Returns the cells that a pass has changed, with each eight lines in one word. They are counted from the middle.
#[inline(always)]
pub(super) fn differences<const PARTS: usize>(lanes: impl RowLogic<PARTS>, before: &Window, after: &Window) -> Row {
    let mut different = Row::EMPTY;
    for (&before, &after) in drifted(lanes, before, PASS as usize).iter().zip(after) {
        different = lanes.either(different, lanes.difference(before, after));
    }
    different
}

/// Gives each word the line that is eight below its own.
#[inline(always)]
fn eight_lines_down<L: RowLogic<PARTS>, const PARTS: usize>(mut lanes: L, row: Row) -> Row {
    let before: [L::Wire; PARTS] = bytemuck::cast(row);
    let mut after = before;
    for (part, after) in after.iter_mut().enumerate() {
        *after = lanes.slide(before[part], before[(part + 1) % PARTS])[0];
    }
    bytemuck::cast(after)
}

/// The new cell (x, y) is the fate of the old cell (x + 1, y + 1).
#[inline(always)]
fn step_life<L: RowLogic<PARTS>, const PARTS: usize>(mut lanes: L, window: &mut Window) {
    let rows: &mut [[L::Wire; PARTS]; ROWS] = bytemuck::cast_mut(window);
    let mut top = [[[rows[0][0]; 3]; HALO_ROWS]; PARTS];
    for (part, top) in top.iter_mut().enumerate() {
        *top = [summed(lanes, &rows[0], part), summed(lanes, &rows[1], part)];
    }
    // One part at a time needs the fewest registers.
    for part in 0..PARTS {
        let mut upper = top[part];
        for row in [0, 2, 4] {
            let lower = [summed(lanes, &rows[row + 2], part), summed(lanes, &rows[row + 3], part)];
            [rows[row][part], rows[row + 1][part]] = fates(lanes, upper, lower);
            upper = lower;
        }
        // The lines below the last two rows are in the first two, a word further on.
        let mut lower = top[part];
        for (own, &next) in lower.as_flattened_mut().iter_mut().zip(top[(part + 1) % PARTS].as_flattened()) {
            *own = lanes.slide(*own, next)[0];
        }
        [rows[6][part], rows[7][part]] = fates(lanes, upper, lower);
    }
}

/// Returns the two bits of the sum of each three cells side by side, and the middle cell.
#[inline(always)]
fn summed<L: RowLogic<PARTS>, const PARTS: usize>(mut lanes: L, row: &[L::Wire; PARTS], part: usize) -> [L::Wire; 3] {
    let [left, middle, right] = line_of(&mut lanes, Layout::Words, row, part);
    let [low, high] = lanes.add(left, middle, right);
    [low, high, middle]
}

/// Returns the next cells of the middle two of four summed lines.
#[inline(always)]
fn fates<L: RowLogic<PARTS>, const PARTS: usize>(
    mut lanes: L,
    [first, second]: [[L::Wire; 3]; 2],
    [third, fourth]: [[L::Wire; 3]; 2],
) -> [L::Wire; 2] {
    let shared = [[second[0], second[1]], [third[0], third[1]]];
    [
        conway(&mut lanes, LineSums { shared, outer: [first[0], first[1]], centre: second[2] }),
        conway(&mut lanes, LineSums { shared, outer: [fourth[0], fourth[1]], centre: third[2] }),
    ]
}
