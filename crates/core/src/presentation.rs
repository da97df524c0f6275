//! How a pattern asks to be shown. Presets, links and the scripts of posts fill this in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::colour::{Colour, Palette};
use crate::grid::Point;

/// What it leaves out stays as the user has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Presentation {
    /// Without one, the view is fitted to the pattern.
    pub view_rect: Option<ViewRect>,
    /// Whether the view stays as it is, in place of that.
    pub keeps_the_view: bool,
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
    pub shows_lines: Option<bool>,
    /// Every so many grid lines one is heavy, or none if this is 0.
    pub heavy_lines: Option<u16>,
    pub shows_counts: bool,
}

impl Presentation {
    /// Takes from `other` whatever this leaves open. One that gives the view also decides whether to follow and to run.
    pub fn or(self, mut other: Self) -> Self {
        let leaves_it_open = self.view_rect.is_none();
        other.state_colours.extend(self.state_colours);
        Self {
            view_rect: self.view_rect.or(other.view_rect),
            keeps_the_view: self.keeps_the_view,
            room: self.room.or(other.room),
            follows: self.follows || (leaves_it_open && other.follows),
            runs: self.runs || (leaves_it_open && other.runs),
            speed: self.speed.or(other.speed),
            live: self.live.or(other.live),
            dead: self.dead.or(other.dead),
            lines: self.lines.or(other.lines),
            colouring: self.colouring.or(other.colouring),
            state_colours: other.state_colours,
            shows_lines: self.shows_lines.or(other.shows_lines),
            heavy_lines: self.heavy_lines.or(other.heavy_lines),
            shows_counts: self.shows_counts || other.shows_counts,
        }
    }

    /// Returns `palette` with the colours that this asks for.
    pub fn recoloured(&self, palette: Palette) -> Palette {
        let live = self.live.or(self.dead.map(|dead| palette.live.visible_on(dead)));
        let palette = palette.recoloured(live, self.dead);
        Palette { lines: self.lines.unwrap_or(palette.lines), ..palette }
    }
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
