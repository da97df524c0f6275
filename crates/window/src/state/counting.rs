//! The census of objects, and the part of the update that takes it and flies to them.

use std::sync::Arc;

use lifescope_core::grid::{Point, Rect};
use lifescope_simulator::measure::Pointed;

use super::update::Update;
use super::{Counting, Freshness, Navigation, State};
use crate::simulation::{Command, ObjectCensus};
use crate::storage::Section;

/// The object that was last flown to.
#[derive(Clone, Debug)]
pub struct Visit {
    pub apgcode: String,
    /// This is its place among those of its kind.
    pub index: usize,
    pub bounds: Rect,
}

#[derive(Clone, Debug, Default)]
pub struct Objects {
    pub census: Option<Arc<ObjectCensus>>,
    pub visit: Option<Visit>,
    /// The simulation last found this under the pointer.
    pub(super) pointed: Option<Pointed>,
}

impl State {
    /// Naming what is under the pointer takes time from a run, so then only a panel asks for it.
    pub(super) fn cell_to_name(&self) -> Option<Point> {
        let camera = &self.document.viewport.camera;
        let is_idle =
            self.document.painting.held().is_none() && self.document.painting.ghost.is_none() && self.game.is_none();
        let is_wanted = is_idle && camera.zoom() >= 1.0 && (!self.document.running || self.names_what_is_pointed_at());
        self.document.painting.pointer.filter(|_| is_wanted).map(|pixel| camera.cell_at(pixel))
    }

    /// Whether the name shows on the canvas, and not only in the status bar.
    pub fn names_what_is_pointed_at(&self) -> bool {
        let is_a_table = self.document.setup.rule.as_table().is_some_and(|table| table.plain.is_none());
        self.settings.shows(if is_a_table { Section::Rule } else { Section::Census })
    }

    pub fn pointed_object(&self) -> Option<&Pointed> {
        let cell = self.cell_to_name()?;
        self.document.objects.pointed.as_ref().filter(|label| label.bounds.grown(1).contains(cell))
    }
}

impl Update<'_> {
    pub fn count(&mut self, event: Counting) {
        match event {
            Counting::TakeCensus => self.travel(Command::TakeCensus),
            Counting::SettleFirst => self.travel(Command::SettleAndCount),
            Counting::Visit(apgcode) => self.visit(apgcode),
        }
    }

    fn visit(&mut self, apgcode: String) {
        if !matches!(self.state.document.census(), Some((_, Freshness::Current))) {
            return self.inform("The objects may no longer be where they were counted. Count again.".into());
        }
        let Objects { census: Some(census), visit, .. } = &mut self.state.document.objects else { return };
        let Some(kind) = census.kinds.iter().find(|kind| kind.apgcode == apgcode) else { return };
        let last = visit.as_ref().filter(|visit| visit.apgcode == apgcode);
        let index = last.map_or(0, |last| (last.index + 1) % kind.places.len());
        let bounds = kind.places[index];
        *visit = Some(Visit { apgcode, index, bounds });
        self.navigate(Navigation::FlyTo(bounds));
    }
}
