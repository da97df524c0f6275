//! Sends the window its pictures and figures, each in a limited share of the time.

use std::sync::Arc;
use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_core::grid::{Frame, Picture};
use lifescope_core::rule::{Rule, TableLines};
use lifescope_graphics::render::{Afterimage, Pictures};
use lifescope_simulator::measure::{Atlas, CellForecast, Curve};
use lifescope_simulator::{Census, Layer, Moment, Pending, Sample, SearchCopy, Simulator, Span};
use web_time::Instant;

use super::outbox::Outbox;
use super::pacing::{FRAME, Meter, Throttle};
use super::{Future, Reply, Status, View};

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
        moment: Moment,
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
    pub curve: Curve,
    /// The curve is of the timeline that ends in this moment, and the universe was then in this generation.
    curve_is_of: (Moment, u64),
    afterimage: Option<Afterimage>,
    atlas: Option<Atlas>,
    canvas: Throttle,
    glow: Throttle,
    status: Throttle,
    minimap: Throttle,
    label: Throttle,
    preview: Throttle,
    tiles: Throttle,
    collisions: Throttle,
    /// This is the file that the rule was last read from.
    rule_text: Option<String>,
    table_lines: Option<(Rule, Option<TableLines>)>,
}

impl Reporter {
    pub fn new(outbox: Outbox, simulator: &Simulator) -> Self {
        Self {
            outbox,
            view: View::default(),
            edits: 0,
            meter: Meter::default(),
            curve: Curve::default(),
            curve_is_of: (simulator.last_moment(), simulator.generation()),
            afterimage: None,
            canvas: Throttle::new(FRAME - Duration::from_millis(2), 2),
            atlas: None,
            glow: Throttle::new(2 * FRAME, 10),
            preview: Throttle::new(FRAME, 2),
            tiles: Throttle::new(3 * FRAME, 1),
            status: Throttle::new(3 * FRAME, 8),
            minimap: Throttle::new(15 * FRAME, 16),
            label: Throttle::new(3 * FRAME, 8),
            collisions: Throttle::new(FRAME, 0),
            rule_text: None,
            table_lines: None,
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
        if view.collisions != old.collisions && view.collisions.is_some() {
            self.collisions.mark_stale();
        }
    }

    pub fn next_due(&self) -> Option<Instant> {
        let Self { canvas, glow, status, minimap, label, preview, tiles, collisions, .. } = self;
        let throttles = [canvas, glow, status, minimap, label, preview, tiles, collisions];
        throttles.into_iter().filter_map(Throttle::next_due).min().filter(|_| !self.view.is_hidden)
    }

    /// To be called when the cells have changed.
    pub fn note_change(&mut self, simulator: &Simulator) {
        let last = simulator.last_moment();
        let (old_last, old_generation) = std::mem::replace(&mut self.curve_is_of, (last, simulator.generation()));
        if !last.has_same_start(old_last) {
            self.curve = Curve::default();
            // The cells of another pattern have no past on the screen.
            self.afterimage = None;
            self.outbox.send(Reply::Glow(None));
        } else if !last.has_same_course(old_last) {
            self.curve.forget_from(old_generation.min(simulator.generation()));
        }
        self.mark_stale();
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
        if self.view.collisions.is_some() {
            self.collisions.mark_stale();
        }
    }

    pub fn set_rule_text(&mut self, text: Option<String>) {
        self.rule_text = text;
        self.table_lines = None;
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

    /// Asks for whichever of the pictures and the status are stale and have rested long enough.
    /// If the engine is idle, they are delivered at once.
    pub fn ask_for_what_is_due(&mut self, simulator: &mut Simulator) -> Result<Requests> {
        let mut requests = Requests::default();
        if self.view.is_hidden {
            return Ok(requests);
        }
        let outstanding = &mut requests.outstanding;
        self.ask_if_due(|reporter| &mut reporter.canvas, Self::ask_for_canvas, simulator, outstanding)?;
        requests.has_status =
            self.ask_if_due(|reporter| &mut reporter.status, Self::ask_for_status, simulator, outstanding)?;
        self.ask_if_due(|reporter| &mut reporter.minimap, Self::ask_for_minimap, simulator, outstanding)?;
        self.ask_if_due(|reporter| &mut reporter.label, Self::ask_for_label, simulator, outstanding)?;
        self.ask_if_due(|reporter| &mut reporter.preview, Self::ask_for_future, simulator, outstanding)?;
        self.ask_if_due(|reporter| &mut reporter.glow, Self::ask_for_glow, simulator, outstanding)?;
        self.ask_if_due(|reporter| &mut reporter.collisions, Self::ask_for_collisions, simulator, outstanding)?;
        let has_stepped_the_atlas =
            self.ask_if_due(|reporter| &mut reporter.tiles, Self::ask_for_tiles, simulator, outstanding)?;
        if has_stepped_the_atlas && self.atlas.is_some() {
            self.tiles.mark_stale();
        }
        Ok(requests)
    }

    /// Shows a copy in place of the universe, if it is time for that.
    pub fn show_search_preview(&mut self, copy: &mut SearchCopy, preview: &mut SearchPreview) -> Result<()> {
        let started = Instant::now();
        let generation = copy.generation();
        preview.throttle.mark_stale();
        if !preview.throttle.is_due(started) {
            return Ok(());
        }
        preview.has_been_shown = true;
        let cells = self.view.canvas.map(|frame| copy.picture(frame).map(Arc::new)).transpose()?;
        self.send_canvas(generation, cells, None, Vec::new());
        let glow = self.glow_frame().map_or(Ok(None), |frame| copy.glow(frame))?;
        self.outbox.send(Reply::Glow(glow.map(Arc::new)));
        let census = copy.census()?;
        preview.curve.offer(Sample::new(generation, census.population));
        self.outbox.send(Reply::Curve(preview.curve.samples().into()));
        self.outbox.send(Reply::Status(Status { generation, census, span: preview.span, ..Status::default() }));
        preview.throttle.ran(started, Instant::now());
        Ok(())
    }

    pub fn send_status(&mut self, simulator: &mut Simulator) -> Result<()> {
        let request = self.ask_for_status(simulator)?;
        self.deliver([request], simulator)
    }

    /// Waits for the answers, and sends them to the window.
    pub fn deliver(&mut self, requests: impl IntoIterator<Item = Request>, simulator: &mut Simulator) -> Result<()> {
        for request in requests {
            match request {
                Request::Canvas { generation, cells, activity, cell_forecasts } => {
                    let is_wanted = cells.is_some();
                    let cells = collect(cells, simulator)?;
                    if is_wanted && cells.is_none() {
                        // The GPU has failed. The last picture stays until the CPU has made one.
                        continue;
                    }
                    let activity = activity.and_then(|activity| collect(activity, simulator));
                    self.send_canvas(generation, cells, activity.clone().unwrap_or_default(), cell_forecasts);
                    activity?;
                }
                Request::Status { moment, census } => {
                    if let Some(census) = simulator.collect(census)? {
                        self.send_figures(moment, census, simulator);
                    }
                }
                Request::Answered(reply) => self.outbox.send(*reply),
                Request::Glow(picture) => self.outbox.send(Reply::Glow(collect(picture, simulator)?)),
                Request::Minimap(picture) => {
                    if let Some(picture) = collect(picture, simulator)? {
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
        ask: fn(&mut Self, &mut Simulator) -> Result<Request>,
        simulator: &mut Simulator,
        outstanding: &mut Vec<Request>,
    ) -> Result<bool> {
        let started = Instant::now();
        if !throttle(self).is_due(started) {
            return Ok(false);
        }
        let result = ask(self, simulator).and_then(|request| {
            if simulator.has_work_in_flight() {
                outstanding.push(request);
                return Ok(());
            }
            self.deliver([request], simulator)
        });
        throttle(self).ran(started, Instant::now());
        result.map(|()| true)
    }

    fn ask_for_canvas(&mut self, simulator: &mut Simulator) -> Result<Request> {
        let mut ask =
            |frame: Option<Frame>, layer: Layer| frame.map(|frame| simulator.ask_for_picture(frame, layer)).transpose();
        let cells = ask(self.view.canvas, Layer::Cells)?;
        let activity = ask(self.view.canvas.filter(|_| self.view.activity), Layer::Activity);
        let cell_forecasts = self.view.forecast.map_or(Ok(Vec::new()), |area| simulator.forecast(area))?;
        Ok(Request::Canvas { generation: simulator.generation(), cells, activity, cell_forecasts })
    }

    fn ask_for_status(&mut self, simulator: &mut Simulator) -> Result<Request> {
        Ok(Request::Status { moment: simulator.moment(), census: simulator.ask_for_census() })
    }

    fn ask_for_minimap(&mut self, simulator: &mut Simulator) -> Result<Request> {
        let picture = self.view.minimap.map(|frame| simulator.ask_for_picture(frame, Layer::Cells));
        Ok(Request::Minimap(picture.transpose()?))
    }

    fn ask_for_label(&mut self, simulator: &mut Simulator) -> Result<Request> {
        let rule = simulator.rule();
        self.table_lines.take_if(|(old, _)| old != rule);
        let (_, lines) =
            self.table_lines.get_or_insert_with(|| (rule.clone(), TableLines::of(rule, self.rule_text.as_deref())));
        let pointed = match (self.view.pointed, lines) {
            (None, _) => None,
            (Some(cell), Some(lines)) => simulator.explain(lines, cell)?,
            (Some(cell), None) => simulator.object_at(cell)?,
        };
        Ok(Request::Answered(Reply::Pointed(pointed).into()))
    }

    fn ask_for_glow(&mut self, simulator: &mut Simulator) -> Result<Request> {
        Ok(Request::Glow(self.glow_frame().and_then(|frame| simulator.ask_for_glow(frame))))
    }

    fn glow_frame(&self) -> Option<Frame> {
        self.view.canvas.filter(|_| self.view.glow)
    }

    /// Whatever is wrong with a paste is told when it is stamped.
    fn ask_for_future(&mut self, simulator: &mut Simulator) -> Result<Request> {
        let future = self.view.preview.as_ref().map(|preview| Future {
            sketch: simulator.future_of(preview).ok(),
            name: simulator.outcome_of(&preview.stamp).ok().map(|outcome| outcome.name),
        });
        Ok(Request::Answered(Reply::Future(future.unwrap_or_default()).into()))
    }

    fn ask_for_collisions(&mut self, simulator: &mut Simulator) -> Result<Request> {
        let Some(stamp) = self.view.collisions.clone() else { return self.ask_for_future(simulator) };
        let found = simulator.collisions_around(&stamp).map(Arc::new).map_err(|error| error.to_string());
        Ok(Request::Answered(Reply::Collisions(stamp, found).into()))
    }

    fn ask_for_tiles(&mut self, _: &mut Simulator) -> Result<Request> {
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
        self.outbox.send(Reply::Canvas { generation, pictures, cell_forecasts, edits: self.edits });
    }

    fn send_figures(&mut self, moment: Moment, census: Census, simulator: &mut Simulator) {
        let generation = moment.generation;
        // Samples of earlier generations may still be on their way, and the curve takes them only in order.
        if generation <= simulator.counters().confirmed {
            self.curve.offer(Sample::new(generation, census.population));
        }
        if self.view.graph {
            self.outbox.send(Reply::Curve(self.curve.samples().into()));
        }
        let [generations_per_second, updates_per_second] = self.meter.rates;
        let status = Status {
            moment: Some(moment),
            generation,
            census,
            generations_per_second,
            updates_per_second,
            span: simulator.span(),
        };
        self.outbox.send(Reply::Status(status));
    }
}

fn collect(picture: Option<Pending<Picture>>, simulator: &mut Simulator) -> Result<Option<Arc<Picture>>> {
    let Some(picture) = picture else { return Ok(None) };
    Ok(simulator.collect(picture)?.map(Arc::new))
}
