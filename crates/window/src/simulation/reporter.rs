//! Sends the window its pictures and figures, each in a limited share of the time.

use std::sync::Arc;
use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_core::grid::{Frame, Picture};
use lifescope_core::platform::threads::block_on;
use lifescope_engine::{Census, Layer, Pending, Sample, Universe};
use lifescope_graphics::render::{Afterimage, Pictures};
use lifescope_simulator::measure::{CellForecast, Curve, forecast, label_at};
use web_time::Instant;

use super::atlas::Atlas;
use super::outbox::Outbox;
use super::pacing::{FRAME, Meter, Throttle};
use super::preview::future_of;
use super::{Reply, Session, Span, Status, View};

/// Something for the window that the engine has been asked for.
pub(super) enum Request {
    Canvas {
        generation: u64,
        cells: Option<Pending<Picture>>,
        /// An engine may refuse this, and the cells are then shown without it.
        activity: Result<Option<Pending<Picture>>>,
        cell_forecasts: Vec<CellForecast>,
    },
    Status {
        generation: u64,
        census: Pending<Census>,
    },
    Minimap(Option<Pending<Picture>>),
    Glow(Option<Pending<Picture>>),
    /// There is nothing to wait for.
    Answered(Box<Reply>),
}

/// While a search runs ahead of the universe, its copy is shown with these.
pub(super) struct SearchPreview {
    span: Span,
    curve: Curve,
    throttle: Throttle,
    pub has_been_shown: bool,
}

impl SearchPreview {
    pub fn new(span: Span, curve: Curve) -> Self {
        let mut throttle = Throttle::new(10 * FRAME, 6);
        // A quick search is over before anything is shown.
        throttle.put_off();
        Self { span, curve, throttle, has_been_shown: false }
    }
}

#[derive(Default)]
pub(super) struct Requests {
    /// Whether the status was due.
    pub has_status: bool,
    /// These are queued behind work in flight, and have yet to be delivered.
    pub outstanding: Vec<Request>,
}

pub(super) struct Reporter {
    outbox: Outbox,
    view: View,
    /// How many edits have been asked for.
    pub edits: u64,
    pub meter: Meter,
    afterimage: Option<Afterimage>,
    atlas: Option<Atlas>,
    canvas: Throttle,
    glow: Throttle,
    status: Throttle,
    minimap: Throttle,
    label: Throttle,
    preview: Throttle,
    tiles: Throttle,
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
            atlas: None,
            glow: Throttle::new(2 * FRAME, 10),
            preview: Throttle::new(FRAME, 2),
            tiles: Throttle::new(3 * FRAME, 1),
            status: Throttle::new(3 * FRAME, 8),
            minimap: Throttle::new(15 * FRAME, 16),
            label: Throttle::new(3 * FRAME, 8),
        }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn look(&mut self, view: View) {
        let old = std::mem::replace(&mut self.view, view);
        let view = &self.view;
        let canvas_of = |view: &View| (view.canvas, view.activity, view.colouring, view.forecast);
        if canvas_of(view) != canvas_of(&old) {
            self.canvas.hurry(Instant::now());
        }
        if view.glow != old.glow || (view.glow && view.canvas != old.canvas) {
            self.glow.mark_stale();
        }
        if view.minimap != old.minimap {
            self.minimap.mark_stale();
        }
        if view.pointed != old.pointed && view.pointed.is_some() {
            self.label.mark_stale();
        }
        if view.graph && !old.graph {
            self.status.hurry(Instant::now());
        }
        if view.preview != old.preview {
            self.preview.mark_stale();
        }
        if view.atlas != old.atlas {
            self.tiles.hurry(Instant::now());
        }
    }

    pub fn next_due(&self) -> Option<Instant> {
        let throttles =
            [&self.canvas, &self.glow, &self.status, &self.minimap, &self.label, &self.preview, &self.tiles];
        throttles.into_iter().filter_map(Throttle::next_due).min()
    }

    pub fn mark_stale(&mut self) {
        self.canvas.mark_stale();
        self.status.mark_stale();
        self.minimap.mark_stale();
        if self.view.glow {
            self.glow.mark_stale();
        }
        if self.view.pointed.is_some() {
            self.label.mark_stale();
        }
        if self.view.preview.is_some() {
            self.preview.mark_stale();
        }
    }

    pub fn mark_status_stale(&mut self) {
        self.status.mark_stale();
    }

    /// To be called when the user is waiting to see a change.
    pub fn hurry_canvas(&mut self) {
        self.canvas.hurry(Instant::now());
    }

    /// To be called when a run has stopped.
    pub fn come_to_rest(&mut self, was_moving: bool) {
        self.meter = Meter::default();
        if was_moving || self.status.next_due().is_some() {
            self.status.hurry(Instant::now());
        }
        if self.canvas.next_due().is_some() {
            self.hurry_canvas();
        }
        if self.glow.next_due().is_some() {
            self.glow.hurry(Instant::now());
        }
    }

    /// To be called when there is another universe, whose cells have no past on the screen.
    pub fn forget(&mut self) {
        self.afterimage = None;
        self.outbox.send(Reply::Glow(None));
    }

    /// Asks for whichever of the pictures and the status are stale and have rested long enough.
    /// If the engine is idle, they are delivered at once.
    pub fn ask_for_what_is_due(&mut self, session: &mut Session) -> Result<Requests> {
        let mut requests = Requests::default();
        let outstanding = &mut requests.outstanding;
        self.ask_if_due(|reporter| &mut reporter.canvas, Self::ask_for_canvas, session, outstanding)?;
        requests.has_status =
            self.ask_if_due(|reporter| &mut reporter.status, Self::ask_for_status, session, outstanding)?;
        self.ask_if_due(|reporter| &mut reporter.minimap, Self::ask_for_minimap, session, outstanding)?;
        self.ask_if_due(|reporter| &mut reporter.label, Self::ask_for_label, session, outstanding)?;
        self.ask_if_due(|reporter| &mut reporter.preview, Self::ask_for_future, session, outstanding)?;
        self.ask_if_due(|reporter| &mut reporter.glow, Self::ask_for_glow, session, outstanding)?;
        let has_stepped_the_atlas =
            self.ask_if_due(|reporter| &mut reporter.tiles, Self::ask_for_tiles, session, outstanding)?;
        if has_stepped_the_atlas && self.atlas.is_some() {
            self.tiles.mark_stale();
        }
        Ok(requests)
    }

    /// Shows a copy in place of the universe, if it is time for that.
    pub fn show_search_preview(&mut self, copy: &mut Universe, search_preview: &mut SearchPreview) -> Result<()> {
        let started = Instant::now();
        let generation = copy.generation();
        search_preview.throttle.mark_stale();
        if !search_preview.throttle.is_due(started) {
            return Ok(());
        }
        search_preview.has_been_shown = true;
        let cells = self.view.canvas.map(|frame| copy.picture(frame, Layer::Cells).map(Arc::new)).transpose()?;
        self.send_canvas(generation, cells, None, Vec::new());
        self.outbox.send(Reply::Glow(collect(self.glow_of(copy))?));
        let census = copy.census()?;
        search_preview.curve.offer(Sample::new(generation, census.exact_population));
        self.outbox.send(Reply::Curve(search_preview.curve.samples().into()));
        self.outbox.send(Reply::Status(Status { generation, census, span: search_preview.span, ..Status::default() }));
        search_preview.throttle.ran(started, Instant::now());
        Ok(())
    }

    pub fn send_status(&mut self, session: &mut Session) -> Result<()> {
        let request = self.ask_for_status(session)?;
        self.deliver([request], session)
    }

    /// Waits for the answers, and sends them to the window.
    pub fn deliver(&mut self, requests: impl IntoIterator<Item = Request>, session: &mut Session) -> Result<()> {
        for request in requests {
            match request {
                Request::Canvas { generation, cells, activity, cell_forecasts } => {
                    let cells = collect(cells)?;
                    let activity = activity.and_then(collect);
                    self.send_canvas(generation, cells, activity.clone().unwrap_or_default(), cell_forecasts);
                    activity?;
                }
                Request::Status { generation, census } => self.send_figures(generation, block_on(census)?, session),
                Request::Answered(reply) => self.outbox.send(*reply),
                Request::Glow(picture) => self.outbox.send(Reply::Glow(collect(picture)?)),
                Request::Minimap(picture) => {
                    if let Some(picture) = collect(picture)? {
                        self.outbox.send(Reply::Minimap(picture));
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns whether it was due.
    fn ask_if_due(
        &mut self,
        throttle: fn(&mut Self) -> &mut Throttle,
        ask: fn(&mut Self, &mut Session) -> Result<Request>,
        session: &mut Session,
        outstanding: &mut Vec<Request>,
    ) -> Result<bool> {
        let started = Instant::now();
        if !throttle(self).is_due(started) {
            return Ok(false);
        }
        let result = ask(self, session).and_then(|request| {
            if session.universe().has_work_in_flight() {
                outstanding.push(request);
                return Ok(());
            }
            self.deliver([request], session)
        });
        throttle(self).ran(started, Instant::now());
        result.map(|()| true)
    }

    fn ask_for_canvas(&mut self, session: &mut Session) -> Result<Request> {
        let universe = session.universe();
        let mut ask =
            |frame: Option<Frame>, layer: Layer| frame.map(|frame| universe.ask_for_picture(frame, layer)).transpose();
        let cells = ask(self.view.canvas, Layer::Cells)?;
        let activity = ask(self.view.canvas.filter(|_| self.view.activity), Layer::Activity);
        let cell_forecasts = self.view.forecast.map_or(Ok(Vec::new()), |area| forecast(universe, area))?;
        Ok(Request::Canvas { generation: universe.generation(), cells, activity, cell_forecasts })
    }

    fn ask_for_status(&mut self, session: &mut Session) -> Result<Request> {
        let universe = session.universe();
        Ok(Request::Status { generation: universe.generation(), census: universe.ask_for_census() })
    }

    fn ask_for_minimap(&mut self, session: &mut Session) -> Result<Request> {
        let picture = self.view.minimap.map(|frame| session.universe().ask_for_picture(frame, Layer::Cells));
        Ok(Request::Minimap(picture.transpose()?))
    }

    fn ask_for_label(&mut self, session: &mut Session) -> Result<Request> {
        let label = self.view.pointed.map_or(Ok(None), |cell| label_at(session.universe(), cell))?;
        Ok(Request::Answered(Reply::Pointed(label).into()))
    }

    fn ask_for_glow(&mut self, session: &mut Session) -> Result<Request> {
        Ok(Request::Glow(self.glow_of(session.universe())))
    }

    fn glow_of(&self, universe: &mut Universe) -> Option<Pending<Picture>> {
        universe.ask_for_glow(self.view.canvas.filter(|_| self.view.glow)?)
    }

    /// Whatever is wrong with a paste is told when it is stamped.
    fn ask_for_future(&mut self, session: &mut Session) -> Result<Request> {
        let future = self.view.preview.as_ref().and_then(|preview| future_of(preview, session.universe()).ok());
        Ok(Request::Answered(Reply::Future(future).into()))
    }

    fn ask_for_tiles(&mut self, _: &mut Session) -> Result<Request> {
        if self.atlas.as_ref().map(Atlas::rule) != self.view.atlas.as_ref() {
            self.atlas = None;
            self.atlas = self.view.atlas.as_ref().map(Atlas::new).transpose()?;
        }
        Ok(Request::Answered(Reply::Atlas(self.atlas.as_mut().map_or(Ok(Vec::new()), Atlas::step)?).into()))
    }

    fn send_canvas(
        &mut self,
        generation: u64,
        cells: Option<Arc<Picture>>,
        activity: Option<Arc<Picture>>,
        cell_forecasts: Vec<CellForecast>,
    ) {
        let last = self.afterimage.take();
        self.afterimage =
            cells.as_ref().and_then(|cells| Afterimage::after(last, self.view.colouring, generation, cells));
        let memory = self.afterimage.as_ref().map(|afterimage| afterimage.memory.clone());
        let pictures = Pictures { cells, activity, memory, glow: None };
        self.outbox.send(Reply::Canvas { pictures, cell_forecasts, edits: self.edits });
    }

    fn send_figures(&mut self, generation: u64, census: Census, session: &mut Session) {
        // Samples of earlier generations may still be on their way, and the curve takes them only in order.
        if generation <= session.universe().counters().confirmed {
            session.curve.offer(Sample::new(generation, census.exact_population));
        }
        if self.view.graph {
            self.outbox.send(Reply::Curve(session.curve.samples().into()));
        }
        let [generations_per_second, updates_per_second] = self.meter.rates;
        let status = Status { generation, census, generations_per_second, updates_per_second, span: session.span() };
        self.outbox.send(Reply::Status(status));
    }
}

fn collect(picture: Option<Pending<Picture>>) -> Result<Option<Arc<Picture>>> {
    picture.map(|picture| block_on(picture).map(Arc::new)).transpose()
}
