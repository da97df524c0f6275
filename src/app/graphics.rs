//! The window's device and surface, and all that must be made anew when the device is lost.

use std::sync::Arc;
use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_graphics::gpu::{Gpu, failure};
use lifescope_window::state::State;
use wgpu::{Adapter, CurrentSurfaceTexture as Acquired, Instance, Surface};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::host;
use crate::ui::{BACKGROUND, Painters};

/// How long to leave a surface that has no frame to give.
const RETRY: Duration = Duration::from_millis(50);

pub(super) struct Graphics {
    surface: Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    instance: Instance,
    pub gpu: Arc<Gpu>,
    renderer: egui_wgpu::Renderer,
    window: Arc<Window>,
}

impl Graphics {
    /// Opens the adapter that `wanted` names, or the best that can draw in the window.
    pub fn open(window: &Arc<Window>, display: &OwnedDisplayHandle, wanted: Option<&str>) -> Result<Self> {
        host::with_adapter(window, display, wanted, |instance, surface, adapter| {
            Self::on(window, instance, surface, &adapter)
        })
    }

    fn on(window: &Arc<Window>, instance: Instance, surface: Surface<'static>, adapter: &Adapter) -> Result<Self> {
        let mut configuration = surface
            .get_default_config(adapter, 1, 1)
            .ok_or_else(|| failure(format!("{} cannot draw in this window", adapter.get_info().name)))?;
        // egui and the canvas both write sRGB values as they are.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(adapter).formats;
        configuration.format =
            formats.into_iter().find(|format| plain.contains(format)).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;

        let gpu = Arc::new(Gpu::open(adapter)?);
        let renderer = gpu.guard(|| {
            let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
            let mut renderer = egui_wgpu::Renderer::new(&gpu.device, configuration.format, options);
            renderer.callback_resources.insert(Painters::new(&gpu, configuration.format));
            Ok(renderer)
        })?;
        Ok(Self { surface, configuration, is_configured: false, instance, gpu, renderer, window: window.clone() })
    }

    pub fn max_texture_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    /// The window's size in pixels, as far as a texture and the picture's margin allow.
    pub fn size(&self) -> [u32; 2] {
        let size = self.window.inner_size();
        [size.width, size.height].map(|side| side.min(self.max_texture_side() - 128))
    }

    /// Shows a frame, or returns when to try again.
    pub fn present(
        &mut self,
        context: &egui::Context,
        output: &mut egui::FullOutput,
        state: &State,
    ) -> Result<Option<Duration>> {
        let gpu = self.gpu.clone();
        gpu.poll(wgpu::PollType::Poll)?;
        let retry = gpu.guard(|| self.update_and_draw(context, output, state));
        gpu.check().and(retry)
    }

    fn update_and_draw(
        &mut self,
        context: &egui::Context,
        output: &mut egui::FullOutput,
        state: &State,
    ) -> Result<Option<Duration>> {
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, delta);
            }
        }
        let retry = match self.acquire()? {
            Ok(frame) => {
                let meshes = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
                self.draw(frame, &meshes, output.pixels_per_point, state);
                None
            }
            Err(retry) => Some(retry),
        };
        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
        Ok(retry)
    }

    /// The texture to draw in, or else when to try again.
    fn acquire(&mut self) -> Result<std::result::Result<wgpu::SurfaceTexture, Duration>> {
        let [width, height] = self.size();
        if width == 0 || height == 0 {
            return Ok(Err(Duration::MAX));
        }
        if !self.is_configured || [width, height] != [self.configuration.width, self.configuration.height] {
            self.configuration.width = width;
            self.configuration.height = height;
            self.is_configured = true;
            self.surface.configure(&self.gpu.device, &self.configuration);
        }
        let acquired = self.surface.get_current_texture();
        self.is_configured = matches!(acquired, Acquired::Success(_) | Acquired::Timeout | Acquired::Occluded);
        Ok(match acquired {
            Acquired::Success(frame) | Acquired::Suboptimal(frame) => Ok(frame),
            Acquired::Occluded => Err(20 * RETRY),
            Acquired::Lost => {
                self.surface = self.instance.create_surface(self.window.clone()).map_err(failure)?;
                Err(RETRY)
            }
            Acquired::Timeout | Acquired::Outdated | Acquired::Validation => Err(RETRY),
        })
    }

    fn draw(
        &mut self,
        frame: wgpu::SurfaceTexture,
        meshes: &[egui::ClippedPrimitive],
        pixels_per_point: f32,
        state: &State,
    ) {
        if let Some(painters) = self.renderer.callback_resources.get_mut::<Painters>() {
            painters.prepare(&self.gpu, state);
        }
        let size_in_pixels = [frame.texture.width(), frame.texture.height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        let mut encoder = self.gpu.encoder();
        let uploads = self.renderer.update_buffers(&self.gpu.device, &self.gpu.queue, &mut encoder, meshes, &screen);
        let mut pass =
            lifescope_graphics::render::begin_pass(&mut encoder, &frame.texture, BACKGROUND).forget_lifetime();
        self.renderer.render(&mut pass, meshes, &screen);
        drop(pass);
        self.gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
    }
}
