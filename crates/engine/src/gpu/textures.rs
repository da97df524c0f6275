//! The ping-pong storage textures, in pieces, and where each tile lies in them.
//!
//! Slots fill a piece in blocks 64 tiles wide: down the first block, then down the next. A tile's
//! place thus does not depend on the size of the texture, which can grow by a plain copy. If a state
//! has several bits, each has a block, and those lie side by side.

use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_graphics::gpu::{Gpu, Owned};
use wgpu::{BindGroup, BindGroupLayout, BindingType, PipelineLayout, Texture, TextureUsages};

use crate::tiled::{Slot, TILE_HEIGHT};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
const BLOCK_WIDTH: usize = 64;
/// 2 GiB, past which some drivers fail without saying so.
const MAX_PIECE_SIZE: [u32; 2] = [8192, 16384];
const MAX_PIECES: u32 = 32;

/// Of one tile, on both sides.
pub(super) const BYTES_PER_PLANE: u64 = 2 * 16 * TILE_HEIGHT as u64;

/// The bind groups and layouts for one set of textures.
pub(super) struct Bindings {
    /// For kernels that write the other side, and for those that only read.
    pub writing: PipelineLayout,
    pub reading: PipelineLayout,
    /// By side.
    pub sources: [BindGroup; 2],
    pub targets: [BindGroup; 2],
}

pub(super) struct Textures {
    gpu: Arc<Gpu>,
    /// Both sides of each piece. All but the last are full size.
    pieces: Vec<[Owned<Texture>; 2]>,
    capacity: usize,
    planes: usize,
    slots_per_block: usize,
    slots_per_piece: usize,
}

impl Textures {
    pub fn new(gpu: Arc<Gpu>, planes: usize) -> Self {
        let side = 1 << gpu.device.limits().max_texture_dimension_2d.ilog2();
        let [width, height] = MAX_PIECE_SIZE.map(|most| most.min(side) as usize);
        let rows = height / TILE_HEIGHT as usize;
        Self {
            gpu,
            pieces: Vec::new(),
            capacity: 0,
            planes,
            slots_per_block: BLOCK_WIDTH * rows,
            slots_per_piece: width / (BLOCK_WIDTH * planes) * BLOCK_WIDTH * rows,
        }
    }

    pub fn pieces(&self) -> usize {
        self.pieces.len()
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn bytes_in_unfinished_piece(&self) -> u64 {
        (self.capacity % self.slots_per_piece * self.planes) as u64 * BYTES_PER_PLANE
    }

    pub fn max_slots(&self) -> usize {
        let limits = self.gpu.device.limits();
        let bindable =
            limits.max_storage_textures_per_shader_stage.min(limits.max_sampled_textures_per_shader_stage / 2);
        bindable.min(MAX_PIECES) as usize * self.slots_per_piece
    }

    /// A slot as the shaders address it: see `texel_of` in `tiles.wgsl`.
    pub fn place(&self, slot: Slot, plane: usize) -> u32 {
        let piece = slot as usize / self.slots_per_piece;
        let slot = slot as usize % self.slots_per_piece;
        let x = (slot / self.slots_per_block * self.planes + plane) * BLOCK_WIDTH + slot % BLOCK_WIDTH;
        let y = slot % self.slots_per_block / BLOCK_WIDTH * TILE_HEIGHT as usize;
        (x | piece << 13 | y << 18) as u32
    }

    /// Grows toward `slots`, keeping all cells. Stops short if the adapter runs out of memory.
    pub async fn grow(&mut self, slots: usize) -> Result<()> {
        while self.capacity < slots {
            let piece = self.capacity / self.slots_per_piece;
            let before = piece * self.slots_per_piece;
            let (size, held) = self.size_for((slots - before).min(self.slots_per_piece));
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING;
            let usage = usage | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
            let Some(sides) = self.gpu.try_allocate(|| [(); 2].map(|()| self.gpu.texture(size, FORMAT, usage))).await
            else {
                break;
            };
            let mut encoder = self.gpu.encoder();
            let outgrown = self.pieces.split_off(piece);
            for (old, new) in outgrown.iter().flatten().zip(&sides) {
                encoder.copy_texture_to_texture(old.as_image_copy(), new.as_image_copy(), old.size());
            }
            self.gpu.submit(encoder);
            self.pieces.push(sides);
            self.capacity = before + held;
        }
        // The old textures are only freed once they have been copied.
        self.gpu.finish(self.gpu.encoder()).await
    }

    /// The size of a texture for this many slots, and how many it then holds.
    fn size_for(&self, slots: usize) -> ([u32; 2], usize) {
        let width = slots.div_ceil(self.slots_per_block) * BLOCK_WIDTH;
        let rows = slots.min(self.slots_per_block).div_ceil(BLOCK_WIDTH);
        ([(width * self.planes) as u32, rows as u32 * TILE_HEIGHT as u32], width * rows)
    }

    /// `buffers` is the layout of group 0.
    pub fn bindings(&self, buffers: &BindGroupLayout) -> Bindings {
        let view_dimension = wgpu::TextureViewDimension::D2;
        let layout = |ty: BindingType| compute_layout(&self.gpu, &vec![ty; self.pieces.len()]);
        let sampled = layout(BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension,
            multisampled: false,
        });
        let access = wgpu::StorageTextureAccess::WriteOnly;
        let storage = layout(BindingType::StorageTexture { access, format: FORMAT, view_dimension });
        let pipeline_layout = |last: &BindGroupLayout| {
            let bind_group_layouts = &[Some(buffers), Some(&sampled), Some(last)];
            self.gpu
                .device
                .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
        };
        let groups = |layout: &BindGroupLayout| {
            [0, 1].map(|side| {
                let views =
                    Vec::from_iter(self.pieces.iter().map(|sides| sides[side].create_view(&Default::default())));
                self.gpu.bind(layout, views.iter().map(wgpu::BindingResource::TextureView))
            })
        };
        Bindings {
            writing: pipeline_layout(&storage),
            reading: pipeline_layout(&sampled),
            sources: groups(&sampled),
            targets: groups(&storage),
        }
    }
}

/// A layout for compute shaders whose bindings are numbered from 0.
pub(super) fn compute_layout(gpu: &Gpu, types: &[BindingType]) -> BindGroupLayout {
    let visibility = wgpu::ShaderStages::COMPUTE;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = &Vec::from_iter((0..).zip(types).map(entry));
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}
