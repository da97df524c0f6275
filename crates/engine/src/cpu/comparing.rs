//! Finds what a pass has done to a tile, so that what has not changed can sleep.

use std::ops::Range;

use lifescope_core::grid::Rect;

use super::lanes::RowLogic;
use super::row::{HALO, Row};
use super::side::Rows;
use crate::tiled::{BAND_HEIGHT, Bands, Outcome};

/// Records in `outcome` which bands of `rows` hold cells, and which have changed. The tile's cells are those in `valid`.
#[inline(always)]
pub(super) fn compare<const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    valid: Rect,
    rows: Range<i64>,
    [old, new]: [&Rows; 2],
    outcome: &mut Outcome,
) {
    let Rect { left, right, .. } = valid;
    let near_west = Row::span(left, left + HALO);
    let near_east = Row::span(right - HALO, right);
    let [old, new] = [old, new].map(|rows| rows.as_chunks::<{ BAND_HEIGHT as usize }>().0);
    let first_band = (rows.start / BAND_HEIGHT) as usize;
    let last_band = ((rows.end - 1) / BAND_HEIGHT) as usize;
    for band in first_band..=last_band {
        let mut changed = Row::EMPTY;
        let mut alive = Row::EMPTY;
        for (&old, &new) in old[band].iter().zip(&new[band]) {
            changed = lanes.either(changed, lanes.difference(old, new));
            alive = lanes.either(alive, new);
        }
        let mark = |cells: Row| Bands(u64::from(!cells.is_empty()) << band);
        outcome.occupied |= mark(alive);
        if !changed.is_empty() {
            outcome.changed.anywhere |= Bands(1 << band);
            outcome.changed.west |= mark(lanes.both(changed, near_west));
            outcome.changed.east |= mark(lanes.both(changed, near_east));
        }
    }
}
