//! The one-cell-per-texel shader, as a contender.

use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::grid::{Cells, Rect, Soup};
use lifescope_core::platform::threads::block_on;
use lifescope_core::rule::{Neighbourhood, SquareRule};
use lifescope_graphics::gpu::{Gpu, Owned};
use lifescope_shaders::Wgsl;
use wgpu::{BindGroup, BufferUsages, ComputePipeline, TexelCopyBufferLayout, Texture, TextureUsages};

use super::Contender;

/// One submission holds about this many cell updates, which keeps it far below a driver's watchdog.
const UPDATES_PER_SUBMISSION: u64 = 1 << 28;
const MAX_GENERATIONS_PER_SUBMISSION: u64 = 4096;
const BYTES_PER_TEXEL: u32 = 4;
// These must match the workgroup size in the shader.
const WORKGROUP_WIDTH: u32 = 16;
const WORKGROUP_HEIGHT: u32 = 8;

pub(super) struct Baseline {
    gpu: Arc<Gpu>,
    area: Rect,
    /// The soup is kept as texels, in rows of `row_length`.
    soup: Vec<u32>,
    row_length: usize,
    pipeline: ComputePipeline,
    textures: [Owned<Texture>; 2],
    groups: [BindGroup; 2],
    side: usize,
}

/// Tells whether the shader can run a rule: it only counts, among eight neighbours of two states.
pub(super) fn runs(rule: &SquareRule) -> bool {
    rule.neighbourhood() == Neighbourhood::Moore
        && rule.states() == 2
        && rule.is_totalistic()
        && rule.lives(false, 0) == Some(false)
}

pub(super) fn source(rule: &SquareRule) -> String {
    let mask = |alive: bool| {
        let bits: u32 = rule.counts(alive, Some(true)).map(|count| 1 << count).sum();
        format!("{bits}u")
    };
    Wgsl::load("step/baseline", &[]).set("BIRTH", mask(false)).set("SURVIVAL", mask(true)).finish()
}

impl Baseline {
    pub fn new(gpu: Arc<Gpu>, soup: &Soup, rule: &SquareRule) -> Self {
        let area = soup.area();
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING;
        let usage = usage | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let size = [area.width() as u32, area.height() as u32];
        let textures = [(); 2].map(|()| gpu.texture(size, wgpu::TextureFormat::R32Uint, usage));
        let pipeline = gpu.pipeline(source(rule), "step", None);
        let groups = [[0, 1], [1, 0]].map(|order| {
            let views = order.map(|side: usize| textures[side].create_view(&Default::default()));
            gpu.bind(&pipeline.get_bind_group_layout(0), views.iter().map(wgpu::BindingResource::TextureView))
        });
        let row_alignment = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / BYTES_PER_TEXEL;
        let row_length = (area.width() as usize).next_multiple_of(row_alignment as usize);
        let padded = Rect { right: area.left + row_length as i64, ..area };
        let soup = padded.points().map(|cell| soup.is_alive(cell).into()).collect();
        Self { gpu, area, soup, row_length, pipeline, textures, groups, side: 0 }
    }

    fn layout(&self) -> TexelCopyBufferLayout {
        TexelCopyBufferLayout { bytes_per_row: Some(BYTES_PER_TEXEL * self.row_length as u32), ..Default::default() }
    }
}

impl Contender for Baseline {
    fn restart(&mut self, _generations: u64) -> Result<()> {
        let texture = &self.textures[self.side];
        self.gpu.queue.write_texture(
            texture.as_image_copy(),
            bytemuck::cast_slice(&self.soup),
            self.layout(),
            texture.size(),
        );
        block_on(self.gpu.finish(self.gpu.encoder()))
    }

    fn advance(&mut self, mut generations: u64) -> Result<()> {
        let size = self.textures[0].size();
        while generations > 0 {
            let affordable = UPDATES_PER_SUBMISSION / self.area.area() as u64;
            let batch = generations.min(affordable.clamp(1, MAX_GENERATIONS_PER_SUBMISSION));
            let mut encoder = self.gpu.encoder();
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            for _ in 0..batch {
                pass.set_bind_group(0, &self.groups[self.side], &[]);
                pass.dispatch_workgroups(
                    size.width.div_ceil(WORKGROUP_WIDTH),
                    size.height.div_ceil(WORKGROUP_HEIGHT),
                    1,
                );
                self.side = 1 - self.side;
            }
            drop(pass);
            self.gpu.submit(encoder);
            generations -= batch;
        }
        block_on(self.gpu.finish(self.gpu.encoder()))
    }

    fn digest(&mut self) -> Result<u64> {
        let buffer = Owned(self.gpu.zeroed::<u32>(self.soup.len(), BufferUsages::COPY_DST | BufferUsages::COPY_SRC));
        let texture = &self.textures[self.side];
        let mut encoder = self.gpu.encoder();
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: self.layout() };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        let texels: Vec<u32> = block_on(self.gpu.read(encoder, &buffer))?;
        let states = texels.chunks(self.row_length).flat_map(|row| &row[..self.area.width() as usize]);
        let live = self.area.points().zip(states).filter(|&(_, &state)| state == 1);
        let cells: Cells = live.map(|(cell, _)| cell).collect();
        Ok(cells.digest())
    }
}
