//! The GPU store: bit-packed tiles in ping-pong storage textures, stepped by compute shaders.

mod calibration;
mod circuits;
mod kernels;
mod shaders;
#[cfg(test)]
mod tests;
mod textures;
mod variant;

use std::sync::Arc;

use bytemuck::Pod;
pub(super) use calibration::calibrated_variant;
use kernels::{Kernels, thread_per_band};
pub(crate) use shaders::discrete_shader;
use shaders::{EditItem, EditParams, JobRecord, Kernel, StepKind, StepParams, SurveyItem, SurveyParams};
use textures::{BYTES_PER_PLANE, Textures};
pub(crate) use variant::Variant;
use wgpu::{Buffer, BufferUsages};

use super::tiled::{
    Bands, Batch, Change, Directory, Job, Lattice, Outcome, Reading, Rim, Shape, Slot, Store, TileCensus,
};
use super::{Ink, Layer};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::grid::{Edges, Frame, Point, Soup, Tally};
use crate::rule::Rule;

const JOBS_PER_UPLOAD: usize = 1 << 16;
/// Finer pictures take fewer bytes as raw cells than as counts.
const COARSE_LEVEL: u32 = 3;
/// From here on a sample is larger than a tile, and only where its borders fall matters.
const WIDER_THAN_A_TILE: u32 = 10;

pub(super) struct GpuStore {
    gpu: Arc<Gpu>,
    variant: Variant,
    textures: Textures,
    kernels: Kernels,
    /// Which texture of each pair holds the current generation.
    side: usize,
    /// The jobs of the round under way, and the most rows that any of them has.
    jobs: Buffer,
    tallest_job: u32,
    /// Whether any of them lies on an edge, which even the open plane has.
    at_rim: bool,
    /// Bound where a kernel has no use for a buffer.
    unused: Buffer,
}

impl GpuStore {
    pub fn new(gpu: Arc<Gpu>, variant: Variant, rule: &Rule) -> Result<Self> {
        let mut textures = Textures::new(gpu.clone(), rule.planes());
        textures.grow(1)?;
        if textures.capacity() == 0 {
            return Err(Error::TooLarge(format!("{} has no free memory", gpu.info.name)));
        }
        let kernels = Kernels::new(gpu.clone(), variant, rule, &textures);
        let [jobs, unused] = [(); 2].map(|()| gpu.zeroed::<JobRecord>(1, BufferUsages::STORAGE));
        Ok(Self { gpu, variant, textures, kernels, side: 0, jobs, tallest_job: 0, at_rim: false, unused })
    }

    fn depth(&self) -> u64 {
        self.variant.depth_for(&self.kernels.program).into()
    }

    fn step_kernel(&self, lattice: &Lattice, generation: u64, stride: u64) -> Kernel {
        let (seam, wraps) = (lattice.seam().x, lattice.edges == Edges::Wrap);
        // The loop may read three rows past the halo.
        let tiny = lattice.extent.width().min(lattice.extent.height()) < i64::from(self.variant.depth) + 4;
        Kernel::Step(StepKind {
            depth: stride as u32,
            starts_odd: generation % self.kernels.program.fates.len() as u64 == 1,
            walls: lattice.edges == Edges::Dead || (!wraps && self.at_rim),
            irregular: tiny || (wraps && seam < 0),
            seam_rotation: if wraps { seam & 3 } else { 0 },
        })
    }

    fn step_params(&self, lattice: &Lattice) -> StepParams {
        let Point { x, y } = lattice.seam();
        let first = lattice.valid(lattice.keys.corner());
        let last = lattice.valid(Point::new(lattice.keys.right - 1, lattice.keys.bottom - 1));
        StepParams {
            seam: [x as i32, y as i32],
            first_cell: [first.left as i32, first.top as i32],
            end_cell: [last.right as i32, last.bottom as i32],
            laps: lattice.laps(self.variant.depth.into()) as i32,
            ..StepParams::default()
        }
    }

    /// Runs an editing kernel, and copies its result back so that both sides agree.
    fn edit(&mut self, kernel: Kernel, params: EditParams, items: &[EditItem], bitmaps: &Buffer) -> Result<()> {
        let arguments = self.kernels.arguments(params, &self.gpu.upload(items, BufferUsages::STORAGE), bitmaps);
        let mut encoder = self.gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (kernel, side) in [(kernel, self.side), (Kernel::Copy, 1 - self.side)] {
            self.kernels.dispatch(&mut pass, kernel, &arguments, side, thread_per_band(items.len()));
        }
        drop(pass);
        self.gpu.submit(encoder);
        self.gpu.wait()
    }

    /// Runs a kernel over the `tiles` listed in `items`, and reads back its `count` results.
    fn query<T: Pod>(
        &mut self,
        kernel: Kernel,
        params: SurveyParams,
        items: &Buffer,
        tiles: usize,
        count: usize,
    ) -> Result<Vec<T>> {
        let results = self.gpu.zeroed::<T>(count, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let arguments = self.kernels.arguments(params, items, &results);
        let mut encoder = self.gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        self.kernels.dispatch(&mut pass, kernel, &arguments, self.side, thread_per_band(tiles));
        drop(pass);
        self.gpu.read(encoder, &results)
    }

    fn survey<T: Pod>(&mut self, kernel: Kernel, slots: &[Slot], results_per_tile: usize) -> Result<Vec<T>> {
        let plane = if let Kernel::Read(Reading::Plane(plane)) = kernel { plane } else { 0 };
        let item = |&slot: &Slot| SurveyItem { place: self.textures.place(slot, plane), ..SurveyItem::default() };
        let items = self.gpu.upload(&Vec::from_iter(slots.iter().map(item)), BufferUsages::STORAGE);
        self.query(kernel, SurveyParams::default(), &items, slots.len(), slots.len() * results_per_tile)
    }

    fn max_binding(&self) -> usize {
        let limits = self.gpu.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) as usize
    }
}

impl Store for GpuStore {
    fn shape(&self) -> Shape {
        let dispatchable =
            self.gpu.device.limits().max_compute_workgroups_per_dimension * self.variant.workgroup_size();
        let listable = self.max_binding() / size_of::<JobRecord>();
        Shape {
            tile_width: self.variant.tile_width(),
            stride: self.depth(),
            reach: 48,
            // A card does this much in about the time that a round trip to it takes.
            worthwhile_round: if self.variant.software { 0 } else { 200_000 * u64::from(self.variant.threads) },
            parallel_jobs: (self.variant.threads as usize / 8).max(32),
            planes: self.kernels.program.planes,
            bytes_per_tile: BYTES_PER_PLANE * self.kernels.program.planes as u64,
            max_slots: self.textures.max_slots().min(listable).min(dispatchable as usize),
        }
    }

    fn reserve(&mut self, slots: usize, limit: usize) -> Result<usize> {
        // Growing copies the last piece, so leave room. If that fails, find out how much there is.
        let before = self.textures.capacity();
        let mut wanted = if slots <= before { slots } else { slots.max(before + before / 2).min(limit) };
        while self.textures.capacity() < wanted {
            self.textures.grow(wanted)?;
            wanted = if wanted > slots { slots } else { self.textures.capacity().midpoint(wanted) };
        }
        self.kernels.rebind(&self.textures);
        Ok(self.textures.capacity().min(limit))
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.kernels.set_rule(rule);
        Ok(())
    }

    fn stride_for(&self, remaining: u64) -> u64 {
        if remaining >= self.depth() { self.depth() } else { 1 }
    }

    fn warm_up(&mut self, tiles: &Directory, generation: u64, stride: u64) -> Result<()> {
        // Some drivers compile at the first dispatch, so make one that has no jobs.
        for kernel in [self.step_kernel(&tiles.lattice, generation, stride), Kernel::Compare] {
            if !self.kernels.is_compiled(kernel) {
                let no_jobs = self.gpu.zeroed::<JobRecord>(1, BufferUsages::STORAGE);
                let arguments = self.kernels.arguments(self.step_params(&tiles.lattice), &no_jobs, &self.unused);
                let mut encoder = self.gpu.encoder();
                self.kernels.dispatch(
                    &mut encoder.begin_compute_pass(&Default::default()),
                    kernel,
                    &arguments,
                    self.side,
                    [1; 3],
                );
                self.gpu.submit(encoder);
                self.gpu.wait()?;
            }
        }
        Ok(())
    }

    fn begin(&mut self, tiles: &Directory, jobs: &[Job]) -> Result<()> {
        let record = |job: &Job| {
            let (rows, valid, tile) = (job.bands.span(), tiles.valid(job.slot), &tiles[job.slot]);
            let Rim { west, north, east, south } = tiles.lattice.rim(tile.key);
            JobRecord {
                around: tile.around.map(|row| row.map(|slot| self.textures.place(slot, 0))),
                first_row: rows.start.max(valid.top) as i32,
                end_row: rows.end.min(valid.bottom) as i32,
                rim: u32::from(west) | u32::from(north) << 1 | u32::from(east) << 2 | u32::from(south) << 3,
            }
        };
        self.jobs = self.gpu.zeroed::<JobRecord>(jobs.len(), BufferUsages::STORAGE | BufferUsages::COPY_DST);
        (self.tallest_job, self.at_rim) = (0, false);
        // In parts, since a huge list would otherwise be in memory three times at once.
        for (index, part) in jobs.chunks(JOBS_PER_UPLOAD).enumerate() {
            if index > 0 {
                self.gpu.submit(self.gpu.encoder());
                self.gpu.wait()?;
            }
            let records = Vec::from_iter(part.iter().map(record));
            let heights = records.iter().map(|record| (record.end_row - record.first_row) as u32);
            self.tallest_job = heights.fold(self.tallest_job, u32::max);
            self.at_rim |= records.iter().any(|record| record.rim != 0);
            let offset = index * JOBS_PER_UPLOAD * size_of::<JobRecord>();
            self.gpu.queue.write_buffer(&self.jobs, offset as u64, bytemuck::cast_slice(&records));
        }
        Ok(())
    }

    fn step(&mut self, tiles: &Directory, batch: Batch) -> Result<()> {
        let rows_per_thread = self.variant.rows_per_thread(batch.range.len());
        let (first_job, end_job) = (batch.range.start as u32, batch.range.end as u32);
        let params = StepParams { first_job, end_job, rows_per_thread, ..self.step_params(&tiles.lattice) };
        let arguments = self.kernels.arguments(params, &self.jobs, &self.unused);
        let kernel = self.step_kernel(&tiles.lattice, batch.generation, batch.stride);
        let groups = [
            self.tallest_job.div_ceil(rows_per_thread),
            (end_job - first_job).div_ceil(self.variant.workgroup_size()),
            1,
        ];

        let mut encoder = self.gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for _ in 0..batch.passes {
            self.kernels.dispatch(&mut pass, kernel, &arguments, self.side, groups);
            if batch.range.end == batch.jobs.len() {
                self.swap_sides();
            }
        }
        drop(pass);
        self.gpu.submit(encoder);
        self.gpu.check()
    }

    fn swap_sides(&mut self) {
        self.side = 1 - self.side;
    }

    fn wait(&mut self) -> Result<()> {
        self.gpu.wait()
    }

    fn outcomes(&mut self) -> Result<Vec<Outcome>> {
        let count = self.jobs.size() as usize / size_of::<JobRecord>();
        let masks: Vec<[u64; 2]> =
            self.query(Kernel::Compare, SurveyParams::default(), &self.jobs.clone(), count, count)?;
        let outcome = |[changed, occupied]: [u64; 2]| Outcome {
            change: Change::across(Bands(changed)),
            occupied: Bands(occupied),
        };
        Ok(masks.into_iter().map(outcome).collect())
    }

    fn paint(&mut self, slots: &[Slot], plane: usize, bitmaps: &[u64], ink: Ink) -> Result<()> {
        let items = Vec::from_iter(
            slots.iter().map(|&slot| EditItem { place: self.textures.place(slot, plane), ..EditItem::default() }),
        );
        let params = EditParams { ink: if ink == Ink::Live { u32::MAX } else { 0 }, ..EditParams::default() };
        self.edit(Kernel::Paint, params, &items, &self.gpu.upload(bitmaps, BufferUsages::STORAGE))
    }

    fn fill(&mut self, tiles: &Directory, slots: &[Slot], plane: usize, soup: &Soup) -> Result<()> {
        let item = |&slot: &Slot| {
            let (tile, part) = (tiles.area(slot), tiles.lattice.local(tiles[slot].key, soup.area())?);
            let [left, top, right, bottom] = [part.left, part.top, part.right, part.bottom].map(|edge| edge as i32);
            let (x, y) = ((tile.left - soup.area().left) as i32, (tile.top - soup.area().top) as i32);
            Some(EditItem { place: self.textures.place(slot, plane), x, y, left, top, right, bottom })
        };
        let items = Vec::from_iter(slots.iter().filter_map(item));
        let params = EditParams { seed: soup.seed_halves(), chance: soup.chance(), ink: 0 };
        self.edit(Kernel::Fill, params, &items, &self.unused.clone())
    }

    fn read(&mut self, slots: &[Slot], reading: Reading) -> Result<Vec<u64>> {
        self.survey(Kernel::Read(reading), slots, self.shape().words_per_tile())
    }

    fn census(&mut self, slots: &[Slot]) -> Result<Vec<TileCensus>> {
        let census = |[population, left, top, right, bottom]: [u32; 5]| TileCensus {
            population,
            bounds: [!left, !top, right, bottom].map(|edge| edge as u16),
        };
        Ok(self.survey(Kernel::Census, slots, 1)?.into_iter().map(census).collect())
    }

    fn count_in_place(&mut self, tiles: &Directory, slots: &[Slot], layer: Layer, tally: &mut Tally) -> Result<bool> {
        let Frame { level, samples } = tally.frame;
        if level < COARSE_LEVEL || size_of_val(&tally.counts[..]) > self.max_binding() {
            return Ok(false);
        }
        let capped = level.min(WIDER_THAN_A_TILE);
        let locate = |cell: i64, first_sample: i64| {
            let to_next_sample = (1 << level) - (cell & ((1 << level) - 1));
            (((cell >> level) - first_sample) as i32, ((1 << capped) - to_next_sample.min(1 << capped)) as i32)
        };
        let item = |&slot: &Slot| {
            let tile = tiles.area(slot);
            let ((sample_x, phase_x), (sample_y, phase_y)) =
                (locate(tile.left, samples.left), locate(tile.top, samples.top));
            SurveyItem { place: self.textures.place(slot, 0), sample_x, sample_y, phase_x, phase_y }
        };
        let items = self.gpu.upload(&Vec::from_iter(slots.iter().map(item)), BufferUsages::STORAGE);
        let params =
            SurveyParams { size: [samples.width() as i32, samples.height() as i32], level: capped, padding: 0 };
        tally.counts = self.query(Kernel::Sample(layer), params, &items, slots.len(), tally.counts.len())?;
        Ok(true)
    }
}
