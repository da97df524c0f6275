//! The scratch memory in which a kernel steps its rows.

use super::lanes::Layout;
use super::row::{HALO, Row};
use super::trace::Turn;
use crate::tiled::TILE_HEIGHT;

/// For tiles, one turn of an assembled loop steps this. The other kernels step rows in pairs.
pub(super) const TURN: Turn = Turn { rows: 8, layout: Layout::Interleaved };
/// A plane holds a tile, its halo above and below, and room for the last turn to overshoot.
pub(super) const SCRATCH_ROWS: usize = (TILE_HEIGHT + 2 * HALO) as usize + TURN.rows;

/// A plane holds one bit of the state of each cell being stepped, and takes 36 KB.
pub(super) type Plane = [Row; SCRATCH_ROWS];
