//! Settles the kernel's parameters by timing a few, once per adapter and driver.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Variant;
use crate::atomic_file::write_atomically;
use crate::engine::{Backend, Universe};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::grid::{Edges, Soup, Topology};
use crate::rule::{Basis, Rule};

/// The side of the trial grid. A smaller grid is not worth the wait, and takes the defaults.
const SIDE: u64 = 4096;
const TRIAL_TIME: Duration = Duration::from_millis(60);
/// A rival must win by more than the noise.
const MARGIN: f64 = 1.05;
/// Raised when the format or the kernel changes. A cache of another version is measured anew.
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Cache {
    version: u32,
    variants: BTreeMap<String, Variant>,
}

pub(in crate::engine) fn calibrated_variant(gpu: &Arc<Gpu>, topology: Topology) -> Result<Variant> {
    let (info, default) = (&gpu.info, Variant::default_for(&gpu.info));
    let key = format!("{} / {:?} / {} {}", info.name, info.backend, info.driver, info.driver_info);
    let mut cache = load().unwrap_or(Cache { version: VERSION, ..Cache::default() });
    let is_sound = |variant: &Variant| {
        Variant::DEPTHS.contains(&variant.depth)
            && (1..=1 << 24).contains(&variant.threads)
            && variant.software == default.software
    };
    if let Some(variant) = cache.variants.get(&key).copied().filter(is_sound) {
        return Ok(variant);
    }
    if topology.grid().is_none_or(|grid| grid.area() < u128::from(SIDE * SIDE)) {
        return Ok(default);
    }
    let variant = climb(default, |variant| measure(gpu, variant))?;
    cache.variants.insert(key, variant);
    save(&cache);
    Ok(variant)
}

/// Changes one parameter at a time, and keeps each change that is clearly faster.
pub(super) fn climb(start: Variant, mut rate: impl FnMut(Variant) -> Result<f64>) -> Result<Variant> {
    let moves: [fn(Variant) -> Variant; 6] = [
        |now| Variant { depth: Variant::DEPTHS[usize::from(now.depth == Variant::DEPTHS[0])], ..now },
        |now| Variant { basis: if now.basis == Basis::Fused { Basis::ThreeInput } else { Basis::Fused }, ..now },
        |now| Variant { basis: if now.basis == Basis::TwoInput { Basis::ThreeInput } else { Basis::TwoInput }, ..now },
        |now| Variant { threads: now.threads * 2, ..now },
        |now| Variant { threads: now.threads.div_ceil(2), ..now },
        |now| Variant { threads: now.threads.div_ceil(4), ..now },
    ];
    let mut best = (start, rate(start)?);
    for change in moves {
        let rival = change(best.0);
        let rival = (rival, rate(rival)?);
        if rival.1 > MARGIN * best.1 {
            best = rival;
        }
    }
    Ok(best.0)
}

/// Generations a second: the better of two trials, as the first also wakes the hardware.
fn measure(gpu: &Arc<Gpu>, variant: Variant) -> Result<f64> {
    let topology = Topology::new(SIDE, SIDE, Edges::Wrap)?;
    let mut universe =
        Universe::new(&Backend::on_gpu(gpu.clone(), Some(variant)).without_sleep(), topology, &Rule::LIFE)?;
    universe.fill(&Soup::new(topology.extent(), 0.5, 1)?)?;
    universe.warm_up(universe.stride())?;
    let mut trial = || {
        let (started, before, mut batch) = (Instant::now(), universe.generation(), universe.stride());
        while started.elapsed() < TRIAL_TIME {
            universe.advance(batch)?;
            batch *= 2;
        }
        Ok((universe.generation() - before) as f64 / started.elapsed().as_secs_f64())
    };
    Ok(f64::max(trial()?, trial()?))
}

fn path() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("lifescope").join("calibration.json"))
}

fn load() -> Option<Cache> {
    let cache: Cache = serde_json::from_slice(&std::fs::read(path()?).ok()?).ok()?;
    (cache.version == VERSION).then_some(cache)
}

/// A cache that cannot be written only means measuring again next time.
fn save(cache: &Cache) {
    let Some(path) = path() else { return };
    _ = path.parent().map(std::fs::create_dir_all);
    _ = write_atomically(&path, |file| Ok(serde_json::to_writer_pretty(file, cache).map_err(std::io::Error::from)?));
}
