//! Chooses how long a step may be. One step nearly always takes less time than two of half the length.

use std::time::Duration;

/// The first steps are short, so that a run that is interrupted has got somewhere.
const FIRST_EXPONENT: u32 = 6;
const LAST_EXPONENT: u32 = 63;
/// While someone is watching, a step is lengthened only if it took less than this.
const BRISK: Duration = Duration::from_millis(40);
/// While someone is watching, a step that took longer than this is shortened.
const SLUGGISH: Duration = Duration::from_millis(400);

pub(super) struct StepSize {
    /// The next step is at most 2 to this power.
    pub max_exponent: u32,
    last_exponent: u32,
    last_seconds_per_generation: f64,
}

impl StepSize {
    pub fn new() -> Self {
        Self { max_exponent: FIRST_EXPONENT, last_exponent: 0, last_seconds_per_generation: f64::INFINITY }
    }

    /// To be called after each step, with its time and the number of collections that it needed.
    pub fn learn_from(&mut self, exponent: u32, time: Duration, collections: u32, is_watched: bool) {
        let seconds_per_generation = time.as_secs_f64() / (1u64 << exponent) as f64;
        // A step too long for the memory computes again what its collections have dropped.
        let has_thrashed = collections > 1
            && exponent > self.last_exponent
            && seconds_per_generation > self.last_seconds_per_generation;
        let is_too_long = has_thrashed || (is_watched && time > SLUGGISH && exponent > FIRST_EXPONENT);
        if is_too_long {
            self.max_exponent = exponent - 1;
        } else if !is_watched || time < BRISK {
            self.max_exponent = self.max_exponent.max(exponent + 1).min(LAST_EXPONENT);
        }
        self.last_exponent = exponent;
        self.last_seconds_per_generation = seconds_per_generation;
    }
}
