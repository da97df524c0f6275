//! The desktop's own dialog for opening and saving files.

use std::time::{Duration, Instant};

use lifescope_window::state::{Action, Choosing, FileQuestion};
use rfd::AsyncFileDialog;
use winit::window::Window;

use crate::app::mailbox::Mailbox;

/// rfd answers a dialog that could not be shown as if it had been cancelled, but sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(300);

/// On Linux the dialog comes from a portal, which needs a desktop's session bus.
pub(super) fn is_available() -> bool {
    !cfg!(target_os = "linux") || std::env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
}

/// Returns at once. The answer arrives as an action.
pub(in crate::app) fn ask_for_file(question: FileQuestion, window: &Window, mailbox: Mailbox) {
    let FileQuestion { purpose, folder, name } = question;
    let mut dialog = AsyncFileDialog::new().set_parent(window).set_title(purpose.title()).set_file_name(name);
    if let Ok(folder) = std::path::absolute(folder) {
        dialog = dialog.set_directory(folder);
    }
    for extension in purpose.extensions() {
        dialog = dialog.add_filter(format!(".{extension}"), &[extension]);
    }
    // macOS wants the dialog made on this thread, and only the waiting done on another.
    let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> =
        if purpose.opens() { Box::pin(dialog.pick_file()) } else { Box::pin(dialog.save_file()) };
    let asked = Instant::now();
    std::thread::spawn(move || {
        mailbox.post(Action::Choose(match pollster::block_on(answer) {
            Some(file) => Choosing::Answered(Some(file.path().to_owned())),
            None if asked.elapsed() < QUICKEST_CANCEL => Choosing::NoDialog,
            None => Choosing::Answered(None),
        }));
    });
}
