//! The choice of engine and the resources that it may use.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::AnyEngine;
use super::cpu::{CpuOptions, CpuStore};
use super::gpu::{GpuStore, TuningFile, Variant};
use super::machine::{default_memory_limit, processor_name};
use super::reference::Reference;
use super::tiled::{Tiled, TiledOptions};
use crate::clock::Clock;
use crate::error::Result;
use crate::gpu::{self, Gpu};
use crate::grid::Topology;
use crate::rule::{Effort, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EngineKind {
    Gpu,
    Cpu,
    Reference,
}

impl EngineKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Reference => "reference",
        }
    }
}

#[derive(Clone)]
enum Choice {
    Gpu(Arc<Gpu>, Variant),
    Cpu(CpuOptions),
    Reference,
}

/// Which engine a [`Universe`](super::Universe) runs on. Clones share one GPU device.
#[derive(Clone)]
pub struct Backend {
    choice: Choice,
    max_memory: Option<u64>,
    sleeps: bool,
    /// How hard to look for circuits before the first generation.
    first_effort: Effort,
    clock: Clock,
}

impl Backend {
    /// A hardware GPU if there is one, else the CPU.
    pub fn auto() -> Self {
        Self::card().unwrap_or_else(Self::cpu)
    }

    /// The compute shader, on the best adapter or on one chosen by its index or a part of its name.
    pub fn gpu(adapter: Option<&str>) -> Result<Self> {
        Self::on_adapter(&gpu::find_adapter(adapter)?)
    }

    /// The bit-sliced engine on all cores, with the widest vectors that the processor has.
    pub fn cpu() -> Self {
        Self::on_cpu(CpuOptions::default())
    }

    /// The plain, slow stepper that the others are tested against.
    pub fn reference() -> Self {
        Self::with(Choice::Reference)
    }

    /// Sets the number of threads of the CPU engine. Other engines ignore it.
    #[must_use]
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Self {
        if let Choice::Cpu(options) = &mut self.choice {
            options.threads = threads;
        }
        self
    }

    /// Limits the memory for cells. The default is three quarters of the machine's, half on an integrated
    /// GPU, or all that a discrete card will give.
    #[must_use]
    pub fn with_max_memory(self, bytes: u64) -> Self {
        Self { max_memory: Some(bytes), ..self }
    }

    /// The best adapter, if it is hardware and opens.
    pub(crate) fn card() -> Option<Self> {
        let adapter = gpu::find_adapter(None).ok()?;
        if gpu::is_software(&adapter.get_info()) { None } else { Self::on_adapter(&adapter).ok() }
    }

    /// With the variant that was tuned for the adapter, or else its default.
    pub(crate) fn on_adapter(adapter: &wgpu::Adapter) -> Result<Self> {
        let gpu = Arc::new(Gpu::open(adapter)?);
        let tuned = TuningFile::find().ok().and_then(|file| file.variant_for(&gpu.info));
        let variant = tuned.unwrap_or_else(|| Variant::default_for(&gpu.info));
        Ok(Self::on_gpu(gpu, variant))
    }

    pub(crate) fn on_gpu(gpu: Arc<Gpu>, variant: Variant) -> Self {
        Self::with(Choice::Gpu(gpu, variant))
    }

    /// Sets the kernel of the GPU engine, if one is given. Other engines ignore it.
    pub(crate) fn with_variant(mut self, variant: Option<Variant>) -> Self {
        if let (Choice::Gpu(_, chosen), Some(variant)) = (&mut self.choice, variant) {
            *chosen = variant;
        }
        self
    }

    /// Sets the clock that engines size their work by.
    pub(crate) fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    pub(crate) fn on_cpu(options: CpuOptions) -> Self {
        Self::with(Choice::Cpu(options))
    }

    /// Applies whichever limits the user has set.
    pub(crate) fn limited(self, threads: Option<NonZeroUsize>, max_memory: Option<u64>) -> Self {
        let backend = Self { max_memory, ..self };
        match threads {
            Some(threads) => backend.with_threads(threads),
            None => backend,
        }
    }

    /// Computes every cell of a bounded grid in every generation, as a benchmark must.
    pub(crate) fn without_sleep(self) -> Self {
        Self { sleeps: false, ..self }
    }

    /// Waits for the best circuits before the first generation, as a benchmark must.
    pub(crate) fn with_best_circuits(self) -> Self {
        Self { first_effort: Effort::Thorough, ..self }
    }

    pub(crate) fn has_memory_limit(&self) -> bool {
        self.max_memory.is_some()
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.clock
    }

    pub(crate) fn kind(&self) -> EngineKind {
        match self.choice {
            Choice::Gpu(..) => EngineKind::Gpu,
            Choice::Cpu(_) => EngineKind::Cpu,
            Choice::Reference => EngineKind::Reference,
        }
    }

    pub(crate) fn device(&self) -> Option<&Arc<Gpu>> {
        match &self.choice {
            Choice::Gpu(gpu, _) => Some(gpu),
            _ => None,
        }
    }

    /// Fails if its device has. A device that is left idle does not learn that it is lost, so this gives it work.
    pub(crate) fn probe(&self) -> Result<()> {
        self.device().map_or(Ok(()), |gpu| pollster::block_on(gpu.finish(gpu.encoder())))
    }

    /// The adapter or the processor that does the work.
    pub(crate) fn hardware(&self) -> String {
        self.device().map_or_else(|| processor_name().to_owned(), |gpu| gpu::describe(&gpu.info))
    }

    pub(super) async fn build(&self, topology: Topology, rule: &Rule) -> Result<AnyEngine> {
        let adapter = self.device().map(|gpu| gpu.info.device_type);
        let memory = self.max_memory.unwrap_or_else(|| default_memory_limit(adapter));
        let options = TiledOptions { max_memory: memory, sleeps: self.sleeps, clock: self.clock.clone() };
        Ok(match &self.choice {
            Choice::Gpu(gpu, variant) => {
                let store = GpuStore::new(gpu.clone(), *variant, rule, self.first_effort).await?;
                AnyEngine::Gpu(Box::new(Tiled::new(store, topology, rule, options).await?))
            }
            Choice::Cpu(cpu) => {
                let store = CpuStore::new(*cpu, rule, self.first_effort)?;
                AnyEngine::Cpu(Box::new(Tiled::new(store, topology, rule, options).await?))
            }
            Choice::Reference => AnyEngine::Reference(Box::new(Reference::new(topology, rule, memory, options.clock))),
        })
    }

    fn with(choice: Choice) -> Self {
        Self { choice, max_memory: None, sleeps: true, first_effort: Effort::Quick, clock: Clock::system() }
    }
}
