//! The CPU store: bit-sliced tiles, stepped 24 generations at a time inside the first-level cache.

mod assembler;
mod batch;
mod block;
mod comparing;
mod folded;
mod interpreter;
mod kernel;
mod lanes;
mod pass;
mod plane;
mod range;
mod row;
mod side;
mod simd;
mod small;
mod stepper;
mod strip;
mod survey;
mod table;
mod trace;

use std::num::NonZeroUsize;

pub(super) use batch::{LargeGrid, SideBySide, pack, unpack};
pub(super) use block::{BlockScratch, BlockStepper};
use lifescope_core::error::Result;
use lifescope_core::grid::{Point, Soup};
use lifescope_core::memory::{MemoryBudget, Reservation};
use lifescope_core::platform::parallel::{ThreadPools, Threads, all_cores};
use lifescope_core::platform::threads::yield_now;
use lifescope_core::rule::{Effort, Rule, SquareRule};
use pass::{Pass, Task};
use row::{HALO, PAYLOAD, Row};
use side::{Rows, Side};
pub use simd::Isa;
pub(super) use simd::advise_large_pages;
pub use small::{SmallKernel, SmallPlane};
use stepper::Stepper;

use super::tiled::{
    Batch, DigestPart, Directory, Findings, Job, Outcome, Properties, Reading, Slot, Store, TILE_HEIGHT, TileCensus,
};
use super::{Ink, Pending, ready};

/// With fewer bands than this in a pass, waking other threads takes longer than the work.
const PARALLEL_BANDS: u64 = 256;

#[derive(Clone, Copy, Debug)]
pub struct CpuOptions {
    pub threads: NonZeroUsize,
    pub isa: Isa,
}

impl Default for CpuOptions {
    fn default() -> Self {
        let threads = all_cores();
        let fastest = Isa::available()[0];
        Self { threads, isa: fastest }
    }
}

pub(super) struct CpuStore {
    current: Side,
    next: Side,
    planes: usize,
    isa: Isa,
    stepper: Stepper,
    threads: Threads,
    _scratch: Reservation,
    /// Each job records here what the pass under way has found.
    outcomes: Vec<Outcome>,
}

impl CpuStore {
    pub fn new(
        options: CpuOptions,
        rule: &Rule,
        effort: Effort,
        budget: &MemoryBudget,
        pools: &ThreadPools,
    ) -> Result<Self> {
        let planes = rule.planes();
        let stepper = Stepper::new(options.isa, rule, effort);
        // Where each thread needs much memory, fewer are used than would take a quarter of the budget.
        let affordable = budget.buffer().room().min(budget.limit() / 4) / stepper.bytes_per_thread().max(1);
        let threads =
            NonZeroUsize::new(affordable.min(options.threads.get() as u64) as usize).unwrap_or(NonZeroUsize::MIN);
        let scratch = budget.buffer_of(threads.get() as u64 * stepper.bytes_per_thread(), "stepping this rule")?;
        Ok(Self {
            current: Side::new(planes),
            next: Side::new(planes),
            planes,
            isa: options.isa,
            stepper,
            threads: pools.get(threads)?,
            _scratch: scratch,
            outcomes: Vec::new(),
        })
    }

    /// Runs the batch's passes, and returns the populations that the batch asks for.
    fn step_passes(&mut self, tiles: &Directory, batch: &Batch, is_parallel: bool) -> Vec<u64> {
        let jobs = &batch.jobs[batch.range.clone()];
        let mut populations = Vec::new();
        for number in 1..=batch.passes {
            let pass = Pass {
                tiles,
                source: &self.current,
                generation: batch.generation + (number - 1) * batch.stride,
                stride: batch.stride as i64,
                compares: batch.compares && number == batch.passes,
                is_parallel,
            };
            let targets = self.next.pick(jobs.iter().map(|job| job.slot));
            let outcomes = &mut self.outcomes[batch.range.clone()];
            outcomes.fill(Outcome::default());
            let tasks = jobs.iter().zip(targets).zip(outcomes);
            self.stepper.step(&pass, tasks.map(|((&job, target), outcome)| Task { job, target, outcome }).collect());
            if batch.completes_a_pass() {
                self.swap_sides();
            }
            if batch.counted_passes.binary_search(&number).is_ok() {
                let slots = Vec::from_iter(batch.jobs.iter().map(|job| job.slot));
                let counts = self.count(tiles, &slots);
                populations.push(counts.iter().map(|tile| u64::from(tile.population)).sum());
            }
        }
        populations
    }

    fn count(&self, tiles: &Directory, slots: &[Slot]) -> Vec<TileCensus> {
        let count_tile = |&slot: &Slot| survey::census(&self.current[slot], tiles[slot].maybe_occupied());
        let bands = slots.iter().map(|&slot| tiles[slot].maybe_occupied().count()).sum();
        if self.is_worth_sharing(bands) {
            self.threads.map(slots.iter(), count_tile)
        } else {
            slots.iter().inspect(|_| yield_now()).map(count_tile).collect()
        }
    }

    fn is_worth_sharing(&self, bands: u64) -> bool {
        bands >= PARALLEL_BANDS && self.threads.count() > 1
    }
}

impl Store for CpuStore {
    fn properties(&self) -> Properties {
        Properties {
            tile_width: PAYLOAD,
            stride: self.stepper.stride(),
            edge_width: HALO,
            // Planning costs little beside a pass, so nothing is gained by waking a wider margin.
            round_lengths: self.stepper.stride()..=self.stepper.stride(),
            works_beside_host: false,
            parallel_jobs: self.stepper.jobs_at_once().max(8) * self.threads.count(),
            planes: self.planes,
            bytes_per_tile: (2 * self.planes * size_of::<Rows>()) as u64,
            max_slots: Slot::MAX as usize,
        }
    }

    async fn reserve(&mut self, slots: usize, _limit: usize) -> Result<usize> {
        // The sides grow in step, so that if memory runs out neither has taken it all.
        while self.next.capacity() < slots {
            let current_is_ahead = self.current.capacity() > self.next.capacity();
            if !current_is_ahead && !self.current.add_slab() {
                break;
            }
            if !self.next.add_slab() {
                break;
            }
        }
        // The rest of a slab takes no memory until it is written.
        Ok(self.next.capacity().min(slots))
    }

    fn set_rule(&mut self, rule: &SquareRule) {
        self.stepper = Stepper::new(self.isa, &rule.clone().into(), Effort::Quick);
    }

    fn improve_circuits(&mut self) -> bool {
        self.stepper.improve()
    }

    fn stride_for(&self, remaining: u64) -> u64 {
        remaining.min(self.stepper.stride())
    }

    fn set_jobs(&mut self, _tiles: &Directory, _jobs: &[Job]) {}

    fn step(&mut self, tiles: &Directory, batch: Batch) -> Pending<Findings> {
        self.outcomes.resize(batch.jobs.len(), Outcome::default());
        let bands = batch.jobs[batch.range.clone()].iter().map(|job| job.bands.count()).sum();
        let populations = if self.is_worth_sharing(bands) {
            self.threads.clone().install(|| self.step_passes(tiles, &batch, true))
        } else {
            self.step_passes(tiles, &batch, false)
        };
        let has_outcomes = batch.compares && batch.completes_a_pass();
        let outcomes = if has_outcomes { std::mem::take(&mut self.outcomes) } else { Vec::new() };
        ready(Findings { outcomes, populations })
    }

    fn swap_sides(&mut self) {
        std::mem::swap(&mut self.current, &mut self.next);
    }

    fn paint(&mut self, slots: &[Slot], plane: usize, bitmaps: &[u64], ink: Ink) -> Pending<()> {
        let (plain_rows, _) = bitmaps.as_chunks();
        for (&slot, plain_rows) in slots.iter().zip(plain_rows.chunks(TILE_HEIGHT as usize)) {
            let rows = &mut self.current[slot][plane];
            for (row, plain) in rows.iter_mut().zip(plain_rows).filter(|(_, plain)| **plain != [0; 8]) {
                let cells = Row::from_plain(*plain);
                *row = if ink == Ink::Live { *row | cells } else { *row & !cells };
            }
            self.next[slot][plane] = *rows;
        }
        ready(())
    }

    fn fill(&mut self, tiles: &Directory, slots: &[Slot], plane: usize, soup: &Soup) -> Pending<()> {
        let current = self.current.pick(slots.iter().copied());
        let next = self.next.pick(slots.iter().copied());
        let fill_tile = |((&slot, rows), copy): ((&Slot, &mut [Rows]), &mut [Rows])| {
            let rows = &mut rows[plane];
            let Some(part) = tiles.lattice.local(tiles[slot].key, soup.area()) else { return };
            let corner = tiles.area(slot).corner();
            let inside = Row::span(part.left, part.right);
            for y in part.top..part.bottom {
                let random = Row::from_plain(soup.row_at(Point::new(corner.x, corner.y + y)));
                let row = &mut rows[y as usize];
                *row = (*row & !inside) | (random & inside);
            }
            copy[plane] = *rows;
        };
        self.threads.map(slots.iter().zip(current).zip(next), fill_tile);
        ready(())
    }

    fn read(&mut self, slots: &[Slot], reading: Reading) -> Pending<Vec<u64>> {
        let mut words = vec![0; slots.len() * self.properties().words_per_tile()];
        let read_tile = |(&slot, plain): (&Slot, &mut [[u64; 8]])| {
            let tile = &self.current[slot];
            let other = &self.next[slot];
            for (y, plain) in plain.iter_mut().enumerate() {
                let row = survey::read_row(tile, other, y, reading);
                if !row.is_empty() {
                    *plain = row.to_plain();
                }
            }
        };
        let bitmaps = words.as_chunks_mut().0.chunks_mut(TILE_HEIGHT as usize);
        self.threads.map(slots.iter().zip(bitmaps), read_tile);
        ready(words)
    }

    fn census(&mut self, tiles: &Directory, slots: &[Slot]) -> Pending<Vec<TileCensus>> {
        ready(self.count(tiles, slots))
    }

    fn digest(&mut self, tiles: &Directory, parts: &[DigestPart]) -> Pending<u64> {
        let digest_of = |&DigestPart { slot, offset, east }: &DigestPart| {
            let bands = tiles[slot].maybe_occupied() | tiles[east].maybe_occupied();
            survey::digest(&self.current[slot], &self.current[east], bands, tiles.area(slot).corner(), offset)
        };
        ready(self.threads.map(parts.iter(), digest_of).into_iter().fold(0, u64::wrapping_add))
    }
}
