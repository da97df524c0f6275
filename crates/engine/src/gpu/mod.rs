//! The GPU store: bit-packed tiles in ping-pong storage textures, stepped by compute shaders.

mod batch;
mod circuits;
mod formulas;
mod kernel_rule;
mod kernels;
mod records;
mod shaders;
mod sheets;
mod soups;
mod step_shaders;
mod stepping;
#[cfg(test)]
pub mod tests;
mod textures;
#[cfg(test)]
mod translation_tests;
mod tuning;
mod variant;

use std::sync::Arc;

pub(crate) use batch::GridsInWorkgroups;
use bytemuck::Pod;
use kernel_rule::KernelRule;
use kernels::{Dispatch, Kernels};
use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{Frame, Soup};
use lifescope_core::rule::{Effort, Rule, SquareRule};
use lifescope_graphics::gpu::{CheckedQueue, Gpu, Owned};
use records::{DigestItem, EditItem, EditParams, JobRecord, SurveyItem, SurveyParams};
use shaders::Kernel;
pub use shaders::step_shader;
pub use soups::{
    FinishedBatch, HandedBack, SoupCapacity, SoupResults, SoupRunner, SoupSearch, SoupTotals, longest_batch_from,
    search_shader,
};
use stepping::UploadedJobs;
use textures::{BYTES_PER_PLANE, Textures};
pub use tuning::TuningFile;
pub use variant::{Variant, Vendor};
use wgpu::{Buffer, BufferUsages};

use super::tiled::{Batch, DigestPart, Directory, Findings, Job, Properties, Reading, Slot, Store, TileCensus};
use super::{Ink, Layer, Pending};

/// Finer pictures take fewer bytes as raw cells than as counts.
const COARSE_LEVEL: u32 = 3;
/// From here on a sample is larger than a tile, and only where its borders fall matters.
const WIDER_THAN_A_TILE: u32 = 10;

pub(super) struct GpuStore {
    gpu: Arc<Gpu>,
    variant: Variant,
    queue: CheckedQueue,
    textures: Textures,
    kernels: Kernels,
    /// Which texture of each pair holds the current generation.
    side: usize,
    jobs: UploadedJobs,
    /// Running sums are worked out here, if the rule needs any.
    sheets: Owned<Buffer>,
}

/// The properties of a store of this variant, on a device with room for any number of tiles.
pub fn properties(variant: Variant, stride: u32, planes: usize) -> Properties {
    Properties {
        tile_width: variant.tile_width(),
        stride: stride.into(),
        edge_width: 0,
        // On a card, comparing costs up to a whole pass, so a round has at least sixteen.
        round_lengths: if variant.software { 48..=48 } else { 96..=1536 },
        works_beside_host: !variant.software,
        parallel_jobs: (variant.threads as usize / 8).max(32),
        planes,
        bytes_per_tile: BYTES_PER_PLANE * planes as u64,
        max_slots: Slot::MAX as usize,
    }
}

impl GpuStore {
    pub async fn new(gpu: Arc<Gpu>, variant: Variant, rule: &Rule, effort: Effort) -> Result<Self> {
        let mut textures = Textures::new(gpu.clone(), rule.planes());
        textures.grow(1).await?;
        if textures.capacity() == 0 {
            return Err(Error::TooLarge(format!("{} has no free memory", gpu.info.name)));
        }
        let rule = KernelRule::new(rule, variant.basis, effort);
        if size_of_val(rule.data()) > max_binding(&gpu) {
            let mebibytes = size_of_val(rule.data()) >> 20;
            return Err(Error::TooLarge(format!(
                "the rule takes {mebibytes} MiB, which is more than {} can bind",
                gpu.info.name
            )));
        }
        let variant = rule.with_room(variant);
        Ok(Self {
            variant,
            queue: CheckedQueue::new(gpu.clone()),
            kernels: Kernels::new(gpu.clone(), variant, rule, &textures),
            textures,
            side: 0,
            jobs: UploadedJobs::new(&gpu, &[JobRecord::default()]),
            sheets: Owned(gpu.zeroed::<i32>(1, BufferUsages::STORAGE)),
            gpu,
        })
    }

    fn depth(&self) -> u32 {
        self.kernels.rule.stride(self.variant)
    }

    /// Runs an editing kernel, and copies its result back so that both sides agree.
    fn edit(&mut self, kernel: Kernel, params: EditParams, items: &[EditItem], bitmaps: &Buffer) -> Pending<()> {
        let item_buffer = self.gpu.upload(items, BufferUsages::STORAGE);
        let arguments = self.kernels.arguments(params, &item_buffer, bitmaps.as_entire_buffer_binding());
        let record = |pass: &mut wgpu::ComputePass| {
            self.kernels.record(pass, &Dispatch::over_bands(kernel, &arguments, items.len()), self.side);
            self.kernels.record(pass, &Dispatch::over_bands(Kernel::Copy, &arguments, items.len()), 1 - self.side);
        };
        Box::pin(self.queue.submit(record, &[], |_| ()).collect())
    }

    /// Runs a kernel over the tiles in `items`, and asks for its `count` results.
    fn query<T: Pod + Send>(
        &mut self,
        kernel: Kernel,
        params: SurveyParams,
        items: &[impl Pod],
        count: usize,
    ) -> Pending<Vec<T>> {
        let item_buffer = self.gpu.upload(items, BufferUsages::STORAGE);
        let results = self.gpu.zeroed::<T>(count, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let arguments = self.kernels.arguments(params, &item_buffer, results.as_entire_buffer_binding());
        let dispatch = Dispatch::over_bands(kernel, &arguments, items.len());
        let record = |pass: &mut wgpu::ComputePass| self.kernels.record(pass, &dispatch, self.side);
        Box::pin(self.queue.submit(record, &[results.slice(..)], bytemuck::pod_collect_to_vec::<u8, T>).collect())
    }

    fn survey<T: Pod + Send>(&mut self, kernel: Kernel, slots: &[Slot], results_per_tile: usize) -> Pending<Vec<T>> {
        let plane = if let Kernel::Read(Reading::Plane(plane)) = kernel { plane } else { 0 };
        let item = |&slot: &Slot| SurveyItem { place: self.textures.place(slot, plane), ..SurveyItem::default() };
        let items = Vec::from_iter(slots.iter().map(item));
        self.query(kernel, SurveyParams::default(), &items, slots.len() * results_per_tile)
    }
}

fn max_binding(gpu: &Gpu) -> usize {
    let limits = gpu.device.limits();
    usize::try_from(limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)).unwrap_or(usize::MAX)
}

impl Store for GpuStore {
    fn properties(&self) -> Properties {
        let listable = max_binding(&self.gpu) / size_of::<JobRecord>();
        let max_slots = self.textures.max_slots().min(listable);
        Properties { max_slots, ..properties(self.variant, self.depth(), self.kernels.rule.planes) }
    }

    async fn reserve(&mut self, slots: usize, limit: usize) -> Result<usize> {
        // Growing copies the last piece, so leave room. If that fails, find out how much there is.
        let before = self.textures.capacity();
        let mut wanted = if slots <= before { slots } else { slots.max(before + before / 2).min(limit) };
        while self.textures.capacity() < wanted {
            self.textures.grow(wanted).await?;
            wanted = if wanted > slots { slots } else { self.textures.capacity().midpoint(wanted) };
        }
        self.kernels.rebind(&self.textures);
        Ok(self.textures.capacity().min(limit))
    }

    fn bytes_copied_to_grow(&self) -> u64 {
        self.textures.bytes_in_unfinished_piece()
    }

    fn set_rule(&mut self, rule: &SquareRule) {
        self.kernels.set_rule(rule);
    }

    fn improve_circuits(&mut self) -> bool {
        self.kernels.improve()
    }

    fn stride_for(&self, remaining: u64) -> u64 {
        let depth = self.depth().into();
        if remaining >= depth { depth } else { 1 }
    }

    async fn warm_up(&mut self, tiles: &Directory, generation: u64, stride: u64) -> Result<()> {
        self.compile_passes(&tiles.lattice, generation, stride).await
    }

    fn ping(&mut self) -> Pending<()> {
        Box::pin(self.queue.submit(|_| {}, &[], |_| ()).collect())
    }

    fn set_jobs(&mut self, tiles: &Directory, jobs: &[Job]) {
        self.upload_jobs(tiles, jobs);
    }

    fn step(&mut self, tiles: &Directory, batch: Batch) -> Pending<Findings> {
        self.submit_batch(tiles, &batch)
    }

    fn swap_sides(&mut self) {
        self.side = 1 - self.side;
    }

    fn paint(&mut self, slots: &[Slot], plane: usize, bitmaps: &[u64], ink: Ink) -> Pending<()> {
        let item = |&slot: &Slot| EditItem { place: self.textures.place(slot, plane), ..EditItem::default() };
        let items = Vec::from_iter(slots.iter().map(item));
        let params = EditParams { ink: if ink == Ink::Live { u32::MAX } else { 0 }, ..EditParams::default() };
        self.edit(Kernel::Paint, params, &items, &Owned(self.gpu.upload(bitmaps, BufferUsages::STORAGE)))
    }

    fn fill(&mut self, tiles: &Directory, slots: &[Slot], plane: usize, soup: &Soup) -> Pending<()> {
        let item = |&slot: &Slot| {
            let tile = tiles.area(slot);
            let part = tiles.lattice.local(tiles[slot].key, soup.area())?;
            Some(EditItem {
                place: self.textures.place(slot, plane),
                x: (tile.left - soup.area().left) as i32,
                y: (tile.top - soup.area().top) as i32,
                left: part.left as i32,
                top: part.top as i32,
                right: part.right as i32,
                bottom: part.bottom as i32,
            })
        };
        let items = Vec::from_iter(slots.iter().filter_map(item));
        let params = EditParams { seed: soup.seed_halves(), chance: soup.chance(), ink: 0 };
        self.edit(Kernel::Fill, params, &items, &self.kernels.unused.clone())
    }

    fn read(&mut self, slots: &[Slot], reading: Reading) -> Pending<Vec<u64>> {
        self.survey(Kernel::Read(reading), slots, self.properties().words_per_tile())
    }

    fn census(&mut self, _tiles: &Directory, slots: &[Slot]) -> Pending<Vec<TileCensus>> {
        let results = self.survey(Kernel::Census, slots, 1);
        let census = |[population, left_inverted, top_inverted, right, bottom]: [u32; 5]| TileCensus {
            population,
            bounds: [!left_inverted, !top_inverted, right, bottom].map(|edge| edge as u16),
        };
        Box::pin(async move { Ok(results.await?.into_iter().map(census).collect()) })
    }

    fn digest(&mut self, tiles: &Directory, parts: &[DigestPart]) -> Pending<u64> {
        let item = |part: &DigestPart| DigestItem {
            x: tiles.area(part.slot).left + part.offset,
            y: tiles.area(part.slot).top,
            offset: part.offset as i32,
            place: self.textures.place(part.slot, 0),
            east_place: self.textures.place(part.east, 0),
            padding: 0,
        };
        let items = Vec::from_iter(parts.iter().map(item));
        let digests = self.query(Kernel::Digest, SurveyParams::default(), &items, items.len());
        Box::pin(async move { Ok(digests.await?.into_iter().fold(0, u64::wrapping_add)) })
    }

    fn count_samples(
        &mut self,
        tiles: &Directory,
        slots: &[Slot],
        frame: Frame,
        layer: Layer,
    ) -> Option<Pending<Vec<u32>>> {
        let Frame { level, samples } = frame;
        let sample_count = samples.area() as usize;
        if level < COARSE_LEVEL || sample_count * size_of::<u32>() > max_binding(&self.gpu) {
            return None;
        }
        let capped_level = level.min(WIDER_THAN_A_TILE);
        // The sample that a cell lies in, and how far into it the cell would be at the capped level.
        let locate = |cell: i64, first_sample: i64| {
            let to_next_sample = (1 << level) - (cell & ((1 << level) - 1));
            let phase = (1 << capped_level) - to_next_sample.min(1 << capped_level);
            (((cell >> level) - first_sample) as i32, phase as i32)
        };
        let item = |&slot: &Slot| {
            let tile = tiles.area(slot);
            let (sample_x, phase_x) = locate(tile.left, samples.left);
            let (sample_y, phase_y) = locate(tile.top, samples.top);
            SurveyItem { place: self.textures.place(slot, 0), sample_x, sample_y, phase_x, phase_y }
        };
        let items = Vec::from_iter(slots.iter().map(item));
        let size = [samples.width() as i32, samples.height() as i32];
        let params = SurveyParams { size, level: capped_level, padding: 0 };
        Some(self.query(Kernel::Sample(layer), params, &items, sample_count))
    }
}
