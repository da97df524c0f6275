//! The simulation thread's loop: handle commands, report what is due, step for a moment, repeat.

mod commands;
mod loading;
mod measuring;
mod revising;
mod saving;
mod selecting;

use std::sync::atomic::Ordering;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use selecting::Floating;
use web_time::Instant;

use super::backup::Backup;
use super::outbox::Outbox;
use super::pacing::Pacer;
use super::reporter::Reporter;
use super::{Command, Engines, Reply, Session, Speed, Task};
use crate::engine::{EngineChoice, Leg, Sample, Sampling, Supervisor};
use crate::error::{Error, Result};
use crate::grid::Point;
use crate::platform::threads::{Receiver, is_hidden, wait_while_hidden};

/// The longest that a command waits behind stepping.
const SLICE: Duration = Duration::from_millis(10);
/// On HashLife, the graph gets about this many samples of a jump.
const SAMPLES_IN_A_JUMP: u64 = 256;

pub(super) struct Worker {
    session: Session,
    engines: Engines,
    outbox: Outbox,
    reporter: Reporter,
    backup: Option<Backup>,
    last_activity: Option<Point>,
    floating: Option<Floating>,
    /// There is a pacer while the universe is running.
    pacer: Option<Pacer>,
    /// The generation being stepped to.
    goal: u64,
    /// Where a jump to `goal` began, if the user asked for one.
    jump_from: Option<u64>,
    /// Whether a census is to be taken when the jump has arrived.
    owes_a_census: bool,
    /// The last search has found that only the population repeats from this generation on.
    settled_at: Option<u64>,
}

impl Worker {
    pub fn new(session: Session, engines: Engines, outbox: Outbox, backup: Option<Backup>) -> Self {
        let reporter = Reporter::new(outbox.clone());
        Self {
            session,
            engines,
            outbox,
            reporter,
            backup,
            last_activity: None,
            floating: None,
            pacer: None,
            goal: 0,
            jump_from: None,
            owes_a_census: false,
            settled_at: None,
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
                // There is no one left to tell of a failure.
                _ = self.keep_safe(Backup::tidy);
                return;
            }
            let mut commands = first.into_iter().chain(inbox.try_iter()).peekable();
            while let Some(command) = commands.next() {
                // Dragging along the timeline asks for more generations than can be shown.
                let is_outdated = matches!((&command, commands.peek()), (Command::GoTo(_), Some(Command::GoTo(_))));
                if !is_outdated && let Err(error) = self.handle_command(command) {
                    self.fail(error, false);
                }
            }
            if is_hidden() {
                // A hidden page may be ended without warning.
                _ = self.keep_safe(Backup::flush);
                wait_while_hidden();
            }
            self.outbox.give_way();
            if let Err(error) = self.report_and_step() {
                self.fail(error, true);
            }
        }
    }

    fn set_speed(&mut self, speed: Option<Speed>) {
        if speed.is_some() && self.pacer.is_none() {
            self.session.mark();
        }
        self.stop();
        self.pacer = speed.map(|speed| Pacer::new(speed, Instant::now()));
    }

    fn step_by(&mut self, generations: u64) {
        let from = self.goal.max(self.generation());
        self.session.mark_at(from);
        self.goal = from.saturating_add(generations);
    }

    /// Steps on to `generation` with a progress display, and shows the way there.
    fn jump_to(&mut self, generation: u64) {
        self.stop();
        if generation > self.generation() {
            self.session.mark();
            self.goal = generation;
            self.jump_from = Some(self.generation());
            self.outbox.flags.cancelled.store(false, Ordering::Relaxed);
        }
    }

    /// Ends the run or the jump at the generation reached, and shows that generation at once.
    fn stop(&mut self) {
        self.owes_a_census = false;
        if self.jump_from.take().is_some() {
            self.outbox.send(Reply::Task(None));
        }
        let was_running = self.pacer.take().is_some();
        self.reporter.come_to_rest(was_running || self.generation() < self.goal);
        self.goal = self.generation();
    }

    /// To be called when the session holds another universe. A run carries on with it.
    fn replaced(&mut self) -> Result<()> {
        let pacer = self.pacer.take();
        self.stop();
        self.pacer = pacer;
        self.changed(Duration::ZERO);
        self.reporter.hurry_canvas();
        self.outbox.send(Reply::Setup(self.session.setup()));
        self.reporter.send_status(&mut self.session)
    }

    fn changed(&mut self, stepping: Duration) {
        self.reporter.mark_stale();
        if let Some(backup) = &mut self.backup {
            backup.note_change(&self.session, stepping);
        }
    }

    /// Does nothing if there is no home to keep work in.
    fn keep_safe(&mut self, job: impl FnOnce(&mut Backup, &mut Session) -> Result<()>) -> Result<()> {
        self.backup.as_mut().map_or(Ok(()), |backup| job(backup, &mut self.session))
    }

    fn generation(&self) -> u64 {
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
            let share =
                self.session.universe().progress().done_since(from) / self.goal.saturating_sub(from).max(1) as f64;
            self.outbox.send(Reply::Task(Some(Task { label: "Stepping", share })));
        }
        self.keep_safe(Backup::write_if_due)?;
        let stepped = self.step();
        self.reporter.deliver(requests.outstanding, &mut self.session).and(stepped)
    }

    /// Waits for the work in flight, and gives the graph what that has counted.
    fn finish_stepping(&mut self) -> Result<()> {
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
        let started = Instant::now();
        let before = self.generation();
        let stride = self.session.universe().stride();
        if let Some(pacer) =
            self.pacer.as_mut().filter(|pacer| before >= self.goal && pacer.next_due(stride) <= started)
        {
            let room = u64::MAX - before;
            // At the last generation of all, asking for one more gives the reason to stop.
            self.goal = self.session.universe().goal_after(pacer.take(started, stride).min(room.max(1)))?;
        }
        let setting = |session: &mut Session| {
            let universe = session.universe();
            (universe.topology(), universe.rule().clone(), universe.backend().kind())
        };
        let old_setting = setting(&mut self.session);
        let stepped = self.step_for_a_slice(started);
        // Stepping on from the past makes its changes again, and the engine may change by itself.
        if setting(&mut self.session) != old_setting {
            self.outbox.send(Reply::Setup(self.session.setup()));
        }
        if self.generation() == before && self.jump_from.is_some() {
            // The progress within a long step goes with the status.
            self.reporter.mark_status_stale();
        }
        if self.generation() != before {
            self.changed(started.elapsed());
            self.reporter.meter.record(Instant::now(), self.generation(), self.session.universe().updates());
        }
        let is_cancelled = self.jump_from.is_some() && self.outbox.flags.cancelled.load(Ordering::Relaxed);
        let has_arrived = self.generation() >= self.goal && self.generation() != before;
        let counts_now = has_arrived && self.owes_a_census;
        if is_cancelled || (has_arrived && self.pacer.is_none()) {
            self.stop();
        }
        stepped?;
        if self.generation() >= self.goal {
            self.finish_stepping()?;
        }
        if counts_now { self.take_census() } else { Ok(()) }
    }

    /// While the graph shows, this counts every generation that it wants.
    fn step_for_a_slice(&mut self, started: Instant) -> Result<()> {
        while self.generation() < self.goal && started.elapsed() < SLICE {
            let is_watched = self.pacer.as_ref().is_some_and(Pacer::is_unlimited);
            let mut leg = Leg { is_watched, ..Leg::new(self.goal, SLICE) };
            if self.reporter.view().graph {
                let generation = self.generation();
                if self.session.curve.next_due() <= generation && !self.session.universe().has_work_in_flight() {
                    let population = self.session.universe().census()?.exact_population;
                    self.session.curve.offer(Sample::new(generation, population));
                }
                leg.sampling = self.graph_sampling();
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

    /// Stopping for every sample would take the speed from HashLife. A run gives the graph one for each slice
    /// anyway, and a jump is cut into a few equal parts.
    fn graph_sampling(&self) -> Option<Sampling> {
        if self.session.timeline.universe.tree().is_none() {
            return Some(self.session.curve.sampling());
        }
        let every = ((self.goal - self.jump_from?) / SAMPLES_IN_A_JUMP).next_power_of_two();
        Some(Sampling { first: self.goal % every, every })
    }

    /// Tells what went wrong. If it was the GPU, the work first moves to the CPU.
    fn fail(&mut self, error: Error, was_stepping: bool) {
        let (message, stopped) = match self.rescue(error, was_stepping) {
            Err(Error::Cancelled) => return,
            Ok(notice) => (notice, false),
            Err(error) => (error.to_string(), was_stepping),
        };
        if stopped {
            self.stop();
        }
        self.outbox.send(Reply::Failed { message, stopped });
    }

    fn rescue(&mut self, error: Error, was_stepping: bool) -> Result<String> {
        if self.session.universe().backend().device().is_none() {
            return Err(error);
        }
        let supervisor = Supervisor::new(self.engines.backend(EngineChoice::Cpu)?, None);
        let rescued =
            self.outbox.task("Recovering", |watch| supervisor.rescue(&mut self.session, error, was_stepping, watch));
        if self.session.universe().backend().device().is_none() {
            self.engines.gpu.release_if_failed();
            // Showing the new universe ends a jump, which is to go on.
            let goal = self.goal;
            let jump_from = self.jump_from;
            self.replaced()?;
            self.goal = goal;
            self.jump_from = jump_from;
        }
        rescued
    }
}
