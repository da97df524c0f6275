//! Threads, time, files and memory. `native` and `browser` offer the same names for what differs between the two.

pub mod clock;
pub mod panics;
pub mod parallel;

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod native;

#[cfg(target_family = "wasm")]
pub use browser::{fs, machine, threads, writing};
#[cfg(not(target_family = "wasm"))]
pub use native::{fs, machine, threads, writing};

/// Tells whether there is an ordinary file at `path`.
pub fn is_file(path: &std::path::Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file())
}
