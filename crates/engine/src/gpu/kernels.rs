//! Compiles kernels when first needed and records their dispatches.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::Pod;
use lifescope_core::rule::{Effort, SquareRule};
use lifescope_graphics::gpu::Gpu;
use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, Buffer, BufferBinding, BufferBindingType, BufferUsages, ComputePass,
    ComputePipeline,
};

use super::Variant;
use super::kernel_rule::KernelRule;
use super::shaders::Kernel;
use super::textures::{Bindings, Textures, compute_layout};

/// A dispatch is at most this many workgroups long on an axis, and goes on in further layers.
const GROUPS_PER_LAYER: u32 = 1 << 15;

/// One run of a kernel.
#[derive(Clone)]
pub(super) struct Dispatch {
    pub kernel: Kernel,
    pub arguments: BindGroup,
    /// The kernel sees its buffer of bulk data from this byte on.
    pub data_offset: u32,
    pub workgroups: [u32; 3],
}

impl Dispatch {
    /// Gives a thread to each band of each tile: see `tile_index` in `tiles.wgsl`.
    pub fn over_bands(kernel: Kernel, arguments: &BindGroup, tiles: usize) -> Self {
        let groups = tiles.div_ceil(8) as u32;
        let workgroups = [groups.min(GROUPS_PER_LAYER), 8, groups.div_ceil(GROUPS_PER_LAYER)];
        Self { kernel, arguments: arguments.clone(), data_offset: 0, workgroups }
    }

    /// Gives `strips` threads to each job, as the kernels that step want them: see `group_index` in `tiles.wgsl`.
    pub fn over_strips(kernel: Kernel, arguments: &BindGroup, strips: u32, groups_of_jobs: u32) -> Self {
        let workgroups = [strips, groups_of_jobs.min(GROUPS_PER_LAYER), groups_of_jobs.div_ceil(GROUPS_PER_LAYER)];
        Self { kernel, arguments: arguments.clone(), data_offset: 0, workgroups }
    }
}

pub(super) struct Kernels {
    gpu: Arc<Gpu>,
    variant: Variant,
    pub rule: KernelRule,
    rule_data: Buffer,
    arguments_layout: BindGroupLayout,
    pieces: usize,
    bindings: Bindings,
    pipelines: HashMap<Kernel, ComputePipeline>,
    /// This is bound where a kernel has no use for a buffer.
    pub unused: Buffer,
}

impl Kernels {
    pub fn new(gpu: Arc<Gpu>, variant: Variant, rule: KernelRule, textures: &Textures) -> Self {
        let buffer = |ty: BufferBindingType, has_dynamic_offset: bool| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let params = buffer(BufferBindingType::Uniform, false);
        let items = buffer(BufferBindingType::Storage { read_only: true }, false);
        let data = buffer(BufferBindingType::Storage { read_only: false }, true);
        let arguments_layout = compute_layout(&gpu, &[params, items, data, items]);
        Self {
            variant,
            rule_data: gpu.upload(rule.data(), BufferUsages::STORAGE),
            rule,
            pieces: textures.pieces(),
            bindings: textures.bindings(&arguments_layout),
            arguments_layout,
            pipelines: HashMap::new(),
            unused: gpu.zeroed::<[u32; 4]>(1, BufferUsages::STORAGE),
            gpu,
        }
    }

    /// The last rule was one of this family too.
    pub fn set_rule(&mut self, rule: &SquareRule) {
        self.rule = KernelRule::new(&rule.clone().into(), self.variant.basis, Effort::Quick);
        self.forget_step_kernels();
    }

    /// Takes better circuits if they have been found, and returns whether it did.
    pub fn improve(&mut self) -> bool {
        let has_improved = self.rule.improve();
        if has_improved {
            self.forget_step_kernels();
        }
        has_improved
    }

    fn forget_step_kernels(&mut self) {
        self.pipelines.retain(|kernel, _| !matches!(kernel, Kernel::Step(_)));
    }

    /// To be called when the textures have been replaced.
    pub fn rebind(&mut self, textures: &Textures) {
        self.bindings = textures.bindings(&self.arguments_layout);
        if self.pieces != textures.pieces() {
            self.pieces = textures.pieces();
            self.pipelines.clear();
        }
    }

    pub fn is_compiled(&self, kernel: Kernel) -> bool {
        self.pipelines.contains_key(&kernel)
    }

    /// Group 0 of every kernel: its parameters, its list of tiles, a buffer of bulk data and the rule's data.
    pub fn arguments(&self, params: impl Pod, items: &Buffer, data: BufferBinding) -> BindGroup {
        // Some backends round the size of a uniform struct up to 16 bytes.
        let mut bytes = bytemuck::bytes_of(&params).to_vec();
        bytes.resize(bytes.len().max(1).next_multiple_of(16), 0);
        let params = self.gpu.upload(&bytes, BufferUsages::UNIFORM);
        let rule_data = self.rule_data.as_entire_binding();
        let resources =
            [params.as_entire_binding(), items.as_entire_binding(), BindingResource::Buffer(data), rule_data];
        self.gpu.bind(&self.arguments_layout, resources)
    }

    /// Records a dispatch that reads the cells on `side`.
    pub fn record(&mut self, pass: &mut ComputePass, dispatch: &Dispatch, side: usize) {
        let Dispatch { kernel, ref arguments, data_offset, workgroups: [x, y, z] } = *dispatch;
        let Bindings { writing, reading, sources, targets } = &self.bindings;
        let (layout, others) = if kernel.writes_cells() { (writing, targets) } else { (reading, sources) };
        let compile = || {
            let source = kernel.source(self.variant, self.pieces, &self.rule);
            self.gpu.pipeline(source, kernel.entry_point(), Some(layout))
        };
        pass.set_pipeline(self.pipelines.entry(kernel).or_insert_with(compile));
        pass.set_bind_group(0, arguments, &[data_offset]);
        pass.set_bind_group(1, &sources[side], &[]);
        pass.set_bind_group(2, &others[1 - side], &[]);
        pass.dispatch_workgroups(x, y, z);
    }
}
