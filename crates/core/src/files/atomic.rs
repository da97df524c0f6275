//! Writes a file completely or not at all, and tells why that failed.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::error::{Error, Result};
use crate::platform::writing::{write_whole, write_whole_by_name};

/// Why producing a file's contents stopped.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(transparent)]
    Output(#[from] io::Error),
    #[error(transparent)]
    Source(#[from] Error),
}

impl WriteError {
    /// The error to report for the file at `path`.
    pub fn for_file(self, path: &Path) -> Error {
        match self {
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => Error::OutputClosed,
            Self::Output(error) => Error::cannot_write(path, &error),
            Self::Source(error) => error,
        }
    }
}

pub type WriteResult = std::result::Result<(), WriteError>;

/// A failure leaves the old file whole.
pub fn write_atomically(path: &Path, contents: impl FnOnce(&mut dyn Write) -> WriteResult) -> Result<()> {
    let fill = |file: &mut dyn Write| -> WriteResult {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        contents(&mut buffered)?;
        Ok(buffered.flush()?)
    };
    write_whole(path, fill).map_err(|error| error.for_file(path))
}

/// Does the same for contents that another program writes, to the file whose name it is given.
pub fn write_atomically_by_name(path: &Path, contents: impl FnOnce(&Path) -> WriteResult) -> Result<()> {
    write_whole_by_name(path, contents).map_err(|error| error.for_file(path))
}
