//! Times a search of Life in C1, on the CPU and on the GPU.

use std::num::NonZeroUsize;
use std::time::Duration;

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::grid::SoupSymmetry;
use lifescope_core::rule::Rule;
use lifescope_engine::Backend;

use crate::search::{GpuWork, Haul, SearchOutcome, SearchSpec, search};

const CPU_TIME: Duration = Duration::from_millis(1500);
/// The card is timed after it has filled up and learnt the common shapes.
const GPU_WARM_UP: Duration = Duration::from_secs(5);
const GPU_TIME: Duration = Duration::from_secs(4);
/// The CPU checks as many of the card's soups as it can in about this time.
const CHECKING_TIME: Duration = Duration::from_secs(4);

/// Rates are soups a second.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchRates {
    pub cpu_single: f64,
    pub cpu: f64,
    /// This is the rate of the card alone, without the threads that search beside it.
    pub gpu: Option<(f64, GpuWork)>,
}

/// Fails if the card's census differs from the CPU's.
pub(super) fn measure(
    threads: NonZeroUsize,
    gpu: Option<&Backend>,
    keep_going: &dyn Fn() -> Result<()>,
) -> Result<SearchRates> {
    let start = Haul::new(SearchSpec { root: "bench_".into(), symmetry: SoupSymmetry::NONE, rule: Rule::LIFE });
    let cpu = Backend::cpu().with_threads(threads);
    let single = search_for(CPU_TIME, &start, &cpu.clone().with_threads(NonZeroUsize::MIN), &mut |_| keep_going())?;
    let all = search_for(CPU_TIME, &start, &cpu, &mut |_| keep_going())?;
    let mut rates = SearchRates { cpu_single: single.soups_per_second(), cpu: all.soups_per_second(), gpu: None };
    let Some(gpu) = gpu else { return Ok(rates) };

    let most_checked = all.soups() + (rates.cpu * CHECKING_TIME.as_secs_f64()) as u64;
    let mut checked = all.clone();
    let mut samples = Vec::new();
    search_for(
        GPU_WARM_UP + GPU_TIME,
        &all,
        &gpu.clone().with_threads(threads),
        &mut |SearchOutcome { haul, gpu, .. }| {
            if haul.soups() <= most_checked {
                checked.clone_from(haul);
            }
            if haul.time >= all.time + GPU_WARM_UP {
                samples.extend(gpu.map(|work| (haul.time, work)));
            }
            keep_going()
        },
    )?;
    let mut expected = search(all, 0..checked.soups(), &cpu, &mut |_| keep_going())?;
    expected.ending?;
    expected.haul.time = checked.time;
    if expected.haul != checked {
        return Err(invalid!("the engines disagree on the census of {} soups", checked.soups()));
    }
    if let [(began, first), .., (ended, last)] = &samples[..] {
        let work = last.since(first);
        rates.gpu = Some((work.soups() as f64 / (*ended - *began).as_secs_f64(), work));
    }
    Ok(rates)
}

/// Goes on from `haul` for this long. Fails if the GPU does.
fn search_for(
    time: Duration,
    haul: &Haul,
    backend: &Backend,
    on_report: &mut dyn FnMut(&SearchOutcome) -> Result<()>,
) -> Result<Haul> {
    let mut is_time_up = false;
    let outcome = search(haul.clone(), 0..u64::MAX, backend, &mut |so_far| {
        if let Some(warning) = so_far.warnings.first() {
            return Err(Error::Gpu(warning.message.clone()));
        }
        on_report(so_far)?;
        is_time_up = so_far.haul.time >= haul.time + time;
        if is_time_up { Err(Error::Cancelled) } else { Ok(()) }
    })?;
    if is_time_up { Ok(outcome.haul) } else { outcome.ending.map(|()| outcome.haul) }
}
