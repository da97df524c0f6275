//! What the window remembers from one time to the next.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::grid::Colouring;
use crate::palette::{Colour, Palette};
use crate::tron::{BestScores, Lineup};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tool {
    Brush,
    Spray,
    Line,
    Rectangle,
    Select,
    Pan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tab {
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
}

/// A colour that the user has chosen for one state of one rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StateColour {
    pub rule: String,
    pub state: u8,
    pub colour: Colour,
}

/// The names of the fields are the keys of the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    #[serde(flatten)]
    pub palette: Palette,
    pub state_colours: Vec<StateColour>,
    pub colouring: Colouring,
    pub show_lines: bool,
    pub show_graph: bool,
    /// The speed is in generations a second, and 0 asks for as many as there can be.
    pub speed: u64,
    /// Whether the speed rises by itself, in place of staying as it is set.
    pub accelerates: bool,
    pub tool: Tool,
    pub brush: u16,
    pub tab: Tab,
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
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            palette: Palette::default(),
            state_colours: Vec::new(),
            colouring: Colouring::Flat,
            show_lines: true,
            show_graph: false,
            speed: 30,
            accelerates: false,
            tool: Tool::Brush,
            brush: 1,
            tab: Tab::Patterns,
            window: [1280, 800],
            maximised: false,
            recent: Vec::new(),
            tron: Lineup::default(),
            best: BestScores::default(),
            muted: false,
        }
    }
}
