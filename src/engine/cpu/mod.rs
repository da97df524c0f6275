//! The CPU store: bit-sliced tiles, stepped 24 generations at a time inside the first-level cache.

#[cfg(target_arch = "x86_64")]
mod assembler;
mod interpreter;
mod kernel;
mod row;
mod side;
mod simd;
mod strip;
mod trace;

use std::num::NonZeroUsize;
use std::sync::Arc;

use kernel::Kernel;
use rayon::prelude::*;
use row::{HALO, PAYLOAD, Row};
use side::{Rows, Side};
pub(crate) use simd::Isa;
use strip::Strip;

use super::tiled::{Batch, Directory, Job, Outcome, Reading, Shape, Slot, Store, TILE_HEIGHT, TileCensus};
use super::{Ink, Layer};
use crate::error::{Error, Result};
use crate::grid::{Point, Soup};
use crate::rule::Rule;

/// With fewer bands than this in a pass, waking other threads takes longer than the work.
const PARALLEL_BANDS: u64 = 256;

#[derive(Clone, Copy, Debug)]
pub(crate) struct CpuOptions {
    pub threads: NonZeroUsize,
    pub isa: Isa,
}

impl Default for CpuOptions {
    fn default() -> Self {
        Self { threads: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN), isa: Isa::available()[0] }
    }
}

pub(super) struct CpuStore {
    current: Side,
    next: Side,
    planes: usize,
    kernel: Kernel,
    pool: Arc<rayon::ThreadPool>,
    outcomes: Vec<Outcome>,
}

impl CpuStore {
    pub fn new(options: CpuOptions, rule: &Rule) -> Result<Self> {
        let threads = options.threads.get();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Error::TooLarge(format!("cannot start {threads} threads: {error}")))?;
        let (kernel, planes) = (Kernel::new(options.isa, rule), rule.planes());
        Ok(Self {
            current: Side::new(planes),
            next: Side::new(planes),
            planes,
            kernel,
            pool: Arc::new(pool),
            outcomes: Vec::new(),
        })
    }

    fn step_passes(&mut self, tiles: &Directory, batch: &Batch, parallel: bool) {
        let jobs = &batch.jobs[batch.range.clone()];
        for pass in 1..=batch.passes {
            let (source, kernel) = (&self.current, &self.kernel);
            let targets = self.next.pick(jobs.iter().map(|job| job.slot));
            let outcomes = &mut self.outcomes[batch.range.clone()];
            let watched = batch.watched && pass == batch.passes;
            let generation = batch.generation + (pass - 1) * batch.stride;
            let step = |((job, target), outcome): ((&Job, &mut [Rows]), &mut Outcome)| {
                let strip = Strip::new(tiles, source, job.slot, batch.stride as i64);
                *outcome = strip.step(kernel, generation, job.bands, target, watched);
            };
            if parallel {
                jobs.par_iter().zip(targets).zip(outcomes).for_each(step);
            } else {
                jobs.iter().zip(targets).zip(outcomes).for_each(step);
            }
            if batch.range.end == batch.jobs.len() {
                self.swap_sides();
            }
        }
    }
}

impl Store for CpuStore {
    fn shape(&self) -> Shape {
        Shape {
            tile_width: PAYLOAD,
            stride: HALO as u64,
            reach: HALO,
            worthwhile_round: 0,
            parallel_jobs: 8 * self.pool.current_num_threads(),
            planes: self.planes,
            bytes_per_tile: (2 * self.planes * size_of::<Rows>()) as u64,
            max_slots: Slot::MAX as usize,
        }
    }

    fn reserve(&mut self, slots: usize, limit: usize) -> Result<usize> {
        Ok(self.current.grow(slots).min(self.next.grow(slots)).min(limit))
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.kernel = Kernel::new(self.kernel.isa, rule);
        Ok(())
    }

    fn stride_for(&self, remaining: u64) -> u64 {
        remaining.min(HALO as u64)
    }

    fn begin(&mut self, _tiles: &Directory, jobs: &[Job]) -> Result<()> {
        self.outcomes = vec![Outcome::default(); jobs.len()];
        Ok(())
    }

    fn step(&mut self, tiles: &Directory, batch: Batch) -> Result<()> {
        let bands: u64 = batch.jobs[batch.range.clone()].iter().map(|job| job.bands.count()).sum();
        if bands < PARALLEL_BANDS || self.pool.current_num_threads() == 1 {
            self.step_passes(tiles, &batch, false);
        } else {
            self.pool.clone().install(|| self.step_passes(tiles, &batch, true));
        }
        Ok(())
    }

    fn swap_sides(&mut self) {
        std::mem::swap(&mut self.current, &mut self.next);
    }

    fn outcomes(&mut self) -> Result<Vec<Outcome>> {
        Ok(std::mem::take(&mut self.outcomes))
    }

    fn paint(&mut self, slots: &[Slot], plane: usize, bitmaps: &[u64], ink: Ink) -> Result<()> {
        let (plain_rows, _) = bitmaps.as_chunks();
        for (&slot, plain_rows) in slots.iter().zip(plain_rows.chunks(TILE_HEIGHT as usize)) {
            let rows = &mut self.current[slot][plane];
            for (row, plain) in rows.iter_mut().zip(plain_rows).filter(|(_, plain)| **plain != [0; 8]) {
                let cells = Row::from_plain(*plain);
                *row = if ink == Ink::Live { *row | cells } else { *row & !cells };
            }
            self.next[slot][plane] = *rows;
        }
        Ok(())
    }

    fn fill(&mut self, tiles: &Directory, slots: &[Slot], plane: usize, soup: &Soup) -> Result<()> {
        let [current, next] = [&mut self.current, &mut self.next].map(|side| side.pick(slots.iter().copied()));
        let fill_tile = |((&slot, rows), copy): ((&Slot, &mut [Rows]), &mut [Rows])| {
            let (rows, copy) = (&mut rows[plane], &mut copy[plane]);
            let Some(part) = tiles.lattice.local(tiles[slot].key, soup.area()) else { return };
            let (corner, inside) = (tiles.area(slot).corner(), Row::span(part.left, part.right));
            for y in part.top..part.bottom {
                let plain = soup.row_at(Point::new(corner.x, corner.y + y));
                rows[y as usize] = (rows[y as usize] & !inside) | (Row::from_plain(plain) & inside);
            }
            *copy = *rows;
        };
        self.pool.install(|| slots.par_iter().zip(current).zip(next).for_each(fill_tile));
        Ok(())
    }

    fn read(&mut self, slots: &[Slot], reading: Reading) -> Result<Vec<u64>> {
        let mut words = vec![0; slots.len() * self.shape().words_per_tile()];
        let read_tile = |(&slot, plain): (&Slot, &mut [[u64; 8]])| {
            let (tile, other) = (&self.current[slot], &self.next[slot]);
            for (y, plain) in plain.iter_mut().enumerate() {
                let row = match reading {
                    Reading::Plane(plane) => tile[plane][y],
                    Reading::Layer(Layer::Cells) => occupied(tile, y),
                    Reading::Layer(Layer::Activity) => {
                        tile.iter().zip(other).fold(Row::EMPTY, |changed, (rows, other)| changed | (rows[y] ^ other[y]))
                    }
                };
                if !row.is_empty() {
                    *plain = row.to_plain();
                }
            }
        };
        let bitmaps = words.as_chunks_mut().0.par_chunks_mut(TILE_HEIGHT as usize);
        self.pool.install(|| slots.par_iter().zip(bitmaps).for_each(read_tile));
        Ok(words)
    }

    fn census(&mut self, slots: &[Slot]) -> Result<Vec<TileCensus>> {
        Ok(self.pool.install(|| slots.par_iter().map(|&slot| census_of(&self.current[slot])).collect()))
    }
}

/// The cells of a row that are in any state but 0.
fn occupied(tile: &[Rows], y: usize) -> Row {
    tile[1..].iter().fold(tile[0][y], |all, rows| all | rows[y])
}

fn census_of(tile: &[Rows]) -> TileCensus {
    let rows = || (0..TILE_HEIGHT as usize).map(|y| occupied(tile, y));
    let alive = |row: Row| !row.is_empty();
    let (Some(top), Some(last)) = (rows().position(alive), rows().rposition(alive)) else {
        return TileCensus::default();
    };
    let rows = (top..=last).map(|y| occupied(tile, y));
    let (columns, population) = rows.fold((Row::EMPTY, 0), |(all, count), row| (all | row, count + row.population()));
    let columns = columns.extent();
    TileCensus { population, bounds: [columns.start as u16, top as u16, columns.end as u16, last as u16 + 1] }
}
