//! Time-keeping for the simulation thread. Times are passed in, so it can be tested without waiting.

use std::time::Duration;

use lifescope_core::presentation::Speed;
use web_time::Instant;

use super::Run;

pub(super) const FRAME: Duration = Duration::from_micros(16_667);

/// Hands out generations by the clock, whatever the frame rate.
pub(super) struct Pacer {
    speed: Speed,
    step: u64,
    pub end: Option<u64>,
    /// The generations a second for now.
    rate: f64,
    /// When the rate was last set.
    rate_since: Instant,
    /// These generations were due at `last_taken`, and have not been handed out.
    owed: f64,
    last_taken: Instant,
}

impl Pacer {
    /// A run that cannot keep up forgets what it owes beyond this.
    const MAX_DEBT: Duration = Duration::from_millis(250);
    /// Even HashLife is held to this, so that a glider does not reach the edge of the plane in a blink.
    const UNLIMITED_RATE: f64 = (1u64 << 46) as f64;
    const FIRST_RISING_RATE: f64 = 16.0;
    const LAST_RISING_RATE: f64 = (1u64 << 56) as f64;
    const TIME_TO_DOUBLE: Duration = Duration::from_millis(500);
    /// From this rate on, steps are powers of two, whose results HashLife can use again.
    const POWERS_OF_TWO_FROM: f64 = (1u64 << 17) as f64;

    pub fn new(Run { speed, step, end, .. }: Run, now: Instant) -> Self {
        let rate = match speed {
            Speed::PerSecond(rate) => rate as f64,
            Speed::Unlimited => Self::UNLIMITED_RATE,
            Speed::Accelerating => Self::FIRST_RISING_RATE,
        };
        Self { speed, step, end, rate, rate_since: now, owed: 0.0, last_taken: now }
    }

    pub fn is_unlimited(&self) -> bool {
        self.speed == Speed::Unlimited
    }

    /// The generations due by `now`. Larger numbers are whole strides, which are cheapest.
    pub fn take(&mut self, now: Instant, stride: u64) -> u64 {
        let stride = self.stride_for(stride);
        let most_owed = f64::max(self.rate * Self::MAX_DEBT.as_secs_f64(), (stride + 1) as f64);
        self.owed = most_owed.min(self.owed + self.rate * now.saturating_duration_since(self.last_taken).as_secs_f64());
        self.last_taken = now;
        let due = match self.owed as u64 / stride {
            0 if self.is_fast(stride) => 0,
            0 => self.owed as u64,
            strides if self.step == 1 && self.rate >= Self::POWERS_OF_TWO_FROM => stride << strides.ilog2(),
            strides => stride * strides,
        };
        self.owed -= due as f64;
        if self.speed == Speed::Accelerating && now - self.rate_since >= Self::TIME_TO_DOUBLE {
            self.rate = Self::LAST_RISING_RATE.min(2.0 * self.rate);
            self.rate_since = now;
        }
        due
    }

    /// When to ask again.
    pub fn next_due(&self, stride: u64) -> Instant {
        let stride = self.stride_for(stride);
        let least = if self.is_fast(stride) { stride } else { 1 };
        let wait = (least as f64 - self.owed).max(0.0) / self.rate;
        self.last_taken + Duration::from_secs_f64(wait).max(FRAME)
    }

    /// A run's own step comes before what is cheapest for the engine.
    fn stride_for(&self, cheapest: u64) -> u64 {
        if self.step > 1 { self.step } else { cheapest }
    }

    /// Whether only whole strides are taken. Unless they are asked for, they must come often enough to look smooth.
    fn is_fast(&self, stride: u64) -> bool {
        self.step > 1 || self.rate >= (30 * stride) as f64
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
