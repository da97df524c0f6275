//! The library as other programs use it. These need none of the crate's features.

mod batch;
mod context;
mod editing;
mod simulator;
mod values;

use lifescope::{EngineOptions, Simulator, Source};

fn load(source: &Source) -> Simulator {
    Simulator::load(source, &EngineOptions::default()).unwrap()
}
