//! Runs the benchmark, a search or a sweep on a thread of its own, apart from the window's universe.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use lifescope_core::error::{Error, Result};
use lifescope_core::platform::threads::{JoinHandle, lock, spawn};
use lifescope_core::progress::Progress;
use lifescope_core::rule::Rule;
use lifescope_simulator::Context;
use lifescope_simulator::bench::Plan;
use lifescope_simulator::search::{Haul, SearchOutcome};

use crate::state::{Comparing, Experiment, Experimenting, Job};

/// Every report costs a frame, which on a software adapter takes its time from the search.
const REPORT_INTERVAL: Duration = Duration::from_millis(400);

/// A sweep's progress is shown in steps of this size.
const SWEEP_PROGRESS_STEP: f64 = 0.02;

/// Dropping it calls the work off, and waits for that.
pub struct BackgroundThread {
    progress: Progress,
    thread: Option<JoinHandle<()>>,
}

impl BackgroundThread {
    pub fn compare(context: &Context, rule: Rule, post: impl Fn(Comparing) + Clone + Send + Sync + 'static) -> Self {
        let post_share = post.clone();
        // A frame drawn in the middle of a sample would spoil it. The share grows only between two engines.
        let progress = in_steps_of(0.0, move |share| post_share(Comparing::Progress(share)));
        Self::start(context.clone().with_progress(progress), move |context| {
            let mut plan = Plan::new(context);
            plan.rule = rule;
            plan.times_other_work = true;
            let ending = plan.run(|report| post(Comparing::Results(Box::new(report.clone()))));
            post(Comparing::Ended(failure_of(ending)));
        })
    }

    pub fn experiment(
        context: &Context,
        job: Job,
        post: impl Fn(Experimenting) + Clone + Send + Sync + 'static,
    ) -> Self {
        let post_share = post.clone();
        let experiment = job.experiment();
        let progress = match job {
            Job::Search { .. } => Progress::default(),
            Job::Sweep(_) => {
                in_steps_of(SWEEP_PROGRESS_STEP, move |share| post_share(Experimenting::Progress(experiment, share)))
            }
        };
        Self::start(context.clone().in_background().with_progress(progress), move |context| {
            let ending = match job {
                Job::Search { haul, soups } => run_search(context, Arc::unwrap_or_clone(haul), soups, &post),
                Job::Sweep(sweep) => sweep.run(context, &mut |row| post(Experimenting::Swept(row))),
            };
            post(Experimenting::Ended(experiment, failure_of(ending)));
        })
    }

    pub fn cancel(&self) {
        self.progress.cancel();
    }

    fn start(context: Context, work: impl FnOnce(&Context) + Send + 'static) -> Self {
        Self { progress: context.progress().clone(), thread: Some(spawn(move || work(&context))) }
    }
}

impl Drop for BackgroundThread {
    fn drop(&mut self) {
        self.cancel();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Returns a progress that calls `show` whenever the share has grown by more than `step`.
fn in_steps_of(step: f64, show: impl Fn(f64) + Send + Sync + 'static) -> Progress {
    let shown = Mutex::new(0.0);
    Progress::with_listener(move |share| {
        let mut shown = lock(&shown);
        if share > *shown + step {
            *shown = share;
            show(share);
        }
        ControlFlow::Continue(())
    })
}

fn run_search(context: &Context, haul: Haul, soups: Range<u64>, post: &dyn Fn(Experimenting)) -> Result<()> {
    let total = (soups.end - soups.start) as f64;
    let mut next_report = Duration::ZERO;
    let outcome = context.continue_search(haul, soups, &mut |SearchOutcome { haul, .. }| {
        if haul.time >= next_report {
            next_report = haul.time.saturating_add(REPORT_INTERVAL);
            post(Experimenting::Hauled(Arc::new(haul.clone())));
            post(Experimenting::Progress(Experiment::Search, haul.soups() as f64 / total));
        }
        Ok(())
    })?;
    post(Experimenting::Hauled(Arc::new(outcome.haul)));
    match outcome.warnings.into_iter().next() {
        Some(warning) => Err(Error::Gpu(warning.message)),
        None => outcome.ending,
    }
}

fn failure_of<T>(ending: Result<T>) -> Option<String> {
    ending.err().filter(|error| *error != Error::Cancelled).map(|error| error.to_string())
}
