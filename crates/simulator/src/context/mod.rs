//! What simulators, searches and sweeps share: the threads, the graphics device, the memory budget and the progress.

mod engine_choice;
mod options;
mod payoff;
mod shared_gpu;

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use engine_choice::CardUse;
use lifescope_core::error::Result;
use lifescope_core::memory::{MemoryBudget, Reservation};
use lifescope_core::progress::Progress;
use lifescope_core::rule::Rule;
use lifescope_engine::Backend;
use lifescope_engine::gpu::{Variant, Vendor};
use lifescope_graphics::gpu::{Gpu, can_compute, failure, find_adapter, is_software};
pub use options::{EngineChoice, EngineOptions, adapters};
use shared_gpu::SharedGpu;
use wgpu::Adapter;

/// Returns the WGSL with which a card of this make steps `rule`.
pub fn step_shader(vendor: Vendor, rule: &Rule) -> String {
    lifescope_engine::gpu::step_shader(Variant::for_card(vendor), rule)
}

/// The hardware on which work is done. Clones share it, and so do all simulators that are loaded from them.
///
/// Making one costs nothing. Threads start, and the device opens, when they are first needed.
#[derive(Clone)]
pub struct Context {
    options: EngineOptions,
    /// Every engine takes its threads, memory and clock from this one.
    cpu: Backend,
    gpu: SharedGpu,
    /// WebGL can draw, but cannot step.
    can_compute: bool,
    card_use: CardUse,
    /// The memory of the graphics drivers, once they are loaded.
    drivers: Arc<Mutex<Reservation>>,
    progress: Progress,
}

impl Context {
    /// Makes a context with a [`Progress`] of its own.
    pub fn new(options: &EngineOptions) -> Self {
        let memory = MemoryBudget::of(options.max_memory);
        let cpu = Backend::cpu().with_memory(&memory);
        let wanted = options.adapter.clone();
        Self {
            options: options.clone(),
            cpu: options.threads.map_or(cpu.clone(), |threads| cpu.with_threads(threads)),
            gpu: SharedGpu::new(move || find_adapter(wanted.as_deref())),
            can_compute: true,
            card_use: if options.names_a_gpu() { CardUse::Always } else { CardUse::WhenItPays },
            drivers: Arc::new(Mutex::new(memory.reservation())),
            progress: Progress::default(),
        }
    }

    /// Makes one for a window that is drawn on `adapter`. `find_again` gives the same adapter for another device.
    #[doc(hidden)]
    pub fn for_window(
        options: &EngineOptions,
        adapter: &Adapter,
        find_again: impl Fn() -> Result<Adapter> + Send + Sync + 'static,
    ) -> Self {
        let can_compute = can_compute(adapter);
        let is_card = can_compute && (!is_software(&adapter.get_info()) || options.vendor.is_some());
        let card_use = if is_card { CardUse::FromTheStart } else { CardUse::Never };
        Self { gpu: SharedGpu::new(find_again), can_compute, card_use, ..Self::new(options) }
    }

    /// Makes all work on this context report to `progress`, and end when that is cancelled.
    #[must_use]
    pub fn with_progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Changes the engine that later work starts on.
    #[must_use]
    pub fn with_engine(mut self, engine: EngineChoice) -> Self {
        self.options.engine = engine;
        self
    }

    /// Takes threads of its own, which leave one core free unless the options give their number.
    #[must_use]
    pub fn in_background(self) -> Self {
        let all_but_one = NonZeroUsize::new(self.threads().get() - 1).unwrap_or(NonZeroUsize::MIN);
        Self { cpu: self.cpu.with_threads(self.options.threads.unwrap_or(all_but_one)), ..self }
    }

    /// The options that it was made with.
    pub fn options(&self) -> &EngineOptions {
        &self.options
    }

    /// What its work reports to.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The number of threads that step on the CPU.
    pub fn threads(&self) -> NonZeroUsize {
        self.cpu.cpu_options().threads
    }

    /// Opens the device, if it is not open yet.
    #[doc(hidden)]
    pub fn device(&self) -> Result<Arc<Gpu>> {
        Ok(self.gpu.backend()?.device().expect("a GPU backend has a device").clone())
    }

    pub(crate) fn cpu(&self) -> &Backend {
        &self.cpu
    }

    pub(crate) fn gpu(&self) -> Result<Backend> {
        if !self.can_compute {
            return Err(failure("this browser has no WebGPU"));
        }
        let gpu = self.gpu.backend()?.with_resources_of(&self.cpu);
        Ok(self.options.vendor.map_or(gpu.clone(), |vendor| gpu.with_variant(Variant::for_card(vendor))))
    }

    pub(crate) fn release_failed_device(&self) {
        self.gpu.release_if_failed();
    }

    #[cfg(test)]
    pub(crate) fn taking_any_adapter_for_a_card(mut self) -> Self {
        self.gpu.is_card = |_| true;
        self
    }

    #[cfg(test)]
    pub(crate) fn with_clock(self, clock: lifescope_core::platform::clock::Clock) -> Self {
        Self { cpu: self.cpu.with_clock(clock), ..self }
    }
}
