//! The window's one state. Panels read it, and only [`update`] changes it.
//!
//! It never holds the universe's cells, and never reads a clock or a file.

mod action;
mod atlas;
mod browsing;
mod choosing;
mod comparing;
mod counting;
mod document;
mod documents;
mod editing;
mod experiments;
mod exporting;
mod file_question;
mod files;
mod forms;
mod ghost;
mod host;
mod job;
mod kind_lists;
mod linking;
mod navigation;
mod painting;
mod playback;
mod playing;
mod posting;
mod replies;
mod searching;
mod setting_up;
#[cfg(test)]
mod tests;
mod update;
mod viewing;

use std::path::PathBuf;

pub use action::{
    Action, AtlasAction, Browsing, Button, Choosing, Comparing, Counting, DocumentAction, Editing, Effect,
    Experimenting, KindAction, KindFilter, KindList, Navigation, Playing, Pointer, Posting, SortKey,
};
pub use atlas::Atlas;
pub use browsing::Browser;
pub use choosing::{Chooser, with_extension};
pub use counting::Objects;
pub use document::{Document, DocumentId, Freshness, LatestPictures, MINIMAP_SIDE};
pub use experiments::Experiments;
pub use file_question::{FileQuestion, Purpose};
pub use forms::{CommandSearchForm, ExperimentForms, Forms};
pub use ghost::Ghost;
pub use host::Host;
pub use job::{Experiment, Job};
pub use kind_lists::{KindRow, ListView, ShownKinds};
use lifescope_core::colour::Palette;
use lifescope_core::presentation::Speed;
use lifescope_formats::ReadOptions;
use lifescope_graphics::render::Appearance;
use lifescope_simulator::Moment;
use lifescope_simulator::bench::Report;
use lifescope_simulator::edit::{Brush, Stamp};
pub use navigation::Viewport;
pub use painting::{Drag, Painting};
pub use playback::Playback;
pub use update::update;

use crate::simulation::{ArchiveChoice, Copied};
use crate::storage::{Orphan, OwnPreset, Settings, Tool};
use crate::tron::Game;

/// The steady speeds on offer are in generations a second. Two more follow them: unlimited, and accelerating.
const RATES: [u64; 25] = [
    1,
    2,
    5,
    10,
    20,
    30,
    60,
    120,
    300,
    1000,
    3000,
    10_000,
    100_000,
    1 << 18,
    1 << 20,
    1 << 22,
    1 << 24,
    1 << 26,
    1 << 28,
    1 << 30,
    1 << 32,
    1 << 35,
    1 << 38,
    1 << 41,
    1 << 44,
];
pub const SPEED_COUNT: usize = RATES.len() + 2;

/// With a smaller brush, spraying would hardly show.
const LEAST_SPRAY: u16 = 8;

/// Identify looks this many generations ahead at first, and the second many if it is asked to look further.
pub const IDENTIFY_LIMITS: [u64; 2] = [1 << 13, 1 << 22];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// If it tells of the cells in this moment, it goes once they are changed.
    pub moment: Option<Moment>,
}

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// While a comparison runs, this is the share of it that is done.
    pub progress: Option<f64>,
    pub report: Option<Report>,
    /// Whether it went through to its end, in which case all engines gave the same cells.
    pub is_complete: bool,
    was_stopped: bool,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub settings: Settings,
    /// This pattern is in front, and every action is meant for it.
    pub document: Document,
    /// The one that was in front most recently is last.
    others: Vec<Document>,
    beside: Option<documents::Beside>,
    latest_id: DocumentId,
    shown_link: Option<linking::ShownLink>,
    pub show_activity: bool,
    pub show_counts: bool,
    pub show_help: bool,
    pub show_command_search: bool,
    pub show_words: bool,
    pub hides_panels: bool,
    /// The next text from the clipboard is to be opened, and not pasted.
    opens_the_clipboard: bool,
    /// While the atlas is open, it takes the place of the canvas.
    pub atlas: Option<Atlas>,
    /// There is none until its tab has first been shown.
    pub browser: Option<Browser>,
    pub forms: Forms,
    pub notice: Option<Notice>,
    pub comparison: Comparison,
    pub experiments: Experiments,
    pub list_views: [ListView; 2],
    /// The last copy is kept here if the clipboard could not hold it.
    pub copied: Option<Copied>,
    /// Files are opened with these.
    pub reading: ReadOptions,
    /// A zip file has several patterns, of which the user is to choose one.
    pub archive: Option<ArchiveChoice>,
    pub host: Host,
    /// While the host's file dialog is open, this is its purpose.
    pub asking_for: Option<Purpose>,
    pub chooser: Option<Chooser>,
    /// Choosing a file starts in this folder.
    pub folder: PathBuf,
    pub own_presets: Vec<OwnPreset>,
    /// Earlier runs left this work unsaved. The user is offered the last of the list first.
    pub orphans: Vec<Orphan>,
    pub has_put_off_recovery: bool,
    /// While there is a game, it has the whole window.
    pub game: Option<Game>,
    /// A second attempt to close quits at once, unless a save came in between.
    pub has_tried_to_close: bool,
}

impl State {
    pub fn new(settings: Settings, host: Host, reading: ReadOptions) -> Self {
        Self { settings, host, reading, ..Self::default() }
    }

    /// Whether anything moves by itself, and so wants to be told of passing time.
    pub fn is_animated(&self) -> bool {
        let moves =
            |document: &Document| document.viewport.is_moving() || (document.running && document.playback.is_pausing());
        self.others.iter().chain([&self.document]).any(moves)
            || self.game.as_ref().is_some_and(|game| game.is_moving() || game.has_a_burst())
    }

    /// Whether any run is going as fast as its engine can.
    pub fn is_flat_out(&self) -> bool {
        self.others.iter().chain([&self.document]).filter(|document| document.running).any(|document| {
            // A hidden pattern does not report its rate.
            let keeps_up = |rate: u64| {
                !document.pictures.view.is_hidden && document.status.generations_per_second > 0.8 * rate as f64
            };
            !matches!(self.speed_of(document), Speed::PerSecond(rate) if rate <= 60 || keeps_up(rate))
        })
    }

    pub fn brush(&self) -> Brush {
        let least = if self.settings.tool == Tool::Spray { LEAST_SPRAY } else { 1 };
        Brush::new(self.settings.brush.max(least).into())
    }

    /// Returns what stamping the ghost would do now.
    pub fn stamp(&self) -> Option<Stamp> {
        self.document.painting.stamp(&self.document.viewport.camera, self.settings.paste_mode)
    }

    /// Returns the place of the chosen speed among those on offer.
    pub fn speed_index(&self) -> usize {
        match self.speed() {
            Speed::PerSecond(wanted) => RATES.partition_point(|&rate| rate < wanted),
            Speed::Unlimited => RATES.len(),
            Speed::Accelerating => RATES.len() + 1,
        }
    }

    pub fn speed(&self) -> Speed {
        self.speed_of(&self.document)
    }

    /// Returns how the pattern in front looks.
    pub fn appearance(&self) -> Appearance {
        self.appearance_of(&self.document)
    }

    pub fn palette(&self) -> Palette {
        self.document.presentation.recoloured(self.settings.palette)
    }

    pub fn appearance_of(&self, document: &Document) -> Appearance {
        let Settings { palette, colouring, show_lines, glow, .. } = self.settings;
        let rule = document.setup.rule.to_string();
        let for_this_rule = self.settings.state_colours.iter().filter(|chosen| chosen.rule == rule);
        let chosen = for_this_rule.map(|chosen| (chosen.state, chosen.colour)).collect();
        Appearance { palette, colouring, lines: show_lines, heavy_lines: None, glows: glow, chosen }
            .with(&document.presentation)
    }

    /// Returns the settings as the panels show them, with whatever the pattern in front has asked for.
    pub fn shown_settings(&self) -> Settings {
        let Appearance { palette, colouring, lines, .. } = self.appearance();
        Settings { palette, colouring, show_lines: lines, ..self.settings.clone() }
    }

    fn speed_of(&self, document: &Document) -> Speed {
        document.speed.unwrap_or(self.settings.speed())
    }
}
