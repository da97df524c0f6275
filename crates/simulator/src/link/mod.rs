//! Links, which carry a pattern and the way to show it in the fragment of the web page's address.
//!
//! `docs/formats.md` gives the format. People keep links, so every version must always open. May import `source`, and
//! knows nothing of wgpu or egui.

mod read;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;

use lifescope_core::colour::Colour;
use lifescope_formats::Speed;
use lifescope_graphics::render::{Colouring, ViewRect};
pub use write::{LinkSubject, address_of, fragment_for};

use crate::source::Source;

const VERSION: u32 = 1;

/// A fragment has at most this many characters. Windows takes little more in a whole command line.
const MAX_LENGTH: usize = 32_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub source: Source,
    pub presentation: Presentation,
}

/// This says how a link's pattern is shown. What a link leaves out stays as the visitor has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Presentation {
    pub view_rect: Option<ViewRect>,
    /// Whether the view keeps up with the pattern.
    pub follows: bool,
    pub runs: bool,
    pub speed: Option<Speed>,
    pub live: Option<Colour>,
    pub dead: Option<Colour>,
    pub lines: Option<Colour>,
    pub colouring: Option<Colouring>,
    pub state_colours: BTreeMap<u8, Colour>,
}
