//! Time that is passed in, so that a test or a simulation can supply its own.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

/// Tells the time since some fixed moment. Clones tell the same time.
#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Duration + Send + Sync>);

impl Clock {
    pub fn new(now: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self(Arc::new(now))
    }

    /// The machine's own clock.
    pub fn system() -> Self {
        let start = Instant::now();
        Self::new(move || start.elapsed())
    }

    /// A clock that stands still, so that all work seems to take no time.
    pub fn stopped() -> Self {
        Self::new(|| Duration::ZERO)
    }

    pub fn now(&self) -> Duration {
        (self.0)()
    }

    pub fn since(&self, earlier: Duration) -> Duration {
        self.now().saturating_sub(earlier)
    }
}
