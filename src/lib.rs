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
//! A [`Context`] holds the threads, the graphics device and the memory budget that several simulators share. It also
//! runs soup searches. Long work reports to a [`Progress`], which can cancel it. Every failure is an [`Error`], whose
//! variants tell its kind.
//!
//! The default feature, `app`, adds the window and the command line. Without it the crate is only the library.

#[cfg(feature = "app")]
mod app;
#[cfg(all(feature = "app", not(target_family = "wasm")))]
mod signals;
#[cfg(feature = "app")]
mod ui;

// This is for this package's own binary, and is no part of the library's interface.
#[cfg(all(feature = "app", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod cli;

pub use lifescope_core::error::{Details, Error, Result};
#[doc(hidden)]
pub use lifescope_core::files::write_atomically;
pub use lifescope_core::grid::{Cells, Edges, PasteMode, Point, Rect, SoupSymmetry, Topology, Turn};
pub use lifescope_core::progress::Progress;
pub use lifescope_core::rule::Rule;
pub use lifescope_core::warning::{Warning, WarningKind};
pub use lifescope_formats::{Pattern, data_folder, golly_folders};
pub use lifescope_simulator::census::{Inventory, KindCount, name_of};
pub use lifescope_simulator::measure::{Behaviour, Spread, Sweep, SweepRow, Verdict};
pub use lifescope_simulator::search::{Find, GpuWork, Haul, HaulSaver, Lifespan, SearchOutcome, SearchSpec};
pub use lifescope_simulator::source::{Source, Summary};
pub use lifescope_simulator::{
    Batch, Census, Context, Densities, EngineChoice, EngineOptions, OnProgress, RenderOptions, Sample, Simulator, Span,
    Vendor, adapters,
};
