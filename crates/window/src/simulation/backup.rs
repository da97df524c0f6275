//! Keeps the recovery files up to date. The cells are copied here, and written by another thread.
//!
//! A drawing is kept as it was last edited, since running it can be done again and may destroy
//! it. A long run has a file of its own.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use lifescope_core::error::{Error, Result};
use lifescope_core::platform::threads::{self, JoinHandle, lock};
use lifescope_engine::Checkpoint;
use web_time::Instant;

use super::history::{Event, Revision};
use super::outbox::{Backlog, Outbox};
use super::pacing::Throttle;
use super::{Reply, Session};
use crate::storage::{Recovery, Storage};

const INTERVAL: Duration = Duration::from_millis(500);
/// The pause after each copy, as a multiple of how long it took. Writing takes several times more.
const REST: u32 = 200;
/// Each time this much has been spent on stepping, the run is worth keeping.
const LONG_RUN: Duration = Duration::from_secs(20);

pub(super) struct Backup {
    drawing: RecoveryWriter,
    run: RecoveryWriter,
    /// The last event that was considered for the drawing's file.
    noted: Weak<Event>,
    /// The time spent on stepping since the run was last kept.
    stepping: Duration,
    /// The last drawing that something else was opened over.
    set_aside: Option<PathBuf>,
}

impl Backup {
    pub fn new(storage: &Storage, outbox: &Outbox) -> Self {
        let drawing = RecoveryWriter::new(storage.recovery(), outbox.flags.backlog.clone(), outbox.clone());
        let run = RecoveryWriter::new(storage.recovery(), Arc::default(), outbox.clone());
        Self { drawing, run, noted: Weak::new(), stepping: Duration::ZERO, set_aside: None }
    }

    pub fn next_due(&self) -> Option<Instant> {
        [&self.drawing, &self.run].into_iter().filter_map(|file| file.throttle.next_due()).min()
    }

    /// To be called when the cells have changed, with the time that any stepping took.
    pub fn note_change(&mut self, session: &Session, stepping: Duration) {
        let tip = session.timeline.now().tip;
        if !session.has_unsaved_edits() {
            self.noted = Weak::new();
            self.drawing.cancel();
        } else if self.noted.as_ptr() != Arc::as_ptr(&tip) && Arc::ptr_eq(&tip, session.timeline.applied()) {
            self.noted = Arc::downgrade(&tip);
            // A new rule or grid after a run is no reason to give up the drawing for what became of it.
            let is_drawn = |event: &&Arc<Event>| matches!(event.change, None | Some((Revision::Edit(_), _)));
            let last_drawn = tip.ancestry().find(is_drawn);
            if last_drawn.is_some_and(|drawn| drawn.generation == session.timeline.universe.generation()) {
                self.drawing.mark_stale();
            }
        }
        self.stepping += stepping;
        if self.stepping >= LONG_RUN {
            self.stepping = Duration::ZERO;
            self.run.mark_stale();
        }
    }

    pub fn write_if_due(&mut self, session: &mut Session) -> Result<()> {
        for file in [&mut self.drawing, &mut self.run].into_iter().filter(|file| file.throttle.is_due(Instant::now())) {
            if file.writer.as_ref().is_some_and(|writer| !writer.is_finished()) {
                file.throttle.put_off();
            } else {
                file.write(session)?;
            }
        }
        Ok(())
    }

    /// To be called before the universe moves on from its latest edits.
    pub fn flush(&mut self, session: &mut Session) -> Result<()> {
        if self.drawing.throttle.next_due().is_some() { self.drawing.write(session) } else { Ok(()) }
    }

    /// Leaves the drawing's file to be offered later, and begins another. Of drawings that are
    /// not left `for_good`, only the last that could be written is kept.
    pub fn set_aside(&mut self, for_good: bool) {
        let released = self.drawing.finished().release();
        if !for_good && lock(&self.drawing.failure).is_none() {
            if let Some(older) = self.set_aside.take() {
                Recovery::discard(&older);
            }
            self.set_aside = released;
        }
    }

    pub fn adopt(&mut self, orphan: &Path) -> Result<()> {
        self.drawing.finished().adopt(orphan)
    }

    /// After a save, or when the window closes: only edits that are not saved are still kept.
    pub fn tidy(&mut self, session: &mut Session) -> Result<()> {
        self.stepping = Duration::ZERO;
        self.run.clear();
        if !session.has_unsaved_edits() {
            self.drawing.clear();
            return Ok(());
        }
        drop(self.drawing.finished());
        if lock(&self.drawing.failure).is_some() {
            self.drawing.throttle.mark_stale();
        }
        self.flush(session)?;
        drop(self.drawing.finished());
        Ok(())
    }

    /// Tidies, and fails if there are unsaved edits that could not be written.
    pub fn secure(&mut self, session: &mut Session) -> Result<()> {
        self.tidy(session)?;
        match lock(&self.drawing.failure).clone() {
            Some(failure) if session.has_unsaved_edits() => Err(failure),
            _ => Ok(()),
        }
    }
}

/// One file, and the thread that is writing it.
struct RecoveryWriter {
    recovery: Arc<Mutex<Recovery>>,
    writer: Option<JoinHandle<()>>,
    throttle: Throttle,
    backlog: Arc<Backlog>,
    /// Why the last write failed, if it did. Only the first failure in a row is reported.
    failure: Arc<Mutex<Option<Error>>>,
    outbox: Outbox,
}

impl RecoveryWriter {
    fn new(recovery: Recovery, backlog: Arc<Backlog>, outbox: Outbox) -> Self {
        let recovery = Arc::new(Mutex::new(recovery));
        let throttle = Throttle::new(INTERVAL, REST);
        Self { recovery, writer: None, throttle, backlog, failure: Arc::default(), outbox }
    }

    fn mark_stale(&mut self) {
        self.throttle.mark_stale();
        self.backlog.add();
    }

    fn cancel(&mut self) {
        self.throttle.cancel();
        self.backlog.settle(self.backlog.made());
    }

    fn write(&mut self, session: &mut Session) -> Result<()> {
        drop(self.finished());
        let started = Instant::now();
        let checkpoint = Checkpoint::take(session.universe());
        self.throttle.ran(started, Instant::now());
        if checkpoint.is_err() {
            self.throttle.mark_stale();
        }
        let mebibytes = Checkpoint::max_bytes(session.universe().backend().memory()) >> 20;
        let too_large =
            || Error::TooLarge(format!("a copy of the cells takes more than {mebibytes} MiB, or than is free"));
        let checkpoint = checkpoint?.ok_or_else(too_large);
        let metadata = session.start().metadata.clone();
        let recovery = self.recovery.clone();
        let failure = self.failure.clone();
        let outbox = self.outbox.clone();
        let backlog = self.backlog.clone();
        let changes = backlog.made();
        self.writer = Some(threads::spawn(move || {
            threads::lower_priority();
            let error = checkpoint.and_then(|checkpoint| lock(&recovery).write(checkpoint, metadata)).err();
            if error.is_none() {
                backlog.settle(changes);
            }
            let previous_failure = std::mem::replace(&mut *lock(&failure), error.clone());
            if let Some(error) = error
                && previous_failure.is_none()
            {
                let message = format!("This work cannot be kept for recovery, so save it yourself: {error}");
                outbox.send(Reply::Failed { message, stopped: false });
            }
        }));
        Ok(())
    }

    fn clear(&mut self) {
        self.cancel();
        self.finished().clear();
    }

    /// Waits for the write that is under way, if there is one.
    fn finished(&mut self) -> MutexGuard<'_, Recovery> {
        _ = self.writer.take().map(JoinHandle::join);
        lock(&self.recovery)
    }
}
