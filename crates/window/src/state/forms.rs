//! What the user has entered but not yet put into effect.

use std::path::PathBuf;

use lifescope_core::grid::{Edges, SoupSymmetry};
use lifescope_core::rule::Rule;
use lifescope_graphics::render::Camera;
use lifescope_simulator::export::Film;
use lifescope_simulator::source::{DEFAULT_SIZE, SourceKind};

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
        }
    }
}
