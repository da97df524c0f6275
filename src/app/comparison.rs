//! Runs the benchmark in the background, on universes of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use super::Mailbox;
use crate::bench::Plan;
use crate::error::{Error, stop_if};
use crate::rule::Rule;
use crate::simulation::Engines;
use crate::state::{Action, Comparing};

pub(super) struct ComparisonThread {
    cancelled: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl ComparisonThread {
    pub fn start(engines: &Engines, rule: Rule, mailbox: Mailbox) -> Self {
        let engines = engines.clone();
        let cancelled = Arc::new(AtomicBool::new(false));
        let flag = cancelled.clone();
        let thread = thread::spawn(move || {
            let plan = Plan::new(engines.gpu.backend());
            let plan = Plan { rule, threads: engines.threads.unwrap_or(plan.threads), ..plan };
            let post = |event: Comparing| mailbox.post(Action::Compare(event));
            let mut shown = 0.0;
            let mut watch = |share: f64| {
                // A frame drawn in the middle of a sample would spoil it, so report only between rungs.
                if std::mem::replace(&mut shown, share) != share {
                    post(Comparing::Progress(share));
                }
                stop_if(&flag)
            };
            let failure = plan.run(&mut watch, |report| post(Comparing::Results(report.clone()))).err();
            post(Comparing::Ended(failure.filter(|error| *error != Error::Cancelled).map(|error| error.to_string())));
        });
        Self { cancelled, thread: Some(thread) }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Drop for ComparisonThread {
    fn drop(&mut self) {
        self.cancel();
        _ = self.thread.take().map(JoinHandle::join);
    }
}
