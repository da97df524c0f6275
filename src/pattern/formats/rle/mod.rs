//! Run-length encoding, with Golly's extensions.

mod body;
mod header;
mod write;

pub(super) use header::read_header;
pub(super) use write::write;
