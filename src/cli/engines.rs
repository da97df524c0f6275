//! Turns the options about hardware into backends.

use super::arguments::{EngineChoice, Hardware, Resources};
use super::stepping::EnginePlan;
use crate::engine::cpu::CpuOptions;
use crate::engine::gpu::Variant;
use crate::engine::{Backend, card_pays_for_soup};
use crate::error::Result;
use crate::source::Source;

impl Hardware {
    /// The kernel that `--vendor` asks for.
    pub fn variant(&self) -> Option<Variant> {
        self.vendor.map(|vendor| Variant::for_card(vendor.into()))
    }

    pub fn gpu(&self) -> Result<Backend> {
        Ok(Backend::gpu(self.adapter.as_deref())?.with_variant(self.variant()))
    }

    /// Whether the user has said anything that only makes sense for the GPU engine.
    pub fn names_a_gpu(&self) -> bool {
        self.adapter.is_some() || self.vendor.is_some()
    }
}

impl Resources {
    /// Here `auto` takes any card, however little there is to do.
    pub fn backend(&self, engine: EngineChoice) -> Result<Backend> {
        Ok(self.limit(match engine {
            EngineChoice::Auto if !self.hardware.names_a_gpu() => Backend::auto(),
            EngineChoice::Auto | EngineChoice::Gpu => self.hardware.gpu()?,
            EngineChoice::Cpu => Backend::cpu(),
            EngineChoice::Reference => Backend::reference(),
        }))
    }

    /// For stepping `source` by `generations`. Under `auto`, only a soup is known beforehand to pay
    /// for a card. Anything else starts on the CPU.
    pub fn engine_plan(&self, engine: EngineChoice, source: &Source, generations: u64) -> Result<EnginePlan> {
        let cpu = self.backend(EngineChoice::Cpu)?;
        let threads = self.hardware.threads.unwrap_or(CpuOptions::default().threads).get();
        let is_large_soup = source.soup_cells().is_some_and(|cells| card_pays_for_soup(cells, generations, threads));
        if engine != EngineChoice::Auto || self.hardware.names_a_gpu() || is_large_soup {
            return Ok(EnginePlan { first: self.backend(engine)?, cpu, card: None });
        }
        let resources = self.clone();
        let open_card = move || Backend::card().map(|card| resources.limit(card));
        Ok(EnginePlan { first: cpu.clone(), cpu, card: Some(Box::new(open_card)) })
    }

    fn limit(&self, backend: Backend) -> Backend {
        backend.limited(self.hardware.threads, self.max_memory)
    }
}
