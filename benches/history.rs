//! What keeping a history costs a run at full speed. The target is at most 10%.

use std::time::Duration;

use lifescope::Backend;
use lifescope_simulator::bench::share_for_checkpoints;

fn main() -> lifescope::Result<()> {
    for backend in [Ok(Backend::cpu()), Backend::gpu(None)].into_iter().flatten() {
        for side in [1024, 4096, 16384] {
            println!("{}", share_for_checkpoints(&backend, side, Duration::from_secs(10))?);
        }
    }
    Ok(())
}
