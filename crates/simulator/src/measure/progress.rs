//! How far a search for a repetition may go, and how it shows how far it has got.

use lifescope_engine::Universe;

/// It is shown the copy that is being followed, each time that has moved on.
pub type StepObserver<'a> = &'a mut dyn FnMut(&mut Universe);

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// A verdict counts only if it holds from this generation or sooner.
    pub last: u64,
    /// At most this many generations are followed. Those that are skipped do not count.
    pub horizon: u64,
}

/// Most searches end long before the horizon, so the bar starts out faster.
pub(super) fn share_done(age: u64, horizon: u64) -> f64 {
    f64::max(age as f64 / horizon as f64, age as f64 / (age as f64 + 20_000.0))
}
