//! Which engine the user wants, and what it may use.

use std::num::NonZeroUsize;

use lifescope_core::error::Result;
use lifescope_core::memory::MemoryBudget;

use super::Backend;
use super::gpu::Variant;

/// An engine, or leave to choose one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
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
    #[value(name = "hashlife")]
    HashLife,
}

/// The hardware that a [`Simulator`](crate::Simulator) may use. Start from the default, and set what matters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngineOptions {
    /// The engine to step on.
    pub engine: EngineChoice,
    /// A graphics adapter, by its index in [`adapters`](crate::adapters) or a part of its name. With
    /// one, [`EngineChoice::Auto`] means the GPU.
    pub adapter: Option<String>,
    /// The threads of the CPU engine and of HashLife. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The most bytes for the simulator's engines, copies, caches, readers and writers together. By default, all
    /// simulators of the process share three quarters of the machine's memory.
    pub max_memory: Option<u64>,
    /// About how far the cells will be stepped. It lets [`EngineChoice::Auto`] make a large soup on a
    /// card, and not move it there later.
    pub expected_generations: u64,
    /// A kernel to use in place of the adapter's own.
    pub variant: Option<Variant>,
}

impl EngineOptions {
    /// Whether the user has said anything that only makes sense for the GPU engine.
    pub fn names_a_gpu(&self) -> bool {
        self.adapter.is_some() || self.variant.is_some()
    }

    /// Here [`EngineChoice::Auto`] takes any card, however little there is to do.
    pub fn backend(&self, engine: EngineChoice) -> Result<Backend> {
        let backend = match engine {
            EngineChoice::Auto if !self.names_a_gpu() => Backend::auto(),
            EngineChoice::Auto | EngineChoice::Gpu => Backend::gpu(self.adapter.as_deref())?.with_variant(self.variant),
            EngineChoice::Cpu => Backend::cpu(),
            EngineChoice::HashLife => Backend::hashlife(),
            EngineChoice::Reference => Backend::reference(),
        };
        Ok(backend.limited(self.threads, &MemoryBudget::of(self.max_memory)))
    }
}

/// Describes each graphics adapter that can run the GPU engine.
pub fn adapters() -> Vec<String> {
    lifescope_graphics::gpu::all_adapters()
        .iter()
        .map(|adapter| lifescope_graphics::gpu::describe(&adapter.get_info()))
        .collect()
}
