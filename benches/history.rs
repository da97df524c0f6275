//! What keeping a history costs a run at full speed. The target is at most 10%.

use std::time::Duration;

use lifescope::{Context, EngineChoice, EngineOptions};
use lifescope_simulator::bench::share_for_checkpoints;

fn main() -> lifescope::Result<()> {
    let context = Context::new(&EngineOptions::default());
    let gpu = context.device().is_ok().then_some(EngineChoice::Gpu);
    for engine in std::iter::once(EngineChoice::Cpu).chain(gpu) {
        let context = context.clone().with_engine(engine);
        for side in [1024, 4096, 16384] {
            println!("{}", share_for_checkpoints(&context, side, Duration::from_secs(10))?);
        }
    }
    Ok(())
}
