//! The part of the state that belongs to one open pattern.

use std::sync::Arc;

use lifescope_core::grid::Rect;
use lifescope_core::presentation::{Presentation, Speed};
use lifescope_graphics::render::{Camera, Pictures};
use lifescope_simulator::edit::Stamp;
use lifescope_simulator::measure::{CellForecast, Collisions};
use lifescope_simulator::{Moment, Sample};

use super::{Objects, Painting, Playback, Viewport};
use crate::simulation::{Future, Identified, ObjectCensus, Setup, Status, Task, View};

/// The minimap is this many points a side, and has at most as many samples.
pub const MINIMAP_SIDE: f64 = 160.0;
/// There is none unless the canvas is this many times as wide and as high, in points.
const MINIMAP_SHARE: f64 = 2.5;

/// Tabs are numbered in the order in which they were made, and stand in that order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(pub(super) u64);

/// How far a pattern is on its way to being closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Closing {
    #[default]
    No,
    /// It was made for something that is being opened, and goes again if that fails.
    IfLoadingFails,
    /// Its tab is to close once its work has been kept.
    Tab,
    /// Its work could not be kept, so another attempt closes its tab regardless.
    Refused,
    /// Its work has been kept, and the window is waiting for the other tabs.
    IsReady,
    Done,
}

/// Whether a result still tells of the cells on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    Current,
    OfAnotherGeneration,
    /// The cells, the rule or the grid have been changed since.
    Outdated,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub id: DocumentId,
    pub(super) closing: Closing,
    pub(super) awaits_a_link: bool,
    /// Until it has one, it goes by the settings.
    pub(super) speed: Option<Speed>,
    pub setup: Setup,
    pub status: Status,
    pub running: bool,
    pub task: Option<Task>,
    pub viewport: Viewport,
    pub painting: Painting,
    pub pictures: LatestPictures,
    pub curve: Vec<Sample>,
    /// A preset, a link or a script has asked for this, which is no part of the settings.
    pub presentation: Presentation,
    pub playback: Playback,
    pub objects: Objects,
    pub(super) identified: Option<Arc<Identified>>,
    /// While the collision finder is open, it takes the place of the canvas.
    pub finds_collisions: bool,
}

/// What the simulation last sent to be drawn.
#[derive(Clone, Debug, Default)]
pub struct LatestPictures {
    /// The latest picture or status is of this generation.
    pub generation: u64,
    pub canvas: Pictures,
    pub cell_forecasts: Vec<CellForecast>,
    pub minimap: Pictures,
    pub future: Option<Future>,
    pub collisions: Option<(Stamp, Result<Arc<Collisions>, String>)>,
    /// The simulation was last asked for this view.
    pub view: View,
}

impl Document {
    /// Returns the name of its file, or else its own.
    pub fn name(&self) -> Option<String> {
        const MAX_LENGTH: usize = 80;
        let name = self.setup.file_name().or_else(|| self.setup.metadata.name.clone())?;
        Some(name.chars().filter(|letter| !letter.is_control()).take(MAX_LENGTH).collect())
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.status.span.has_unsaved_edits || !self.painting.unconfirmed.is_empty()
    }

    pub(super) fn give_up_loading(&mut self) {
        self.awaits_a_link = false;
        if self.closing == Closing::IfLoadingFails {
            // The user may have begun to draw there meanwhile.
            self.closing = if self.painting.unconfirmed.is_empty() { Closing::Done } else { Closing::No };
        }
    }

    /// Returns `None` for a result that is of another pattern altogether.
    pub fn freshness_of(&self, then: Moment) -> Option<Freshness> {
        let now = self.status.moment.filter(|now| now.has_same_start(then))?;
        Some(match now.has_same_course(then) {
            true if now.generation == then.generation => Freshness::Current,
            true => Freshness::OfAnotherGeneration,
            false => Freshness::Outdated,
        })
    }

    /// What a pattern does is the same in every later generation, which a part of it need not be.
    pub fn identified(&self) -> Option<(&Identified, Freshness)> {
        let identified = self.identified.as_deref()?;
        let is_later = !identified.is_of_selection && self.status.generation > identified.moment.generation;
        Some(match self.freshness_of(identified.moment)? {
            Freshness::OfAnotherGeneration if is_later => (identified, Freshness::Current),
            freshness => (identified, freshness),
        })
    }

    pub fn census(&self) -> Option<(&ObjectCensus, Freshness)> {
        let census = self.objects.census.as_deref()?;
        Some((census, self.freshness_of(census.moment)?))
    }

    /// The world is everything there is to see: the grid, or on the open plane the pattern.
    pub(crate) fn world(&self) -> Option<Rect> {
        self.setup.topology.grid().or(self.status.census.bounds)
    }

    /// Returns the minimap's camera. There is none while the canvas shows the whole world.
    pub fn minimap(&self) -> Option<Camera> {
        let camera = &self.viewport.camera;
        let has_room = camera.size().iter().all(|&side| side > MINIMAP_SHARE * MINIMAP_SIDE * self.viewport.scale);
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
