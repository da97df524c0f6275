//! The scratch memory in which a kernel steps its rows.

use super::row::{HALO, Row};
use crate::tiled::TILE_HEIGHT;

/// For tiles, one turn of an assembled loop steps this many rows. The other kernels step rows in pairs.
pub(super) const ROWS_PER_TURN: usize = 8;
/// A plane holds a tile, its halo above and below, and room for the last turn to overshoot.
pub(super) const SCRATCH_ROWS: usize = (TILE_HEIGHT + 2 * HALO) as usize + ROWS_PER_TURN;

/// A plane holds one bit of the state of each cell being stepped, and takes 36 KB.
pub(super) type Plane = [Row; SCRATCH_ROWS];
