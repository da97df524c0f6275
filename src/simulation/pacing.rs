//! Time-keeping for the simulation thread. Times are passed in, so it can be tested without waiting.

use std::time::{Duration, Instant};

use super::Speed;

pub(super) const FRAME: Duration = Duration::from_micros(16_667);

/// Hands out generations by the clock, whatever the frame rate.
pub(super) struct Pacer {
    speed: Speed,
    /// The time up to which generations have been handed out.
    paid_until: Instant,
}

impl Pacer {
    /// A run that cannot keep up forgets what it owes beyond this.
    const MAX_DEBT: Duration = Duration::from_millis(250);

    pub fn new(speed: Speed, now: Instant) -> Self {
        Self { speed, paid_until: now }
    }

    /// The generations due by `now`. Larger numbers are whole strides, which are cheapest.
    pub fn take(&mut self, now: Instant, stride: u64) -> u64 {
        let Speed::PerSecond(rate) = self.speed else { return stride << 16 };
        let each = Duration::from_secs(1) / rate;
        let oldest = now.checked_sub(Self::MAX_DEBT.max(each * (stride as u32 + 1)));
        self.paid_until = self.paid_until.max(oldest.unwrap_or(self.paid_until));
        let due = now.saturating_duration_since(self.paid_until).div_duration_f64(each) as u64;
        let due = if due >= stride || Self::is_fast(rate, stride) { due - due % stride } else { due };
        self.paid_until += each * due as u32;
        due
    }

    /// When to ask again.
    pub fn next_due(&self, stride: u64) -> Instant {
        let Speed::PerSecond(rate) = self.speed else { return self.paid_until };
        let least = if Self::is_fast(rate, stride) { stride as u32 } else { 1 };
        self.paid_until + (Duration::from_secs(1) / rate * least).max(FRAME)
    }

    /// Whether whole strides come often enough to look smooth.
    fn is_fast(rate: u32, stride: u64) -> bool {
        u64::from(rate) >= 30 * stride
    }
}

/// Keeps a recurring job to a small share of the time.
pub(super) struct Throttle {
    /// Whether there is anything new to report.
    stale: bool,
    not_before: Instant,
    interval: Duration,
    /// The pause after each run, as a multiple of how long it took.
    rest: u32,
}

impl Throttle {
    pub fn new(interval: Duration, rest: u32) -> Self {
        Self { stale: false, not_before: Instant::now(), interval, rest }
    }

    pub fn mark_stale(&mut self) {
        self.stale = true;
    }

    pub fn cancel(&mut self) {
        self.stale = false;
    }

    /// Waits another interval, for when the job is due but cannot run yet.
    pub fn put_off(&mut self) {
        self.not_before = Instant::now() + self.interval;
    }

    /// Makes the job due now, for when the user is waiting to see it.
    pub fn hurry(&mut self, now: Instant) {
        self.stale = true;
        self.not_before = now;
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.stale.then_some(self.not_before)
    }

    pub fn is_due(&self, now: Instant) -> bool {
        self.next_due().is_some_and(|due| due <= now)
    }

    pub fn ran(&mut self, started: Instant, now: Instant) {
        self.stale = false;
        self.not_before = (started + self.interval).max(now + (now - started) * self.rest);
    }
}

/// Measures how fast generations and cell updates go by.
#[derive(Default)]
pub(super) struct Meter {
    since: Option<(Instant, u64, u128)>,
    pub rates: [f64; 2],
}

impl Meter {
    const WINDOW: Duration = Duration::from_millis(500);

    pub fn record(&mut self, now: Instant, generation: u64, updates: u128) {
        let (then, old_generation, old_updates) = *self.since.get_or_insert((now, generation, updates));
        if now - then >= Self::WINDOW {
            let done = [generation.saturating_sub(old_generation) as f64, updates.saturating_sub(old_updates) as f64];
            *self = Self {
                since: Some((now, generation, updates)),
                rates: done.map(|done| done / (now - then).as_secs_f64()),
            };
        }
    }
}
