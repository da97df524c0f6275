//! How a pattern asks to be shown. Presets and links fill this in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::colour::Colour;
use crate::grid::Point;

/// What it leaves out stays as the user has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Presentation {
    /// Without one, the view is fitted to the pattern.
    pub view_rect: Option<ViewRect>,
    /// A fitted view leaves this many cells around the pattern.
    pub room: Option<i64>,
    /// Whether the view keeps up with the pattern as it moves or grows.
    pub follows: bool,
    pub runs: bool,
    pub speed: Option<Speed>,
    pub live: Option<Colour>,
    pub dead: Option<Colour>,
    pub lines: Option<Colour>,
    pub colouring: Option<Colouring>,
    pub state_colours: BTreeMap<u8, Colour>,
}

/// What a camera shows, in terms that suit a canvas of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ViewRect {
    pub middle: Point,
    /// This many cells would fit across the canvas, and down it. Neither is 0.
    pub span: [u64; 2],
}

/// How many generations are stepped in a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    PerSecond(u64),
    Unlimited,
    /// The speed starts low, and doubles for as long as the engine keeps up. This suits HashLife.
    Accelerating,
}

/// The numbers are those of `COLOURING` in `shaders/render/canvas.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colouring {
    /// Live cells all alike
    #[default]
    Flat = 0,
    /// By how long a cell has lived
    Age = 1,
    /// With a fading glow where cells have been
    Trails = 2,
    /// With births and deaths marked
    Changes = 3,
}

impl Colouring {
    pub const ALL: [Self; 4] = [Self::Flat, Self::Age, Self::Trails, Self::Changes];

    /// Links and the command line call it this.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flat => "flat",
            Self::Age => "age",
            Self::Trails => "trails",
            Self::Changes => "changes",
        }
    }
}
