//! Graphics drivers do not survive a fork: a child that calls them waits for threads that it does not have.

use std::sync::OnceLock;

use lifescope_core::error::{Error, Result};

/// This process has started the drivers.
static OWNER: OnceLock<u32> = OnceLock::new();

/// To be called before the drivers are started.
pub(super) fn claim_drivers() -> Result<()> {
    if cfg!(unix) {
        OWNER.get_or_init(std::process::id);
    }
    check_not_forked()
}

/// Fails in a process that was forked after the drivers had started.
pub fn check_not_forked() -> Result<()> {
    if OWNER.get().is_some_and(|&owner| owner != std::process::id()) {
        return Err(Error::Gpu("a process that was forked after the GPU was opened cannot use it".into()));
    }
    Ok(())
}
