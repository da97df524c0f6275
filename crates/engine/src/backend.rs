//! The choice of engine and the resources that it may use.

use std::num::NonZeroUsize;
use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::grid::Topology;
use lifescope_core::memory::{MemoryBudget, Reservation};
use lifescope_core::platform::clock::Clock;
use lifescope_core::platform::machine::{available_memory, processor_name};
use lifescope_core::platform::parallel::{ThreadPools, Threads};
use lifescope_core::platform::threads::block_on;
use lifescope_core::rule::{Effort, Rule};
use lifescope_graphics::gpu::{self, Gpu};

use super::AnyEngine;
use super::cpu::{CpuOptions, CpuStore};
use super::gpu::{GpuStore, SoupRunner, TuningFile, Variant};
use super::hashlife::{HashLife, HashLifeOptions};
use super::reference::Reference;
use super::small::Small;
use super::tiled::{Tiled, TiledOptions};
use crate::gpu::{SoupCapacity, SoupSearch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineKind {
    Gpu,
    Cpu,
    HashLife,
    Reference,
}

impl EngineKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::HashLife => "hashlife",
            Self::Reference => "reference",
        }
    }
}

#[derive(Clone)]
enum Choice {
    Gpu(Arc<Gpu>, Variant),
    Cpu,
    HashLife,
    Reference,
}

/// Which engine a [`Universe`](super::Universe) runs on. Clones share the device and the threads.
#[derive(Clone)]
pub struct Backend {
    choice: Choice,
    /// A universe may change to this engine by itself. Of the two, one is HashLife.
    alternative: Option<Choice>,
    cpu: CpuOptions,
    pools: ThreadPools,
    memory: MemoryBudget,
    sleeps: bool,
    /// Whether the CPU engine holds a small pattern in a way of its own, and not in tiles.
    starts_small: bool,
    /// How hard to look for circuits before the first generation.
    first_effort: Effort,
    clock: Clock,
}

impl Backend {
    /// The compute shader, on the best adapter or on one chosen by its index or a part of its name.
    pub fn gpu(adapter: Option<&str>) -> Result<Self> {
        Self::on_adapter(&gpu::find_adapter(adapter)?)
    }

    /// The bit-sliced engine on all cores, with the widest vectors that the processor has.
    pub fn cpu() -> Self {
        Self::with(Choice::Cpu)
    }

    /// HashLife on all cores, for patterns that repeat themselves in space or time. It runs only the open plane,
    /// and no Larger than Life rule.
    pub fn hashlife() -> Self {
        Self::with(Choice::HashLife)
    }

    /// The plain, slow stepper that the others are tested against.
    pub fn reference() -> Self {
        Self::with(Choice::Reference)
    }

    /// Gives the CPU engine and HashLife this many threads, which are not those of the backend before.
    #[must_use]
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Self {
        self.cpu.threads = threads;
        self.pools = ThreadPools::default();
        self
    }

    /// Limits the memory of all universes on this backend and its clones together. By default, all universes of the
    /// process share three quarters of the machine's.
    #[must_use]
    pub fn with_max_memory(self, bytes: u64) -> Self {
        self.with_memory(&MemoryBudget::new(bytes))
    }

    pub fn with_memory(self, memory: &MemoryBudget) -> Self {
        Self { memory: memory.clone(), ..self }
    }

    /// With the variant that was tuned for the adapter, or else its default.
    pub fn on_adapter(adapter: &wgpu::Adapter) -> Result<Self> {
        let gpu = Arc::new(Gpu::open(adapter)?);
        let tuned = TuningFile::find().ok().and_then(|file| file.variant_for(&gpu.info));
        let variant = tuned.unwrap_or_else(|| Variant::default_for(&gpu.info));
        Ok(Self::on_gpu(gpu, variant))
    }

    pub fn on_gpu(gpu: Arc<Gpu>, variant: Variant) -> Self {
        Self::with(Choice::Gpu(gpu, variant))
    }

    /// Sets the kernel of the GPU engine. Other engines ignore it.
    pub fn with_variant(mut self, variant: Variant) -> Self {
        if let Choice::Gpu(_, chosen) = &mut self.choice {
            *chosen = variant;
        }
        self
    }

    /// Sets the clock that engines size their work by.
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    pub fn with_cpu_options(self, cpu: CpuOptions) -> Self {
        Self { cpu, ..self }
    }

    /// Lets a universe on this dense engine change to HashLife and back, whenever that is quicker.
    pub fn automatic(self) -> Self {
        Self { alternative: Some(Choice::HashLife), ..self }
    }

    pub fn is_automatic(&self) -> bool {
        self.alternative.is_some()
    }

    /// Returns the backend on which the two engines of an automatic one have changed places.
    pub(super) fn swapped(&self) -> Option<Self> {
        let choice = self.alternative.clone()?;
        Some(Self { choice, alternative: Some(self.choice.clone()), ..self.clone() })
    }

    /// Returns the same engine, from which a universe does not change by itself.
    pub fn pinned(&self) -> Self {
        Self { alternative: None, ..self.clone() }
    }

    /// Makes the CPU the alternative to HashLife, in place of a GPU that has failed.
    pub(super) fn give_up_alternative_gpu(&mut self) {
        if let Some(alternative @ Choice::Gpu(..)) = &mut self.alternative {
            *alternative = Choice::Cpu;
        }
    }

    /// Tells whether a universe is on a GPU, or may move to one by itself.
    pub fn may_use_a_gpu(&self) -> bool {
        matches!(self.choice, Choice::Gpu(..)) || matches!(self.alternative, Some(Choice::Gpu(..)))
    }

    pub fn memory(&self) -> &MemoryBudget {
        &self.memory
    }

    /// Makes the reservation in which the engine holds its cells.
    pub(super) fn memory_for_cells(&self) -> Reservation {
        match self.device().filter(|_| self.memory.is_default()).map(|gpu| gpu.info.device_type) {
            // The card's own memory is limited by its driver.
            Some(wgpu::DeviceType::DiscreteGpu) => MemoryBudget::new(u64::MAX).reservation(),
            // Systems let an integrated GPU have half of the memory.
            Some(wgpu::DeviceType::IntegratedGpu) => self.memory.reservation().at_most(available_memory() / 2),
            _ => self.memory.reservation(),
        }
    }

    /// Returns the CPU engine and HashLife to change between, with the same threads and memory.
    pub fn on_auto(&self) -> Self {
        Self { choice: Choice::Cpu, ..self.clone() }.automatic()
    }

    /// Returns HashLife, with the same threads and memory.
    pub fn as_hashlife(&self) -> Self {
        Self { choice: Choice::HashLife, alternative: None, ..self.clone() }
    }

    /// Returns this engine with the threads, the memory and the clock of `other`.
    pub fn with_resources_of(self, other: &Self) -> Self {
        Self { choice: self.choice, alternative: self.alternative, ..other.clone() }
    }

    /// Computes every cell of a bounded grid in every generation, as a benchmark must.
    pub fn without_sleep(self) -> Self {
        Self { sleeps: false, ..self }
    }

    /// Has the CPU engine hold even a small pattern in tiles.
    pub fn with_tiles_only(self) -> Self {
        Self { starts_small: false, ..self }
    }

    /// Waits for the best circuits before the first generation, as a benchmark must.
    pub fn with_best_circuits(self) -> Self {
        Self { first_effort: Effort::Thorough, ..self }
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn kind(&self) -> EngineKind {
        match self.choice {
            Choice::Gpu(..) => EngineKind::Gpu,
            Choice::Cpu => EngineKind::Cpu,
            Choice::HashLife => EngineKind::HashLife,
            Choice::Reference => EngineKind::Reference,
        }
    }

    pub fn device(&self) -> Option<&Arc<Gpu>> {
        match &self.choice {
            Choice::Gpu(gpu, _) => Some(gpu),
            _ => None,
        }
    }

    /// The threads and instructions that its work on the CPU uses.
    pub fn cpu_options(&self) -> CpuOptions {
        self.cpu
    }

    pub fn threads(&self) -> Result<Threads> {
        self.pools.get(self.cpu.threads)
    }

    /// Returns its device and the kernel for that, if it is the GPU engine.
    pub(crate) fn card(&self) -> Option<(&Arc<Gpu>, Variant)> {
        if let Choice::Gpu(gpu, variant) = &self.choice { Some((gpu, *variant)) } else { None }
    }

    /// Returns what runs a search of so many soups on its GPU, if it has one.
    pub async fn soup_runner(&self, search: SoupSearch<'_>, soups: u64) -> Result<Option<SoupRunner>> {
        let Choice::Gpu(gpu, variant) = &self.choice else { return Ok(None) };
        let memory = self.memory_for_cells();
        let capacity = SoupCapacity::fitting(gpu, *variant, soups, memory.room() / 2);
        SoupRunner::new(gpu.clone(), *variant, search, capacity, memory, self.clock().clone()).await.map(Some)
    }

    /// Fails if its device has. A device that is left idle does not learn that it is lost, so this gives it work.
    pub fn probe(&self) -> Result<()> {
        self.device().map_or(Ok(()), |gpu| block_on(gpu.finish(gpu.encoder())))
    }

    /// The adapter or the processor that does the work.
    pub fn hardware(&self) -> String {
        self.device().map_or_else(|| processor_name().to_owned(), |gpu| gpu::describe(&gpu.info))
    }

    pub(super) async fn build(&self, topology: Topology, rule: &Rule) -> Result<AnyEngine> {
        let mut memory = self.memory_for_cells();
        if topology == Topology::OPEN && self.kind() != EngineKind::HashLife && self.is_automatic() {
            // Tiles that run out of memory hand over to HashLife, which needs room beside them.
            memory.leave(self.memory.limit() / 8);
        }
        if let Some(rule) = rule.as_square().filter(|rule| rule.states() == 2)
            && self.kind() == EngineKind::Cpu
            && topology == Topology::OPEN
            && self.starts_small
        {
            return Ok(AnyEngine::Small(Box::new(Small::new(
                self.cpu.isa,
                rule,
                self.first_effort,
                memory,
                self.clock.clone(),
            ))));
        }
        let options = TiledOptions { memory, sleeps: self.sleeps, clock: self.clock.clone() };
        // The tiles know nothing of twisted edges, for which the universe fills a border.
        let tiled = if topology.is_twisted() { topology.with_border() } else { topology };
        Ok(match &self.choice {
            Choice::Gpu(gpu, variant) => {
                let store = GpuStore::new(gpu.clone(), *variant, rule, self.first_effort).await?;
                AnyEngine::Gpu(Box::new(Tiled::new(store, tiled, rule, options).await?))
            }
            Choice::Cpu => {
                let store = CpuStore::new(self.cpu, rule, self.first_effort, &self.memory, &self.pools)?;
                AnyEngine::Cpu(Box::new(Tiled::new(store, tiled, rule, options).await?))
            }
            Choice::HashLife => {
                let options = HashLifeOptions {
                    cpu: self.cpu,
                    memory: self.memory.clone(),
                    effort: self.first_effort,
                    clock: options.clock,
                };
                AnyEngine::HashLife(Box::new(HashLife::new(topology, rule, options)?))
            }
            Choice::Reference => {
                AnyEngine::Reference(Box::new(Reference::new(topology, rule, options.memory, options.clock)?))
            }
        })
    }

    fn with(choice: Choice) -> Self {
        Self {
            choice,
            alternative: None,
            cpu: CpuOptions::default(),
            pools: ThreadPools::default(),
            memory: MemoryBudget::default(),
            sleeps: true,
            starts_small: true,
            first_effort: Effort::Quick,
            clock: Clock::system(),
        }
    }
}
