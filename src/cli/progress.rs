//! A progress bar on a terminal, for work that turns out to be long, and Ctrl+C to end it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output::warn;
use crate::error::{Error, Result, Watch};

/// Shorter work shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const STEPS: u64 = 10_000;

/// The exit status that shells give after Ctrl+C.
pub(super) const INTERRUPTED: u8 = 130;

/// Whether a Ctrl+C has yet to be acted on.
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on, each Ctrl+C calls off the work that is showing progress. One that comes before the
/// last has been heeded ends the program.
pub(super) fn catch_interrupts() {
    // Without the handler, Ctrl+C just does what it always does.
    _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    });
}

pub(super) fn with_progress<T>(label: &'static str, work: impl FnOnce(Watch) -> Result<T>) -> Result<T> {
    let (started, mut bar) = (Instant::now(), None);
    let result = work(&mut |share| {
        if started.elapsed() > PATIENCE {
            let bar = bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {eta} left");
                ProgressBar::new(STEPS).with_message(label).with_style(style.expect("the template is valid"))
            });
            bar.set_position((share * STEPS as f64) as u64);
        }
        if IS_INTERRUPTED.swap(false, Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    });
    bar.iter().for_each(ProgressBar::finish_and_clear);
    result
}

/// For work that one Ctrl+C, perhaps meant for the work before, must not throw away.
pub(super) fn carry_on(watched: Result<()>) -> Result<()> {
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    if watched.is_err() && !HAS_WARNED.swap(true, Ordering::Relaxed) {
        warn("Finishing the file. Press Ctrl+C again to give it up.");
        return Ok(());
    }
    watched.inspect_err(|_| warn("Interrupted: the file was not written."))
}
