//! A progress bar on a terminal, for work that turns out to be long, and signals to end it.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_engine::EngineOptions;
use lifescope_simulator::simulator::Simulator;
use lifescope_simulator::source::Source;

use super::output::{warn, warn_of};
use crate::signals::StopRequests;

/// Shorter work shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const STEPS: u64 = 10_000;

static STOP_REQUESTS: LazyLock<StopRequests> = LazyLock::new(StopRequests::default);

/// From now on, a signal to stop calls off the work that is showing progress.
pub(super) fn catch_interrupts() {
    STOP_REQUESTS.listen();
}

/// Tells whether a signal to stop has come that no work has heeded.
pub(super) fn was_asked_to_stop() -> bool {
    STOP_REQUESTS.take_any()
}

pub(super) fn with_progress<T>(label: &'static str, work: impl FnOnce(ProgressFn) -> Result<T>) -> Result<T> {
    show_progress(label, || STOP_REQUESTS.take_any(), work)
}

/// Loads with a progress bar, and tells of anything doubtful in the file.
pub(super) fn load(source: &Source, options: &EngineOptions) -> Result<Simulator> {
    let mut simulator = with_progress("Loading", |on_progress| Simulator::load_watched(source, options, on_progress))?;
    warn_of(simulator.take_notices());
    Ok(simulator)
}

/// For writing the result of a run. One Ctrl+C may be meant for the work before, so it takes two to give up.
/// Also returns whether there was one.
pub(super) fn with_lasting_progress<T>(
    label: &'static str,
    work: impl FnOnce(ProgressFn) -> Result<T>,
) -> (Result<T>, bool) {
    let mut presses = 0;
    let is_given_up = || {
        if STOP_REQUESTS.take_ctrl_c() {
            presses += 1;
            warn(if presses == 1 {
                "Finishing the file. Press Ctrl+C again to give it up."
            } else {
                "Interrupted: the file was not written."
            });
        }
        presses > 1
    };
    let result = show_progress(label, is_given_up, work);
    (result, presses > 0)
}

fn show_progress<T>(
    label: &'static str,
    mut should_stop: impl FnMut() -> bool,
    work: impl FnOnce(ProgressFn) -> Result<T>,
) -> Result<T> {
    let started = Instant::now();
    let mut bar = None;
    let result = work(&mut |share| {
        if started.elapsed() > PATIENCE {
            let bar = bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {eta} left");
                ProgressBar::new(STEPS).with_message(label).with_style(style.expect("the template is valid"))
            });
            bar.set_position((share * STEPS as f64) as u64);
        }
        if should_stop() { Err(Error::Cancelled) } else { Ok(()) }
    });
    if let Some(bar) = bar {
        bar.finish_and_clear();
    }
    result
}
