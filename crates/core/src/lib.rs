//! Cells and rules, and what every other part of Lifescope needs: errors, memory, files and threads.
//!
//! Programs use the crate `lifescope`, which re-exports the names that stay the same between releases.

pub mod colour;
pub mod error;
pub mod files;
pub mod grid;
pub mod memory;
pub mod platform;
pub mod presentation;
pub mod progress;
pub mod rule;
pub mod sorting;
pub mod text;
pub mod warning;
