//! The native window, and egui's way in and out of it. It outlives the device that draws it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::ViewportId;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, OwnedDisplayHandle};
use winit::window::{Fullscreen, Window};

use super::graphics::{Graphics, failure};
use crate::error::Result;
use crate::home::Settings;
use crate::panics::catch_panic;
use crate::state::State;
use crate::ui;

/// The least width and height of the window, in points.
const LEAST_SIZE: [u16; 2] = [480, 300];
const LARGEST_FIRST_SIDE: u16 = 8000;
/// A driver takes seconds to reset a card. If no frame can be shown for this long, the window gives up.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Screen {
    /// There is none from when a device has failed until another is open.
    graphics: Option<Graphics>,
    /// Since when no frame could be shown.
    failing_since: Option<Instant>,
    pub adapter: wgpu::Adapter,
    display: OwnedDisplayHandle,
    pub egui: egui_winit::State,
    title: String,
    pub window: Arc<Window>,
}

/// A side that no monitor holds is cut to leave room for a title bar and the desktop's panels.
fn first_size(event_loop: &ActiveEventLoop, wanted: [u16; 2]) -> LogicalSize<u16> {
    if super::platform::is_wayland(event_loop) {
        // The compositor fits the window by itself, and rounds up the scale that it reports for a monitor.
        return LogicalSize::new(
            wanted[0].clamp(LEAST_SIZE[0], LARGEST_FIRST_SIDE),
            wanted[1].clamp(LEAST_SIZE[1], LARGEST_FIRST_SIDE),
        );
    }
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

/// egui's textures live on the device, so each device needs a context of its own.
fn start_egui(window: &Window, graphics: &Graphics) -> egui_winit::State {
    let context = egui::Context::default();
    ui::install_style(&context);
    // Names and comments in other scripts are shown in the system's fonts.
    context.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
    let scale = window.scale_factor() as f32;
    egui_winit::State::new(
        context,
        ViewportId::ROOT,
        window,
        Some(scale),
        None,
        Some(graphics.max_texture_side() as usize),
    )
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop, wanted: Option<&str>, settings: &Settings) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Lifescope")
            .with_inner_size(first_size(event_loop, settings.window))
            .with_min_inner_size(LogicalSize::<u16>::from(LEAST_SIZE))
            .with_maximized(settings.maximised);
        let window = Arc::new(event_loop.create_window(attributes).map_err(failure)?);
        let display = event_loop.owned_display_handle();
        let graphics = Graphics::open(&window, &display, wanted)?;
        Ok(Self {
            adapter: graphics.gpu.adapter.clone(),
            egui: start_egui(&window, &graphics),
            graphics: Some(graphics),
            failing_since: None,
            display,
            title: String::new(),
            window,
        })
    }

    /// Opens a new device if the last has failed, and returns whether there is one to draw with.
    /// It is an error once that has been tried for too long.
    pub fn get_ready(&mut self) -> Result<bool> {
        if self.graphics.is_some() {
            return Ok(true);
        }
        let is_hopeless = self.failing_since.is_some_and(|since| since.elapsed() > PATIENCE);
        match Graphics::open(&self.window, &self.display, Some(&crate::gpu::describe(&self.adapter.get_info()))) {
            Err(error) if is_hopeless => Err(error),
            Ok(_) if is_hopeless => Err(failure("the window's graphics device keeps failing")),
            Err(_) => Ok(false),
            Ok(graphics) => {
                self.egui = start_egui(&self.window, &graphics);
                self.graphics = Some(graphics);
                Ok(true)
            }
        }
    }

    pub fn toggle_full_screen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        if self.egui.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    pub fn take_input(&mut self) -> (egui::RawInput, egui::Context) {
        let mut input = self.egui.take_egui_input(&self.window);
        let context = self.egui.egui_ctx().clone();
        if let (Some(graphics), Some(screen_rect)) = (&self.graphics, &mut input.screen_rect) {
            let scale = egui_winit::pixels_per_point(&context, &self.window);
            let [width, height] = graphics.size().map(|side| side as f32 / scale);
            *screen_rect = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width, height));
        }
        (input, context)
    }

    /// Shows a frame, or returns when to try again. If that fails, the device is let go.
    pub fn present(&mut self, mut output: egui::FullOutput, state: &State) -> Result<Option<Duration>> {
        self.egui.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let title = ui::title(state);
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let graphics = self.graphics.as_mut().ok_or_else(|| failure("there is no device to draw with"));
        let retry = graphics.and_then(|graphics| graphics.present(self.egui.egui_ctx(), &mut output, state));
        if retry.is_ok() {
            self.failing_since = None;
        } else {
            output.textures_delta.clear();
            // Under DirectX, no device can be opened while a lost one is held. wgpu panics as it lets
            // go of a surface whose device was lost in mid-frame, but it does free the swapchain.
            let failed = self.graphics.take();
            _ = catch_panic(|| drop(failed));
            self.failing_since.get_or_insert_with(Instant::now);
        }
        retry
    }
}
