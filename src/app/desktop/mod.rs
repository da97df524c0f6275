//! What a desktop does for the window. `page` offers the same names.

mod adapter;
mod file_dialog;
mod quirks;

use std::sync::Arc;

pub(super) use adapter::{finder_of, has_lost_context, with_adapter};
pub(super) use file_dialog::ask_for_file;
use lifescope_window::state::{Action, Editing, Host};
use lifescope_window::storage::Settings;
pub(super) use lucide_icons::LUCIDE_FONT_BYTES as ICON_FONT;
pub(crate) use quirks::show_if_there_is_no_console;
pub(super) use quirks::{new_event_loop, restart_without_console};
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use super::mailbox::Mailbox;
use crate::signals;

/// The least width and height of the window, in points.
const LEAST_SIZE: [u16; 2] = [480, 300];
const LARGEST_FIRST_SIDE: u16 = 8000;

pub(super) fn describe(event_loop: &ActiveEventLoop) -> Host {
    // winit delivers no dropped files under Wayland.
    Host {
        takes_drops: !quirks::is_wayland(event_loop),
        has_file_dialog: file_dialog::is_available(),
        ..Host::default()
    }
}

pub(super) fn window_attributes(event_loop: &ActiveEventLoop, settings: &Settings) -> WindowAttributes {
    Window::default_attributes()
        .with_title("Lifescope")
        .with_inner_size(first_size(event_loop, settings.window))
        .with_min_inner_size(LogicalSize::<u16>::from(LEAST_SIZE))
        .with_maximized(settings.maximised)
}

/// A side that no monitor holds is cut to leave room for a title bar and the desktop's panels.
fn first_size(event_loop: &ActiveEventLoop, wanted: [u16; 2]) -> LogicalSize<u16> {
    if quirks::is_wayland(event_loop) {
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

/// Names and comments in other scripts are shown in the system's fonts.
pub(super) fn add_fonts(context: &egui::Context) {
    context.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
}

/// Posts the events that do not come through winit.
pub(super) fn listen(mailbox: Mailbox, _risks_loss: impl Fn() -> bool) {
    // Whatever is unsaved is kept for recovery as the simulation ends.
    signals::on_request_to_stop(move || mailbox.post(Action::Quit));
}

pub(super) fn set_title(window: &Window, title: &str) {
    window.set_title(title);
}

pub(super) fn read_clipboard(egui: &mut egui_winit::State, mailbox: &Mailbox) {
    mailbox.post(Action::Edit(Editing::Paste(egui.clipboard_text().unwrap_or_default())));
}

pub(super) fn write_clipboard(egui: &mut egui_winit::State, text: String) {
    egui.set_clipboard_text(text);
}

// On a desktop, winit and egui do all of the rest by themselves, or there is no such thing.

pub(super) fn adapt(event: WindowEvent) -> WindowEvent {
    event
}

pub(super) fn is_for_fingers() -> bool {
    false
}

pub(super) fn add_input(_: &mut egui::RawInput) {}

pub(super) fn show_output(_: &egui::PlatformOutput) {}

pub(super) fn narrate(_figures: &str, _news: &str) {}

pub(super) fn show_address(_: &str) {}

pub(super) fn hide_address(_: bool) {}

pub(super) fn open_whole_page() {}
