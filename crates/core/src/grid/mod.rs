//! Coordinates, topologies and packed cells. They know no rule.

mod bitmap;
mod bits;

mod cell_data;
mod cells;
mod clip;
mod digest;
mod geometry;
mod interleaving;
mod paste_mode;
mod picture;
mod seed;
mod small_bitmaps;
mod trajectory;

mod soup;
mod states;

#[cfg(test)]
mod tests;
mod topology;
pub mod tree;

pub use bitmap::{Bitmap, bit_span, set_bits};
pub use bits::{BYTES_PER_BLOCK, Bits};
pub use cell_data::{CellData, check_can_be_held};
pub use cells::{Cells, Run, StateMap, Strip};
pub use clip::{Clip, Symmetry, Turn};
pub use digest::digest_term;
pub use geometry::{MAX_COORDINATE, Mirror, Point, Rect};
pub use interleaving::{deinterleave, interleave};
pub use paste_mode::PasteMode;
pub use picture::{Frame, Picture, Tally};
pub use seed::{Seed, SoupSymmetry};
pub use small_bitmaps::SmallBitmaps;
pub use soup::Soup;
pub use topology::{Edges, Topology};
pub use trajectory::Trajectory;
