//! Keeps the recovery files up to date. The cells are copied here, and written by another thread.

mod files;
mod plan;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use files::Files;
use lifescope_core::error::{Error, Result};
use lifescope_core::platform::threads::{self, JoinHandle, lock};
use lifescope_simulator::source::SourceKind;
use lifescope_simulator::{Moment, Simulator};
use plan::{Held, Holdings, LongRun, Slot, slot_to_write, wanted};
use web_time::Instant;

use super::Reply;
use super::outbox::Outbox;
use super::pacing::Throttle;
use crate::storage::Storage;

const INTERVAL: Duration = Duration::from_millis(500);
/// The pause after each copy, as a multiple of how long it took. Writing takes several times more.
const REST: u32 = 200;
/// Each time this much has been spent on stepping, the run is worth keeping.
const LONG_RUN: Duration = Duration::from_secs(20);

pub(super) struct Backup {
    files: Arc<Mutex<Files>>,
    /// The files will hold this once the write that is under way has succeeded.
    expected: Holdings,
    writer: Option<JoinHandle<()>>,
    /// Why the last write failed, if it did. Only the first failure in a row is reported.
    failure: Arc<Mutex<Option<Error>>>,
    throttle: Throttle,
    /// The end of the timeline at the last change.
    last_seen: Moment,
    /// The time spent on stepping since the run was last kept.
    stepping: Duration,
    /// Whether even a pattern without unsaved work is kept.
    pub keeps_any_pattern: bool,
    outbox: Outbox,
}

impl Backup {
    pub fn new(storage: &Storage, simulator: &Simulator, outbox: Outbox) -> Self {
        Self {
            files: Arc::new(Mutex::new(Files::new(storage))),
            expected: Holdings::default(),
            writer: None,
            failure: Arc::default(),
            throttle: Throttle::new(INTERVAL, REST),
            last_seen: simulator.last_moment(),
            stepping: Duration::ZERO,
            keeps_any_pattern: false,
            outbox,
        }
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.throttle.next_due()
    }

    /// To be called when the cells have changed, with the time that any stepping took.
    pub fn note_change(&mut self, simulator: &Simulator, stepping: Duration) {
        let last = simulator.last_moment();
        let before = std::mem::replace(&mut self.last_seen, last);
        if !before.has_same_edits(last) {
            // Another pattern replaces a drawing. So do Reset and an edit in the past, if they leave later edits behind.
            let is_replaced = !before.has_same_start(last) || simulator.has_abandoned(before);
            let is_back = |moment: Moment| moment.has_same_edits(last) || moment.leads_to(simulator.moment());
            if is_replaced {
                self.stepping = Duration::ZERO;
                self.rearrange(Files::set_aside);
            }
            // Only undo and redo bring a drawing back, and a plain stroke must not wait for the writer.
            if is_replaced || simulator.span().can_redo {
                self.rearrange(|files| {
                    files.take_back(is_back);
                    files.thin_out();
                });
            }
        }
        self.stepping += stepping;
        let wanted = wanted(self.expected, simulator, self.long_run(simulator));
        let backlog = &self.outbox.flags.backlog;
        if slot_to_write(self.expected, wanted).and_then(|slot| wanted[slot as usize]).is_some_and(|held| held.is_work)
        {
            backlog.add();
        }
        if wanted != self.expected || !backlog.is_empty() {
            self.throttle.mark_stale();
        }
    }

    pub fn write_if_due(&mut self, simulator: &mut Simulator) {
        if !self.throttle.is_due(Instant::now()) {
            return;
        }
        if self.writer.as_ref().is_some_and(|writer| !writer.is_finished()) {
            self.throttle.put_off();
        } else {
            self.flush(simulator);
        }
    }

    /// To be called before the universe moves on from its latest edits.
    pub fn flush_drawing(&mut self, simulator: &mut Simulator) {
        if slot_to_write(self.expected, wanted(self.expected, simulator, self.long_run(simulator)))
            == Some(Slot::Drawing)
        {
            self.flush(simulator);
        }
    }

    /// To be called before the pattern may be replaced, or the program may end.
    pub fn flush(&mut self, simulator: &mut Simulator) {
        if self.throttle.next_due().is_some() {
            self.update(simulator, self.long_run(simulator));
        }
    }

    /// From here on, only work that is not saved is kept. It waits for the files.
    pub fn tidy(&mut self, simulator: &mut Simulator) {
        self.stepping = Duration::ZERO;
        self.update(simulator, LongRun::IsDropped);
        drop(self.finished());
    }

    /// Tidies, and fails if there is unsaved work that could not be written.
    pub fn secure(&mut self, simulator: &mut Simulator) -> Result<()> {
        self.tidy(simulator);
        lock(&self.failure).clone().map_or(Ok(()), Err)
    }

    /// The files of the pattern that has just been replaced are never to be dropped for newer ones.
    pub fn keep_for_good(&mut self) {
        self.finished().are_for_good = true;
    }

    /// After a save, what has been left behind on the way to it is of no more use.
    pub fn note_save(&mut self, simulator: &mut Simulator) {
        self.finished().discard_set_aside(|moment| moment.has_same_start(simulator.moment()));
        self.tidy(simulator);
        self.note_change(simulator, Duration::ZERO);
    }

    /// Makes the file from which the present cells have just been recovered this window's own.
    pub fn adopt(&mut self, orphan: &Path, simulator: &Simulator) -> Result<()> {
        self.note_change(simulator, Duration::ZERO);
        self.keep_for_good();
        self.rearrange(|files| files.adopt(Slot::Drawing, Held { moment: simulator.moment(), is_work: true }, orphan))
    }

    /// Waits for the write that is under way, as a crash would not.
    #[cfg(test)]
    pub fn wait(&mut self) {
        drop(self.finished());
    }

    fn long_run(&self, simulator: &Simulator) -> LongRun {
        let is_blank = simulator.source().is_some_and(|source| source.content == SourceKind::Empty);
        match self.stepping >= LONG_RUN {
            true => LongRun::IsDue,
            false if self.keeps_any_pattern && !is_blank => LongRun::IsNeeded,
            false => LongRun::StaysKept,
        }
    }

    /// Copies the cells if a file needs them, and starts the thread that brings the files up to date.
    fn update(&mut self, simulator: &mut Simulator, long_run: LongRun) {
        let held = self.finished().held;
        let wanted = wanted(held, simulator, long_run);
        let moment = simulator.moment();
        let started = Instant::now();
        let new = slot_to_write(held, wanted).map(|slot| Ok((slot, simulator.snapshot()?))).transpose();
        self.throttle.ran(started, Instant::now());
        // A rescue from a failed GPU may have gone back a few generations.
        if simulator.moment() != moment {
            return self.update(simulator, long_run);
        }
        if long_run == LongRun::IsDue {
            self.stepping = Duration::ZERO;
        }
        self.expected = wanted;

        let files = self.files.clone();
        let failure = self.failure.clone();
        let outbox = self.outbox.clone();
        let changes = outbox.flags.backlog.made();
        // A pattern that is only open is no loss if it is too large to keep.
        let is_of_use = long_run != LongRun::IsNeeded || wanted.iter().flatten().any(|held| held.is_work);
        self.writer = Some(threads::spawn(move || {
            threads::lower_priority();
            let error = new.and_then(|new| lock(&files).update(wanted, new)).err();
            let previous_failure = std::mem::replace(&mut *lock(&failure), error.clone());
            match error {
                None => outbox.flags.backlog.settle(changes),
                Some(error) if previous_failure.is_none() && is_of_use => {
                    let message = format!("This work cannot be kept for recovery, so save it yourself: {error}");
                    outbox.send(Reply::Failed { message, stopped: false });
                }
                Some(_) => {}
            }
        }));
    }

    fn rearrange<T>(&mut self, work: impl FnOnce(&mut Files) -> T) -> T {
        let mut files = self.finished();
        let result = work(&mut files);
        let held = files.held;
        drop(files);
        self.expected = held;
        result
    }

    /// Waits for the write that is under way, if there is one.
    fn finished(&mut self) -> MutexGuard<'_, Files> {
        _ = self.writer.take().map(JoinHandle::join);
        lock(&self.files)
    }
}
