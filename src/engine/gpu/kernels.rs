//! Compiles kernels when first needed and records their dispatches.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::Pod;
use wgpu::{BindGroup, BindGroupLayout, Buffer, BufferBindingType, BufferUsages, ComputePass, ComputePipeline};

use super::Variant;
use super::shaders::Kernel;
use super::textures::{Bindings, Textures, compute_layout};
use crate::gpu::Gpu;
use crate::rule::{Program, Rule};

pub(super) struct Kernels {
    gpu: Arc<Gpu>,
    variant: Variant,
    pub program: Program,
    buffers: BindGroupLayout,
    pieces: usize,
    bindings: Bindings,
    pipelines: HashMap<Kernel, ComputePipeline>,
}

impl Kernels {
    pub fn new(gpu: Arc<Gpu>, variant: Variant, rule: &Rule, textures: &Textures) -> Self {
        let storage = |read_only: bool| BufferBindingType::Storage { read_only };
        let types = [BufferBindingType::Uniform, storage(true), storage(false)];
        let types = types.map(|ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None });
        let buffers = compute_layout(&gpu, &types);
        let (bindings, program) = (textures.bindings(&buffers), Program::compile(rule, variant.basis));
        Self { gpu, variant, program, buffers, pieces: textures.pieces(), bindings, pipelines: HashMap::new() }
    }

    pub fn set_rule(&mut self, rule: &Rule) {
        self.program = Program::compile(rule, self.variant.basis);
        self.pipelines.retain(|kernel, _| !matches!(kernel, Kernel::Step(_)));
    }

    /// To be called when the textures have been replaced.
    pub fn rebind(&mut self, textures: &Textures) {
        self.bindings = textures.bindings(&self.buffers);
        if std::mem::replace(&mut self.pieces, textures.pieces()) != self.pieces {
            self.pipelines.clear();
        }
    }

    pub fn is_compiled(&self, kernel: Kernel) -> bool {
        self.pipelines.contains_key(&kernel)
    }

    /// Group 0 of every kernel: its parameters, its list of tiles and a buffer of bulk data.
    pub fn arguments(&self, params: impl Pod, items: &Buffer, data: &Buffer) -> BindGroup {
        // Some backends round the size of a uniform struct up to 16 bytes.
        let mut bytes = bytemuck::bytes_of(&params).to_vec();
        bytes.resize(bytes.len().max(1).next_multiple_of(16), 0);
        let params = self.gpu.upload(&bytes, BufferUsages::UNIFORM);
        self.gpu.bind(&self.buffers, [&params, items, data].map(Buffer::as_entire_binding))
    }

    /// Dispatches a kernel that reads the cells on `side`.
    pub fn dispatch(
        &mut self,
        pass: &mut ComputePass,
        kernel: Kernel,
        arguments: &BindGroup,
        side: usize,
        [x, y, z]: [u32; 3],
    ) {
        let Bindings { writing, reading, sources, targets } = &self.bindings;
        let (layout, others) = if kernel.writes_cells() { (writing, targets) } else { (reading, sources) };
        let compile = || {
            let source = kernel.source(self.variant, self.pieces, &self.program);
            self.gpu.pipeline(source, kernel.entry_point(), Some(layout))
        };
        pass.set_pipeline(self.pipelines.entry(kernel).or_insert_with(compile));
        for (index, group) in (0..).zip([arguments, &sources[side], &others[1 - side]]) {
            pass.set_bind_group(index, group, &[]);
        }
        pass.dispatch_workgroups(x, y, z);
    }
}

/// The workgroups that give a thread to each band of each tile: see `tile_index` in `tiles.wgsl`.
pub(super) fn thread_per_band(tiles: usize) -> [u32; 3] {
    const GROUPS_PER_LAYER: u32 = 1 << 15;
    let groups = tiles.div_ceil(8) as u32;
    [groups.min(GROUPS_PER_LAYER), 8, groups.div_ceil(GROUPS_PER_LAYER)]
}
