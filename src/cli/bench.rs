//! `lifescope bench`: compares the engines, or tunes the kernel.

use lifescope_core::error::Result;
use lifescope_engine::EngineChoice;
use lifescope_engine::gpu::TuningFile;
use lifescope_graphics::gpu::{self, Gpu};
use lifescope_simulator::bench::{Plan, Tuning};

use super::arguments::BenchArguments;
use super::output::{json_line, print};
use super::progress::with_progress;

pub(super) fn bench(arguments: BenchArguments) -> Result<()> {
    let BenchArguments { size, rule, json, markdown, tune, hardware } = arguments;
    if tune {
        return tune_kernel(hardware.adapter.as_deref());
    }
    let options = hardware.options();
    let gpu = options.backend(EngineChoice::Gpu);
    let mut plan = Plan::new(if options.names_a_gpu() { Ok(gpu?) } else { gpu });
    plan.rule = rule;
    plan.threads = hardware.threads.unwrap_or(plan.threads);
    if size.is_empty() {
        plan.add_size_that_fills_the_card();
    } else {
        plan.sizes = size;
    }
    let report = with_progress("Timing", |on_progress| plan.run(on_progress, |_| {}))?;
    if json {
        print(&json_line(report.to_json()))
    } else if markdown {
        print(&report.to_markdown())
    } else {
        print(&report.to_string())
    }
}

fn tune_kernel(adapter: Option<&str>) -> Result<()> {
    let file = TuningFile::find()?;
    let gpu = Gpu::open(&gpu::find_adapter(adapter)?)?.into();
    let tuning = with_progress("Tuning", |on_progress| Tuning::measure(&gpu, on_progress))?;
    file.store(&gpu.info, tuning.best)?;
    print(&format!("{tuning}\nThe marked kernel is stored in {}. Delete that to go back.\n", file.path().display()))
}
