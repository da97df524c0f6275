//! Keeps a picture on the device, and uploads it only when it changes.

use std::sync::Arc;

use lifescope_core::grid::{Frame, Picture};
use wgpu::{Texture, TextureFormat, TextureUsages};

use crate::gpu::{Gpu, Owned};

/// The texture does not shrink while there is a picture.
pub(super) struct PictureTexture {
    pub texture: Owned<Texture>,
    /// This is the frame of what the texture holds, which may be coarser than that of its source.
    pub frame: Option<Frame>,
    source: Option<Arc<Picture>>,
}

impl PictureTexture {
    pub fn new(gpu: &Gpu) -> Self {
        Self { texture: texture_of(gpu, [1, 1]), frame: None, source: None }
    }

    /// Holds `source`, or what `filter` makes of it. Returns whether that is another picture than before.
    pub fn show(&mut self, gpu: &Gpu, source: Option<&Arc<Picture>>, filter: Option<fn(&Picture) -> Picture>) -> bool {
        if source.map(Arc::as_ptr) == self.source.as_ref().map(Arc::as_ptr) {
            return false;
        }
        match source {
            Some(source) => self.upload(gpu, filter.map(|filter| filter(source)).as_ref().unwrap_or(source)),
            None => *self = Self::new(gpu),
        }
        self.source = source.cloned();
        true
    }

    fn upload(&mut self, gpu: &Gpu, picture: &Picture) {
        let width = picture.frame.samples.width() as u32;
        let height = picture.frame.samples.height() as u32;
        if width > self.texture.width() || height > self.texture.height() {
            self.texture = texture_of(gpu, [width.max(self.texture.width()), height.max(self.texture.height())]);
        }
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width), ..Default::default() };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        gpu.queue.write_texture(self.texture.as_image_copy(), &picture.densities, layout, size);
        self.frame = Some(picture.frame);
    }
}

fn texture_of(gpu: &Gpu, size: [u32; 2]) -> Owned<Texture> {
    gpu.texture(size, TextureFormat::R8Unorm, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST)
}
