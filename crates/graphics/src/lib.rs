//! Graphics adapters and devices, and drawing a picture of cells with them. It knows no engine.

pub mod gpu;
pub mod render;
