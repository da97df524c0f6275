//! The window's one state. Panels read it, and only [`update`] changes it.
//!
//! Knows nothing of wgpu, winit or egui, holds no cells, and never reads a clock.

mod action;
mod navigation;
mod painting;
#[cfg(test)]
mod tests;
mod update;

use std::sync::Arc;

pub(crate) use action::{Action, Button, Comparing, Effect, Navigation, Pointer};
pub(crate) use navigation::Viewport;
pub(crate) use painting::Painting;
pub(crate) use update::{BIG_STEP, update};

use crate::bench::Report;
use crate::engine::EngineKind;
use crate::grid::{Camera, Edges, Picture, Rect, Topology};
use crate::palette::Palette;
use crate::pattern::About;
use crate::rule::Rule;
use crate::simulation::Speed::{self, PerSecond, Unlimited};
use crate::simulation::{Setup, Status, Task, View};
use crate::source::DEFAULT_SIZE;

pub(crate) const SPEEDS: [Speed; 14] = [
    PerSecond(1),
    PerSecond(2),
    PerSecond(5),
    PerSecond(10),
    PerSecond(20),
    PerSecond(30),
    PerSecond(60),
    PerSecond(120),
    PerSecond(300),
    PerSecond(1000),
    PerSecond(3000),
    PerSecond(10_000),
    PerSecond(100_000),
    Unlimited,
];
const DEFAULT_SPEED: usize = 5;

/// The side of the minimap in pixels, which is also its number of samples at most.
pub(crate) const MINIMAP_SIDE: f64 = 160.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tab {
    Patterns,
    Grid,
    Rule,
    Look,
    Explore,
    Compare,
}

/// What the user has entered but not yet put into effect.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Forms {
    pub density: f64,
    pub seed: String,
    pub size: [String; 2],
    pub edges: Edges,
    pub position: [String; 2],
    pub generation: String,
    pub path: String,
    pub rule: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notice {
    pub text: String,
    pub is_error: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Comparison {
    /// How far it has got, while it runs.
    pub progress: Option<f64>,
    pub report: Option<Report>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pictures {
    pub cells: Option<Arc<Picture>>,
    pub activity: Option<Arc<Picture>>,
    pub minimap: Option<Arc<Picture>>,
    /// What was last asked for.
    pub view: View,
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub setup: Setup,
    pub status: Status,
    pub running: bool,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    pub task: Option<Task>,
    pub viewport: Viewport,
    pub painting: Painting,
    pub pictures: Pictures,
    pub palette: Palette,
    pub show_lines: bool,
    pub show_activity: bool,
    pub show_help: bool,
    pub tab: Tab,
    pub forms: Forms,
    pub notice: Option<Notice>,
    pub comparison: Comparison,
}

impl Default for State {
    fn default() -> Self {
        let (topology, rule, about) = (Topology::OPEN, Rule::LIFE, About::default());
        Self {
            setup: Setup { topology, rule, about, engine: EngineKind::Gpu, hardware: String::new() },
            status: Status::default(),
            running: false,
            speed: DEFAULT_SPEED,
            task: None,
            viewport: Viewport::default(),
            painting: Painting::default(),
            pictures: Pictures::default(),
            palette: Palette::default(),
            show_lines: true,
            show_activity: false,
            show_help: false,
            tab: Tab::Patterns,
            forms: Forms {
                density: 0.5,
                seed: "0".into(),
                size: DEFAULT_SIZE.map(|side| side.to_string()),
                edges: topology.edges(),
                position: [0, 0].map(|coordinate: i64| coordinate.to_string()),
                generation: "1000".into(),
                path: "pattern.rle".into(),
                rule: Rule::LIFE.to_string(),
            },
            notice: None,
            comparison: Comparison::default(),
        }
    }
}

impl State {
    /// Everything there is to see: the grid, or on the open plane the pattern.
    pub fn world(&self) -> Option<Rect> {
        self.setup.topology.grid().or(self.status.census.bounds)
    }

    /// The minimap's camera. There is none while the canvas shows the whole world.
    pub fn minimap(&self) -> Option<Camera> {
        let camera = &self.viewport.camera;
        let has_room = camera.size().iter().all(|&side| side > 2.0 * MINIMAP_SIDE);
        let world = self.world().filter(|&world| has_room && !camera.shows(world))?;
        let mut minimap = Camera::default();
        minimap.set_hexagonal(camera.is_hexagonal());
        minimap.resize([MINIMAP_SIDE; 2]);
        minimap.fit(self.setup.topology.grid().unwrap_or(world.union(camera.visible())));
        Some(minimap)
    }
}
