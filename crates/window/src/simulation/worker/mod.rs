//! The simulation thread's loop: handle commands, report what is due, step for a moment, repeat.

mod commands;
mod loading;
mod measuring;
mod notes;
#[cfg(test)]
mod recovery_tests;
mod revising;
mod rule_file;
mod saving;
mod selecting;
mod stepping;

use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lifescope_core::error::{Error, Result};
use lifescope_core::grid::Point;
use lifescope_core::platform::threads::{Receiver, is_hidden, wait_while_hidden};
use lifescope_core::text::grouped;
use lifescope_core::warning::{Warning, WarningKind};
use lifescope_simulator::source::Source;
use lifescope_simulator::{Context, Moment, Simulator};
use rule_file::WatchedFile;
use selecting::Selection;
use web_time::Instant;

use super::backup::Backup;
use super::outbox::Outbox;
use super::pacing::Pacer;
use super::reporter::Reporter;
use super::{Command, Reply, Setup, Task};
use crate::storage::Storage;

pub(super) struct Worker {
    simulator: Simulator,
    outbox: Outbox,
    reporter: Reporter,
    backup: Option<Backup>,
    last_activity: Option<Point>,
    selection: Selection,
    rule_file: Option<WatchedFile>,
    /// The timeline ended in this moment after the notes were last typed in.
    notes_typed: Option<Moment>,
    /// There is a pacer while the universe is running.
    pacer: Option<Pacer>,
    /// The generation being stepped to.
    goal: u64,
    /// Where a jump to `goal` began, if the user asked for one.
    jump_from: Option<u64>,
    /// Whether a census is to be taken when the jump has arrived.
    owes_a_census: bool,
}

impl Worker {
    /// Starts with an empty plane, and keeps work for recovery in `storage`.
    pub fn new(context: &Context, storage: Option<&Storage>, outbox: Outbox) -> Result<Self> {
        let mut simulator = context.clone().with_progress(outbox.progress.clone()).load(&Source::empty())?;
        simulator.keep_history()?;
        outbox.end_task();
        Ok(Self {
            reporter: Reporter::new(outbox.clone(), &simulator),
            backup: storage.map(|storage| Backup::new(storage, &simulator, outbox.clone())),
            simulator,
            outbox,
            last_activity: None,
            selection: Selection::default(),
            rule_file: None,
            notes_typed: None,
            pacer: None,
            goal: 0,
            jump_from: None,
            owes_a_census: false,
        })
    }

    pub fn run(mut self, inbox: &Receiver<Command>) {
        self.send_setup();
        loop {
            let first = match self.next_due() {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            if first == Err(RecvTimeoutError::Disconnected) {
                self.keep_safe(Backup::tidy);
                return;
            }
            if self.jump_from.is_none() {
                // A click on Cancel may have come just too late for its task.
                self.outbox.progress.reset();
            }
            let mut commands = first.into_iter().chain(inbox.try_iter()).peekable();
            while let Some(command) = commands.next() {
                // Dragging along the timeline asks for more generations than can be shown.
                let is_outdated = matches!(
                    (&command, commands.peek()),
                    (Command::GoTo(_), Some(Command::GoTo(_))) | (Command::KeepUp(_), Some(Command::KeepUp(_)))
                );
                if !is_outdated && let Err(error) = self.handle_command(command) {
                    self.fail(error, false);
                }
                self.announce_rescues();
            }
            if is_hidden() {
                // A hidden page may be ended without warning.
                self.keep_safe(Backup::flush);
                wait_while_hidden();
            }
            if let Err(error) = self.read_rule_again_if_changed() {
                self.fail(error, false);
            }
            self.outbox.give_way();
            if let Err(error) = self.report_and_step() {
                self.fail(error, true);
            }
            self.announce_rescues();
        }
    }

    /// To be called when the simulator holds another universe. A run carries on with it.
    fn replaced(&mut self) -> Result<()> {
        let pacer = self.pacer.take();
        self.stop();
        self.pacer = pacer;
        self.changed(Duration::ZERO);
        self.reporter.hurry_canvas();
        self.send_setup();
        self.send_selection();
        self.watch_the_rules_file();
        self.reporter.send_status(&mut self.simulator)
    }

    fn changed(&mut self, stepping: Duration) {
        self.reporter.note_change(&self.simulator);
        self.keep_safe(|backup, simulator| backup.note_change(simulator, stepping));
    }

    /// Does nothing if there is no folder to keep work in.
    fn keep_safe(&mut self, job: impl FnOnce(&mut Backup, &mut Simulator)) {
        if let Some(backup) = &mut self.backup {
            job(backup, &mut self.simulator);
        }
    }

    fn send_setup(&self) {
        self.outbox.send(Reply::Setup(Setup::of(&self.simulator).into()));
    }

    fn generation(&self) -> u64 {
        self.simulator.generation()
    }

    fn next_due(&self) -> Option<Instant> {
        let stepping = match &self.pacer {
            _ if self.generation() < self.goal => Some(Instant::now()),
            pacer => pacer.as_ref().map(|pacer| pacer.next_due(self.simulator.stride())),
        };
        [
            stepping,
            self.reporter.next_due(),
            self.rule_file.as_ref().map(|file| file.next_look),
            self.backup.as_ref().and_then(Backup::next_due),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// On a busy card, the pictures and figures are asked for before the slice and collected after it.
    fn report_and_step(&mut self) -> Result<()> {
        let requests = self.reporter.ask_for_what_is_due(&mut self.simulator)?;
        if let Some(from) = self.jump_from.filter(|_| requests.has_status) {
            let share = self.simulator.counters().done_since(from) / self.goal.saturating_sub(from).max(1) as f64;
            self.outbox.send(Reply::Task(Some(Task { label: "Stepping", share })));
        }
        self.keep_safe(Backup::write_if_due);
        let stepped = self.step();
        self.reporter.deliver(requests.outstanding, &mut self.simulator).and(stepped)
    }

    fn tell_of_stopping(&self) {
        self.outbox.send(Reply::Notice(format!("Stopped, in generation {}.", grouped(self.generation()))));
    }

    fn fail(&mut self, error: Error, ends_the_run: bool) {
        if error == Error::Cancelled {
            return self.tell_of_stopping();
        }
        if ends_the_run {
            self.stop();
        }
        self.outbox.send(Reply::Failed { message: error.to_string(), stopped: ends_the_run });
    }

    /// Tells the user if the CPU has taken over from the GPU, and returns the simulator's other notices.
    fn announce_rescues(&mut self) -> Vec<Warning> {
        self.outbox.end_task();
        let notices = self.simulator.take_notices().into_iter();
        let (rescues, others): (Vec<_>, _) = notices.partition(|notice| notice.kind == WarningKind::GpuReplaced);
        for Warning { message, .. } in rescues {
            self.changed(Duration::ZERO);
            self.reporter.hurry_canvas();
            self.send_setup();
            self.outbox.send(Reply::Failed { message, stopped: false });
        }
        others
    }
}
