//! What the user has entered but not yet put into effect.

use std::path::PathBuf;

use lifescope_core::grid::{Edges, SoupSymmetry, Topology};
use lifescope_core::rule::Rule;
use lifescope_graphics::render::Camera;
use lifescope_simulator::Notes;
use lifescope_simulator::export::Film;
use lifescope_simulator::source::{DEFAULT_SIZE, SourceKind};

use crate::simulation::Setup;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CommandSearchForm {
    pub query: String,
    /// Enter takes the match in this row.
    pub row: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Forms {
    pub density: f64,
    pub seed: String,
    pub size: [String; 2],
    pub edges: Edges,
    pub position: [String; 2],
    pub generation: String,
    pub rule: String,
    /// The rule panel shows the arrangements of this many neighbours.
    pub arranged_count: u32,
    pub painted_state: u8,
    pub file_name: String,
    pub frames: String,
    pub step: String,
    pub frames_per_second: String,
    /// A film begins and ends with these views.
    pub marked_views: [Option<Camera>; 2],
    pub film_follows: bool,
    pub film_is_backwards: bool,
    /// A side that is empty goes by the canvas.
    pub film_size: [String; 2],
    /// Each letter typed here goes to the pattern at once.
    pub notes: Notes,
    pub new_generation: String,
    /// These are to become cells or a label.
    pub words: String,
    pub word_height: String,
    pub collision_filter: String,
    /// Whether the collision finder shows every way to an outcome, and not only the nearest.
    pub shows_every_collision: bool,
    pub command_search: CommandSearchForm,
    pub search: String,
    /// Whether a click in the gallery picks a pattern up to stamp, and does not open it.
    pub stamping: bool,
    pub preset_name: String,
    /// While a preset is being renamed, this holds its path and its new name.
    pub renaming: Option<(PathBuf, String)>,
    pub experiments: ExperimentForms,
}

impl Forms {
    /// Shows what belongs to a pattern that has come to the front.
    pub(super) fn show_document(&mut self, setup: &Setup) {
        self.show_grid(setup.topology);
        self.show_rule(&setup.rule);
        self.notes = Notes::of(&setup.metadata);
        self.marked_views = [None; 2];
    }

    pub(super) fn show_grid(&mut self, topology: Topology) {
        self.edges = topology.edges();
        if let Some(size) = topology.size() {
            self.size = size.map(|side| side.to_string());
        }
    }

    /// A state means something else under another rule.
    pub(super) fn show_rule(&mut self, rule: &Rule) {
        self.rule = rule.to_string();
        self.painted_state = 1;
    }

    /// Shows the density and the seed of `content`, if it is a soup.
    pub fn show_soup(&mut self, content: &SourceKind) {
        if let SourceKind::Soup { density, seed } = *content {
            self.density = density;
            self.seed = seed.to_string();
        }
    }
}

impl Default for Forms {
    fn default() -> Self {
        Self {
            density: 0.5,
            seed: "0".into(),
            size: DEFAULT_SIZE.map(|side| side.to_string()),
            edges: Edges::Open,
            position: ["0".into(), "0".into()],
            generation: "1000".into(),
            rule: Rule::LIFE.to_string(),
            arranged_count: 3,
            painted_state: 1,
            file_name: String::new(),
            frames: "100".into(),
            step: "1".into(),
            frames_per_second: Film::DEFAULT_FRAMES_PER_SECOND.to_string(),
            marked_views: [None; 2],
            film_follows: false,
            film_is_backwards: false,
            film_size: Default::default(),
            notes: Notes::default(),
            new_generation: "0".into(),
            words: String::new(),
            word_height: "16".into(),
            collision_filter: String::new(),
            shows_every_collision: false,
            command_search: CommandSearchForm::default(),
            search: String::new(),
            stamping: false,
            preset_name: String::new(),
            renaming: None,
            experiments: ExperimentForms::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExperimentForms {
    pub root: String,
    pub soups: String,
    pub symmetry: SoupSymmetry,
    pub seed: String,
    pub sweep_side: String,
    pub sweep_seeds: String,
    /// These are the first density, the last, and the step.
    pub sweep_percentages: [String; 3],
}

impl Default for ExperimentForms {
    fn default() -> Self {
        Self {
            root: "lifescope_".into(),
            soups: "1,000,000".into(),
            symmetry: SoupSymmetry::NONE,
            seed: String::new(),
            sweep_side: "128".into(),
            sweep_seeds: "20".into(),
            sweep_percentages: ["5", "95", "5"].map(String::from),
        }
    }
}
