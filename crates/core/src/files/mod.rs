//! Where a path leads, and writing a file whole or not at all.

mod atomic;
mod destination;

pub use atomic::{WriteError, WriteResult, write_atomically, write_atomically_by_name};
pub use destination::{Destination, is_same_file};
