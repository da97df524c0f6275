//! Uploads the list of jobs, and records batches of passes over it.

use std::num::NonZeroU64;
use std::ops::Range;

use lifescope_core::error::Result;
use lifescope_core::grid::Point;
use lifescope_graphics::gpu::Gpu;
use wgpu::{BindGroup, Buffer, BufferBinding, BufferUsages};

use super::GpuStore;
use super::kernel_rule::Method;
use super::kernels::Dispatch;
use super::records::{JobRecord, StepParams};
use super::shaders::Kernel;
use super::sheets::SheetPlan;
use super::step_shaders::StepKind;
use crate::Pending;
use crate::tiled::{Bands, Batch, ChangedBands, Directory, Findings, Job, Lattice, Outcome, Rim};

/// The changed and the occupied bands of a job, as `compare.wgsl` gives them.
type Masks = [u64; 2];
/// The parts of one population, as `population.wgsl` gives them.
type Counters = [u32; 256];

/// The list of jobs on the device.
pub(super) struct UploadedJobs {
    records: Buffer,
    /// The most rows that any job has.
    tallest: u32,
    /// The rows of all jobs together.
    rows: u64,
    /// Whether any job lies on an edge, which even the open plane has.
    at_rim: bool,
    /// The arguments of the last batch, which the next one most likely has too.
    last_arguments: Option<(StepParams, BindGroup)>,
    /// This takes their place under a rule that needs running sums. It is for this range of jobs.
    last_sheets: Option<(Range<usize>, SheetPlan)>,
}

impl UploadedJobs {
    pub fn new(gpu: &Gpu, records: &[JobRecord]) -> Self {
        let heights = || records.iter().map(|record| (record.end_row - record.first_row) as u32);
        Self {
            records: gpu.upload(records, BufferUsages::STORAGE),
            tallest: heights().max().unwrap_or(0),
            rows: heights().map(u64::from).sum(),
            at_rim: records.iter().any(|record| record.rim != 0),
            last_arguments: None,
            last_sheets: None,
        }
    }
}

impl GpuStore {
    pub(super) fn upload_jobs(&mut self, tiles: &Directory, jobs: &[Job]) {
        let record = |job: &Job| {
            let tile = &tiles[job.slot];
            let rows = job.bands.span();
            let valid = tiles.valid(job.slot);
            let Rim { west, north, east, south } = tiles.lattice.rim(tile.key);
            JobRecord {
                around: tile.around.map(|row| row.map(|slot| self.textures.place(slot, 0))),
                first_row: rows.start.max(valid.top) as i32,
                end_row: rows.end.min(valid.bottom) as i32,
                rim: u32::from(west) | u32::from(north) << 1 | u32::from(east) << 2 | u32::from(south) << 3,
            }
        };
        self.jobs = UploadedJobs::new(&self.gpu, &Vec::from_iter(jobs.iter().map(record)));
    }

    /// Some drivers compile at the first dispatch, so this makes one that has no rows to work on.
    pub(super) async fn compile_passes(&mut self, lattice: &Lattice, generation: u64, stride: u64) -> Result<()> {
        for kernel in self.step_kernels(lattice, generation, stride).into_iter().flatten().chain([Kernel::Compare]) {
            if !self.kernels.is_compiled(kernel) {
                let no_rows = self.gpu.zeroed::<JobRecord>(1, BufferUsages::STORAGE);
                let unused = self.kernels.unused.as_entire_buffer_binding();
                let arguments = self.kernels.arguments(self.step_params(lattice), &no_rows, unused);
                let dispatch = Dispatch::over_strips(kernel, &arguments, 1, 1);
                self.queue
                    .submit(|pass| self.kernels.record(pass, &dispatch, self.side), &[], |_| ())
                    .collect()
                    .await?;
            }
        }
        Ok(())
    }

    pub(super) fn submit_batch(&mut self, tiles: &Directory, batch: &Batch) -> Pending<Findings> {
        let job_count = batch.jobs.len();
        let steps = self.step_dispatches(tiles, batch);
        let compared_jobs = if batch.compares && batch.completes_a_pass() { job_count } else { 0 };
        let masks = self.results::<Masks>(compared_jobs, compared_jobs);
        let counters = self.results::<Counters>(batch.counted_passes.len(), 1);
        let record = |pass: &mut wgpu::ComputePass| {
            for (number, dispatches) in (1..=batch.passes).zip(steps.iter().cycle()) {
                for dispatch in dispatches {
                    self.kernels.record(pass, dispatch, self.side);
                }
                if batch.completes_a_pass() {
                    self.side = 1 - self.side;
                }
                if let Some((_, arguments)) = &counters
                    && let Ok(index) = batch.counted_passes.binary_search(&number)
                {
                    let mut dispatch = Dispatch::over_bands(Kernel::Population, arguments, job_count);
                    dispatch.data_offset = (index * size_of::<Counters>()) as u32;
                    self.kernels.record(pass, &dispatch, self.side);
                }
            }
            if let Some((_, arguments)) = &masks {
                self.kernels.record(pass, &Dispatch::over_bands(Kernel::Compare, arguments, job_count), self.side);
            }
        };
        let buffers = Vec::from_iter(masks.iter().chain(&counters).map(|(buffer, _)| buffer.slice(..)));
        Box::pin(self.queue.submit(record, &buffers, move |bytes| decode_findings(bytes, compared_jobs)).collect())
    }

    /// The dispatches of the first and the second pass, which then take turns.
    fn step_dispatches(&mut self, tiles: &Directory, batch: &Batch) -> [Vec<Dispatch>; 2] {
        let kernels = self.step_kernels(&tiles.lattice, batch.generation, batch.stride);
        if let Method::RunningSums(sums, _) = &self.kernels.rule.method {
            let plan = match self.jobs.last_sheets.take() {
                Some((range, plan)) if range == batch.range => plan,
                _ => self.plan_sheets(tiles, &batch.jobs[batch.range.clone()], sums.margin),
            };
            let dispatches = kernels.map(|kernels| plan.dispatches(&kernels));
            self.jobs.last_sheets = Some((batch.range.clone(), plan));
            return dispatches;
        }
        let rows = self.jobs.rows * batch.range.len() as u64 / batch.jobs.len() as u64;
        let rows_per_thread = if self.kernels.rule.is_searched() { 1 } else { self.variant.rows_per_thread(rows) };
        let strips = self.jobs.tallest.div_ceil(rows_per_thread);
        let groups_of_jobs = (batch.range.len() as u32).div_ceil(self.variant.workgroup_size);
        let arguments = self.step_arguments(StepParams {
            first_job: batch.range.start as u32,
            end_job: batch.range.end as u32,
            rows_per_thread,
            ..self.step_params(&tiles.lattice)
        });
        let dispatch = |kernel: Kernel| Dispatch::over_strips(kernel, &arguments, strips, groups_of_jobs);
        kernels.map(|kernels| kernels.into_iter().map(dispatch).collect())
    }

    /// A buffer for `count` results of a kernel over the jobs, and arguments that show it `visible` at a time.
    fn results<T: bytemuck::Pod>(&self, count: usize, visible: usize) -> Option<(Buffer, BindGroup)> {
        if count == 0 {
            return None;
        }
        let buffer = self.gpu.zeroed::<T>(count, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let size = NonZeroU64::new((visible * size_of::<T>()) as u64);
        let arguments =
            self.kernels.arguments((), &self.jobs.records, BufferBinding { buffer: &buffer, offset: 0, size });
        Some((buffer, arguments))
    }

    /// The kernels of the first and the second pass.
    fn step_kernels(&self, lattice: &Lattice, generation: u64, stride: u64) -> [Vec<Kernel>; 2] {
        let kind = StepKind::new(self.variant, lattice, stride as u32, self.jobs.at_rim);
        let rule = &self.kernels.rule;
        [generation, generation.wrapping_add(stride)].map(|generation| {
            Kernel::of_a_pass(rule, StepKind { starts_odd: rule.alternates && generation % 2 == 1, ..kind })
        })
    }

    fn step_params(&self, lattice: &Lattice) -> StepParams {
        let seam = lattice.seam();
        let first = lattice.valid(lattice.keys.corner());
        let last = lattice.valid(Point::new(lattice.keys.right - 1, lattice.keys.bottom - 1));
        StepParams {
            seam: [seam.x as i32, seam.y as i32],
            first_cell: [first.left as i32, first.top as i32],
            end_cell: [last.right as i32, last.bottom as i32],
            laps: lattice.laps(self.variant.depth.into()) as i32,
            ..StepParams::default()
        }
    }

    fn step_arguments(&mut self, params: StepParams) -> BindGroup {
        if let Some((last_params, arguments)) = &self.jobs.last_arguments
            && *last_params == params
        {
            return arguments.clone();
        }
        let arguments =
            self.kernels.arguments(params, &self.jobs.records, self.kernels.unused.as_entire_buffer_binding());
        self.jobs.last_arguments = Some((params, arguments.clone()));
        arguments
    }
}

fn decode_findings(bytes: &[u8], compared_jobs: usize) -> Findings {
    let (masks, counters) = bytes.split_at(compared_jobs * size_of::<Masks>());
    let outcome = |bytes: &[u8]| {
        let [changed, occupied]: Masks = bytemuck::pod_read_unaligned(bytes);
        Outcome { changed: ChangedBands::across(Bands(changed)), occupied: Bands(occupied) }
    };
    let population = |bytes: &[u8]| bytemuck::pod_read_unaligned::<Counters>(bytes).into_iter().map(u64::from).sum();
    Findings {
        outcomes: masks.chunks(size_of::<Masks>()).map(outcome).collect(),
        populations: counters.chunks(size_of::<Counters>()).map(population).collect(),
    }
}
