//! Answers that are asked for now and collected later.

use std::pin::Pin;

use lifescope_core::error::Result;

/// An answer that is on its way. The work has been submitted already, so the engine can be given
/// more before the answer is awaited.
pub type Pending<T> = Pin<Box<dyn Future<Output = Result<T>> + Send>>;

/// An answer that took no waiting.
pub fn ready<T: Send + 'static>(answer: T) -> Pending<T> {
    Box::pin(std::future::ready(Ok(answer)))
}
