//! How the simulation thread reports to the window, and hears that work is called off.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Reply, Task};
use crate::error::{Result, Watch, stop_if};

/// Shorter work shows no progress.
const PATIENCE: Duration = Duration::from_millis(150);

/// How the window reaches a thread that is too busy to read its commands.
#[derive(Default)]
pub(super) struct Flags {
    pub cancelled: AtomicBool,
    pub closing: AtomicBool,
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

    /// Runs `work` with a progress display. It ends if it is cancelled or the window closes.
    pub fn task<T>(&self, label: &'static str, work: impl FnOnce(Watch) -> Result<T>) -> Result<T> {
        self.lasting_task(label, |watch| work(&mut |share| stop_if(&self.flags.closing).and_then(|()| watch(share))))
    }

    /// The same for work that is still wanted when the window closes.
    pub fn lasting_task<T>(&self, label: &'static str, work: impl FnOnce(Watch) -> Result<T>) -> Result<T> {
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
