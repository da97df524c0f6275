//! The arguments about hardware, and the engine's options that they make.

use std::num::NonZeroUsize;

use clap::Args;
use lifescope_simulator::{EngineChoice, EngineOptions, Vendor};

use super::choices::{VENDORS, one_of};
use super::values::{parse_bytes, parse_threads};

#[derive(Args)]
pub(super) struct Hardware {
    /// The graphics adapter, by its number in `lifescope adapters` or a part of its name
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Run the GPU engine as on a card of this make, whatever the adapter is
    #[arg(long, value_parser = one_of(VENDORS))]
    pub vendor: Option<Vendor>,
    /// Threads of the CPU engine and of HashLife [default: all cores]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Args)]
pub(super) struct Resources {
    #[command(flatten)]
    pub hardware: Hardware,
    /// The most memory for everything together, such as 512M or 8G [default: 3/4 of the machine's, and all of a discrete card's]
    #[arg(long, value_name = "BYTES", value_parser = parse_bytes)]
    pub max_memory: Option<u64>,
}

impl Hardware {
    pub fn options(&self) -> EngineOptions {
        let mut options = EngineOptions::default();
        options.adapter = self.adapter.clone();
        options.threads = self.threads;
        options.vendor = self.vendor;
        options
    }
}

impl Resources {
    pub fn options(&self, engine: EngineChoice, expected_generations: u64) -> EngineOptions {
        let mut options = self.hardware.options();
        options.engine = engine;
        options.expected_generations = expected_generations;
        options.max_memory = self.max_memory;
        options
    }
}
