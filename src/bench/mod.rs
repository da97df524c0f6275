//! The comparison of engines behind `lifescope bench`, the Compare panel and `benches/`.
//!
//! May import `engine` and the layers below it. Knows nothing of winit or egui.

mod baseline;
mod card_use;
mod history;
mod report;
mod simulated_card;
#[cfg(test)]
mod tests;
mod tuning;

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use baseline::Baseline;
pub use card_use::{CardUse, Workload};
pub use history::share_for_checkpoints;
pub(crate) use report::{Measurement, Report};
pub(crate) use tuning::Tuning;

use crate::engine::{Backend, Universe};
use crate::error::{Error, Result, Watch, invalid};
use crate::grid::{Edges, Soup, Topology};
use crate::rule::Rule;

/// The grids of a default run.
pub const DEFAULT_SIZES: [[u64; 2]; 4] = [[256, 256], [1024, 1024], [4096, 4096], [16384, 16384]];

const SEED: u64 = 1;
const SAMPLES: usize = 5;
const SAMPLE_TIME: Duration = Duration::from_millis(120);
/// The work that every rung does in full, for its digest: a whole GPU pass and one generation more.
const COMMON_GENERATIONS: u64 = 13;
/// The two slow rungs sit out larger grids.
const MAX_SLOW_CELLS: u64 = 1 << 24;

/// One way to step Life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rung {
    /// Counts neighbours.
    Reference,
    /// The CPU engine on one thread.
    CpuSingle,
    /// The CPU engine on all threads.
    Cpu,
    /// A shader with one cell per texel.
    GpuBaseline,
    /// The GPU engine.
    Gpu,
}

impl Rung {
    /// From the plainest up.
    pub const LADDER: [Self; 5] = [Self::Reference, Self::CpuSingle, Self::Cpu, Self::GpuBaseline, Self::Gpu];
}

/// Something that can step the benchmark's soup.
pub trait Contender {
    /// Goes back to the soup, ready to step this many generations with nothing left to compile.
    fn restart(&mut self, generations: u64) -> Result<()>;

    /// Returns when the work is finished.
    fn advance(&mut self, generations: u64) -> Result<()>;

    /// The hash of the cells.
    fn digest(&mut self) -> Result<u64>;

    /// Generations are timed in multiples of this.
    fn stride(&self) -> u64 {
        1
    }
}

impl Contender for (Universe, Soup) {
    fn restart(&mut self, generations: u64) -> Result<()> {
        self.0.fill(&self.1)?;
        self.0.warm_up(generations)
    }

    fn advance(&mut self, generations: u64) -> Result<()> {
        self.0.advance(generations)
    }

    fn digest(&mut self) -> Result<u64> {
        self.0.digest()
    }

    fn stride(&self) -> u64 {
        self.0.stride()
    }
}

/// What to compare: 50% soups on tori, with sleeping turned off.
#[derive(Clone)]
pub struct Plan {
    pub(crate) sizes: Vec<[u64; 2]>,
    pub(crate) rule: Rule,
    pub(crate) threads: NonZeroUsize,
    /// The GPU, or why there is none.
    pub(crate) gpu: Result<Backend>,
}

impl Plan {
    /// Life at the default sizes, on all cores and the given GPU.
    pub fn new(gpu: Result<Backend>) -> Self {
        let threads = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Self { sizes: DEFAULT_SIZES.into(), rule: Rule::LIFE, threads, gpu }
    }

    /// Adds a grid larger than the default ones, if the adapter needs one to be full.
    pub(crate) fn add_size_that_fills_the_card(&mut self) {
        let Ok(backend) = &self.gpu else { return };
        let size = [side_that_fills(backend); 2];
        if size > DEFAULT_SIZES[DEFAULT_SIZES.len() - 1] {
            self.sizes.push(size);
        }
    }

    /// `None` if this rung sits the size or the rule out.
    pub fn contender(&self, rung: Rung, [width, height]: [u64; 2]) -> Result<Option<Box<dyn Contender>>> {
        let topology = Topology::new(width, height, Edges::Wrap)?;
        let soup = Soup::new(topology.extent(), 0.5, SEED)?;
        let backend = match (rung, &self.gpu) {
            (Rung::Reference | Rung::GpuBaseline, _) if width * height > MAX_SLOW_CELLS + (MAX_SLOW_CELLS >> 4) => {
                return Ok(None);
            }
            (Rung::GpuBaseline | Rung::Gpu, Err(_)) => return Ok(None),
            (Rung::GpuBaseline, _) if !baseline::runs(&self.rule) => return Ok(None),
            (Rung::GpuBaseline, Ok(backend)) => {
                let gpu = backend
                    .device()
                    .filter(|gpu| width.max(height) <= gpu.device.limits().max_texture_dimension_2d.into());
                return Ok(gpu.map(|gpu| Box::new(Baseline::new(gpu.clone(), &soup, &self.rule)) as _));
            }
            (Rung::Gpu, Ok(backend)) => backend.clone(),
            (Rung::Reference, _) => Backend::reference(),
            (Rung::CpuSingle, _) => Backend::cpu().with_threads(NonZeroUsize::MIN),
            (Rung::Cpu, _) => Backend::cpu().with_threads(self.threads),
        };
        Ok(Some(Box::new((Universe::new(&backend.without_sleep().with_best_circuits(), topology, &self.rule)?, soup))))
    }

    /// Climbs the ladder at each size. `update` gets the report whenever it has grown.
    pub(crate) fn run(&self, watch: Watch, mut update: impl FnMut(&Report)) -> Result<Report> {
        let mut report = Report::new(self);
        let steps = (self.sizes.len() * Rung::LADDER.len()) as f64;
        for (size_index, &size) in self.sizes.iter().enumerate() {
            let witness = self.contender(Rung::Cpu, size)?;
            let mut witness = witness.ok_or_else(|| invalid!("the CPU engine did not start"))?;
            for (rung_index, rung) in Rung::LADDER.into_iter().enumerate() {
                let share = (size_index * Rung::LADDER.len() + rung_index) as f64 / steps;
                watch(share)?;
                let Some(mut contender) = self.contender(rung, size)? else { continue };
                report.measurements.push(measure(rung, size, &mut *contender, &mut *witness, &mut || watch(share))?);
                update(&report);
            }
        }
        Ok(report)
    }
}

/// The side of a grid on which an adapter reaches its full rate, or of the largest below that which fits.
fn side_that_fills(backend: &Backend) -> u64 {
    let mut side = match backend.device().map(|gpu| gpu.info.device_type) {
        Some(wgpu::DeviceType::Cpu) | None => 4096,
        Some(wgpu::DeviceType::IntegratedGpu) => 32768,
        Some(_) => 65536,
    };
    let fits = |side: u64| -> Result<()> {
        let topology = Topology::new(side, side, Edges::Wrap)?;
        Universe::new(backend, topology, &Rule::LIFE)?.fill(&Soup::new(topology.extent(), 0.0, SEED)?)
    };
    while side > 4096 && fits(side).is_err() {
        side /= 2;
    }
    side
}

/// Times `contender`, and fails unless `witness` gets the same cells from the same work.
fn measure(
    rung: Rung,
    size: [u64; 2],
    contender: &mut dyn Contender,
    witness: &mut dyn Contender,
    keep_going: &mut dyn FnMut() -> Result<()>,
) -> Result<Measurement> {
    let mut time = |contender: &mut dyn Contender, generations: u64| -> Result<Duration> {
        keep_going()?;
        contender.restart(generations)?;
        let started = Instant::now();
        contender.advance(generations)?;
        Ok(started.elapsed())
    };
    // Finding how many generations fill a sample is also the warm-up.
    let mut generations = contender.stride();
    loop {
        let short_by = SAMPLE_TIME.div_duration_f64(time(contender, generations)?.max(Duration::from_micros(1)));
        if short_by < 1.5 {
            break;
        }
        generations *= short_by.min(32.0).ceil() as u64;
    }
    let samples: Result<Vec<Duration>> = (0..SAMPLES).map(|_| time(contender, generations)).collect();
    let mut samples = samples?;
    samples.sort_unstable();
    time(witness, generations)?;
    agree(rung, generations, contender, witness)?;

    time(contender, COMMON_GENERATIONS)?;
    time(witness, COMMON_GENERATIONS)?;
    let digest = agree(rung, COMMON_GENERATIONS, contender, witness)?;
    let rate = |sample: usize| (size[0] * size[1]) as f64 * generations as f64 / samples[sample].as_secs_f64();
    Ok(Measurement {
        rung,
        size,
        generations,
        median: rate(SAMPLES / 2),
        slowest: rate(SAMPLES - 1),
        fastest: rate(0),
        digest,
    })
}

fn agree(rung: Rung, generations: u64, contender: &mut dyn Contender, witness: &mut dyn Contender) -> Result<u64> {
    let (digest, expected) = (contender.digest()?, witness.digest()?);
    if digest != expected {
        return Err(Error::Invalid(format!(
            "the engines disagree after {generations} generations: {} gives digest {digest:016x} and cpu {expected:016x}",
            rung.key()
        )));
    }
    Ok(digest)
}
