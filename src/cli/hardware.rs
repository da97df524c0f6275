//! Turns the arguments about hardware into the engine's options.

use super::arguments::{Hardware, Resources};
use crate::engine::gpu::Variant;
use crate::engine::{EngineChoice, EngineOptions};

impl Hardware {
    pub fn options(&self) -> EngineOptions {
        EngineOptions {
            adapter: self.adapter.clone(),
            threads: self.threads,
            variant: self.vendor.map(|vendor| Variant::for_card(vendor.into())),
            ..EngineOptions::default()
        }
    }
}

impl Resources {
    pub fn options(&self, engine: EngineChoice, expected_generations: u64) -> EngineOptions {
        EngineOptions { engine, expected_generations, max_memory: self.max_memory, ..self.hardware.options() }
    }
}
