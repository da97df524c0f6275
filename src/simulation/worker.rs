//! The simulation thread's loop: obey commands, report what is due, step for a moment, repeat.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::outbox::Outbox;
use super::pacing::{FRAME, Meter, Pacer, Throttle};
use super::{Command, Engines, Reply, Session, Status, Task, View};
use crate::engine::Layer;
use crate::error::{Error, Result};
use crate::grid::{Frame, Point};

/// The longest that a command waits behind stepping.
const SLICE: Duration = Duration::from_millis(10);

pub(super) struct Worker {
    session: Session,
    engines: Engines,
    outbox: Outbox,
    /// Present while running.
    pacer: Option<Pacer>,
    /// The generation being stepped to.
    goal: u64,
    /// Where a jump to `goal` began, if the user asked for one.
    jump_from: Option<u64>,
    view: View,
    edits: u64,
    last_activity: Option<Point>,
    meter: Meter,
    canvas: Throttle,
    status: Throttle,
    minimap: Throttle,
}

impl Worker {
    pub fn new(session: Session, engines: Engines, outbox: Outbox) -> Self {
        Self {
            session,
            engines,
            outbox,
            pacer: None,
            goal: 0,
            jump_from: None,
            view: View::default(),
            edits: 0,
            last_activity: None,
            meter: Meter::default(),
            canvas: Throttle::new(FRAME - Duration::from_millis(2), 2),
            status: Throttle::new(3 * FRAME, 8),
            minimap: Throttle::new(15 * FRAME, 16),
        }
    }

    pub fn run(mut self, inbox: &Receiver<Command>) {
        self.outbox.send(Reply::Setup(self.session.setup()));
        loop {
            let first = match self.next_due() {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            if first == Err(RecvTimeoutError::Disconnected) {
                return;
            }
            for command in first.into_iter().chain(inbox.try_iter()) {
                match self.obey(command) {
                    Ok(()) | Err(Error::Cancelled) => {}
                    Err(error) => self.outbox.send(Reply::Failed { message: error.to_string(), stopped: false }),
                }
            }
            if let Err(error) = self.report().and_then(|()| self.step()) {
                self.stop();
                self.outbox.send(Reply::Failed { message: error.to_string(), stopped: true });
            }
        }
    }

    fn next_due(&self) -> Option<Instant> {
        let stepping = match &self.pacer {
            _ if self.generation() < self.goal => Some(Instant::now()),
            pacer => pacer.as_ref().map(|pacer| pacer.next_due(self.session.universe.stride())),
        };
        [stepping, self.canvas.next_due(), self.status.next_due(), self.minimap.next_due()].into_iter().flatten().min()
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let (session, outbox) = (&mut self.session, &self.outbox);
        match command {
            Command::Load { source, fit } => {
                *session = outbox.task("Loading", |watch| Session::load(source, session.universe.backend(), watch))?;
                self.replaced(fit)?;
            }
            Command::Refill { content, soup_size, fit } => {
                *session = outbox.task("Filling", |watch| session.refilled(content, soup_size, watch))?;
                self.replaced(fit)?;
            }
            Command::Reset => {
                outbox.task("Resetting", |watch| session.reset(watch))?;
                self.replaced(false)?;
            }
            Command::Reshape(topology) => {
                outbox.task("Resizing", |watch| session.reshape(topology, watch))?;
                self.replaced(true)?;
            }
            Command::SwitchEngine(kind) => {
                let backend = self.engines.backend(kind)?;
                outbox.task("Moving the cells", |watch| session.switch_engine(&backend, watch))?;
                self.replaced(false)?;
            }
            Command::SetRule(rule) => {
                let changed = outbox.task("Changing the rule", |watch| session.universe.set_rule_watched(&rule, watch));
                outbox.send(Reply::Setup(session.setup()));
                self.changed();
                changed?;
            }
            Command::Edit(edit) => {
                self.edits += 1;
                self.changed();
                self.canvas.hurry(Instant::now());
                self.session.edit(edit)?;
            }
            Command::Run(speed) => {
                self.stop();
                self.pacer = speed.map(|speed| Pacer::new(speed, Instant::now()));
            }
            Command::Step(generations) => self.goal = self.goal.max(self.generation()).saturating_add(generations),
            Command::GoTo(generation) => {
                self.stop();
                self.outbox.task("Resetting", |watch| self.session.rewind_for(generation, watch))?;
                (self.goal, self.jump_from) = (generation, Some(self.generation()));
                self.changed();
            }
            Command::Look(view) => {
                if (view.canvas, view.activity) != (self.view.canvas, self.view.activity) {
                    self.canvas.hurry(Instant::now());
                }
                if view.minimap != self.view.minimap {
                    self.minimap.mark_stale();
                }
                self.view = view;
            }
            Command::FindActivity => {
                let found = session.universe.next_activity(self.last_activity)?;
                self.last_activity = found.map(|area| area.corner());
                self.outbox.send(Reply::Activity(found));
            }
            Command::Save(path) => {
                let warning = outbox.lasting_task("Saving", |watch| session.save(&path, watch))?;
                outbox.send(Reply::Saved { path, warning });
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let (before, stride) = (self.generation(), self.session.universe.stride());
        if let Some(pacer) =
            self.pacer.as_mut().filter(|pacer| before >= self.goal && pacer.next_due(stride) <= Instant::now())
        {
            self.goal = self.session.universe.goal_after(pacer.take(Instant::now(), stride))?;
        }
        let stepped = self.session.universe.advance_toward(self.goal, SLICE);
        if self.generation() != before {
            self.changed();
            self.meter.record(Instant::now(), self.generation(), self.session.universe.updates());
        }
        let is_cancelled = self.jump_from.is_some() && self.outbox.flags.cancelled.load(Ordering::Relaxed);
        let has_arrived = self.generation() >= self.goal && (self.generation() != before || self.jump_from.is_some());
        if is_cancelled || (has_arrived && self.pacer.is_none()) {
            self.stop();
        }
        stepped
    }

    /// Sends whichever of the pictures and the status are stale and have rested long enough.
    fn report(&mut self) -> Result<()> {
        self.throttled(|worker| &mut worker.canvas, Self::send_canvas)?;
        self.throttled(|worker| &mut worker.status, Self::send_status)?;
        self.throttled(|worker| &mut worker.minimap, Self::send_minimap)
    }

    fn throttled(&mut self, throttle: fn(&mut Self) -> &mut Throttle, job: fn(&mut Self) -> Result<()>) -> Result<()> {
        let started = Instant::now();
        if !throttle(self).is_due(started) {
            return Ok(());
        }
        let result = job(self);
        throttle(self).ran(started, Instant::now());
        result
    }

    fn send_canvas(&mut self) -> Result<()> {
        let mut take = |frame: Option<Frame>, layer: Layer| {
            frame.map(|frame| self.session.universe.picture(frame, layer).map(Arc::new)).transpose()
        };
        let cells = take(self.view.canvas, Layer::Cells)?;
        let activity = take(self.view.canvas.filter(|_| self.view.activity), Layer::Activity);
        self.outbox.send(Reply::Canvas { cells, activity: activity.clone().unwrap_or_default(), edits: self.edits });
        activity.map(drop)
    }

    fn send_minimap(&mut self) -> Result<()> {
        if let Some(frame) = self.view.minimap {
            self.outbox.send(Reply::Minimap(Arc::new(self.session.universe.picture(frame, Layer::Cells)?)));
        }
        Ok(())
    }

    fn send_status(&mut self) -> Result<()> {
        let (generation, census) = (self.generation(), self.session.universe.census()?);
        let [generations_per_second, updates_per_second] = self.meter.rates;
        self.outbox.send(Reply::Status(Status { generation, census, generations_per_second, updates_per_second }));
        if let Some(from) = self.jump_from {
            let share = generation.saturating_sub(from) as f64 / self.goal.saturating_sub(from).max(1) as f64;
            self.outbox.send(Reply::Task(Some(Task { label: "Stepping", share })));
        }
        Ok(())
    }

    /// Ends the run or the jump at the generation reached, and shows that generation at once.
    fn stop(&mut self) {
        if self.jump_from.take().is_some() {
            self.outbox.send(Reply::Task(None));
        }
        let was_moving =
            self.pacer.take().is_some() || self.generation() < self.goal || self.status.next_due().is_some();
        (self.goal, self.meter) = (self.generation(), Meter::default());
        if was_moving {
            self.status.hurry(Instant::now());
        }
        if self.canvas.next_due().is_some() {
            self.canvas.hurry(Instant::now());
        }
    }

    /// To be called when the session holds another universe. A run carries on with it.
    fn replaced(&mut self, fit: bool) -> Result<()> {
        let pacer = self.pacer.take();
        self.stop();
        self.pacer = pacer;
        self.changed();
        self.canvas.hurry(Instant::now());
        self.outbox.send(Reply::Setup(self.session.setup()));
        self.send_status()?;
        if fit {
            self.outbox.send(Reply::Fit);
        }
        Ok(())
    }

    fn changed(&mut self) {
        [&mut self.canvas, &mut self.status, &mut self.minimap].into_iter().for_each(Throttle::mark_stale);
    }

    fn generation(&self) -> u64 {
        self.session.universe.generation()
    }
}
