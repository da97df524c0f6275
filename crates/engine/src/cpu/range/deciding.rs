//! Finds the cells of an area whose sums bring them to life, or keep them alive.

use lifescope_core::grid::Rect;
use lifescope_core::rule::{Counts, Sums};

use super::area::{AreaBits, Gathered};
use super::numbers::{Number, Numbers, STRANDS};
use super::running_sums::RunningSums;
use crate::cpu::lanes::RowLogic;
use crate::cpu::pass::Pass;
use crate::cpu::row::Row;

/// The sums from `first` on that are at most `extent` greater.
struct Interval<N> {
    first: N,
    extent: N,
}

/// Returns the cells that are born or survive. Within the rule's margin of the area's sides, they are meaningless.
#[inline(always)]
pub(super) fn decide<N: Number, const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    sums: &Sums,
    cells: &Gathered,
    pass: &Pass,
) -> AreaBits {
    let births = intervals::<N>(&sums.fate(pass.generation).births);
    let survivals = intervals::<N>(&sums.fate(pass.generation).survivals);
    let area = cells.alive.area;
    let grid = pass.tiles.lattice.extent;
    let mut running = RunningSums::new(sums, cells);
    let mut lives = AreaBits::new(Rect { top: area.top + sums.margin, bottom: area.bottom - sums.margin, ..area });
    // Nothing lives in a line that has only empty ones within range, so those need not be added up.
    let mut last_occupied = i64::MIN;
    for newest in area.top..area.bottom {
        running.add_line(lanes, newest);
        if sums.values.is_some() || !cells.alive.line(newest).iter().all(Row::is_empty) {
            last_occupied = newest;
        }
        let y = newest - sums.margin;
        if y < lives.area.top || last_occupied < y - sums.margin {
            continue;
        }
        for (row, (lives, &alive)) in lives.line_mut(y).iter_mut().zip(cells.alive.line(y)).enumerate() {
            for (parity, taps) in (0..).zip(&sums.taps) {
                let cell_sums = running.add_up(taps, row, y);
                let survivors = within(lanes, &cell_sums, &survivals);
                let born = within(lanes, &cell_sums, &births);
                for strand in 0..STRANDS {
                    // Among triangles, each list of taps is for every other strand.
                    if sums.taps.len() == 1 || (area.left + strand as i64 - grid.left + y - grid.top) & 1 == parity {
                        lives.0[strand] = (alive.0[strand] & survivors[strand]) | (!alive.0[strand] & born[strand]);
                    }
                }
            }
        }
    }
    lives
}

fn intervals<N: Number>(counts: &Counts) -> Vec<Interval<N>> {
    let intervals = counts.intervals().iter();
    intervals
        .map(|sums| Interval { first: N::wrapped(*sums.start()), extent: N::wrapped(sums.end() - sums.start()) })
        .collect()
}

/// Returns a bit for each sum that lies in one of the intervals.
#[inline(always)]
fn within<N: Number, const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    sums: &Numbers<N>,
    intervals: &[Interval<N>],
) -> [u64; STRANDS] {
    let mut cells = [0; STRANDS];
    for interval in intervals {
        for (cells, strand) in cells.iter_mut().zip(sums) {
            let mut masks = [0; 64];
            for (mask, &sum) in masks.iter_mut().zip(strand) {
                *mask = if sum - interval.first <= interval.extent { u8::MAX } else { 0 };
            }
            *cells |= lanes.packed(masks);
        }
    }
    cells
}
