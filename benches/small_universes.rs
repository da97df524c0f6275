//! Makes 10,000 different collisions of a glider with a block, steps each 256 generations, and counts its cells.

use std::time::Instant;

use lifescope::{Context, EngineOptions, Pattern, Point, Source};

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
    Ok(())
}
