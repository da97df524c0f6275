//! A fast Game of Life engine for the GPU and the CPU, exact to the cell against Golly.
//!
//! ```
//! use lifescope::{Backend, Pattern, Universe};
//!
//! let acorn = Pattern::preset("acorn")?;
//! let mut universe = Universe::new(&Backend::auto(), acorn.topology(), acorn.rule())?;
//! universe.insert(acorn.cells())?;
//! universe.advance(5206)?;
//! assert_eq!(universe.census()?.population, 633);
//! # Ok::<(), lifescope::Error>(())
//! ```

mod app;
mod atomic_file;
mod clock;
mod destination;
mod engine;
mod error;
mod export;
mod gpu;
mod grid;
mod home;
mod measure;
mod names;
mod numbers;
mod palette;
mod panics;
mod pattern;
mod render;
mod rule;
mod selftest;
#[cfg(test)]
mod shader_tests;
mod signals;
mod simulation;
mod sound;
mod source;
mod state;
#[cfg(test)]
mod testing;
mod tron;
mod ui;

// For this package's own binary and benchmarks. Not part of the library's interface.
#[doc(hidden)]
pub mod bench;
#[doc(hidden)]
pub mod cli;

pub use engine::{Backend, Census, Universe};
pub use error::{Error, Result};
pub use grid::{Cells, Edges, Point, Rect, Soup, Topology};
pub use pattern::Pattern;
pub use rule::Rule;
