//! Times one thread of the CPU engine with each instruction set that the processor has.

use std::num::NonZeroUsize;

use lifescope_core::error::Result;
use lifescope_core::rule::Rule;
use lifescope_engine::Backend;
use lifescope_engine::cpu::{CpuOptions, Isa};

use super::{EngineContender, Rung, measure};

/// Returns the name of each instruction set, widest first, with its cell updates a second on the ladder's soup.
pub fn rates_by_instruction_set(size: [u64; 2]) -> Result<Vec<(&'static str, f64)>> {
    let mut witness = EngineContender::new(Backend::cpu(), size, &Rule::LIFE)?;
    let mut rates = Vec::new();
    for isa in Isa::available() {
        let backend = Backend::cpu().with_cpu_options(CpuOptions { threads: NonZeroUsize::MIN, isa });
        let mut contender = EngineContender::new(backend, size, &Rule::LIFE)?;
        let measurement = measure(Rung::CpuSingle, size, &mut contender, &mut witness, &mut || Ok(()))?;
        rates.push((isa.name(), measurement.median));
    }
    Ok(rates)
}
