//! Sizes batches and rounds by the measured times of the hardware and the host.

use std::ops::RangeInclusive;
use std::time::Duration;

/// This is low enough that the first batch is short on any hardware. Measurement soon replaces it.
const INITIAL_EFFORT_PER_SECOND: f64 = 1e10;
const SHORTEST_TIME: f64 = 1e-6;

/// The time that stepping `cells` through one pass takes, in arbitrary units.
pub(super) fn effort(cells: f64, stride: u64) -> f64 {
    // Moving the cells in and out costs about as much as six generations.
    cells * (stride + 6) as f64
}

/// Measures how much effort the hardware gets through in a second.
pub(super) struct Throughput {
    /// The effort and the time of recent batches, in which each counts twice as much as the one before.
    /// A single batch could mislead: if the host hears late of one, the next seems to take no time.
    effort: f64,
    seconds: f64,
    last_finished: Duration,
}

impl Default for Throughput {
    fn default() -> Self {
        let effort = INITIAL_EFFORT_PER_SECOND * SHORTEST_TIME;
        Self { effort, seconds: SHORTEST_TIME, last_finished: Duration::ZERO }
    }
}

impl Throughput {
    pub fn effort_within(&self, time: Duration) -> f64 {
        self.effort / self.seconds * time.as_secs_f64()
    }

    pub fn note_batch(&mut self, effort: f64, submitted: Duration, finished: Duration) {
        let started = submitted.max(self.last_finished);
        self.effort = self.effort / 2.0 + effort;
        self.seconds = self.seconds / 2.0 + finished.saturating_sub(started).as_secs_f64().max(SHORTEST_TIME);
        self.last_finished = finished;
    }
}

/// Finds the shortest round that keeps a card busy. A longer one would wake a wider margin for nothing.
///
/// While the card runs one round, the host must hear of the last, plan the next and submit it. If
/// rounds follow each other no more slowly than that takes, the card is waiting for the host.
pub(super) struct RoundLength {
    generations: u64,
    limits: RangeInclusive<u64>,
    /// The time of a trip to the card and back, once it has been measured.
    pub trip: Option<Duration>,
    /// The time from hearing of one round to submitting the first batch of another.
    pub planning: Duration,
    last_finished: Option<Duration>,
}

impl RoundLength {
    /// A round should take between these multiples of the host's time.
    const TOO_SHORT: f64 = 1.4;
    const TOO_LONG: f64 = 2.5;

    pub fn new(limits: RangeInclusive<u64>) -> Self {
        Self { generations: *limits.start(), limits, trip: None, planning: Duration::ZERO, last_finished: None }
    }

    pub fn generations(&self) -> u64 {
        self.generations
    }

    /// To be called when the host hears that a round of this many generations has finished.
    pub fn note_round(&mut self, generations: u64, finished: Duration) {
        let Some(last_finished) = self.last_finished.replace(finished) else { return };
        let measured = finished.saturating_sub(last_finished).as_secs_f64();
        let at_present_length = measured * self.generations as f64 / generations as f64;
        let host = (self.trip.unwrap_or_default() + self.planning).as_secs_f64();
        if at_present_length <= Self::TOO_SHORT * host {
            self.generations += (self.generations / 2).max(1);
        } else if at_present_length > Self::TOO_LONG * host {
            self.generations -= self.generations / 5;
        }
        self.generations = self.generations.clamp(*self.limits.start(), *self.limits.end());
    }
}
