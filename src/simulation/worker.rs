//! The simulation thread's loop: handle commands, report what is due, step for a moment, repeat.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::backup::Backup;
use super::outbox::Outbox;
use super::pacing::Pacer;
use super::reporter::Reporter;
use super::{Command, Engines, Reply, Session, Speed, Task};
use crate::engine::{EngineKind, Leg, Sample};
use crate::error::{Error, Result};
use crate::grid::Point;

/// The longest that a command waits behind stepping.
const SLICE: Duration = Duration::from_millis(10);

pub(super) struct Worker {
    pub session: Session,
    pub engines: Engines,
    pub outbox: Outbox,
    pub reporter: Reporter,
    pub backup: Option<Backup>,
    pub last_activity: Option<Point>,
    /// Present while running.
    pacer: Option<Pacer>,
    /// The generation being stepped to.
    goal: u64,
    /// Where a jump to `goal` began, if the user asked for one.
    jump_from: Option<u64>,
}

impl Worker {
    pub fn new(session: Session, engines: Engines, outbox: Outbox, backup: Option<Backup>) -> Self {
        let reporter = Reporter::new(outbox.clone());
        Self { session, engines, outbox, reporter, backup, last_activity: None, pacer: None, goal: 0, jump_from: None }
    }

    pub fn run(mut self, inbox: &Receiver<Command>) {
        self.outbox.send(Reply::Setup(self.session.setup()));
        loop {
            let first = match self.next_due() {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            if first == Err(RecvTimeoutError::Disconnected) {
                // There is no one left to tell of a failure.
                return drop(self.keep_safe(Backup::tidy));
            }
            let mut commands = first.into_iter().chain(inbox.try_iter()).peekable();
            while let Some(command) = commands.next() {
                // Dragging along the timeline asks for more generations than can be shown.
                if !matches!((&command, commands.peek()), (Command::GoTo(_), Some(Command::GoTo(_)))) {
                    self.handle_command(command).unwrap_or_else(|error| self.fail(error, false));
                }
            }
            self.report_and_step().unwrap_or_else(|error| self.fail(error, true));
        }
    }

    pub fn set_speed(&mut self, speed: Option<Speed>) {
        if speed.is_some() && self.pacer.is_none() {
            self.session.mark();
        }
        self.stop();
        self.pacer = speed.map(|speed| Pacer::new(speed, Instant::now()));
    }

    pub fn step_by(&mut self, generations: u64) {
        let from = self.goal.max(self.generation());
        self.session.mark_at(from);
        self.goal = from.saturating_add(generations);
    }

    /// Steps on to `generation` with a progress display, and shows the way there.
    pub fn jump_to(&mut self, generation: u64) {
        self.stop();
        if generation > self.generation() {
            self.session.mark();
            (self.goal, self.jump_from) = (generation, Some(self.generation()));
            self.outbox.flags.cancelled.store(false, Ordering::Relaxed);
        }
    }

    /// Ends the run or the jump at the generation reached, and shows that generation at once.
    pub fn stop(&mut self) {
        if self.jump_from.take().is_some() {
            self.outbox.send(Reply::Task(None));
        }
        self.reporter.come_to_rest(self.pacer.take().is_some() || self.generation() < self.goal);
        self.goal = self.generation();
    }

    /// To be called when the session holds another universe. A run carries on with it.
    pub fn replaced(&mut self) -> Result<()> {
        let pacer = self.pacer.take();
        self.stop();
        self.pacer = pacer;
        self.changed(Duration::ZERO);
        self.reporter.hurry_canvas();
        self.outbox.send(Reply::Setup(self.session.setup()));
        self.reporter.send_status(&mut self.session)
    }

    pub fn changed(&mut self, stepping: Duration) {
        self.reporter.mark_stale();
        self.backup.iter_mut().for_each(|backup| backup.note_change(&self.session, stepping));
    }

    /// Does nothing if there is no home to keep work in.
    pub fn keep_safe(&mut self, job: impl FnOnce(&mut Backup, &mut Session) -> Result<()>) -> Result<()> {
        self.backup.as_mut().map_or(Ok(()), |backup| job(backup, &mut self.session))
    }

    pub fn generation(&self) -> u64 {
        self.session.timeline.universe.generation()
    }

    fn next_due(&self) -> Option<Instant> {
        let stepping = match &self.pacer {
            _ if self.generation() < self.goal => Some(Instant::now()),
            pacer => pacer.as_ref().map(|pacer| pacer.next_due(self.session.timeline.universe.stride())),
        };
        [stepping, self.reporter.next_due(), self.backup.as_ref().and_then(Backup::next_due)]
            .into_iter()
            .flatten()
            .min()
    }

    /// On a busy card, the pictures and figures are asked for before the slice and collected after it.
    fn report_and_step(&mut self) -> Result<()> {
        let requests = self.reporter.ask_for_what_is_due(&mut self.session)?;
        if let Some(from) = self.jump_from.filter(|_| requests.has_status) {
            let share = self.generation().saturating_sub(from) as f64 / self.goal.saturating_sub(from).max(1) as f64;
            self.outbox.send(Reply::Task(Some(Task { label: "Stepping", share })));
        }
        self.keep_safe(Backup::write_if_due)?;
        let stepped = self.step();
        self.reporter.deliver(requests.outstanding, &mut self.session).and(stepped)
    }

    /// Waits for the work in flight, and gives the graph what that has counted.
    pub fn finish_stepping(&mut self) -> Result<()> {
        let finished = self.session.universe().finish();
        self.take_samples();
        finished
    }

    fn take_samples(&mut self) {
        for sample in self.session.universe().take_samples() {
            self.session.curve.offer(sample);
        }
    }

    fn step(&mut self) -> Result<()> {
        let (started, before, stride) = (Instant::now(), self.generation(), self.session.universe().stride());
        if let Some(pacer) =
            self.pacer.as_mut().filter(|pacer| before >= self.goal && pacer.next_due(stride) <= started)
        {
            self.goal = self.session.universe().goal_after(pacer.take(started, stride))?;
        }
        let shape = |session: &mut Session| (session.universe().topology(), session.universe().rule().clone());
        let old_shape = shape(&mut self.session);
        let stepped = self.step_for_a_slice(started);
        // Stepping on from the past makes its changes again.
        if shape(&mut self.session) != old_shape {
            self.outbox.send(Reply::Setup(self.session.setup()));
        }
        if self.generation() != before {
            self.changed(started.elapsed());
            self.reporter.meter.record(Instant::now(), self.generation(), self.session.universe().updates());
        }
        let is_cancelled = self.jump_from.is_some() && self.outbox.flags.cancelled.load(Ordering::Relaxed);
        let has_arrived = self.generation() >= self.goal && self.generation() != before;
        if is_cancelled || (has_arrived && self.pacer.is_none()) {
            self.stop();
        }
        stepped?;
        if self.generation() >= self.goal { self.finish_stepping() } else { Ok(()) }
    }

    /// While the graph shows, this counts every generation that it wants.
    fn step_for_a_slice(&mut self, started: Instant) -> Result<()> {
        while self.generation() < self.goal && started.elapsed() < SLICE {
            let mut leg = Leg::new(self.goal, SLICE);
            if self.reporter.view().graph {
                let generation = self.generation();
                if self.session.curve.next_due() <= generation && !self.session.universe().has_work_in_flight() {
                    let population = self.session.universe().census()?.population;
                    self.session.curve.offer(Sample { generation, population });
                }
                leg.sampling = Some(self.session.curve.sampling());
            }
            let stepped = self.session.timeline.advance_toward(leg);
            self.take_samples();
            stepped?;
            if self.session.universe().has_work_in_flight() {
                // The card has enough to go on with while the window is served.
                break;
            }
        }
        Ok(())
    }

    /// Tells what went wrong. If it was the GPU, the work first moves to the CPU.
    pub fn fail(&mut self, error: Error, was_stepping: bool) {
        let (message, stopped) = match self.rescue(&error, was_stepping) {
            _ if error == Error::Cancelled => return,
            Ok(false) => (error.to_string(), was_stepping),
            Ok(true) => (format!("{error}. The CPU engine has taken over at generation {}.", self.generation()), false),
            Err(second) => (format!("{error}. The CPU engine could not take over: {second}"), true),
        };
        if stopped {
            self.stop();
        }
        self.outbox.send(Reply::Failed { message, stopped });
    }

    /// Returns whether there was any need.
    fn rescue(&mut self, error: &Error, was_stepping: bool) -> Result<bool> {
        let Some(gpu) = self.session.universe().backend().device().cloned() else { return Ok(false) };
        let (session, cpu) = (&mut self.session, self.engines.backend(EngineKind::Cpu)?);
        let moved = match error {
            _ if gpu.check().is_err() => self.outbox.task("Recovering", |watch| session.rebuild(&cpu, watch)),
            // A limit that the user has set holds for the CPU as well.
            Error::TooLarge(_) if was_stepping && self.engines.max_memory.is_none() => {
                self.outbox.task("Moving the cells", |watch| session.switch_engine(&cpu, watch))
            }
            _ => return Ok(false),
        };
        self.engines.gpu.release_if_failed();
        let (goal, jump_from) = (self.goal, self.jump_from);
        let shown = self.replaced();
        (self.goal, self.jump_from) = (goal, jump_from);
        moved.and(shown).map(|()| true)
    }
}
