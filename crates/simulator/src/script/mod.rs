//! The scripts that forum posts carry for LifeViewer, between `[[` and `]]` in a pattern's comments.
//!
//! A script says how to show the pattern, and never changes its cells. `docs/posts.md` lists the commands.

mod colours;
mod labels;
mod read;
#[cfg(test)]
mod tests;
mod tour;
mod words;
mod write;

use std::ops::Range;

pub use labels::{Label, ShownText};
use lifescope_core::colour::Colour;
use lifescope_core::grid::Rect;
use lifescope_core::presentation::Presentation;
use lifescope_core::warning::{Warning, WarningKind};
use lifescope_formats::Metadata;
use tour::Waypoint;
pub use tour::{Pace, ScriptTime};
pub use write::{PostView, with_label, without_label};
pub(crate) use write::{after, as_post, for_cells_in};

/// These commands would add or remove cells.
const CHANGING_CELLS: [&str; 4] = ["PASTE", "RANDOMIZE", "RANDOMIZE2", "KILLGLIDERS"];

#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub presentation: Presentation,
    pub labels: Vec<Label>,
    /// The viewer is to be this wide and high.
    pub size: [Option<u32>; 2],
    /// A run pauses in this generation. All generations here count from the pattern's first.
    pub stop: Option<u64>,
    /// A run starts again in this generation.
    pub restart: Option<u64>,
    not_obeyed: Vec<String>,
    /// Positions count from here.
    area: Rect,
    /// The first is how the pattern opens.
    waypoints: Vec<Waypoint>,
    /// The view moves this many columns and rows in a generation.
    track: [f64; 2],
    caption_colour: Option<Colour>,
    /// These parts of the comments set the first view, the colours and the speed.
    opening: Vec<Range<usize>>,
}

impl Script {
    /// Returns `None` if the comments have no script. A faulty command is passed over, and named among those not obeyed.
    pub fn of(metadata: &Metadata) -> Option<Self> {
        let area = metadata.script_area.unwrap_or(Rect::new(0, 0, 0, 0));
        is_in(&metadata.comments).then(|| read::read(&metadata.comments.join("\n"), area))
    }

    pub fn would_change_cells(&self) -> bool {
        self.not_obeyed.iter().any(|name| CHANGING_CELLS.contains(&name.as_str()))
    }

    /// Names each command that is not obeyed, once. A viewer that keeps its own size does not obey those for the size.
    pub fn warning(&self, obeys_size: bool) -> Option<Warning> {
        let sizes = ["WIDTH", "HEIGHT"].into_iter().zip(self.size).filter(|(_, side)| side.is_some() && !obeys_size);
        let names = Vec::from_iter(self.not_obeyed.iter().map(String::as_str).chain(sizes.map(|(name, _)| name)));
        let remark = if self.would_change_cells() {
            " A script never changes the cells here, so LifeViewer shows others."
        } else {
            ""
        };
        let message = format!("These commands of the script are not obeyed: {}.{remark}", names.join(", "));
        (!names.is_empty()).then(|| WarningKind::ScriptNotObeyed.saying(message))
    }
}

/// Tells whether a script begins in any of these lines. A wiki's link, such as `[[Glider]]`, has no space.
pub fn is_in(lines: &[impl AsRef<str>]) -> bool {
    lines.iter().any(|line| line.as_ref().split_whitespace().any(|word| word == words::OPENING))
}
