//! Run-length encoding, with Golly's extensions.

mod body;

mod header;
mod write;

pub(super) use header::{is_header, read_header, start_in};
pub(super) use write::write;
