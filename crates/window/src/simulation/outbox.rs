//! How the simulation thread reports to the window, and hears that work is called off.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};
use std::time::Duration;

use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_core::platform::parallel::stop_if;
use lifescope_core::platform::threads::sleep;
use web_time::Instant;

use super::{Reply, Task};

/// Shorter work shows no progress.
const PATIENCE: Duration = Duration::from_millis(150);

/// How the window reaches a thread that is too busy to read its commands.
#[derive(Default)]
pub(super) struct Flags {
    pub cancelled: AtomicBool,
    /// This counts the requests that the thread has not turned down.
    pub requests_to_close: AtomicU32,
    /// The window is drawing a frame with the cores that the engine would use.
    pub gives_way: AtomicBool,
    /// These are the changes to the drawing.
    pub backlog: Arc<Backlog>,
}

/// Counts changes, and how many of them a recovery file has.
#[derive(Default)]
pub(super) struct Backlog {
    made: AtomicU64,
    kept: AtomicU64,
}

impl Backlog {
    pub fn add(&self) {
        self.made.fetch_add(1, Ordering::Relaxed);
    }

    pub fn made(&self) -> u64 {
        self.made.load(Ordering::Relaxed)
    }

    /// Notes that the first `count` changes need no more keeping.
    pub fn settle(&self, count: u64) {
        self.kept.fetch_max(count, Ordering::Relaxed);
    }

    pub fn is_empty(&self) -> bool {
        self.kept.load(Ordering::Relaxed) >= self.made()
    }
}

#[derive(Clone)]
pub(super) struct Outbox {
    pub reply: Arc<dyn Fn(Reply) + Send + Sync>,
    pub flags: Arc<Flags>,
}

impl Outbox {
    pub fn send(&self, reply: Reply) {
        (self.reply)(reply);
    }

    /// Waits while the window needs the cores, but not for so long that a run would stall.
    pub fn give_way(&self) {
        const LONGEST_WAIT: Duration = Duration::from_millis(80);
        let started = Instant::now();
        while self.flags.gives_way.load(Ordering::Relaxed) && started.elapsed() < LONGEST_WAIT {
            sleep(Duration::from_millis(1));
        }
    }

    /// Runs `work` with a progress display. It ends if it is cancelled or the window closes.
    pub fn task<T>(&self, label: &'static str, work: impl FnOnce(ProgressFn) -> Result<T>) -> Result<T> {
        let is_closing = || self.flags.requests_to_close.load(Ordering::Relaxed) > 0;
        self.lasting_task(label, |on_progress| {
            work(&mut |share| if is_closing() { Err(Error::Cancelled) } else { on_progress(share) })
        })
    }

    /// Does the same for work that is still wanted when the window closes.
    pub fn lasting_task<T>(&self, label: &'static str, work: impl FnOnce(ProgressFn) -> Result<T>) -> Result<T> {
        self.flags.cancelled.store(false, Ordering::Relaxed);
        let mut next_report = Instant::now() + PATIENCE;
        let result = work(&mut |share| {
            if Instant::now() >= next_report {
                next_report = Instant::now() + PATIENCE;
                self.send(Reply::Task(Some(Task { label, share })));
            }
            stop_if(&self.flags.cancelled)
        });
        self.send(Reply::Task(None));
        result
    }
}
