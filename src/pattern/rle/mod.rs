//! Run-length encoding, with Golly's extensions.

mod body;
mod header;
mod write;

pub(super) use body::Body;
pub(super) use header::read_header;
pub(crate) use write::write_rle;
