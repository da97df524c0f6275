//! The library's one error type.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// Why something could not be done. The text names the cause and is fit to show to a user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rule, size, density or pattern is malformed or not supported.
    #[error("{0}")]
    Invalid(Box<Details>),
    /// A file could not be read or written.
    #[error("{0}")]
    File(Box<Details>),
    /// The cells need more memory than the engine may use. Those it holds are unharmed.
    #[error("{0}")]
    TooLarge(String),
    /// There is no usable graphics adapter, or it failed.
    #[error("{0}")]
    Gpu(String),
    /// The user called the work off.
    #[error("cancelled")]
    Cancelled,
    /// Whoever was reading the output has gone away, as `head` does.
    #[error("the output was closed")]
    OutputClosed,
}

/// What is known of faulty input or of a file that failed. It is displayed as a sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Details {
    /// What a person can read. It includes the path and the line.
    pub message: String,
    /// The file, or a name that stands for one, such as `standard input`.
    pub path: Option<PathBuf>,
    /// The line of that file, counted from 1.
    pub line: Option<u64>,
    /// What the system has reported.
    pub io_kind: Option<io::ErrorKind>,
}

impl Display for Details {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

#[doc(hidden)]
impl Error {
    pub fn invalid(message: String) -> Self {
        Self::Invalid(Box::new(Details { message, ..Details::default() }))
    }

    /// For a fault in the contents of a file.
    pub fn invalid_in(path: impl AsRef<Path>, line: Option<u64>, cause: impl Display) -> Self {
        let path = path.as_ref();
        let message = match line {
            Some(line) => format!("{}, line {line}: {cause}", path.display()),
            None => format!("{}: {cause}", path.display()),
        };
        Self::Invalid(Box::new(Details { message, path: Some(path.into()), line, io_kind: None }))
    }

    /// For trouble with files that the system has not reported.
    pub fn file(path: Option<&Path>, message: impl Into<String>) -> Self {
        Self::File(Box::new(Details { message: message.into(), path: path.map(PathBuf::from), ..Details::default() }))
    }

    pub fn cannot_read(path: impl AsRef<Path>, cause: &io::Error) -> Self {
        Self::cannot("read", path.as_ref(), cause)
    }

    pub fn cannot_write(path: impl AsRef<Path>, cause: &io::Error) -> Self {
        Self::cannot("write", path.as_ref(), cause)
    }

    fn cannot(verb: &str, path: &Path, cause: &io::Error) -> Self {
        let message = format!("cannot {verb} {}: {cause}", crate::platform::fs::name_for_user(path));
        Self::File(Box::new(Details { message, path: Some(path.into()), line: None, io_kind: Some(cause.kind()) }))
    }
}

/// The result of a call that can fail with an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Told how far long work has got, from 0 to 1. Returning an error stops the work.
pub type ProgressFn<'a> = &'a mut dyn FnMut(f64) -> Result<()>;

/// Builds an [`Error::Invalid`] from format arguments.
#[macro_export]
#[doc(hidden)]
macro_rules! invalid {
    ($($argument:tt)*) => { $crate::error::Error::invalid(format!($($argument)*)) };
}
pub use invalid;
