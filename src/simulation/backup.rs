//! Keeps the recovery file up to date. The cells are copied here, and written by another thread.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::outbox::Outbox;
use super::pacing::Throttle;
use super::{Reply, Session};
use crate::engine::{Checkpoint, MAX_CHECKPOINT_BYTES};
use crate::error::{Error, Result};
use crate::home::Recovery;

const INTERVAL: Duration = Duration::from_secs(2);
/// The pause after each copy, as a multiple of how long it took. Writing takes several times more.
const REST: u32 = 100;
/// A run without edits is worth keeping once it has taken this long.
const LONG_RUN: Duration = Duration::from_secs(10);

pub(super) struct Backup {
    recovery: Arc<Mutex<Recovery>>,
    writer: Option<JoinHandle<()>>,
    throttle: Throttle,
    /// Spent on stepping since the last load or save.
    stepping: Duration,
    /// The last failure, so that it is not told every time.
    complaint: Arc<Mutex<Option<Error>>>,
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Backup {
    pub fn new(recovery: Recovery) -> Self {
        let (recovery, throttle) = (Arc::new(Mutex::new(recovery)), Throttle::new(INTERVAL, REST));
        Self { recovery, writer: None, throttle, stepping: Duration::ZERO, complaint: Arc::default() }
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.throttle.next_due()
    }

    /// To be called when the cells have changed, with the time that any stepping took.
    pub fn note_change(&mut self, session: &Session, stepping: Duration) {
        self.stepping += stepping;
        if session.has_unsaved_edits() || self.stepping >= LONG_RUN {
            self.throttle.mark_stale();
        }
    }

    /// The file stays until there is other work to keep, as the load can be undone.
    pub fn note_load(&mut self) {
        (self.stepping, self.throttle) = (Duration::ZERO, Throttle::new(INTERVAL, REST));
    }

    pub fn note_save(&mut self) {
        self.note_load();
        self.finish_writing().clear();
    }

    pub fn adopt(&mut self, orphan: &Path) -> Result<()> {
        self.finish_writing().adopt(orphan)
    }

    pub fn write_if_due(&mut self, session: &mut Session, outbox: &Outbox) -> Result<()> {
        let started = Instant::now();
        if !self.throttle.is_due(started) {
            return Ok(());
        }
        let is_busy = self.writer.as_ref().is_some_and(|writer| !writer.is_finished());
        let written = if is_busy { Ok(()) } else { self.write(session, outbox) };
        self.throttle.ran(started, Instant::now());
        if is_busy {
            self.throttle.mark_stale();
        }
        written
    }

    /// When the window closes, edits that were not saved are left to be offered next time.
    pub fn close(mut self, session: &mut Session, outbox: &Outbox) {
        drop(self.finish_writing());
        if !session.has_unsaved_edits() {
            self.finish_writing().clear();
        } else if self.throttle.next_due().is_some() && self.write(session, outbox).is_ok() {
            drop(self.finish_writing());
        }
    }

    fn write(&mut self, session: &mut Session, outbox: &Outbox) -> Result<()> {
        let too_large = || Error::TooLarge(format!("the cells take more than {} MiB", MAX_CHECKPOINT_BYTES >> 20));
        let (checkpoint, about) =
            (Checkpoint::take(session.universe())?.ok_or_else(too_large), session.start().about.clone());
        let (recovery, complaint, outbox) = (self.recovery.clone(), self.complaint.clone(), outbox.clone());
        self.writer = Some(thread::spawn(move || {
            let failure = checkpoint.and_then(|checkpoint| locked(&recovery).write(checkpoint, about)).err();
            if let (None, Some(error)) = (std::mem::replace(&mut *locked(&complaint), failure.clone()), failure) {
                let message = format!("This work cannot be recovered after a crash, so save it: {error}");
                outbox.send(Reply::Failed { message, stopped: false });
            }
        }));
        Ok(())
    }

    fn finish_writing(&mut self) -> MutexGuard<'_, Recovery> {
        _ = self.writer.take().map(JoinHandle::join);
        locked(&self.recovery)
    }
}
