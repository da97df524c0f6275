//! Finds the fastest kernel for an adapter by timing several on a grid that fills it.

use std::fmt;

use lifescope_core::error::{Result, invalid};
use lifescope_core::rule::Basis;
use lifescope_core::text::metric;
use lifescope_engine::Backend;
use lifescope_engine::gpu::{TuningFile, Variant};
use lifescope_graphics::gpu::describe;

use super::{Plan, Rung, measure, side_that_fills};
use crate::Context;

/// A rival must win by more than the noise.
const MARGIN: f64 = 1.03;

/// Each of these alters one parameter of the kernel.
const CHANGES: [fn(&mut Variant); 9] = [
    |variant| variant.basis = Basis::TwoInput,
    |variant| variant.basis = Basis::Fused,
    |variant| variant.basis = Basis::ThreeInput,
    |variant| variant.loads_ahead = !variant.loads_ahead,
    |variant| variant.workgroup_size = if variant.workgroup_size == 32 { 64 } else { 32 },
    |variant| variant.threads *= 2,
    |variant| variant.threads *= 4,
    |variant| variant.threads = variant.threads.div_ceil(2),
    |variant| {
        // A card that gets the short kernel has a compiler that would take minutes over a deep one.
        if variant.software || variant.unrolls_warm_up {
            let [first, second, ..] = Variant::DEPTHS;
            variant.depth = if variant.depth == first { second } else { first };
        }
    },
];

pub struct Tuning {
    file: TuningFile,
    best: Variant,
    adapter: String,
    side: u64,
    /// Each variant that was tried is kept with its cell updates a second.
    trials: Vec<(Variant, f64)>,
}

impl Tuning {
    /// Later runs on this adapter use the fastest variant. It fails if any variant's cells differ from the CPU engine's.
    pub fn measure_and_store(context: &Context) -> Result<Self> {
        let file = TuningFile::find()?;
        let gpu = context.device()?;
        let default = Variant::default_for(&gpu.info);
        let side = side_that_fills(&Backend::on_gpu(gpu.clone(), default));
        let contender = |rung: Rung, variant: Variant| {
            let plan = Plan::on(context, Ok(Backend::on_gpu(gpu.clone(), variant)));
            plan.contender(rung, [side, side])?.ok_or_else(|| invalid!("the {} engine did not start", rung.key()))
        };
        let mut witness = contender(Rung::Cpu, default)?;
        let mut trials = Vec::new();
        let best = climb(default, |variant| {
            let share = trials.len() as f64 / CHANGES.len() as f64;
            let mut rival = contender(Rung::Gpu, variant)?;
            let rate =
                measure(Rung::Gpu, [side, side], &mut *rival, &mut *witness, &mut || context.progress().report(share))?
                    .median;
            trials.push((variant, rate));
            Ok(rate)
        })?;
        file.store(&gpu.info, best)?;
        Ok(Self { file, best, adapter: describe(&gpu.info), side, trials })
    }
}

/// Changes one parameter at a time, and keeps each change that is clearly faster.
pub(super) fn climb(start: Variant, mut rate_of: impl FnMut(Variant) -> Result<f64>) -> Result<Variant> {
    let mut best = start;
    let mut best_rate = rate_of(start)?;
    let mut tried = vec![start];
    for change in CHANGES {
        let mut rival = best;
        change(&mut rival);
        if tried.contains(&rival) {
            continue;
        }
        tried.push(rival);
        let rate = rate_of(rival)?;
        if rate > MARGIN * best_rate {
            best = rival;
            best_rate = rate;
        }
    }
    Ok(best)
}

impl fmt::Display for Tuning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Adapter: {}\nWork:    B3/S23, 50% soup on a {1}x{1} torus\n", self.adapter, self.side)?;
        writeln!(out, "  depth  threads  workgroup  gates       loads ahead  updates/s")?;
        for &(variant, rate) in &self.trials {
            let Variant { depth, threads, workgroup_size, basis, loads_ahead, .. } = variant;
            let mark = if variant == self.best { '*' } else { ' ' };
            let gates = format!("{basis:?}");
            let loads_ahead = if loads_ahead { "yes" } else { "no" };
            writeln!(
                out,
                "{mark} {depth:5}  {threads:7}  {workgroup_size:9}  {gates:10}  {loads_ahead:11}  {:>9}",
                metric(rate)
            )?;
        }
        writeln!(out, "\nThe marked kernel is stored in {}. Delete that to go back.", self.file.path().display())
    }
}
