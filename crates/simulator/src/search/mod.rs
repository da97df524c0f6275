//! Runs many small soups, and takes the census of them all.
//!
//! An engine only brings a soup near its end. The same code then proves that it has settled and counts it, so the result
//! does not depend on the engine, on the threads, or on how the soups are split up.

mod file;
mod growth;
mod haul;
mod lifespans;
mod ranking;
mod settling;
#[cfg(test)]
mod tests;
mod worker;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub use file::HaulFile;
pub use haul::{Find, Haul, Lifespan, SearchSpec};
use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::grid::SmallBitmaps;
use lifescope_core::platform::parallel::Threads;
use lifescope_core::platform::threads::{block_on, yield_now};
use lifescope_core::rule::Effort;
use lifescope_core::warning::{Warning, WarningKind};
use lifescope_engine::cpu::SmallKernel;
use lifescope_engine::gpu::{AshBatch, SoupRunner, SoupTiles};
use lifescope_engine::{Backend, EngineKind, Pending};
use worker::{HeadStart, Worker};

use crate::Context;
use crate::census::Stepper;

/// With fewer soups than this, opening a card or finding the best circuits takes longer than it saves.
pub(crate) const MANY_SOUPS: u64 = 50_000;

/// The threads work for this long between two reports.
const SLICE: Duration = Duration::from_millis(100);
/// Exact lifespans are worked out this often. The more soups they are chosen from, the fewer it takes.
const RANKING_INTERVAL: Duration = Duration::from_secs(3);
/// A thread takes this many soups at a time.
const CHUNK: u64 = 8;
/// The GPU runs one batch while the host counts another.
const BATCHES_IN_FLIGHT: usize = 2;

/// It is shown the soups done so far, about ten times a second. Returning an error ends the search.
type OnSlice<'a> = &'a mut dyn FnMut(&Haul) -> Result<()>;

/// What a search has come to.
#[non_exhaustive]
pub struct SearchOutcome {
    /// This holds the first soups, up to where the search ended.
    pub haul: Haul,
    /// This says why it ended early, if it did.
    pub ending: Result<()>,
    /// One of these tells if the GPU has failed, and the CPU has done the rest.
    pub warnings: Vec<Warning>,
    /// The engine that the search began on, named as a simulator's is.
    pub engine: &'static str,
    /// The adapter or the processor of that engine.
    pub hardware: String,
    /// The host spent this long on making and counting soups, and not on waiting for a GPU.
    host_time: Duration,
}

impl SearchOutcome {
    /// Returns how fast the search would be if the GPU took no time.
    pub fn host_soups_per_second(&self) -> f64 {
        self.haul.soups() as f64 / self.host_time.as_secs_f64().max(1e-9)
    }
}

impl Context {
    /// Runs the soups with these numbers, and takes the census of them all. `on_haul` is shown the result so far, about
    /// ten times a second. It fails only if the search cannot begin.
    pub fn search(
        &self,
        spec: &SearchSpec,
        soups: Range<u64>,
        on_haul: &mut dyn FnMut(&Haul),
    ) -> Result<SearchOutcome> {
        let count = soups.end.checked_sub(soups.start).ok_or_else(|| invalid!("the soups end before they begin"))?;
        search(spec, soups, &self.search_backend(count)?, &mut |haul| {
            on_haul(haul);
            self.progress().report(haul.soups() as f64 / count as f64)
        })
    }
}

fn search(spec: &SearchSpec, soups: Range<u64>, backend: &Backend, on_slice: OnSlice) -> Result<SearchOutcome> {
    let rule = spec.rule.as_square().filter(|rule| rule.states() == 2).ok_or_else(|| {
        invalid!("a search needs a rule with two states on the 3x3 square, such as B36/S23, and not {}", spec.rule)
    })?;
    let effort = if soups.end - soups.start < MANY_SOUPS { Effort::Quick } else { Effort::Thorough };
    let cpu = backend.cpu_options();
    let stepper = Stepper::new(&spec.rule)?;
    let kernel = SmallKernel::new(cpu.isa, rule, effort);
    let runner = block_on(backend.soup_runner(rule, effort))?;
    let mut search = Search {
        backend,
        threads: Threads::new(cpu.threads)?,
        workers: (0..cpu.threads.get()).map(|_| Worker::new(spec, &stepper, &kernel)).collect(),
        haul: Haul::new(spec.clone()),
        remaining: soups,
        started: backend.clock().now(),
        last_ranking: Duration::ZERO,
        host_time: Duration::ZERO,
    };
    let mut ending = runner.map_or(Ok(()), |runner| search.run_on_gpu(runner, on_slice));
    let gpu_failure = ending.clone().err().filter(|error| matches!(error, Error::Gpu(_)));
    if ending.is_ok() || gpu_failure.is_some() {
        ending = search.run_on_cpu(on_slice);
    }
    search.rank_lifespans();
    let replaced = |error: Error| WarningKind::GpuReplaced.saying(format!("{error}. The CPU engine has taken over."));
    Ok(SearchOutcome {
        haul: search.haul,
        ending,
        warnings: Vec::from_iter(gpu_failure.map(replaced)),
        engine: backend.kind().name(),
        hardware: backend.hardware(),
        host_time: search.host_time,
    })
}

struct Search<'a> {
    backend: &'a Backend,
    threads: Threads,
    /// There is one for each thread.
    workers: Vec<Worker<'a>>,
    haul: Haul,
    remaining: Range<u64>,
    started: Duration,
    last_ranking: Duration,
    host_time: Duration,
}

impl Search<'_> {
    fn run_on_cpu(&mut self, on_slice: OnSlice) -> Result<()> {
        let head_start = match self.backend.kind() {
            EngineKind::Cpu | EngineKind::Gpu => HeadStart::None,
            EngineKind::HashLife | EngineKind::Reference => HeadStart::Universe(self.backend),
        };
        while !self.remaining.is_empty() {
            self.count_soups(self.remaining.end, head_start, self.backend.clock().now() + SLICE);
            on_slice(&self.haul)?;
        }
        Ok(())
    }

    fn run_on_gpu(&mut self, mut runner: SoupRunner, on_slice: OnSlice) -> Result<()> {
        let batch_size = runner.batch_size(self.haul.spec.symmetry.area()) as u64;
        let mut in_flight: VecDeque<(Range<u64>, Pending<AshBatch>)> = VecDeque::new();
        let mut next = self.remaining.start;
        loop {
            while in_flight.len() < BATCHES_IN_FLIGHT && next < self.remaining.end {
                let soups = next..next.saturating_add(batch_size).min(self.remaining.end);
                next = soups.end;
                in_flight.push_back((soups.clone(), runner.start(&self.tiles_of(soups))?));
            }
            let Some((soups, batch)) = in_flight.pop_front() else { return Ok(()) };
            let ash = block_on(batch)?;
            // Under an explosive rule the host needs long for a batch, so this goes by slices too.
            while self.remaining.start < soups.end {
                let head_start = HeadStart::Gpu { ash: &ash, first_soup: soups.start };
                self.count_soups(soups.end, head_start, self.backend.clock().now() + SLICE);
                on_slice(&self.haul)?;
            }
        }
    }

    fn tiles_of(&mut self, soups: Range<u64>) -> SoupTiles {
        let spec = &self.haul.spec;
        let started = self.backend.clock().now();
        let make_part = |part: Range<u64>| {
            let mut tiles = SoupTiles::default();
            let mut cells = SmallBitmaps::default();
            for soup in part {
                spec.make_soup(soup, &mut cells);
                tiles.push(&cells, spec.symmetry.area());
            }
            tiles
        };
        let length = (soups.end - soups.start).div_ceil(self.threads.count() as u64);
        let parts =
            soups.clone().step_by(length as usize).map(|start| start..soups.end.min(start.saturating_add(length)));
        let tiles = self.threads.map(parts, make_part).into_iter().reduce(SoupTiles::joined).unwrap_or_default();
        self.host_time += self.backend.clock().since(started);
        tiles
    }

    /// Counts the next soups, up to `end` or until the `deadline`, and adds them to the haul.
    fn count_soups(&mut self, end: u64, head_start: HeadStart, deadline: Duration) {
        let clock = self.backend.clock();
        let started = clock.now();
        let first = self.remaining.start;
        let next = AtomicU64::new(first);
        let chunk_from = |start: u64| start..start.saturating_add(CHUNK).min(end);
        let work = |worker: &mut Worker| {
            // Every chunk that is taken gets finished, so the soups done have no gaps.
            while let Ok(start) = next
                .try_update(Ordering::Relaxed, Ordering::Relaxed, |start| (start < end).then(|| chunk_from(start).end))
            {
                for soup in chunk_from(start) {
                    worker.count_soup(soup, head_start);
                    yield_now();
                }
                if clock.now() >= deadline {
                    break;
                }
            }
        };
        self.threads.map(self.workers.iter_mut(), work);
        self.host_time += clock.since(started);

        self.remaining.start = next.into_inner();
        self.haul.add_range(first..self.remaining.start).expect("no soup is taken twice");
        for worker in &mut self.workers {
            worker.hand_over(&mut self.haul);
        }
        self.haul.time = clock.since(self.started);
        if self.haul.time > self.last_ranking + RANKING_INTERVAL {
            self.rank_lifespans();
        }
    }

    fn rank_lifespans(&mut self) {
        ranking::rank(&self.threads, &mut self.workers, &mut self.haul);
        self.haul.time = self.backend.clock().since(self.started);
        self.last_ranking = self.haul.time;
    }
}
