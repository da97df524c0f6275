//! What a web page does for the window. `desktop` offers the same names.

mod adapter;
pub(super) mod dom;
mod input;

pub(super) use adapter::{finder_of, with_adapter};
pub(super) use dom::{has_lost_context, hide_address, is_for_fingers, narrate, open_whole_page, show_address};
use egui::{OutputCommand, PlatformOutput};
pub(super) use input::{adapt, add_input, listen};
use lifescope_window::state::{FileQuestion, Host};
use lifescope_window::storage::Settings;
use winit::event_loop::ActiveEventLoop;
use winit::platform::web::WindowAttributesExtWebSys;
use winit::window::{Window, WindowAttributes};

use super::mailbox::Mailbox;

/// `scripts/web` makes this, with only the icons that are used.
pub(super) const ICON_FONT: &[u8] = include_bytes!(env!("LIFESCOPE_ICON_FONT"));

pub(super) fn describe(_: &ActiveEventLoop) -> Host {
    Host {
        takes_drops: true,
        has_file_dialog: true,
        page_address: Some(dom::address()),
        is_embedded: dom::is_embedded(),
    }
}

/// The page's style gives the canvas its size.
pub(super) fn window_attributes(_: &ActiveEventLoop, _: &Settings) -> WindowAttributes {
    // Taking the focus would scroll the surrounding page to an embedded one.
    Window::default_attributes()
        .with_canvas(Some(dom::canvas()))
        .with_title("Lifescope")
        .with_active(!dom::is_embedded())
}

/// A page cannot read the system's fonts.
pub(super) fn add_fonts(_: &egui::Context) {}

pub(super) fn set_title(_: &Window, title: &str) {
    dom::set_title(title);
}

/// Returns at once. The answer arrives as an action.
pub(super) fn ask_for_file(_: FileQuestion, _: &Window, _: Mailbox) {
    dom::choose_file();
}

/// Returns at once. The text arrives as an action.
pub(super) fn read_clipboard(_: &mut egui_winit::State, _: &Mailbox) {
    dom::read_clipboard();
}

pub(super) fn write_clipboard(_: &mut egui_winit::State, text: String) {
    dom::write_clipboard(&text);
}

pub(super) fn show_output(output: &PlatformOutput) {
    for command in &output.commands {
        if let OutputCommand::CopyText(text) = command {
            dom::write_clipboard(text);
        }
    }
    dom::set_edited_line(output.ime.map(|field| field.cursor_rect.bottom()));
}
