//! Runs batches of a search's soups on a GPU. `shaders/search/soups.wgsl` says how.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{Point, Rect, SmallBitmaps};
use lifescope_core::rule::{Effort, Inputs, SquareRule};
use lifescope_graphics::gpu::{CheckedQueue, Gpu};
use lifescope_shaders::Wgsl;
use wgpu::{Buffer, BufferUsages, ComputePipeline};

use super::Variant;
use super::circuits::Circuits;
use crate::Pending;

// These four follow the shader's constants.
const WORKGROUP_SIZE: u32 = 32;
const SIDE: usize = 24;
const PASS: usize = 4;
const BYTES_PER_WORKGROUP: u64 = 2 * (2048 + 1) * size_of::<[u32; SIDE]>() as u64;

/// The tile at the origin has this column and row in its key.
const MIDDLE: i64 = 1 << 15;

/// There is room to hand back this many tiles for each that went in. Life's soups need about half.
const ASH_PER_TILE: usize = 24;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    key: u32,
    rows: [u32; SIDE],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Report {
    generation: u32,
    first_record: u32,
    records: u32,
    witnesses: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Batch {
    soups: u32,
    records_per_soup: u32,
    soups_taken: u32,
    records_used: u32,
}

/// Soups in the form that the shader takes.
#[derive(Default)]
pub struct SoupTiles {
    soups: usize,
    records: Vec<Record>,
}

impl SoupTiles {
    /// Every soup of a batch must be given the same `area`, which holds its cells.
    pub fn push(&mut self, soup: &SmallBitmaps, area: Rect) {
        self.soups += 1;
        for key in area.in_units_of(SIDE as i64, SIDE as i64).points() {
            let mut record = Record { key: (MIDDLE + key.x + ((MIDDLE + key.y) << 16)) as u32, rows: [0; SIDE] };
            let corner = record.corner();
            for bitmap in soup.bitmaps() {
                for y in bitmap.corner.y.max(corner.y)..bitmap.area().bottom.min(corner.y + SIDE as i64) {
                    record.rows[(y - corner.y) as usize] |= bitmap.word_at(corner.x, y) as u32 & ((1 << SIDE) - 1);
                }
            }
            self.records.push(record);
        }
    }

    pub fn joined(mut self, other: Self) -> Self {
        self.soups += other.soups;
        self.records.extend(other.records);
        self
    }
}

impl Record {
    fn corner(&self) -> Point {
        let place = |half: u32| (i64::from(half) - MIDDLE) * SIDE as i64;
        Point::new(place(self.key & 0xffff), place(self.key >> 16))
    }
}

/// What the soups of a batch have come to.
pub struct AshBatch {
    reports: Vec<Report>,
    records: Vec<Record>,
}

impl AshBatch {
    /// Replaces `cells` by those of a soup and returns their generation, unless the GPU had to give the soup up.
    pub fn copy_to(&self, soup: usize, cells: &mut SmallBitmaps) -> Option<u64> {
        let report = self.reports.get(soup).filter(|report| report.witnesses == WORKGROUP_SIZE)?;
        let records = self.records.get(report.first_record as usize..)?.get(..report.records as usize)?;
        cells.clear();
        for record in records {
            cells.push(record.corner(), &record.rows.map(u64::from));
        }
        Some(report.generation.into())
    }
}

pub struct SoupRunner {
    gpu: Arc<Gpu>,
    queue: CheckedQueue,
    pipeline: ComputePipeline,
    variant: Variant,
    workgroups: usize,
    tiles: Buffer,
}

impl SoupRunner {
    /// The rule has two states.
    pub async fn new(
        gpu: Arc<Gpu>,
        variant: Variant,
        rule: &SquareRule,
        effort: Effort,
        max_memory: u64,
    ) -> Result<Self> {
        let limits = gpu.device.limits();
        let room = (max_memory / 2).min(limits.max_storage_buffer_binding_size).min(limits.max_buffer_size);
        let wanted = if variant.software { 256 } else { variant.threads / WORKGROUP_SIZE };
        let mut workgroups = u64::from(wanted).min(room / BYTES_PER_WORKGROUP).max(1);
        let tiles = loop {
            let allocate = || gpu.zeroed::<u8>((workgroups * BYTES_PER_WORKGROUP) as usize, BufferUsages::STORAGE);
            match gpu.try_allocate(allocate).await {
                Some(tiles) => break tiles,
                None if workgroups > 1 => workgroups /= 2,
                None => return Err(Error::Gpu(format!("{} has no memory for a search", gpu.info.name))),
            }
        };
        let pipeline = gpu.guard(|| Ok(gpu.pipeline(soups_shader(variant, rule, effort), "run_soups", None)))?;
        gpu.check()?;
        let queue = CheckedQueue::new(gpu.clone());
        Ok(Self { gpu, queue, pipeline, variant, workgroups: workgroups as usize, tiles })
    }

    /// Returns how many soups of this area make a batch. A card idles while the longest finishes, so it gets many.
    pub fn batch_size(&self, area: Rect) -> usize {
        let tiles = area.in_units_of(SIDE as i64, SIDE as i64).area() as usize;
        self.workgroups * if self.variant.software { 1 } else { (32 / tiles).max(1) }
    }

    /// There must be a soup.
    pub fn start(&mut self, soups: &SoupTiles) -> Result<Pending<AshBatch>> {
        let gpu = self.gpu.clone();
        gpu.guard(|| Ok(self.submit(soups)))
    }

    fn submit(&mut self, SoupTiles { soups, records }: &SoupTiles) -> Pending<AshBatch> {
        let gpu = &self.gpu;
        let soups = *soups;
        let returned = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let batch = Batch { soups: soups as u32, records_per_soup: (records.len() / soups) as u32, ..Batch::default() };
        let batch = gpu.upload(&[batch], returned);
        let input = gpu.upload(records, BufferUsages::STORAGE);
        let reports = gpu.zeroed::<Report>(soups, returned);
        // A small batch may have more than its share of large soups.
        let ash = gpu.zeroed::<Record>(ASH_PER_TILE * records.len() + 1024, returned);
        let buffers = [&batch, &input, &self.tiles, &reports, &ash];
        let arguments = gpu.bind(&self.pipeline.get_bind_group_layout(0), buffers.map(Buffer::as_entire_binding));
        let record = |pass: &mut wgpu::ComputePass| {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &arguments, &[]);
            pass.dispatch_workgroups(self.workgroups.min(soups) as u32, 1, 1);
        };
        let decode = move |bytes: &[u8]| {
            let (batch, bytes) = bytes.split_at(size_of::<Batch>());
            let (reports, records) = bytes.split_at(soups * size_of::<Report>());
            let used = bytemuck::pod_read_unaligned::<Batch>(batch).records_used as usize * size_of::<Record>();
            AshBatch {
                reports: bytemuck::pod_collect_to_vec(reports),
                records: bytemuck::pod_collect_to_vec(&records[..used.min(records.len())]),
            }
        };
        Box::pin(self.queue.submit(record, &[&batch, &reports, &ash], decode).collect())
    }
}

pub(super) fn soups_shader(variant: Variant, rule: &SquareRule, effort: Effort) -> String {
    let circuits = Circuits::new(rule, variant.basis, effort);
    let fates = if circuits.program().inputs == Inputs::Cells { "search/soup_cells" } else { "search/soup_sums" };
    let mut source = Wgsl::load("search/soups", &[fates]).with(&circuits.fate());
    if variant.software {
        // Any more would pass the limit that such adapters put on loops.
        source = source.set("SOUPS_PER_WORKGROUP", "1u").set("MAX_GENERATION", "4096u");
    }
    let numbers = |count: usize| (0..count).map(|number| format!("{number}u"));
    source
        .unroll_over("BAND", numbers(SIDE / PASS + 2))
        .unroll_over("PART", numbers(SIDE / PASS))
        .unroll_over("AGE", numbers(PASS))
        .finish()
}
