//! Fires a glider at a block along every lane that comes near it, and tells what becomes of each.
//!
//!     cargo run --release --example glider_collisions

use lifescope::{EngineOptions, Pattern, Point, Simulator, Source};

const PATIENCE: u64 = 2000;

fn main() -> lifescope::Result<()> {
    let glider = Pattern::preset("glider")?;
    let block = Pattern::preset("block")?;
    for lane in -7..=7 {
        let mut collision = Simulator::load(&Source::empty(), &EngineOptions::default())?;
        collision.insert(glider.cells(), Point::new(lane, 0))?;
        collision.insert(block.cells(), Point::new(12, 12))?;
        match collision.identify(PATIENCE)? {
            Some(verdict) => println!("Lane {lane:2}: {verdict}"),
            None => println!("Lane {lane:2}: Still busy after {PATIENCE} generations."),
        }
    }
    Ok(())
}
