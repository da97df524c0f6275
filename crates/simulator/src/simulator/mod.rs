//! A universe with its timeline, on whichever engine suits it. Each file here adds one group of methods.

mod cells;
mod history;
mod loading;
mod measuring;
mod pictures;
mod rescue;
mod saving;
mod setup;
mod stability;
mod stepping;
#[cfg(test)]
mod tests;
mod watching;

use std::ops::ControlFlow;
use std::path::PathBuf;

pub use history::Span;
use lifescope_core::error::{Error, Result};
use lifescope_core::progress::Progress;
use lifescope_core::warning::Warning;
use lifescope_engine::{Sample, Universe};
pub use pictures::{Densities, RenderOptions};
pub use saving::{Snapshot, rle_text};
pub use setup::Notes;
pub use stability::{SearchCopy, Stability};

use crate::Context;
use crate::source::Losses;
use crate::timeline::{Moment, Timeline, Undo};

/// Told how far one call has got, from 0 to 1. If it breaks, the call ends with [`Error::Cancelled`].
pub type OnProgress<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

/// Cells that evolve under a rule.
///
/// It moves between HashLife, the CPU and a graphics card as that pays, and carries on with the CPU if the card fails.
/// Long work reports to its [`Progress`].
pub struct Simulator {
    context: Context,
    timeline: Timeline,
    undo: Undo,
    /// What was last saved whole, and the file.
    saved: Option<(Moment, PathBuf)>,
    losses: Losses,
    /// What the user has yet to be told.
    warnings: Vec<Warning>,
    /// The populations that have been counted on the way and not taken yet.
    samples: Vec<Sample>,
    /// A card is looked for only once, and not again after one has failed.
    has_tried_a_card: bool,
    /// The last search has found that only the population repeats from this generation on. Any change ends that.
    settled_at: Option<u64>,
}

impl Simulator {
    /// The hardware that it shares with other simulators.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// What its long work reports to. Another thread can follow that work with a clone, or cancel it.
    pub fn progress(&self) -> &Progress {
        self.context.progress()
    }

    /// What has come up since the last call: doubts about a file, what a format could not keep, and a rescue from a
    /// failed GPU.
    pub fn take_notices(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }

    fn universe(&self) -> &Universe {
        &self.timeline.universe
    }

    /// Returns the function through which the layers below report.
    fn reporter(&self) -> impl FnMut(f64) -> Result<()> + use<> {
        let progress = self.progress().clone();
        move |share| progress.report(share)
    }
}

/// Returns a function that reports to both.
fn reporting_to<'a>(progress: &Progress, on_progress: OnProgress<'a>) -> impl FnMut(f64) -> Result<()> + use<'a> {
    let progress = progress.clone();
    move |share| if on_progress(share).is_break() { Err(Error::Cancelled) } else { progress.report(share) }
}

fn go_on(_: f64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}
