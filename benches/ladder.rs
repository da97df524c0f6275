//! The workloads of `lifescope bench` under divan. An item is one cell update.
//!
//! The shader rungs run on the default adapter, which may be a software one: see `lifescope adapters`.

use divan::Bencher;
use divan::counter::ItemsCount;
use lifescope::{Context, EngineOptions};
use lifescope_simulator::bench::{DEFAULT_SIZES, Plan, Rung};

fn main() {
    divan::main();
}

fn time(bencher: Bencher, rung: Rung, side: u64) {
    let plan = Plan::new(&Context::new(&EngineOptions::default()));
    let Some(mut contender) = plan.contender(rung, [side, side]).expect("the grid fits") else { return };
    let updates: u64 = if matches!(rung, Rung::Reference | Rung::GpuBaseline) { 1 << 24 } else { 1 << 33 };
    let generations = (updates / (side * side)).next_multiple_of(contender.stride());
    contender.restart(generations).expect("the soup fills");
    let updates = ItemsCount::new(side * side * generations);
    bencher.counter(updates).bench_local(|| contender.advance(generations).expect("the soup steps"));
}

macro_rules! rungs {
    ($($name:ident: $rung:ident),*) => {$(
        #[divan::bench(args = DEFAULT_SIZES.map(|[side, _]| side), sample_count = 10, sample_size = 1)]
        fn $name(bencher: Bencher, side: u64) {
            time(bencher, Rung::$rung, side);
        }
    )*};
}
rungs!(reference: Reference, cpu_single: CpuSingle, cpu: Cpu, shader_baseline: GpuBaseline, shader_tuned: Gpu);
