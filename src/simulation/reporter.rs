//! Sends the window its pictures and figures, each in a limited share of the time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::outbox::Outbox;
use super::pacing::{FRAME, Meter, Throttle};
use super::{Reply, Session, Status, View};
use crate::engine::Layer;
use crate::error::Result;
use crate::grid::{Afterimage, Frame};
use crate::measure::{Sample, forecast};
use crate::render::Pictures;

pub(super) struct Reporter {
    outbox: Outbox,
    view: View,
    /// How many edits have been asked for.
    pub edits: u64,
    pub meter: Meter,
    afterimage: Option<Afterimage>,
    canvas: Throttle,
    status: Throttle,
    minimap: Throttle,
}

impl Reporter {
    pub fn new(outbox: Outbox) -> Self {
        Self {
            outbox,
            view: View::default(),
            edits: 0,
            meter: Meter::default(),
            afterimage: None,
            canvas: Throttle::new(FRAME - Duration::from_millis(2), 2),
            status: Throttle::new(3 * FRAME, 8),
            minimap: Throttle::new(15 * FRAME, 16),
        }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn look(&mut self, view: View) {
        let old = std::mem::replace(&mut self.view, view);
        if (View { minimap: view.minimap, ..old }) != view {
            self.canvas.hurry(Instant::now());
        }
        if view.minimap != old.minimap {
            self.minimap.mark_stale();
        }
        if view.graph && !old.graph {
            self.status.hurry(Instant::now());
        }
    }

    pub fn next_due(&self) -> Option<Instant> {
        [&self.canvas, &self.status, &self.minimap].into_iter().filter_map(Throttle::next_due).min()
    }

    pub fn mark_stale(&mut self) {
        [&mut self.canvas, &mut self.status, &mut self.minimap].into_iter().for_each(Throttle::mark_stale);
    }

    /// For when the user is waiting to see a change.
    pub fn hurry_canvas(&mut self) {
        self.canvas.hurry(Instant::now());
    }

    /// For when a run has stopped.
    pub fn come_to_rest(&mut self, was_moving: bool) {
        self.meter = Meter::default();
        if was_moving || self.status.next_due().is_some() {
            self.status.hurry(Instant::now());
        }
        if self.canvas.next_due().is_some() {
            self.hurry_canvas();
        }
    }

    /// For when there is another universe, whose cells have no past on the screen.
    pub fn forget(&mut self) {
        self.afterimage = None;
    }

    /// Sends whichever of the pictures and the status are stale and have rested long enough.
    /// Returns whether the status was one.
    pub fn report(&mut self, session: &mut Session) -> Result<bool> {
        self.throttled(|reporter| &mut reporter.canvas, |reporter| reporter.send_canvas(session))?;
        let has_sent_status =
            self.throttled(|reporter| &mut reporter.status, |reporter| reporter.send_status(session))?;
        self.throttled(|reporter| &mut reporter.minimap, |reporter| reporter.send_minimap(session))?;
        Ok(has_sent_status)
    }

    pub fn send_status(&mut self, session: &mut Session) -> Result<()> {
        let (generation, census) = (session.universe().generation(), session.universe().census()?);
        session.curve.offer(Sample { generation, population: census.population });
        if self.view.graph {
            self.outbox.send(Reply::Curve(session.curve.samples().into()));
        }
        let ([generations_per_second, updates_per_second], span) = (self.meter.rates, session.span());
        self.outbox.send(Reply::Status(Status {
            generation,
            census,
            generations_per_second,
            updates_per_second,
            span,
        }));
        Ok(())
    }

    fn throttled(
        &mut self,
        throttle: fn(&mut Self) -> &mut Throttle,
        job: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        let started = Instant::now();
        if !throttle(self).is_due(started) {
            return Ok(false);
        }
        let result = job(self);
        throttle(self).ran(started, Instant::now());
        result.map(|()| true)
    }

    fn send_canvas(&mut self, session: &mut Session) -> Result<()> {
        let (universe, view) = (session.universe(), self.view);
        let mut take = |frame: Option<Frame>, layer: Layer| {
            frame.map(|frame| universe.picture(frame, layer).map(Arc::new)).transpose()
        };
        let cells = take(view.canvas, Layer::Cells)?;
        let activity = take(view.canvas.filter(|_| view.activity), Layer::Activity);
        let (last, generation) = (self.afterimage.take(), universe.generation());
        self.afterimage = cells.as_ref().and_then(|cells| Afterimage::after(last, view.colouring, generation, cells));
        let memory = self.afterimage.as_ref().map(|afterimage| afterimage.memory.clone());
        let pictures = Pictures { cells, activity: activity.clone().unwrap_or_default(), memory };
        let outlooks = view.forecast.map_or(Ok(Vec::new()), |area| forecast(universe, area))?;
        self.outbox.send(Reply::Canvas { pictures, outlooks, edits: self.edits });
        activity.map(drop)
    }

    fn send_minimap(&mut self, session: &mut Session) -> Result<()> {
        if let Some(frame) = self.view.minimap {
            self.outbox.send(Reply::Minimap(Arc::new(session.universe().picture(frame, Layer::Cells)?)));
        }
        Ok(())
    }
}
