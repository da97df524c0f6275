//! The quirks of each desktop that winit leaves to the program.

use winit::error::EventLoopError;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

/// This variable is set for a program that has been started again without a console.
const HAS_NO_CONSOLE: &str = "LIFESCOPE_HAS_NO_CONSOLE";

pub(super) fn is_wayland(event_loop: &ActiveEventLoop) -> bool {
    event_loop.display_handle().is_ok_and(|display| matches!(display.as_raw(), RawDisplayHandle::Wayland(_)))
}

pub(in crate::app) fn new_event_loop() -> Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    // The default menu's Quit would pass the guard for unsaved work. Without it, Cmd+Q arrives as a key.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build()
}

/// Windows gives a program a console when Explorer starts it. This starts it again without one, and
/// returns whether it did.
#[cfg(windows)]
pub(in crate::app) fn restart_without_console() -> bool {
    use std::os::windows::process::CommandExt;

    use sysinfo::{ProcessRefreshKind, RefreshKind, System};
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;

    let Ok(system) = System::new_with_specifics(RefreshKind::nothing().with_processes(ProcessRefreshKind::nothing()))
    else {
        return false;
    };
    let parent = sysinfo::get_current_pid().ok().and_then(|pid| system.process(system.process(pid)?.parent()?));
    let restart = |program| {
        std::process::Command::new(program)
            .args(std::env::args_os().skip(1))
            .env(HAS_NO_CONSOLE, "1")
            .creation_flags(CREATE_NO_WINDOW)
            .spawn()
    };
    parent.is_some_and(|parent| parent.name().eq_ignore_ascii_case("explorer.exe"))
        && std::env::current_exe().and_then(restart).is_ok()
}

#[cfg(not(windows))]
pub(in crate::app) fn restart_without_console() -> bool {
    false
}

/// Shows the error that ends the program in a box, if nobody can see what it prints.
pub(crate) fn show_if_there_is_no_console(error: &lifescope_core::error::Error) {
    if std::env::var_os(HAS_NO_CONSOLE).is_some() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Lifescope");
        dialog.set_description(error.to_string()).show();
    }
}
