//! Opens the window in a web page, or says why it cannot.

// wasm-bindgen marks its support for suspending as experimental in this way.
#![expect(deprecated)]

use lifescope_core::platform::threads;
use lifescope_simulator::link::Link;
use lifescope_window::storage::{Storage, Tool};
use wasm_bindgen::prelude::*;
use winit::event_loop::EventLoop;
use winit::platform::web::EventLoopExtWebSys;

use super::handler::Handler;
use super::page::dom;
use super::startup::Startup;
use super::{Launch, WindowError};
use crate::ui;

/// `web/program/start.js` calls this.
#[wasm_bindgen(jspi, js_name = openPage)]
pub fn open_page() {
    std::panic::set_hook(Box::new(|panic| dom::show_crash(&panic.to_string())));
    threads::start_with(|| match EventLoop::new() {
        Ok(event_loop) => {
            let handler = Handler::new(startup(), event_loop.create_proxy(), show_failure);
            event_loop.spawn_app(handler);
        }
        Err(error) => dom::show_crash(&error.to_string()),
    });
}

fn startup() -> Startup {
    let link = Link::find(&dom::fragment());
    let mut launch = Launch::default();
    if let Some(Ok(Link { source, presentation })) = link.clone() {
        launch.source = source;
        launch.presentation = Some(presentation);
    }

    let mut startup = Startup::new(launch, Storage::find());
    startup.problems.extend(link.and_then(Result::err).map(|error| error.to_string()));
    if dom::is_embedded() {
        startup.settings.tool = Tool::Pan;
    }
    // On a phone, an open panel would take half of the screen from the cells.
    let canvas = dom::canvas();
    let size = egui::vec2(canvas.client_width() as f32, canvas.client_height() as f32);
    if ui::ScreenKind::of(size, dom::is_for_fingers()) != ui::ScreenKind::Desktop {
        startup.settings.show_sidebar = false;
    }
    startup
}

fn show_failure(error: WindowError) {
    match error {
        WindowError::Unavailable(reason) => dom::show_message(&format!(
            "Lifescope needs WebGPU or WebGL2, and this browser offers neither. Turn on graphics acceleration in its \
             settings, or use a current Chrome, Edge, Firefox or Safari. ({reason})"
        )),
        WindowError::Failed(error) => dom::show_crash(&error.to_string()),
    }
}
