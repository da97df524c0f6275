//! Steps 64×64 cells that are folded into eight rows of 512, so that the kernel works on full vectors.
//!
//! Cell (x, y) is cell `64 * (y / 8) + x` of row `y % 8`. Wrong cells creep in from the folds and the edges, as they
//! would from the edges alone. The cells drift as they do in the [kernel](super::kernel).

use lifescope_core::rule::{Basis, LineSums, conway};

use super::kernel::{self, Kernel, sum_across};
use super::lanes::{Layout, RowLogic};
use super::plane::Plane;
use super::row::Row;
use super::trace::Turn;

pub(super) const FOLDED_ROWS: usize = 8;
/// The kernel looks at the two rows above each row.
pub(super) const HALO_ROWS: usize = 2;
/// In a plane, the folded rows come after the halo and end here.
pub(super) const ROWS: usize = HALO_ROWS + FOLDED_ROWS;

/// A generation is one turn of an assembled kernel.
pub(super) const TURN: Turn = Turn { rows: ROWS, layout: Layout::Interleaved };

type Folded = [Row; FOLDED_ROWS];

/// Steps the folded rows of each plane under any rule.
#[inline(always)]
pub(super) fn step_planes<const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    kernel: &Kernel,
    planes: &mut [Plane],
    generation: u64,
) {
    for plane in planes.iter_mut() {
        fill_halo(plane);
    }
    kernel.step(lanes, planes, 0..ROWS, generation);
}

/// Steps Life in registers.
#[inline(always)]
pub(super) fn step_life<L: RowLogic<PARTS>, const PARTS: usize>(lanes: L, rows: &mut Folded) {
    // Plain words do not fit the registers, and for them the kernel's loop is three times as quick.
    if PARTS == 1 && lanes.basis() == Basis::TwoInput {
        let mut with_halo = [Row::EMPTY; ROWS];
        with_halo[HALO_ROWS..].copy_from_slice(rows);
        fill_halo(&mut with_halo);
        kernel::step_life(lanes, &mut with_halo);
        return rows.copy_from_slice(&with_halo[HALO_ROWS..]);
    }
    // In this order nothing needs what has only just been computed, even from one generation to the next.
    let [line_2, line_3] = [FoldedLine::of(lanes, rows[2]), FoldedLine::of(lanes, rows[3])];
    let [line_0, line_1] = [FoldedLine::of(lanes, rows[0]), FoldedLine::of(lanes, rows[1])];
    let [line_4, line_5] = [FoldedLine::of(lanes, rows[4]), FoldedLine::of(lanes, rows[5])];
    let [line_6, line_7] = [FoldedLine::of(lanes, rows[6]), FoldedLine::of(lanes, rows[7])];
    [rows[2], rows[3]] = fates(lanes, [line_0, line_1, line_2, line_3]);
    [rows[4], rows[5]] = fates(lanes, [line_2, line_3, line_4, line_5]);
    [rows[0], rows[1]] = fates(lanes, [line_6.one_fold_up(), line_7.one_fold_up(), line_0, line_1]);
    [rows[6], rows[7]] = fates(lanes, [line_4, line_5, line_6, line_7]);
}

#[inline(always)]
fn fill_halo(rows: &mut [Row]) {
    for halo in 0..HALO_ROWS {
        rows[halo] = one_fold_up(rows[FOLDED_ROWS + halo]);
    }
}

/// The rows above the first are the last two, one fold further left.
#[inline(always)]
fn one_fold_up(row: Row) -> Row {
    row.starting_at::<-64>()
}

/// For each line of three cells in a row, this has the two bits of its sum and its middle cell.
#[derive(Clone, Copy)]
struct FoldedLine([Row; 3]);

impl FoldedLine {
    #[inline(always)]
    fn of<L: RowLogic<PARTS>, const PARTS: usize>(mut lanes: L, row: Row) -> Self {
        let row: [L::Wire; PARTS] = bytemuck::cast(row);
        let [mut low, mut high, mut middle] = [row; 3];
        for part in 0..PARTS {
            ([low[part], high[part]], middle[part]) = sum_across(&mut lanes, &row, part);
        }
        Self(bytemuck::cast([low, high, middle]))
    }

    #[inline(always)]
    fn one_fold_up(self) -> Self {
        let [low, high, middle] = self.0;
        Self([one_fold_up(low), one_fold_up(high), one_fold_up(middle)])
    }
}

/// Returns the next cells of the middle two of four lines.
#[inline(always)]
fn fates<L: RowLogic<PARTS>, const PARTS: usize>(mut lanes: L, lines: [FoldedLine; 4]) -> [Row; 2] {
    let [first, second, third, fourth] = lines;
    let [first, second, third, fourth]: [[[L::Wire; PARTS]; 3]; 4] =
        bytemuck::cast([first.0, second.0, third.0, fourth.0]);
    let mut fates = [first[0]; 2];
    for part in 0..PARTS {
        let sum = |line: [[L::Wire; PARTS]; 3]| [line[0][part], line[1][part]];
        let shared = [sum(second), sum(third)];
        fates[0][part] = conway(&mut lanes, LineSums { shared, outer: sum(first), centre: second[2][part] });
        fates[1][part] = conway(&mut lanes, LineSums { shared, outer: sum(fourth), centre: third[2][part] });
    }
    bytemuck::cast(fates)
}
