//! The simulation thread's loop: handle commands, report what is due, step for a moment, repeat.

mod commands;
mod loading;
mod measuring;
mod revising;
mod saving;
mod selecting;
mod stepping;

use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lifescope_core::error::{Error, Result};
use lifescope_core::grid::Point;
use lifescope_core::platform::threads::{Receiver, is_hidden, wait_while_hidden};
use lifescope_core::warning::Warning;
use lifescope_engine::{EngineChoice, Supervisor};
use selecting::Floating;
use web_time::Instant;

use super::backup::Backup;
use super::outbox::Outbox;
use super::pacing::Pacer;
use super::reporter::Reporter;
use super::{Command, Engines, Reply, Session, Task};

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
        self.outbox.send(Reply::Setup(self.session.setup().into()));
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

    /// To be called when the session holds another universe. A run carries on with it.
    fn replaced(&mut self) -> Result<()> {
        let pacer = self.pacer.take();
        self.stop();
        self.pacer = pacer;
        self.changed(Duration::ZERO);
        self.reporter.hurry_canvas();
        self.outbox.send(Reply::Setup(self.session.setup().into()));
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
                self.session.universe().counters().done_since(from) / self.goal.saturating_sub(from).max(1) as f64;
            self.outbox.send(Reply::Task(Some(Task { label: "Stepping", share })));
        }
        self.keep_safe(Backup::write_if_due)?;
        let stepped = self.step();
        self.reporter.deliver(requests.outstanding, &mut self.session).and(stepped)
    }

    /// Tells what went wrong. If it was the GPU, the work first moves to the CPU.
    fn fail(&mut self, error: Error, was_stepping: bool) {
        let (message, stopped) = match self.rescue(error, was_stepping) {
            Err(Error::Cancelled) => return,
            Ok(warning) => (warning.message, false),
            Err(error) => (error.to_string(), was_stepping),
        };
        if stopped {
            self.stop();
        }
        self.outbox.send(Reply::Failed { message, stopped });
    }

    fn rescue(&mut self, error: Error, was_stepping: bool) -> Result<Warning> {
        if self.session.universe().backend().device().is_none() {
            return Err(error);
        }
        let supervisor = Supervisor::new(self.engines.backend(EngineChoice::Cpu)?, None);
        let rescued = self
            .outbox
            .task("Recovering", |on_progress| supervisor.rescue(&mut self.session, error, was_stepping, on_progress));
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
