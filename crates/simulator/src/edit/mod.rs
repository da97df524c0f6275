//! What can be done to cells between two generations.

mod brush;
mod excerpt;
mod preview;
mod recipe;
mod sketch;
mod stencil;
#[cfg(test)]
pub(crate) mod tests;

pub use brush::Brush;
pub(crate) use excerpt::stepped_alone;
pub use preview::Preview;
pub(crate) use preview::future_of;
pub use recipe::Edit;
pub(crate) use recipe::read_selection;
pub use sketch::Sketch;
pub use stencil::{Stamp, Stencil};
