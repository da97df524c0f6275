//! The library's one error type. Imports nothing of the crate.

/// Why something could not be done. The text names the cause and is fit to show to a user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rule, size, density or pattern is malformed or not supported.
    #[error("{0}")]
    Invalid(String),
    /// A file could not be read or written.
    #[error("{0}")]
    File(String),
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

/// The result of a call that can fail with an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Told how far long work has got, from 0 to 1. Returning an error stops the work.
pub type ProgressFn<'a> = &'a mut dyn FnMut(f64) -> Result<()>;

/// Builds an [`Error::Invalid`] from format arguments.
#[macro_export]
#[doc(hidden)]
macro_rules! invalid {
    ($($argument:tt)*) => { $crate::error::Error::Invalid(format!($($argument)*)) };
}
pub use invalid;
