//! The part of the state that belongs to one open pattern.

use std::collections::BTreeMap;

use lifescope_core::colour::Colour;
use lifescope_core::grid::Rect;
use lifescope_core::presentation::Presentation;
use lifescope_core::rule::Rule;
use lifescope_graphics::render::{Camera, Pictures};
use lifescope_simulator::Sample;
use lifescope_simulator::edit::Sketch;
use lifescope_simulator::measure::CellForecast;

use super::{Objects, Painting, Viewport};
use crate::simulation::{Setup, Status, Task, View};

/// The minimap is this many pixels a side, and has at most as many samples.
pub const MINIMAP_SIDE: f64 = 160.0;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub setup: Setup,
    pub status: Status,
    pub running: bool,
    pub task: Option<Task>,
    pub viewport: Viewport,
    pub painting: Painting,
    pub pictures: LatestPictures,
    pub curve: Vec<Sample>,
    /// The pattern is a preset that is to be shown like this.
    pub presentation: Option<Presentation>,
    /// A link has given the states of this rule colours, which are no part of the settings.
    pub lent_colours: Option<(Rule, BTreeMap<u8, Colour>)>,
    pub objects: Objects,
}

/// What the simulation last sent to be drawn.
#[derive(Clone, Debug, Default)]
pub struct LatestPictures {
    pub canvas: Pictures,
    pub cell_forecasts: Vec<CellForecast>,
    pub minimap: Pictures,
    /// Once there is an answer, this is what the ghost would come to, unless that could not be worked out.
    pub future: Option<Option<Sketch>>,
    /// The simulation was last asked for this view.
    pub view: View,
}

impl Document {
    /// The world is everything there is to see: the grid, or on the open plane the pattern.
    pub(crate) fn world(&self) -> Option<Rect> {
        self.setup.topology.grid().or(self.status.census.bounds)
    }

    /// Returns the minimap's camera. There is none while the canvas shows the whole world.
    pub fn minimap(&self) -> Option<Camera> {
        let camera = &self.viewport.camera;
        let has_room = camera.size().iter().all(|&side| side > 2.0 * MINIMAP_SIDE);
        let world = self.world()?;
        if !has_room || camera.shows(world) {
            return None;
        }
        let mut minimap = Camera::default();
        minimap.set_hexagonal(camera.is_hexagonal());
        minimap.resize([MINIMAP_SIDE; 2]);
        minimap.fit(self.setup.topology.grid().unwrap_or(world.union(camera.visible())));
        Some(minimap)
    }
}
