//! Coordinates, topologies and packed cells. Knows nothing of rules, files, wgpu or egui.

mod bitmap;
mod bits;
mod brush;
mod camera;
mod cells;
mod geometry;
mod picture;
mod soup;
mod topology;

pub(crate) use bitmap::{Bitmap, bit_span, set_bits};
pub(crate) use bits::Bits;
pub(crate) use brush::Brush;
pub(crate) use camera::{Camera, Pixel};
pub use cells::Cells;
pub(crate) use cells::Run;
pub(crate) use geometry::MAX_COORDINATE;
pub use geometry::{Point, Rect};
pub(crate) use picture::{Frame, Picture, Tally};
pub use soup::Soup;
pub use topology::{Edges, Topology};
