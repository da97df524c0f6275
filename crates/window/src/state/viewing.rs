//! The part of the update that moves the view, and asks for the pictures that it needs.

use lifescope_core::grid::{Point, Rect};
use lifescope_core::presentation::{Colouring, Speed};
use lifescope_core::text::parse_whole;
use lifescope_simulator::EngineKind;
use lifescope_simulator::edit::Preview;
use lifescope_simulator::measure::CellForecast;

use super::update::{Applied, Update};
use super::{Document, Effect, Navigation, State};
use crate::simulation::{Command, View};
use crate::storage::Settings;

/// Fitting leaves this many cells around the pattern, so that a small one has room to move in.
const FIT_MARGIN: i64 = 8;
/// Fitting an empty plane shows this many cells a side around the origin.
const EMPTY_VIEW_SIDE: i64 = 64;
/// Neighbour counts are asked for this many cells beyond the view.
const FORECAST_MARGIN: i64 = 2;
/// Turning on the neighbour counts zooms comfortably past the least zoom that shows them.
const COMFORTABLE_COUNTS_ZOOM: f64 = 1.5 * CellForecast::LEAST_ZOOM;

impl State {
    /// Returns the cells that a fitted view leaves around the pattern as it opens or grows.
    pub(super) fn room(&self) -> i64 {
        self.document.presentation.room.unwrap_or(FIT_MARGIN)
    }

    fn colouring_of(&self, document: &Document) -> Colouring {
        document.presentation.colouring.unwrap_or(self.settings.colouring)
    }

    /// Returns the view of a pattern that is not in front. Its last picture stays for when it is again.
    fn plain_view_of(&self, document: &Document) -> View {
        View {
            is_hidden: self.document_beside().is_none_or(|beside| beside.id != document.id),
            canvas: document.viewport.view_to_picture().frame(document.setup.topology.extent()),
            colouring: self.colouring_of(document),
            ..View::default()
        }
    }

    fn wanted_view(&self) -> View {
        let extent = self.document.setup.topology.extent();
        let camera = self.document.viewport.camera;
        let canvas = self.document.viewport.view_to_picture().frame(extent);
        let shows_counts = self.show_counts && camera.zoom() >= CellForecast::LEAST_ZOOM;
        let is_zoomed_out = canvas.is_some_and(|frame| frame.level > 0);
        // Finding activity takes a short step, which would make HashLife forget the long ones that it is taking.
        let is_leaping = self.document.running && !matches!(self.speed(), Speed::PerSecond(..=1000));
        let can_glow = !(is_leaping && self.document.setup.engine == EngineKind::HashLife);
        let generations = self.settings.look_ahead.min(Settings::MAX_LOOK_AHEAD).into();
        let finds_collisions = self.document.finds_collisions;
        View {
            is_hidden: false,
            canvas,
            activity: self.show_activity,
            glow: self.settings.glow && is_zoomed_out && can_glow && !self.show_activity,
            colouring: self.colouring_of(&self.document),
            forecast: shows_counts.then(|| camera.visible().grown(FORECAST_MARGIN)),
            pointed: self.cell_to_name(),
            minimap: self.document.minimap().and_then(|camera| camera.frame(extent)),
            graph: self.settings.show_graph,
            preview: self
                .stamp()
                .filter(|_| generations > 0 && !finds_collisions)
                .map(|stamp| Preview { stamp, generations }),
            collisions: self.stamp().filter(|_| finds_collisions),
            atlas: self.atlas.as_ref().map(|_| self.document.setup.rule.clone()),
        }
    }
}

impl Update<'_> {
    pub fn request_pictures(&mut self) {
        let state = &mut *self.state;
        state.document.finds_collisions &= state.document.painting.ghost.is_some();
        state.others.iter_mut().chain([&mut state.document]).for_each(Document::follow_the_script);
        let views =
            Vec::from_iter(state.others.iter().map(|other| state.plain_view_of(other)).chain([state.wanted_view()]));
        for (document, view) in state.others.iter_mut().chain([&mut state.document]).zip(views) {
            let pictures = &mut document.pictures;
            pictures.future.take_if(|_| view.preview.is_none());
            pictures.collisions.take_if(|(stamp, _)| view.collisions.as_ref() != Some(stamp));
            if view != pictures.view {
                pictures.view = view.clone();
                self.effects.push(Effect::Simulate(document.id, Command::Look(view)));
            }
        }
    }

    pub fn navigate(&mut self, navigation: Navigation) {
        // A game has a larger canvas, so a fit that is waiting must go on waiting for the editor's.
        if let Navigation::Resize(size) = navigation
            && self.state.game.is_some()
        {
            return self.state.document.viewport.camera.resize(size);
        }
        if !matches!(navigation, Navigation::Resize(_) | Navigation::Tick(_) | Navigation::Fit) {
            self.state.document.playback.steers = false;
        }
        let margin = if navigation == Navigation::Fit { self.state.room() } else { FIT_MARGIN };
        let topology = self.state.document.setup.topology;
        let bounds = self.state.document.status.census.bounds;
        let pattern = bounds.and_then(|bounds| bounds.grown(margin).intersection(topology.extent()));
        let spec = pattern.or(topology.grid()).unwrap_or(Rect::centred(EMPTY_VIEW_SIDE, EMPTY_VIEW_SIDE));
        self.state.document.viewport.navigate(navigation, spec);
    }

    pub fn go_to_position(&mut self) -> Applied {
        let [x, y] = &self.state.forms.position;
        let cell = Point::new(parse_whole(x)?, parse_whole(y)?);
        let topology = self.state.document.setup.topology;
        if !topology.extent().contains(cell) {
            return Err(format!("({}, {}) lies outside the {topology}", cell.x, cell.y).into());
        }
        self.navigate(Navigation::CentreOn(cell));
        Ok(())
    }

    pub fn show_counts(&mut self, show: bool) {
        self.state.show_counts = show;
        let zoom = self.state.document.viewport.camera.zoom();
        if show && zoom < CellForecast::LEAST_ZOOM {
            self.navigate(Navigation::Zoom(COMFORTABLE_COUNTS_ZOOM / zoom, None));
        }
    }
}
