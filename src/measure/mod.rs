//! What can be learnt by watching a universe. May import `engine`; knows nothing of files or egui.

mod curve;
mod forecast;
mod identify;
#[cfg(test)]
mod tests;
mod verdict;

pub(crate) use curve::{CSV_HEADER, Curve};
pub(crate) use forecast::{Fate, Outlook, forecast};
pub(crate) use identify::identify;
pub use verdict::{Behaviour, Verdict};
