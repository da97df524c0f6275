//! What the window remembers from one time to the next.

use std::path::PathBuf;

use lifescope_core::colour::{Colour, Palette};
use lifescope_core::grid::PasteMode;
use lifescope_core::presentation::{Colouring, Speed};
use serde::{Deserialize, Serialize};

use crate::tron::{BestScores, Lineup};

/// A release is built with the address at which its page is published. Otherwise it is that of `scripts/web serve`.
const PAGE_ADDRESS: &str = match option_env!("LIFESCOPE_PAGE") {
    Some(address) => address,
    None => "http://localhost:8080/",
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    Brush,
    Spray,
    Line,
    Rectangle,
    Select,
    Pan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Section {
    Patterns,
    Grid,
    Rule,
    Colours,
    Explore,
    Measure,
    Files,
    Compare,
    Census,
    Search,
    Sweep,
    Folders,
    Post,
}

/// A colour that the user has chosen for one state of one rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateColour {
    pub rule: String,
    pub state: u8,
    pub colour: Colour,
}

/// The names of the fields are the keys of the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(flatten)]
    pub palette: Palette,
    pub state_colours: Vec<StateColour>,
    pub colouring: Colouring,
    pub show_lines: bool,
    pub show_graph: bool,
    /// Whether activity glows when the view is zoomed out.
    pub glow: bool,
    /// A new tab has this speed. It is in generations a second, and 0 asks for as many as there can be.
    pub speed: u64,
    /// Whether the speed rises by itself, in place of staying as it is set.
    pub accelerates: bool,
    pub tool: Tool,
    pub brush: u16,
    pub paste_mode: PasteMode,
    /// A paste shows its future this many generations on, unless this is 0.
    pub look_ahead: u16,
    pub tab: Section,
    /// Whether that panel is open beside its button.
    pub show_sidebar: bool,
    /// The window has this size in points when it is not maximised.
    pub window: [u16; 2],
    pub maximised: bool,
    /// The recent files are listed newest first.
    pub recent: Vec<PathBuf>,
    #[serde(flatten)]
    pub tron: Lineup,
    #[serde(flatten)]
    pub best: BestScores,
    pub muted: bool,
    /// On a desktop, links lead to the web page at this address.
    pub page_address: String,
}

impl Settings {
    pub const MAX_LOOK_AHEAD: u16 = 500;

    pub fn speed(&self) -> Speed {
        match self.speed {
            _ if self.accelerates => Speed::Accelerating,
            0 => Speed::Unlimited,
            rate => Speed::PerSecond(rate),
        }
    }

    /// Tells whether this panel can be seen.
    pub fn shows(&self, panel: Section) -> bool {
        self.show_sidebar && self.tab == panel
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            palette: Palette::default(),
            state_colours: Vec::new(),
            colouring: Colouring::Flat,
            show_lines: true,
            show_graph: false,
            glow: true,
            speed: 30,
            accelerates: false,
            tool: Tool::Brush,
            brush: 1,
            paste_mode: PasteMode::Or,
            look_ahead: 60,
            tab: Section::Patterns,
            show_sidebar: true,
            window: [1280, 800],
            maximised: false,
            recent: Vec::new(),
            tron: Lineup::default(),
            best: BestScores::default(),
            muted: false,
            page_address: PAGE_ADDRESS.into(),
        }
    }
}
