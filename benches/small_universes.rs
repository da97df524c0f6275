//! Makes 10,000 different collisions of a glider with a block, steps each 256 generations, and counts its cells.
//! Then times the collision finder.

use std::time::Instant;

use lifescope::{Context, EngineOptions, Pattern, Point, Source};
use lifescope_core::grid::{PasteMode, Turn};
use lifescope_simulator::edit::{Stamp, Stencil};

const COLLISIONS: i64 = 10_000;

fn main() -> lifescope::Result<()> {
    let context = Context::new(&EngineOptions::default());
    let glider = Pattern::preset("glider")?;
    let block = Pattern::preset("block")?;
    for generations in [0, 256] {
        let started = Instant::now();
        let mut population = 0;
        for index in 0..COLLISIONS {
            let mut collision = context.load(&Source::empty())?;
            collision.insert(glider.cells(), Point::new(0, 0))?;
            collision.insert(block.cells(), Point::new(5 + index % 100, 5 + index / 100))?;
            collision.step(generations)?;
            population += collision.census()?.population;
        }
        let microseconds = started.elapsed().as_secs_f64() * 1e6 / COLLISIONS as f64;
        println!("{generations} generations: {microseconds:.1} µs each, and {population} cells in all");
    }
    let mut target = context.load(&Source::preset("glider")?)?;
    let stencil =
        Stencil::around(&glider.cells().clone().into())?.expect("a glider has cells").turned(Turn::LeftRight)?;
    let started = Instant::now();
    let found = target.collisions_around(&Stamp { stencil, at: Point::new(9, 0), mode: PasteMode::Or })?;
    println!(
        "The finder tried {} places, of which {} hit, in {:.0?}",
        found.tried,
        found.hits.len(),
        started.elapsed()
    );
    Ok(())
}
