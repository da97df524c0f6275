//! Links, which carry a pattern and the way to show it in the fragment of the web page's address.
//!
//! `docs/formats.md` gives the format. People keep links, so every version must always open.

mod read;
#[cfg(test)]
mod tests;
mod write;

use lifescope_core::presentation::Presentation;
pub use write::address_of;
pub(crate) use write::{LinkSubject, fragment_for};

use crate::source::Source;

const VERSION: u32 = 1;

/// A fragment that is written has at most this many characters. Windows takes little more in a whole command line.
const MAX_LENGTH: usize = 32_000;
/// An embedded viewer gets its whole post in a link. Firefox takes no longer address than this.
const MAX_READ_LENGTH: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub source: Source,
    pub presentation: Presentation,
}
