//! Draws scenes into memory, with no window.

use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::platform::threads::block_on;
use wgpu::{BufferUsages, Texture, TextureFormat, TextureUsages};

use super::{Painter, Scene, begin_pass};
use crate::gpu::{Gpu, Owned};

const BYTES_PER_PIXEL: u32 = 4;

pub struct Offscreen {
    gpu: Arc<Gpu>,
    painter: Painter,
    target: Owned<Texture>,
}

impl Offscreen {
    pub fn new(gpu: Arc<Gpu>, size: [u32; 2]) -> Self {
        Self::with_format(gpu, size, TextureFormat::Rgba8Unorm)
    }

    pub fn with_format(gpu: Arc<Gpu>, size: [u32; 2], format: TextureFormat) -> Self {
        let target = gpu.texture(size, format, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
        Self { painter: Painter::new(&gpu, format), target, gpu }
    }

    /// Returns rows of red, green and blue. The scene's camera must have the size of the target.
    pub fn draw(&mut self, scene: &Scene) -> Result<Vec<u8>> {
        let Self { gpu, painter, target } = self;
        painter.prepare(gpu, scene);
        let row_bytes = (BYTES_PER_PIXEL * target.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
        let buffer = Owned(gpu.zeroed::<u8>((row_bytes * target.height()) as usize, usage));
        let mut encoder = gpu.encoder();
        painter.draw(&mut begin_pass(&mut encoder, target, scene.appearance.palette.dead));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            target.size(),
        );
        let pixels: Vec<[u8; 4]> = block_on(gpu.read(encoder, &buffer))?;
        let padded_rows = pixels.chunks((row_bytes / BYTES_PER_PIXEL) as usize);
        let pixels = padded_rows.flat_map(|row| &row[..target.width() as usize]);
        Ok(Vec::from_iter(pixels.map(|&[red, green, blue, _]| [red, green, blue])).into_flattened())
    }
}
