//! A progress bar on a terminal, for work that turns out to be long, and signals to end it.

use std::ops::ControlFlow;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use lifescope_core::error::Result;
use lifescope_core::platform::threads::lock;
use lifescope_core::progress::Progress;
use lifescope_simulator::source::Source;
use lifescope_simulator::{Context, EngineOptions, Simulator};

use super::output::{warn, warn_of};
use crate::signals::StopRequests;

/// Shorter work shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const STEPS: u64 = 10_000;

static STOP_REQUESTS: LazyLock<StopRequests> = LazyLock::new(StopRequests::default);

/// The command line does one piece of long work at a time.
static WORK: Mutex<Option<Work>> = Mutex::new(None);

struct Work {
    label: &'static str,
    started: Instant,
    bar: Option<ProgressBar>,
    /// Whether it takes two presses of Ctrl+C to give it up.
    is_lasting: bool,
    presses: u32,
    /// Whether it goes on until it is stopped, and so has no share to show.
    is_endless: bool,
}

/// Returns a context whose work shows a bar within [`with_progress`], and there ends at a signal.
pub(super) fn context_for(options: &EngineOptions) -> Context {
    let listener = |share: f64| lock(&WORK).as_mut().map_or(ControlFlow::Continue(()), |work| work.report(share));
    Context::new(options).with_progress(Progress::with_listener(listener))
}

/// From now on, a signal to stop calls off the work that is showing progress.
pub(super) fn catch_interrupts() {
    STOP_REQUESTS.listen();
}

/// Tells whether a signal to stop has come that no work has heeded.
pub(super) fn was_asked_to_stop() -> bool {
    STOP_REQUESTS.take_any()
}

pub(super) fn with_progress<T>(label: &'static str, work: impl FnOnce() -> T) -> T {
    Work::new(label).watch(work).0
}

pub(super) fn with_endless_progress<T>(label: &'static str, work: impl FnOnce() -> T) -> T {
    Work { is_endless: true, ..Work::new(label) }.watch(work).0
}

/// Puts other words before the bar, if one is showing.
pub(super) fn show_label(label: String) {
    if let Some(bar) = present_bar() {
        bar.set_message(label);
    }
}

/// Lets `print` write lines to the terminal without tearing the bar.
pub(super) fn above_the_bar(print: impl FnOnce()) {
    present_bar().unwrap_or_else(ProgressBar::hidden).suspend(print);
}

fn present_bar() -> Option<ProgressBar> {
    lock(&WORK).as_ref()?.bar.clone()
}

/// For writing the result of a run. One Ctrl+C may be meant for the work before, so it takes two to give up.
/// Also returns whether there was one.
pub(super) fn with_lasting_progress<T>(label: &'static str, work: impl FnOnce() -> T) -> (T, bool) {
    Work { is_lasting: true, ..Work::new(label) }.watch(work)
}

/// Loads with a progress bar, and tells of anything doubtful in the file.
pub(super) fn load(context: &Context, source: &Source) -> Result<Simulator> {
    let mut simulator = with_progress("Loading", || context.load(source))?;
    warn_of(simulator.take_notices());
    Ok(simulator)
}

impl Work {
    fn new(label: &'static str) -> Self {
        Self { label, started: Instant::now(), bar: None, is_lasting: false, presses: 0, is_endless: false }
    }

    /// Also returns whether Ctrl+C was pressed during lasting work.
    fn watch<T>(self, work: impl FnOnce() -> T) -> (T, bool) {
        *lock(&WORK) = Some(self);
        let result = work();
        let Self { bar, presses, .. } = lock(&WORK).take().expect("work is not nested");
        if let Some(bar) = bar {
            bar.finish_and_clear();
        }
        (result, presses > 0)
    }

    fn report(&mut self, share: f64) -> ControlFlow<()> {
        if self.started.elapsed() > PATIENCE {
            let bar = self.bar.get_or_insert_with(|| {
                let template = if self.is_endless {
                    "{msg} in {elapsed}. Ctrl+C stops."
                } else {
                    "{msg} {wide_bar} {percent:>3}%  {eta} left"
                };
                let style = ProgressStyle::with_template(template);
                ProgressBar::new(STEPS).with_message(self.label).with_style(style.expect("the template is valid"))
            });
            bar.set_position((share * STEPS as f64) as u64);
        }
        if self.should_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn should_stop(&mut self) -> bool {
        if !self.is_lasting {
            return STOP_REQUESTS.take_any();
        }
        if STOP_REQUESTS.take_ctrl_c() {
            self.presses += 1;
            warn(if self.presses == 1 {
                "Finishing the file. Press Ctrl+C again to give it up."
            } else {
                "Interrupted: the file was not written."
            });
        }
        self.presses > 1
    }
}
