//! The native window, its surface, and egui's way in and out of them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::ViewportId;
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::error::{Error, Result};
use crate::gpu::{self, Gpu};
use crate::home::Settings;
use crate::state::State;
use crate::ui::{self, Painters};

/// How long to leave a surface that has no frame to give.
const RETRY: Duration = Duration::from_millis(50);
/// A device that fails sooner than this is not replaced.
const LEAST_LIFE: Duration = Duration::from_secs(3);
/// In points.
const LEAST_SIZE: [u16; 2] = [480, 300];
const LARGEST_FIRST_SIDE: u16 = 8000;

pub(super) struct Screen {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    instance: wgpu::Instance,
    gpu: Gpu,
    renderer: egui_wgpu::Renderer,
    pub egui: egui_winit::State,
    title: String,
    opened: Instant,
    pub window: Arc<Window>,
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::Gpu(error.to_string())
}

/// A side that no monitor holds is cut to leave room for a title bar and the desktop's panels.
fn first_size(event_loop: &ActiveEventLoop, wanted: [u16; 2]) -> LogicalSize<u16> {
    let monitors = event_loop.available_monitors().map(|monitor| monitor.size().to_logical(monitor.scale_factor()));
    let monitors: Vec<[u16; 2]> = monitors.map(LogicalSize::<u16>::into).collect();
    let side = |axis: usize| {
        let fitted = match monitors.iter().map(|size| size[axis]).max() {
            // A monitor of unknown size reports 0.
            Some(room @ 1..) if room < wanted[axis] => room / 8 * 7,
            _ => wanted[axis],
        };
        fitted.clamp(LEAST_SIZE[axis], LARGEST_FIRST_SIDE)
    };
    LogicalSize::new(side(0), side(1))
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop, wanted: Option<&str>, settings: &Settings) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Lifescope")
            .with_inner_size(first_size(event_loop, settings.window))
            .with_min_inner_size(LogicalSize::<u16>::from(LEAST_SIZE))
            .with_maximized(settings.maximised);
        let window = Arc::new(event_loop.create_window(attributes).map_err(failure)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        Self::in_window(window, instance, wanted)
    }

    /// Starts over with a new device, unless that was just done and has not helped.
    pub fn reopen(&mut self) -> Result<()> {
        if self.opened.elapsed() < LEAST_LIFE {
            return Err(failure("the device failed at once"));
        }
        *self = Self::in_window(self.window.clone(), self.instance.clone(), Some(&self.gpu.info.name))?;
        Ok(())
    }

    pub fn adapter(&self) -> &wgpu::Adapter {
        &self.gpu.adapter
    }

    fn in_window(window: Arc<Window>, instance: wgpu::Instance, wanted: Option<&str>) -> Result<Self> {
        let adapters = gpu::adapters_of(&instance);
        // Without any adapter the surface fails too, but less helpfully.
        gpu::choose_adapter(adapters.clone(), wanted)?;
        let surface = instance.create_surface(window.clone()).map_err(failure)?;
        let usable = adapters.into_iter().filter(|adapter| wanted.is_some() || adapter.is_surface_supported(&surface));
        let adapter = gpu::choose_adapter(usable.collect(), wanted)?;
        let configuration = surface.get_default_config(&adapter, 1, 1);
        let mut configuration =
            configuration.ok_or_else(|| failure(format!("{} cannot draw in this window", adapter.get_info().name)))?;
        // egui and the canvas both write sRGB values as they are.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&adapter).formats;
        configuration.format =
            formats.into_iter().find(|format| plain.contains(format)).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;

        let gpu = Gpu::open(&adapter)?;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut renderer = egui_wgpu::Renderer::new(&gpu.device, configuration.format, options);
        renderer.callback_resources.insert(Painters::new(&gpu, configuration.format));
        let context = egui::Context::default();
        ui::install_style(&context);
        let (scale, max_side) = (window.scale_factor() as f32, gpu.device.limits().max_texture_dimension_2d as usize);
        let egui = egui_winit::State::new(context, ViewportId::ROOT, &window, Some(scale), None, Some(max_side));
        let (title, opened) = (String::new(), Instant::now());
        Ok(Self { surface, configuration, is_configured: false, instance, gpu, renderer, egui, title, opened, window })
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        if self.egui.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    pub fn take_input(&mut self) -> (egui::RawInput, egui::Context) {
        let (mut input, context) = (self.egui.take_egui_input(&self.window), self.egui.egui_ctx().clone());
        let scale = egui_winit::pixels_per_point(&context, &self.window);
        let [width, height] = self.size().map(|side| side as f32 / scale);
        input.screen_rect =
            input.screen_rect.map(|_| egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width, height)));
        (input, context)
    }

    /// Shows a frame, and returns how long egui can wait for the next.
    pub fn present(&mut self, mut output: egui::FullOutput, state: &State) -> Result<Duration> {
        // egui's renderer panics on a device that is known to be lost.
        self.gpu.poll(wgpu::PollType::Poll).inspect_err(|_| output.textures_delta.clear())?;
        self.egui.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let title = ui::title(state);
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, delta));
        }
        let mut delay =
            output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |viewport| viewport.repaint_delay);
        match self.acquire()? {
            Ok(frame) => self.draw(frame, std::mem::take(&mut output.shapes), output.pixels_per_point, state),
            Err(retry) => delay = retry,
        }
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
        self.gpu.check().map(|()| delay)
    }

    /// The window's size in pixels, as far as a texture and the picture's margin allow.
    fn size(&self) -> [u32; 2] {
        let (size, most) = (self.window.inner_size(), self.gpu.device.limits().max_texture_dimension_2d - 128);
        [size.width.min(most), size.height.min(most)]
    }

    /// The texture to draw in, or else when to try again.
    fn acquire(&mut self) -> Result<std::result::Result<wgpu::SurfaceTexture, Duration>> {
        let [width, height] = self.size();
        if width == 0 || height == 0 {
            return Ok(Err(Duration::MAX));
        }
        if !self.is_configured || [width, height] != [self.configuration.width, self.configuration.height] {
            (self.configuration.width, self.configuration.height, self.is_configured) = (width, height, true);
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
        shapes: Vec<egui::epaint::ClippedShape>,
        pixels_per_point: f32,
        state: &State,
    ) {
        if let Some(painters) = self.renderer.callback_resources.get_mut::<Painters>() {
            painters.prepare(&self.gpu, state);
        }
        let meshes = self.egui.egui_ctx().tessellate(shapes, pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [frame.texture.width(), frame.texture.height()],
            pixels_per_point,
        };
        let mut encoder = self.gpu.encoder();
        let uploads = self.renderer.update_buffers(&self.gpu.device, &self.gpu.queue, &mut encoder, &meshes, &screen);
        let mut pass = crate::render::begin_pass(&mut encoder, &frame.texture).forget_lifetime();
        self.renderer.render(&mut pass, &meshes, &screen);
        drop(pass);
        self.gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
    }
}
