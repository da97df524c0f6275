//! Loads a pattern, steps it on the GPU and reads it back.
//!
//!     cargo run --release --example step_on_gpu [FILE]

use lifescope::{Backend, Pattern, Point, Rect, Universe};

fn main() -> lifescope::Result<()> {
    let pattern = match std::env::args_os().nth(1) {
        Some(path) => Pattern::open(path)?,
        None => Pattern::preset("gosper-glider-gun")?,
    };
    let mut universe = Universe::new(&Backend::gpu(None)?, pattern.topology(), pattern.rule())?;
    universe.insert(pattern.cells())?;
    universe.advance(120)?;

    let census = universe.census()?;
    println!("{} cells after {} generations", census.population, universe.generation());
    let Some(bounds) = census.bounds else { return Ok(()) };
    let corner = Rect::new(bounds.left, bounds.top, bounds.width().min(78), bounds.height().min(40));
    let cells = universe.read(corner)?;
    for y in corner.top..corner.bottom {
        let symbol = |x: i64| if cells.contains(Point::new(x, y)) { 'O' } else { '.' };
        println!("{}", String::from_iter((corner.left..corner.right).map(symbol)));
    }
    Ok(())
}
