//! Which engine the user wants, and what it may use.

use std::num::NonZeroUsize;

use lifescope_engine::gpu::Vendor;

/// Which engine steps the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineChoice {
    /// Whichever is fastest as the pattern evolves: HashLife, the CPU, or a hardware GPU.
    #[default]
    Auto,
    /// The compute shader, even on a software adapter.
    Gpu,
    /// The bit-sliced engine.
    Cpu,
    /// The plain, slow stepper that the others are tested against.
    Reference,
    /// For patterns that repeat themselves in space or time, on the open plane.
    HashLife,
}

/// The hardware that a [`Context`](super::Context) may use. Start from the default, and set what matters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngineOptions {
    /// The engine to step on.
    pub engine: EngineChoice,
    /// A graphics adapter, by its index in [`adapters`] or a part of its name. With
    /// one, [`EngineChoice::Auto`] means the GPU.
    pub adapter: Option<String>,
    /// The threads of the CPU engine and of HashLife. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The most bytes for engines, copies, caches, readers and writers together. By default, all
    /// simulators of the process share three quarters of the machine's memory.
    pub max_memory: Option<u64>,
    /// About how far the cells will be stepped. It lets [`EngineChoice::Auto`] make a large soup on a
    /// card, and not move it there later.
    pub expected_generations: u64,
    /// Runs the GPU engine as on a card of this make, whatever the adapter is.
    pub vendor: Option<Vendor>,
}

impl EngineOptions {
    /// Whether the user has said anything that only makes sense for the GPU engine.
    pub fn names_a_gpu(&self) -> bool {
        self.adapter.is_some() || self.vendor.is_some()
    }
}

/// Describes each graphics adapter that can run the GPU engine.
pub fn adapters() -> Vec<String> {
    lifescope_graphics::gpu::all_adapters()
        .iter()
        .map(|adapter| lifescope_graphics::gpu::describe(&adapter.get_info()))
        .collect()
}
