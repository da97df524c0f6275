//! Run-length encoding, with Golly's extensions.

mod body;
mod header;
mod write;

pub(super) use header::{Comments, read_header, start_in};
pub(super) use write::write;
