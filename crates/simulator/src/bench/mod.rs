//! The comparison of engines behind `lifescope bench`, the Compare panel and `benches/`.

mod baseline;
mod batch;
mod history;
mod report;
mod search;
#[cfg(test)]
mod tests;
mod tuning;
mod vector_widths;

use std::num::NonZeroUsize;
use std::time::Duration;

use baseline::Baseline;
pub use batch::BatchRate;
pub use history::share_for_checkpoints;
use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::grid::{Edges, Soup, Topology};
use lifescope_core::progress::Progress;
use lifescope_core::rule::Rule;
use lifescope_core::sorting::sort_by_key;
pub use lifescope_engine::simulated_card::{CardUse, Workload};
use lifescope_engine::{Backend, Universe};
use lifescope_graphics::gpu::is_software;
pub use report::{Measurement, Report};
pub use search::SearchRates;
pub use tuning::Tuning;
pub use vector_widths::rates_by_instruction_set;
use web_time::Instant;

use crate::Context;

/// A default run measures grids of these sizes.
pub const DEFAULT_SIZES: [[u64; 2]; 4] = [[256, 256], [1024, 1024], [4096, 4096], [16384, 16384]];

const SEED: u64 = 1;
const SAMPLES: usize = 5;
const SAMPLE_TIME: Duration = Duration::from_millis(120);
/// Every rung steps this far for its digest, which is a whole GPU pass and one generation more.
const COMMON_GENERATIONS: u64 = 13;
/// The two slow rungs sit out grids of more cells than this, which is a little over 4096².
const MAX_SLOW_CELLS: u64 = (1 << 24) + (1 << 20);
/// A grid of this side fills a software adapter, and no adapter is given a smaller one.
const SMALLEST_FULL_SIDE: u64 = 4096;
/// A sample is long enough once it falls short of [`SAMPLE_TIME`] by less than this factor.
const TOLERATED_SHORTFALL: f64 = 1.5;
/// A very short time is mostly noise, so the generations in a sample grow by at most this factor at once.
const MAX_GROWTH: f64 = 32.0;

/// A rung is one way to step Life, on a ladder from the plainest to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rung {
    /// The reference engine counts each cell's neighbours.
    Reference,
    /// The CPU engine runs on one thread.
    CpuSingle,
    /// The CPU engine runs on all threads.
    Cpu,
    /// A plain shader keeps one cell in each texel.
    GpuBaseline,
    /// The GPU engine runs its tuned kernel.
    Gpu,
}

impl Rung {
    /// The ladder lists the rungs from the plainest up.
    pub const LADDER: [Self; 5] = [Self::Reference, Self::CpuSingle, Self::Cpu, Self::GpuBaseline, Self::Gpu];
}

/// A contender is anything that can step the benchmark's soup.
pub trait Contender {
    /// Goes back to the soup, ready to step this many generations with nothing left to compile.
    fn restart(&mut self, generations: u64) -> Result<()>;

    /// Returns when the work is finished.
    fn advance(&mut self, generations: u64) -> Result<()>;

    /// Returns the hash of the cells.
    fn digest(&mut self) -> Result<u64>;

    /// Generations are timed in multiples of this.
    fn stride(&self) -> u64 {
        1
    }
}

/// Lets one of the real engines contend.
struct EngineContender {
    universe: Universe,
    soup: Soup,
}

impl EngineContender {
    fn new(backend: Backend, size: [u64; 2], rule: &Rule) -> Result<Self> {
        let (topology, soup) = soup_on_a_torus(size)?;
        let universe = Universe::new(&backend.without_sleep().with_best_circuits(), topology, rule)?;
        Ok(Self { universe, soup })
    }
}

fn soup_on_a_torus([width, height]: [u64; 2]) -> Result<(Topology, Soup)> {
    let topology = Topology::new(width, height, Edges::Wrap)?;
    Ok((topology, Soup::new(topology.extent(), 0.5, SEED)?))
}

impl Contender for EngineContender {
    fn restart(&mut self, generations: u64) -> Result<()> {
        // Under a rule whose background flashes, the generation decides how the soup goes on.
        self.universe.set_generation(0);
        self.universe.fill(&self.soup)?;
        self.universe.warm_up(generations)
    }

    fn advance(&mut self, generations: u64) -> Result<()> {
        self.universe.advance(generations)
    }

    fn digest(&mut self) -> Result<u64> {
        self.universe.digest()
    }

    fn stride(&self) -> u64 {
        self.universe.stride()
    }
}

/// A plan says what to compare. The stepping is always of 50% soups on tori, with sleeping turned off.
#[derive(Clone)]
pub struct Plan {
    pub sizes: Vec<[u64; 2]>,
    pub rule: Rule,
    pub threads: NonZeroUsize,
    /// Whether batches and a search are timed too, under Life.
    pub times_other_work: bool,
    /// This holds the GPU, or why there is none.
    gpu: Result<Backend>,
    progress: Progress,
}

impl Plan {
    /// Plans Life at the default sizes, on the threads and the GPU of `context`.
    pub fn new(context: &Context) -> Self {
        Self::on(context, context.gpu())
    }

    fn on(context: &Context, gpu: Result<Backend>) -> Self {
        Self {
            sizes: DEFAULT_SIZES.into(),
            rule: Rule::LIFE,
            threads: context.threads(),
            times_other_work: false,
            gpu,
            progress: context.progress().clone(),
        }
    }

    /// Adds a grid larger than the default ones, if the adapter needs one to be full.
    pub fn add_size_that_fills_the_card(&mut self) {
        let Ok(backend) = &self.gpu else { return };
        let size = [side_that_fills(backend); 2];
        if size > DEFAULT_SIZES[DEFAULT_SIZES.len() - 1] {
            self.sizes.push(size);
        }
    }

    /// Returns `None` if this rung sits the size or the rule out.
    pub fn contender(&self, rung: Rung, size @ [width, height]: [u64; 2]) -> Result<Option<Box<dyn Contender>>> {
        let (_, soup) = soup_on_a_torus(size)?;
        let backend = match (rung, &self.gpu) {
            (Rung::Reference | Rung::GpuBaseline, _) if width * height > MAX_SLOW_CELLS => {
                return Ok(None);
            }
            (Rung::GpuBaseline | Rung::Gpu, Err(_)) => return Ok(None),
            (Rung::GpuBaseline, Ok(backend)) => {
                let Some(rule) = self.rule.as_square().filter(|rule| baseline::runs(rule)) else { return Ok(None) };
                let Some(gpu) = backend.device() else { return Ok(None) };
                let longest_side = gpu.device.limits().max_texture_dimension_2d;
                if width.max(height) > longest_side.into() {
                    return Ok(None);
                }
                return Ok(Some(Box::new(Baseline::new(gpu.clone(), &soup, rule))));
            }
            (Rung::Gpu, Ok(backend)) => backend.clone(),
            (Rung::Reference, _) => Backend::reference(),
            (Rung::CpuSingle, _) => Backend::cpu().with_threads(NonZeroUsize::MIN),
            (Rung::Cpu, _) => Backend::cpu().with_threads(self.threads),
        };
        Ok(Some(Box::new(EngineContender::new(backend, size, &self.rule)?)))
    }

    /// Climbs the ladder at each size. `update` gets the report whenever it has grown.
    pub fn run(&self, mut update: impl FnMut(&Report)) -> Result<Report> {
        let mut report = Report::new(self);
        let rungs = self.sizes.len() * Rung::LADDER.len();
        let steps = (rungs + if self.times_other_work { Rung::LADDER.len() } else { 0 }) as f64;
        for (size_index, &size) in self.sizes.iter().enumerate() {
            let witness = self.contender(Rung::Cpu, size)?;
            let mut witness = witness.ok_or_else(|| invalid!("the CPU engine did not start"))?;
            for (rung_index, rung) in Rung::LADDER.into_iter().enumerate() {
                let share = (size_index * Rung::LADDER.len() + rung_index) as f64 / steps;
                self.progress.report(share)?;
                // A page has one thread, which need not be timed twice.
                if rung == Rung::Cpu && cfg!(target_family = "wasm") {
                    continue;
                }
                let Some(mut contender) = self.contender(rung, size)? else { continue };
                let measurement =
                    measure(rung, size, &mut *contender, &mut *witness, &mut || self.progress.report(share))?;
                report.measurements.push(measurement);
                update(&report);
            }
        }
        if self.times_other_work {
            let keep_going = || self.progress.report(rungs as f64 / steps);
            let cpu = |threads: NonZeroUsize| Some(Backend::cpu().with_threads(threads));
            let backends = [
                (Rung::CpuSingle, cpu(NonZeroUsize::MIN)),
                (Rung::Cpu, cpu(self.threads).filter(|_| !cfg!(target_family = "wasm"))),
                (Rung::Gpu, self.gpu.clone().ok()),
            ];
            for side in batch::SIDES {
                for (rung, backend) in backends.iter().filter_map(|(rung, backend)| Some((*rung, backend.as_ref()?))) {
                    keep_going()?;
                    let is_card = backend.device().is_some_and(|gpu| !is_software(&gpu.info));
                    report.batches.push(batch::measure(rung, backend, is_card, side)?);
                }
            }
            report.search = Some(search::measure(self.threads, self.gpu.as_ref().ok(), &keep_going)?);
            update(&report);
        }
        Ok(report)
    }
}

/// Finds the side of a grid on which an adapter reaches its full rate, or of the largest below that which fits.
fn side_that_fills(backend: &Backend) -> u64 {
    let mut side = match backend.device().map(|gpu| gpu.info.device_type) {
        Some(wgpu::DeviceType::Cpu) | None => SMALLEST_FULL_SIDE,
        Some(wgpu::DeviceType::IntegratedGpu) => 32768,
        Some(_) => 65536,
    };
    let fits = |side: u64| -> Result<()> {
        let topology = Topology::new(side, side, Edges::Wrap)?;
        let mut universe = Universe::new(backend, topology, &Rule::LIFE)?;
        let empty = Soup::new(topology.extent(), 0.0, SEED)?;
        universe.fill(&empty)
    };
    while side > SMALLEST_FULL_SIDE && fits(side).is_err() {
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
        let taken = time(contender, generations)?.max(Duration::from_micros(1));
        let short_by = SAMPLE_TIME.div_duration_f64(taken);
        if short_by < TOLERATED_SHORTFALL {
            break;
        }
        generations *= short_by.min(MAX_GROWTH).ceil() as u64;
    }
    let mut samples = Vec::new();
    for _ in 0..SAMPLES {
        samples.push(time(contender, generations)?);
    }
    sort_by_key(&mut samples, |&sample| sample);
    time(witness, generations)?;
    agree(rung, generations, contender, witness)?;

    time(contender, COMMON_GENERATIONS)?;
    time(witness, COMMON_GENERATIONS)?;
    let digest = agree(rung, COMMON_GENERATIONS, contender, witness)?;
    let updates = (size[0] * size[1]) as f64 * generations as f64;
    let rate = |sample: usize| updates / samples[sample].as_secs_f64();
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
    let digest = contender.digest()?;
    let expected = witness.digest()?;
    if digest != expected {
        return Err(Error::invalid(format!(
            "the engines disagree after {generations} generations: {} gives digest {digest:016x} and cpu {expected:016x}",
            rung.key()
        )));
    }
    Ok(digest)
}
