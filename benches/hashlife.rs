//! The workloads of `hashlife.txt`, loading included. They are files of Golly's collection (Debian: golly).
//!
//! `scripts/race whole` times the same beside `bgolly`.

use std::num::NonZeroUsize;
use std::path::Path;

use lifescope::{EngineChoice, EngineOptions, Simulator, Source};

const PATTERNS: &str = "/usr/share/golly/Patterns";

fn main() {
    divan::main();
}

fn workloads() -> impl Iterator<Item = &'static str> {
    include_str!("hashlife.txt").lines()
}

fn run(workload: &str, engine: EngineChoice, threads: Option<NonZeroUsize>) -> u128 {
    let (file, generations) = workload.split_once(' ').expect("a line has a file and a number");
    let mut options = EngineOptions::default();
    options.engine = engine;
    options.threads = threads;
    let source = Source::file(Path::new(PATTERNS).join(file));
    let mut simulator = Simulator::load(&source, &options).expect("Golly's patterns are installed");
    simulator.step(generations.parse().expect("the generations are a number")).expect("the pattern steps");
    simulator.census().expect("the cells are counted").population
}

#[divan::bench(args = workloads(), sample_count = 3, sample_size = 1)]
fn one_thread(workload: &str) -> u128 {
    run(workload, EngineChoice::HashLife, Some(NonZeroUsize::MIN))
}

#[divan::bench(args = workloads(), sample_count = 3, sample_size = 1)]
fn all_threads(workload: &str) -> u128 {
    run(workload, EngineChoice::HashLife, None)
}

#[divan::bench(args = workloads(), sample_count = 3, sample_size = 1)]
fn auto(workload: &str) -> u128 {
    run(workload, EngineChoice::Auto, None)
}
