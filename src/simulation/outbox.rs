//! How the simulation thread reports to the window, and hears that work is called off.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Reply, Task};
use crate::error::{Error, Result, Watch};

/// Shorter work shows no progress.
const PATIENCE: Duration = Duration::from_millis(150);

/// The one task that is finished even if the window closes.
pub(super) const SAVING: &str = "Saving";

/// How the window reaches a thread that is too busy to read its commands.
#[derive(Default)]
pub(super) struct Flags {
    pub cancelled: AtomicBool,
    pub closing: AtomicBool,
}

pub(super) struct Outbox {
    pub reply: Box<dyn Fn(Reply) + Send>,
    pub flags: Arc<Flags>,
}

impl Outbox {
    pub fn send(&self, reply: Reply) {
        (self.reply)(reply);
    }

    /// Runs `work` with a progress display and a way to cancel it.
    pub fn task<T>(&self, label: &'static str, work: impl FnOnce(Watch) -> Result<T>) -> Result<T> {
        self.flags.cancelled.store(false, Ordering::Relaxed);
        let mut next_report = Instant::now() + PATIENCE;
        let result = work(&mut |share| {
            if Instant::now() >= next_report {
                next_report = Instant::now() + PATIENCE;
                self.send(Reply::Task(Some(Task { label, share })));
            }
            let is_pointless = label != SAVING && self.flags.closing.load(Ordering::Relaxed);
            if is_pointless || self.flags.cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
        });
        self.send(Reply::Task(None));
        result
    }
}
