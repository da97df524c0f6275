//! What the user can do to cells.

mod brush;
mod sketch;

pub use brush::Brush;
pub use sketch::Sketch;
