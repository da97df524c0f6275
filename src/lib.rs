//! A fast Game of Life engine for the GPU and the CPU, exact to the cell against Golly.
//!
//! A [`Simulator`] does what the command line does: it loads and saves files, steps on whichever engine
//! suits the work, and survives the loss of a GPU.
//!
//! ```
//! use lifescope::{EngineOptions, Simulator, Source};
//!
//! let mut acorn = Simulator::load(&Source::preset("acorn")?, &EngineOptions::default())?;
//! acorn.step(5206)?;
//! assert_eq!(acorn.census()?.population, 633);
//! # Ok::<(), lifescope::Error>(())
//! ```
//!
//! Beneath it, a [`Universe`] holds cells on exactly the [`Backend`] that it is given. Every failure is an
//! [`Error`], whose variants tell its kind.
//!
//! The default feature, `app`, adds the window and the command line. Without it the crate is only the library.

// Without the window or the command line, much of what the lower layers offer them goes unused.
#![cfg_attr(any(not(feature = "app"), target_family = "wasm"), allow(dead_code, unused_imports))]

mod atomic_file;
mod census;
mod clock;
mod destination;
mod engine;
mod error;
mod export;
mod gpu;
mod grid;
mod measure;
mod memory;
mod names;
mod numbers;
mod palette;
mod panics;
mod pattern;
mod platform;
mod render;
mod rule;
mod simulator;
mod sorting;
mod source;
mod text;
mod threads;
mod warning;

#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
mod home;
#[cfg(feature = "app")]
mod link;
#[cfg(feature = "app")]
mod search;
#[cfg(all(feature = "app", not(target_family = "wasm")))]
mod selftest;
#[cfg(all(feature = "app", not(target_family = "wasm")))]
mod signals;
#[cfg(feature = "app")]
mod simulation;
#[cfg(feature = "app")]
mod sound;
#[cfg(feature = "app")]
mod state;
#[cfg(feature = "app")]
mod tron;
#[cfg(feature = "app")]
mod ui;

#[cfg(test)]
mod shader_tests;
#[cfg(test)]
mod testing;

// These are for this package's own binary and benchmarks, and are no part of the library's interface.
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod bench;
#[cfg(all(feature = "app", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod cli;

pub use engine::{Backend, Census, EngineChoice, EngineOptions, Sample, Universe, adapters};
pub use error::{Error, Result};
pub use grid::{Cells, Edges, Point, Rect, Soup, Topology};
pub use measure::{Behaviour, Verdict};
pub use pattern::Pattern;
pub use rule::Rule;
pub use simulator::{Densities, OnProgress, RenderOptions, Simulator};
pub use source::Source;
pub use warning::{Warning, WarningKind};
