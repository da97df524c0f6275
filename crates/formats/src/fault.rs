//! What stopped a format's reader, before the file and the line are added.

use std::io;

use lifescope_core::error::Error;
use lifescope_core::grid::tree::Full;

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{0}")]
    Malformed(String),
    #[error(transparent)]
    Input(#[from] io::Error),
    /// Whoever takes the cells refused them, or there is no memory for them. That is not the file's fault.
    #[error(transparent)]
    Sink(#[from] Error),
}

impl Fault {
    /// Adds the file's name and the line, which is 0 in a file that has no lines.
    pub fn at(self, name: &str, line: u64) -> Error {
        match self {
            Self::Malformed(cause) => Error::invalid_in(name, (line > 0).then_some(line), cause),
            Self::Input(cause) => Error::cannot_read(name, &cause),
            Self::Sink(error) => error,
        }
    }
}

impl From<Full> for Fault {
    fn from(_: Full) -> Self {
        Self::Sink(Error::TooLarge("the pattern's tree needs more memory than there is".into()))
    }
}

pub(super) type Parsed<T> = Result<T, Fault>;

macro_rules! malformed {
    ($($argument:tt)*) => { $crate::fault::Fault::Malformed(format!($($argument)*)) };
}
pub(super) use malformed;
