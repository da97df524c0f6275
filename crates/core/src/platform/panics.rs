//! Turns the panics of libraries that have no other way to fail into errors.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and gives the message if it panics. Nothing is printed then.
///
/// The caller must not rely on anything that `work` was in the middle of changing.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    // In a web page a panic ends the program, and must then be shown.
    if cfg!(panic = "abort") {
        return Ok(work());
    }
    static QUIET_HOOK: Once = Once::new();
    // A thread that is unwinding may not change the hook.
    if !std::thread::panicking() {
        QUIET_HOOK.call_once(|| {
            let usual_hook = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                if !IS_CATCHING.get() {
                    usual_hook(panic);
                }
            }));
        });
    }
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Vec::from_iter(message.unwrap_or("no cause was given").split_whitespace()).join(" ")
    })
}
