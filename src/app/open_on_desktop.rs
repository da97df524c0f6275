//! Opens the window on a desktop, or says why it cannot.

use lifescope_core::error::Error;
use lifescope_core::platform::panics::catch_panic;
use lifescope_window::storage::Storage;
use winit::event_loop::EventLoop;

use super::handler::Handler;
use super::startup::Startup;
use super::{Launch, WindowError, desktop};

/// Returns when the window is closed.
pub(crate) fn open(launch: Launch) -> Result<(), WindowError> {
    if desktop::restart_without_console() {
        return Ok(());
    }
    // A missing or malformed file is told where it was typed, before any window flashes up.
    launch.source.check().map_err(WindowError::Failed)?;
    let event_loop = connect().map_err(|cause| WindowError::Unavailable(with_advice(&cause)))?;
    let mut outcome = Ok(());
    let startup = Startup::new(launch, Storage::find());
    let waker = event_loop.create_proxy();
    let ended = event_loop.run_app(&mut Handler::new(startup, waker, |error| outcome = Err(error)));
    outcome?;
    ended.map_err(|error| WindowError::Failed(Error::Gpu(format!("the display was lost: {error}"))))
}

/// winit panics if one of the libraries that it loads is missing.
fn connect() -> Result<EventLoop<()>, String> {
    catch_panic(desktop::new_event_loop)?.map_err(|error| {
        // The error begins with a place in winit's source, which is no use to anyone here.
        let text = error.to_string();
        let cause = text.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
        cause.map_or(text.as_str(), |(_, cause)| cause).to_owned()
    })
}

fn with_advice(cause: &str) -> String {
    const PACKAGES: &str = "libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0";
    let cause = cause.trim_end_matches('.');
    if !cfg!(target_os = "linux") {
        cause.into()
    } else if cause.to_lowercase().contains("librar") {
        format!("{cause}. On Debian and Ubuntu, install: {PACKAGES}")
    } else {
        format!("{cause}. Run it on a desktop, or under xvfb-run from the package xvfb")
    }
}
