//! Steps a pattern file with a progress display, and saves it in another format.
//!
//!     cargo run --release --example convert INPUT OUTPUT [GENERATIONS]

use std::error::Error;
use std::ops::ControlFlow;

use lifescope::{EngineOptions, Simulator, Source};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, output, rest @ ..] = &arguments[..] else {
        return Err("usage: convert INPUT OUTPUT [GENERATIONS]".into());
    };
    let generations: u64 = rest.first().map_or(Ok(0), |text| text.parse())?;

    let mut pattern = Simulator::load(&Source::file(input), &EngineOptions::default())?;
    pattern.step_with_progress(generations, &mut |share| {
        eprint!("{:3.0}%\r", 100.0 * share);
        ControlFlow::Continue(())
    })?;
    pattern.save(output)?;

    for notice in pattern.take_notices() {
        eprintln!("{notice}");
    }
    println!("{} cells in generation {}", pattern.census()?.population, pattern.generation());
    Ok(())
}
