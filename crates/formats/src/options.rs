//! What the user has asked of reading a pattern.

use lifescope_core::memory::MemoryBudget;

use super::RuleLibrary;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    pub halftone: Halftone,
    pub rules: RuleLibrary,
    /// This is the pattern to take from several: by its number from 1, or in a zip file also by its name.
    pub entry: Option<String>,
    /// What is pasted is seen before it is used, so it may be cut off. A file may not.
    pub is_paste: bool,
    pub memory: MemoryBudget,
}

/// Says how the pixels of a picture become cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Halftone {
    /// Of two colours, the one that is not the background is alive. Otherwise what is dark is.
    #[default]
    Automatic,
    /// A cell is alive where the brightness, from 0 to 1, is below this.
    Threshold(f64),
    /// The darker a part of the picture is, the more of its cells are alive.
    Dither,
}

impl Halftone {
    pub const USUAL_THRESHOLD: f64 = 0.5;
}
