//! Follows the density of a soup on the GPU, and draws the ash in the terminal.
//!
//!     cargo run --release --example soup_decay

use lifescope::{EngineChoice, EngineOptions, Rect, Simulator, Source};

const SIDE: u64 = 1024;

fn main() -> lifescope::Result<()> {
    let mut options = EngineOptions::default();
    options.engine = EngineChoice::Gpu;
    let mut soup = Simulator::load(&Source::soup(0.5, 1).with_size(SIDE, SIDE), &options)?;
    println!("On {}", soup.hardware());

    for sample in soup.step_counting(2400, 240)? {
        let density = sample.population as f64 / (SIDE * SIDE) as f64;
        println!("generation {:4}: {:5.2}% alive", sample.generation, 100.0 * density);
    }

    let picture = soup.picture(Rect::centred(256, 64), 64)?;
    let shade = |&density: &u8| match density {
        0 => ' ',
        1..48 => '.',
        _ => 'o',
    };
    for row in picture.pixels.chunks(picture.width as usize) {
        println!("{}", String::from_iter(row.iter().map(shade)));
    }
    Ok(())
}
