//! Runs many small soups, and takes the census of them all.
//!
//! The CPU proves that a soup has settled, and names its objects. A card counts only shapes that the CPU has named, and
//! hands back any other soup. So the result does not depend on the engine, on the threads, or on how the soups are split up.

mod file;
mod gpu_feed;
mod gpu_work;
mod growth;
mod haul;
mod ledger;
mod lifespans;
mod run;
mod saver;
mod settling;
mod tally;
#[cfg(test)]
mod tests;
mod worker;

use std::ops::Range;

pub use file::HaulFile;
pub use gpu_work::GpuWork;
pub use haul::{Haul, SearchSpec};
use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::SoupSymmetry;
use lifescope_core::rule::{Effort, Rule};
use lifescope_core::warning::Warning;
use lifescope_engine::Backend;
use lifescope_engine::gpu::{self, Variant, Vendor};
pub(crate) use run::search;
pub use saver::HaulSaver;
pub use tally::{Find, Lifespan};

use crate::Context;
use crate::census::Stepper;

/// With fewer soups than this, opening a card or finding the best circuits takes longer than it saves.
pub(crate) const MANY_SOUPS: u64 = 50_000;

/// What a search has come to.
#[non_exhaustive]
pub struct SearchOutcome {
    /// This holds the first soups, up to where the search ended.
    pub haul: Haul,
    /// This says why it ended early, if it did.
    pub ending: Result<()>,
    /// One of these tells if the GPU has failed, and the CPU has done the rest.
    pub warnings: Vec<Warning>,
    /// The engine that the search began on, named as a simulator's is.
    pub engine: &'static str,
    /// The adapter or the processor of that engine.
    pub hardware: String,
    /// The part that a card has taken. The CPU's other threads search beside it.
    pub gpu: Option<GpuWork>,
    threads: usize,
}

impl SearchOutcome {
    fn new(haul: Haul, backend: &Backend) -> Self {
        Self {
            haul,
            ending: Ok(()),
            warnings: Vec::new(),
            engine: backend.kind().name(),
            hardware: backend.hardware(),
            gpu: None,
            threads: backend.cpu_options().threads.get(),
        }
    }

    /// Returns how fast the search would be if the GPU took no time.
    pub fn host_soups_per_second(&self) -> f64 {
        match self.gpu.filter(|gpu| gpu.soups() > 0) {
            Some(gpu) => (self.threads as u64 * gpu.soups()) as f64 / gpu.host_time.as_secs_f64().max(1e-9),
            None => self.haul.soups_per_second(),
        }
    }
}

/// Returns the WGSL with which a card of this make searches under `rule`.
pub fn search_shader(vendor: Vendor, rule: Rule) -> Result<String> {
    let spec = SearchSpec { root: String::new(), symmetry: SoupSymmetry::NONE, rule };
    spec.square_rule()?;
    let search = spec.for_gpu(&Stepper::new(&spec.rule)?, Effort::Thorough)?;
    Ok(gpu::search_shader(Variant::for_card(vendor), &search))
}

impl Context {
    /// Runs the soups with these numbers, and takes the census of them all. `on_haul` is shown the result so far, about
    /// ten times a second. It fails only if the search cannot begin.
    pub fn search(
        &self,
        spec: &SearchSpec,
        soups: Range<u64>,
        on_haul: &mut dyn FnMut(&Haul),
    ) -> Result<SearchOutcome> {
        self.continue_search(Haul::new(spec.clone()), soups, &mut |so_far| {
            on_haul(&so_far.haul);
            Ok(())
        })
    }

    /// Runs those of the soups that `haul` lacks, and adds them to it. `on_report` is shown the outcome so far, about
    /// ten times a second, and ends the search if it fails.
    pub fn continue_search(
        &self,
        haul: Haul,
        soups: Range<u64>,
        on_report: &mut dyn FnMut(&SearchOutcome) -> Result<()>,
    ) -> Result<SearchOutcome> {
        if soups.end < soups.start {
            return Err(invalid!("the soups end before they begin"));
        }
        let count = haul.missing(soups.clone()).iter().map(|gap| gap.end - gap.start).sum();
        let earlier = haul.soups();
        search(haul, soups, &self.search_backend(count)?, &mut |so_far| {
            on_report(so_far)?;
            self.progress().report((so_far.haul.soups() - earlier) as f64 / count as f64)
        })
    }
}
