//! A progress bar on a terminal, for work that turns out to be long.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::{Result, Watch};

/// Shorter work shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const STEPS: u64 = 10_000;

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
        Ok(())
    });
    bar.iter().for_each(ProgressBar::finish_and_clear);
    result
}
