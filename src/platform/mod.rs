//! What a desktop and a browser do differently: threads, waiting, files and memory. Both folders offer the same names.
//!
//! Imports only `destination`.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod native;

#[cfg(target_family = "wasm")]
pub(crate) use browser::{files, machine, threads, writing};
#[cfg(not(target_family = "wasm"))]
pub(crate) use native::{files, machine, threads, writing};

/// Tells whether there is an ordinary file at `path`.
pub(crate) fn is_file(path: &std::path::Path) -> bool {
    files::metadata(path).is_ok_and(|metadata| metadata.is_file())
}
