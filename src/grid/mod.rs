//! Coordinates, topologies and packed cells. Knows nothing of rules, files, wgpu or egui.

mod afterimage;
mod bitmap;
mod bits;
mod brush;
mod camera;
mod cells;
mod clip;
mod contents;
mod course;
mod digest;
mod geometry;
mod interleaving;
mod paste_mode;
mod picture;
mod scraps;
mod seed;
mod sketch;
mod soup;
#[cfg(test)]
mod tests;
mod topology;
pub(crate) mod tree;

pub(crate) use afterimage::{Afterimage, Colouring};
pub(crate) use bitmap::{Bitmap, bit_span, set_bits};
pub(crate) use bits::BYTES_PER_BLOCK;
pub(crate) use bits::Bits;
pub(crate) use brush::Brush;
pub(crate) use camera::{Camera, Pixel, Sight, eased};
pub use cells::Cells;
pub(crate) use cells::{Run, StateMap, Strip};
pub(crate) use clip::{Clip, Symmetry, Turn};
pub(crate) use contents::Contents;
pub(crate) use course::Course;
pub(crate) use digest::digest_term;
pub(crate) use geometry::{MAX_COORDINATE, Mirror};
pub use geometry::{Point, Rect};
pub(crate) use interleaving::{deinterleave, interleave};
pub(crate) use paste_mode::PasteMode;
pub(crate) use picture::{Frame, Picture, Tally};
pub(crate) use scraps::Scraps;
pub(crate) use seed::{Seed, SoupSymmetry};
pub(crate) use sketch::Sketch;
pub use soup::Soup;
pub use topology::{Edges, Topology};
