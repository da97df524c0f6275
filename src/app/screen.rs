//! The window, and egui's way in and out of it. It outlives the device that draws it.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use egui::ViewportId;
use lifescope_core::error::Result;
use lifescope_core::platform::panics::catch_panic;
use lifescope_core::platform::threads::spawn_local;
use lifescope_graphics::gpu::{describe, failure};
use lifescope_window::state::State;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::{Fullscreen, Window};

use super::graphics::Graphics;
use super::host;
use crate::ui;

/// A driver takes seconds to reset a card. If no frame can be shown for this long, the window gives up.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Screen {
    /// There is none from when a device has failed until another is open.
    graphics: Option<Graphics>,
    /// A new device arrives here, in a browser some time after it was asked for.
    arrival: Option<mpsc::Receiver<Result<Graphics>>>,
    /// Since when no frame could be shown.
    failing_since: Option<Instant>,
    pub adapter: wgpu::Adapter,
    display: OwnedDisplayHandle,
    pub egui: egui_winit::State,
    title: String,
    has_focus: bool,
    pub window: Arc<Window>,
}

/// egui's textures live on the device, so each device needs a context of its own.
fn start_egui(window: &Window, graphics: &Graphics) -> egui_winit::State {
    let context = egui::Context::default();
    ui::install_style(&context, host::ICON_FONT);
    if host::is_for_fingers() {
        ui::fit_fingers(&context);
    }
    host::add_fonts(&context);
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
    pub fn open(window: Arc<Window>, display: OwnedDisplayHandle, wanted: Option<&str>) -> Result<Self> {
        let graphics = Graphics::open(&window, &display, wanted)?;
        Ok(Self {
            adapter: graphics.gpu.adapter.clone(),
            egui: start_egui(&window, &graphics),
            graphics: Some(graphics),
            arrival: None,
            failing_since: None,
            display,
            title: String::new(),
            has_focus: window.has_focus(),
            window,
        })
    }

    /// Opens a new device if the last has failed, and returns whether there is one to draw with.
    /// It is an error once that has been tried for too long.
    pub fn get_ready(&mut self) -> Result<bool> {
        if host::has_lost_context() {
            self.graphics = None;
            return Ok(false);
        }
        if self.graphics.is_some() {
            return Ok(true);
        }
        let arrival = self.arrival.take().unwrap_or_else(|| self.ask_for_a_device());
        let Ok(opened) = arrival.try_recv() else {
            self.arrival = Some(arrival);
            return Ok(false);
        };
        let is_hopeless = self.failing_since.is_some_and(|since| since.elapsed() > PATIENCE);
        match opened {
            Err(error) if is_hopeless => Err(error),
            Ok(_) if is_hopeless => Err(failure("the window's graphics device keeps failing")),
            Err(_) => Ok(false),
            Ok(graphics) => {
                // What has been typed while there was no device still counts.
                let events = std::mem::take(&mut self.egui.egui_input_mut().events);
                self.egui = start_egui(&self.window, &graphics);
                self.egui.egui_input_mut().events = events;
                self.graphics = Some(graphics);
                Ok(true)
            }
        }
    }

    fn ask_for_a_device(&self) -> mpsc::Receiver<Result<Graphics>> {
        let (sender, arrival) = mpsc::channel();
        let window = self.window.clone();
        let display = self.display.clone();
        let wanted = describe(&self.adapter.get_info());
        spawn_local(move || _ = sender.send(Graphics::open(&window, &display, Some(&wanted))));
        arrival
    }

    pub fn toggle_full_screen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    pub fn handle(&mut self, event: WindowEvent) {
        let event = host::adapt(event);
        if let WindowEvent::Focused(has_focus) = event {
            let had_focus = std::mem::replace(&mut self.has_focus, has_focus);
            // X11 tells a new window that it has no focus. That is no loss of the focus, which would pause a game.
            if !had_focus && !has_focus {
                return;
            }
        }
        if self.egui.on_window_event(&self.window, &event).repaint {
            self.window.request_redraw();
        }
    }

    pub fn take_input(&mut self) -> (egui::RawInput, egui::Context) {
        let mut input = self.egui.take_egui_input(&self.window);
        host::add_input(&mut input);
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
        host::show_output(&output.platform_output);
        host::narrate(&ui::narration::figures(state), &ui::narration::news(state));
        self.egui.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let title = ui::title(state);
        if title != self.title {
            host::set_title(&self.window, &title);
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
