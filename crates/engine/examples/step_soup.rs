//! Steps a soup on one thread, with the best circuits and nothing asleep. `scripts/check-arm` counts its instructions.

use std::error::Error;
use std::num::NonZeroUsize;

use lifescope_core::grid::{Edges, Soup, Topology};
use lifescope_core::platform::clock::Clock;
use lifescope_engine::{Backend, Universe};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [rule, generations] = &arguments[..] else { return Err("usage: step_soup RULE GENERATIONS".into()) };
    let backend = Backend::cpu().with_threads(NonZeroUsize::MIN).without_sleep().with_best_circuits();
    let torus = Topology::new(928, 1024, Edges::Wrap)?;
    let mut universe = Universe::new(&backend.with_clock(Clock::stopped()), torus, &rule.parse()?)?;
    universe.fill(&Soup::new(torus.extent(), 0.5, 1)?)?;
    Ok(universe.advance(generations.parse()?)?)
}
