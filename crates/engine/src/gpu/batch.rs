//! Steps the small grids of a batch on a GPU. `shaders/batch/batch.wgsl` says how.

use std::ops::Range;
use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::platform::clock::Clock;
use lifescope_core::platform::threads::block_on;
use lifescope_core::rule::{Basis, Effort, Inputs, Rule};
use lifescope_graphics::gpu::{CheckedQueue, Gpu, Owned};
use wgpu::{Buffer, BufferUsages, ComputePipeline};

use super::circuits::{Circuits, PIPELINE_STATES};
use crate::batch::bits::{Planes, copy_bits};
use crate::batch::{Grids, GroupStepper};
use crate::{Backend, StepRequest};

/// Every adapter gives a workgroup room for two sides of so many words.
const SIDE_WORDS: usize = 2044;
const WORKGROUP_SIZE: usize = 64;
/// These fill any card, and take at most 64 MiB.
const MAX_WORKGROUPS: usize = 8192;
/// The first dispatch has about so many cell updates, and later ones go by its time.
const FIRST_UPDATES: usize = 1 << 26;
/// Some drivers end a loop after 65,535 turns in all, of which a generation takes up to 35.
const MAX_GENERATIONS: u64 = 1024;

pub(crate) struct GridsInWorkgroups<'a> {
    gpu: Arc<Gpu>,
    clock: Clock,
    queue: CheckedQueue,
    pipeline: ComputePipeline,
    grids: Grids<'a>,
    layout: Layout,
    stored: Option<Owned<Buffer>>,
    count: usize,
    generations_done: u64,
    generations_at_once: u64,
}

#[derive(Clone, Copy)]
struct Layout {
    planes: usize,
    words_per_line: usize,
    words_per_grid: usize,
    grids_per_workgroup: usize,
}

impl Layout {
    /// Returns `None` if a grid does not fit a workgroup.
    fn of(grids: &Grids) -> Option<Self> {
        let planes = grids.rules[0].planes();
        let words_per_line = grids.width().div_ceil(32);
        let words_per_grid = planes * words_per_line * grids.height();
        // There are enough grids to give each thread two items, and few enough that several workgroups share a processor.
        let items = words_per_line * grids.height().div_ceil(4);
        let grids_per_workgroup = (2 * WORKGROUP_SIZE / items).max(1).min(SIDE_WORDS / words_per_grid);
        (grids_per_workgroup > 0).then_some(Self { planes, words_per_line, words_per_grid, grids_per_workgroup })
    }

    /// Calls `copy` with each line's plane, its first cell among the group's, and its first bit on the card.
    fn for_each_line(&self, grids: &Grids, count: usize, mut copy: impl FnMut(usize, usize, usize)) {
        for grid in 0..count {
            for plane in 0..self.planes {
                for y in 0..grids.height() {
                    let word = grid * self.words_per_grid + (plane * grids.height() + y) * self.words_per_line;
                    copy(plane, (grid * grids.height() + y) * grids.width(), 32 * word);
                }
            }
        }
    }
}

/// Returns the kernel for these grids, unless they are too large or their rules need other kernels.
pub(super) fn batch_shader(grids: &Grids, basis: Basis, effort: Effort) -> Option<String> {
    let layout = Layout::of(grids)?;
    let has_own_rules = grids.has_life_like_rules();
    let rule = match grids.rules {
        [rule] if rule.states() <= PIPELINE_STATES => rule.as_circuits()?,
        _ => Rule::LIFE.as_circuits().filter(|_| has_own_rules)?,
    };
    let circuits = Circuits::new(rule, basis, effort);
    let fates = match circuits.program().inputs {
        _ if has_own_rules => "batch/own_rules",
        Inputs::LineSums => "batch/by_sums",
        Inputs::Cells => "batch/by_cells",
    };
    let source = circuits
        .load("batch/batch", &[fates])
        .set("WIDTH", grids.width())
        .set("HEIGHT", grids.height())
        .set("WRAPS", grids.wraps())
        .set("PLANES", layout.planes)
        .set("GRIDS", layout.grids_per_workgroup)
        .unroll("STATE_BIT", layout.planes)
        .unroll("CELL", 9)
        .unroll("LINE", 6);
    Some(source.finish())
}

impl<'a> GridsInWorkgroups<'a> {
    /// Returns `None` if the backend has no GPU, or if this kernel does not suit the grids.
    pub fn new(backend: &Backend, grids: Grids<'a>, effort: Effort) -> Result<Option<Self>> {
        let Some((gpu, variant)) = backend.card() else { return Ok(None) };
        let Some((source, layout)) = batch_shader(&grids, variant.basis, effort).zip(Layout::of(&grids)) else {
            return Ok(None);
        };
        let (pipeline, queue) =
            gpu.guard(|| Ok((gpu.pipeline(source, "step_grids", None), CheckedQueue::new(gpu.clone()))))?;
        gpu.check()?;
        let (gpu, clock) = (gpu.clone(), backend.clock().clone());
        Ok(Some(Self {
            gpu,
            clock,
            queue,
            pipeline,
            grids,
            layout,
            stored: None,
            count: 0,
            generations_done: 0,
            generations_at_once: 1,
        }))
    }

    fn workgroups(&self) -> usize {
        self.count.div_ceil(self.layout.grids_per_workgroup)
    }

    fn cell_words(&self) -> usize {
        self.workgroups() * self.layout.grids_per_workgroup * self.layout.words_per_grid
    }
}

impl GroupStepper for GridsInWorkgroups<'_> {
    fn capacity(&self) -> usize {
        MAX_WORKGROUPS * self.layout.grids_per_workgroup
    }

    fn load(&mut self, numbers: Range<usize>, cells: &Planes) -> Result<()> {
        self.count = numbers.len();
        self.generations_done = 0;
        self.generations_at_once = (FIRST_UPDATES / (self.count * self.grids.cells())).max(1) as u64;
        let rules_start = self.cell_words();
        let rule_words = 2 * self.workgroups() * self.layout.grids_per_workgroup;
        let mut stored = vec![0u64; (rules_start + rule_words).div_ceil(2) + 1];
        let width = self.grids.width();
        self.layout.for_each_line(&self.grids, self.count, |plane, cell, bit| {
            copy_bits(&cells[plane], cell, &mut stored, bit, width)
        });
        if self.grids.rules.len() > 1 {
            let words: &mut [u32] = bytemuck::cast_slice_mut(&mut stored);
            for (words, rule) in words[rules_start..].chunks_mut(2).zip(&self.grids.rules[numbers]) {
                for (generation, word) in (0..).zip(words) {
                    let [dead, alive] = rule.as_square().expect("the rules are Life-like").living_counts(generation);
                    // A live centre is one more in the square.
                    *word = dead | alive << 17;
                }
            }
        }
        self.stored = Some(
            self.gpu.guard(|| Ok(Owned(self.gpu.upload(&stored, BufferUsages::STORAGE | BufferUsages::COPY_SRC))))?,
        );
        Ok(())
    }

    fn advance(&mut self, generations: u64) -> Result<u64> {
        let generations = generations.min(self.generations_at_once).min(MAX_GENERATIONS);
        let parity = self.grids.generation.wrapping_add(self.generations_done) % 2;
        let workgroups = self.workgroups() as u32;
        let Self { gpu, queue, pipeline, stored, .. } = self;
        let started = self.clock.now();
        let receipt = gpu.guard(|| {
            let params = gpu.upload(&[generations as u32, parity as u32, 0, 0], BufferUsages::UNIFORM);
            let buffers = [&params, stored.as_deref().expect("grids have been loaded")];
            let arguments = gpu.bind(&pipeline.get_bind_group_layout(0), buffers.map(Buffer::as_entire_binding));
            let record = |commands: &mut wgpu::ComputePass| {
                commands.set_pipeline(pipeline);
                commands.set_bind_group(0, &arguments, &[]);
                commands.dispatch_workgroups(workgroups, 1, 1);
            };
            Ok(queue.submit(record, &[], |_| ()))
        })?;
        block_on(receipt.collect())?;
        let scale = StepRequest::SLICE.div_duration_f64(self.clock.since(started)).min(8.0);
        self.generations_at_once = ((generations as f64 * scale) as u64).max(1);
        self.generations_done += generations;
        Ok(generations)
    }

    fn read(&mut self, cells: &mut Planes) -> Result<()> {
        let stored = self.stored.as_ref().expect("grids have been loaded");
        let receipt = self
            .gpu
            .guard(|| Ok(self.queue.submit(|_| {}, &[stored.slice(..)], bytemuck::pod_collect_to_vec::<u8, u64>)))?;
        let stored = block_on(receipt.collect())?;
        let width = self.grids.width();
        self.layout.for_each_line(&self.grids, self.count, |plane, cell, bit| {
            copy_bits(&stored, bit, &mut cells[plane], cell, width)
        });
        Ok(())
    }
}
