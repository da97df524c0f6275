//! Runs the benchmark, a search or a sweep on a thread of its own, apart from the window's universe.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use lifescope_core::error::{Error, Result};
use lifescope_core::platform::parallel::stop_if;
use lifescope_core::platform::threads::{JoinHandle, spawn};
use lifescope_core::rule::Rule;
use lifescope_engine::{Backend, EngineChoice};
use lifescope_simulator::bench::Plan;
use lifescope_simulator::search::{Haul, SearchSpec, search};
use lifescope_window::simulation::Engines;
use lifescope_window::state::{Action, Comparing, Experiment, Experimenting, Job};

use super::mailbox::Mailbox;

/// Every report costs a frame, which on a software adapter takes its time from the search.
const REPORT_INTERVAL: Duration = Duration::from_millis(400);

/// Dropping it calls the work off, and waits for that.
pub(super) struct BackgroundThread {
    cancelled: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl BackgroundThread {
    pub fn compare(engines: &Engines, rule: Rule, mailbox: Mailbox) -> Self {
        let engines = engines.clone();
        Self::start(move |cancelled| {
            let plan = Plan::new(engines.gpu.backend());
            let plan = Plan { rule, threads: engines.threads.unwrap_or(plan.threads), ..plan };
            let post = |event: Comparing| mailbox.post(Action::Compare(event));
            let mut shown = 0.0;
            let mut on_progress = |share: f64| {
                // A frame drawn in the middle of a sample would spoil it, so report only between rungs.
                if std::mem::replace(&mut shown, share) != share {
                    post(Comparing::Progress(share));
                }
                stop_if(cancelled)
            };
            let ending = plan.run(&mut on_progress, |report| post(Comparing::Results(report.clone())));
            post(Comparing::Ended(failure_of(ending)));
        })
    }

    pub fn experiment(engines: &Engines, job: Job, mailbox: Mailbox) -> Self {
        let engines = engines.clone();
        Self::start(move |cancelled| {
            let post = |event: Experimenting| mailbox.post(Action::Experiment(event));
            let experiment = job.experiment();
            let ending = match job {
                Job::Search { spec, soups } => spare_backend(&engines, EngineChoice::Auto)
                    .and_then(|backend| run_search(&spec, soups, &backend, cancelled, &post)),
                Job::Sweep(sweep) => spare_backend(&engines, EngineChoice::Cpu).and_then(|backend| {
                    let mut shown = 0.0;
                    let mut on_progress = |share: f64| {
                        if share > shown + 0.02 {
                            shown = share;
                            post(Experimenting::Progress(experiment, share));
                        }
                        stop_if(cancelled)
                    };
                    sweep.run(&backend, &mut on_progress, &mut |row| post(Experimenting::Swept(row)))
                }),
            };
            post(Experimenting::Ended(experiment, failure_of(ending)));
        })
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    fn start(work: impl FnOnce(&AtomicBool) + Send + 'static) -> Self {
        let cancelled = Arc::new(AtomicBool::new(false));
        let flag = cancelled.clone();
        Self { cancelled, thread: Some(spawn(move || work(&flag))) }
    }
}

impl Drop for BackgroundThread {
    fn drop(&mut self) {
        self.cancel();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Leaves one core to the window, unless the user has set the number of threads.
fn spare_backend(engines: &Engines, engine: EngineChoice) -> Result<Backend> {
    let backend = engines.backend(engine)?;
    let spare = NonZeroUsize::new(backend.cpu_options().threads.get() - 1).unwrap_or(NonZeroUsize::MIN);
    Ok(backend.with_threads(engines.threads.unwrap_or(spare)))
}

fn run_search(
    spec: &SearchSpec,
    soups: Range<u64>,
    backend: &Backend,
    cancelled: &AtomicBool,
    post: &dyn Fn(Experimenting),
) -> Result<()> {
    let total = (soups.end - soups.start) as f64;
    let mut next_report = Duration::ZERO;
    let mut on_slice = |haul: &Haul| {
        if haul.time >= next_report {
            next_report = haul.time + REPORT_INTERVAL;
            post(Experimenting::Hauled(Arc::new(haul.clone())));
            post(Experimenting::Progress(Experiment::Search, haul.soups() as f64 / total));
        }
        stop_if(cancelled)
    };
    let outcome = search(spec, soups, backend, &mut on_slice)?;
    post(Experimenting::Hauled(Arc::new(outcome.haul)));
    match outcome.gpu_failure {
        Some(error) => Err(Error::Gpu(format!("{error}. The CPU engine took the search over."))),
        None => outcome.ending,
    }
}

fn failure_of<T>(ending: Result<T>) -> Option<String> {
    ending.err().filter(|error| *error != Error::Cancelled).map(|error| error.to_string())
}
