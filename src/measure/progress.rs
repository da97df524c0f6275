//! How a search for a repetition shows how far it has got.

use crate::engine::Universe;

/// It is shown the copy that is being followed, each time that has moved on.
pub(crate) type Onlooker<'a> = &'a mut dyn FnMut(&mut Universe);

/// Most searches end long before the horizon, so the bar starts out faster.
pub(super) fn share_done(age: u64, horizon: u64) -> f64 {
    f64::max(age as f64 / horizon as f64, age as f64 / (age as f64 + 20_000.0))
}
