//! `lifescope bench`: compares the engines, or tunes the kernel.

use lifescope_core::error::Result;
use lifescope_simulator::bench::{Plan, Tuning};

use super::arguments::BenchArguments;
use super::output::{json_line, print};
use super::progress::{context_for, with_progress};

pub(super) fn bench(arguments: BenchArguments) -> Result<()> {
    let BenchArguments { size, rule, json, markdown, tune, hardware } = arguments;
    let context = context_for(&hardware.options());
    if tune {
        return print(&with_progress("Tuning", || Tuning::measure_and_store(&context))?.to_string());
    }
    // The GPU may sit the race out, unless the user has asked for it.
    if context.options().names_a_gpu() {
        context.device()?;
    }
    let mut plan = Plan::new(&context);
    plan.rule = rule;
    if size.is_empty() {
        plan.add_size_that_fills_the_card();
        plan.times_other_work = true;
    } else {
        plan.sizes = size;
    }
    let report = with_progress("Timing", || plan.run(|_| {}))?;
    if json {
        print(&json_line(report.to_json()))
    } else if markdown {
        print(&report.to_markdown())
    } else {
        print(&report.to_string())
    }
}
