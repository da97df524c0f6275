//! What an engine is asked to step, and its running totals.

use std::time::Duration;

/// One call's worth of stepping.
#[derive(Clone, Copy, Debug)]
pub struct StepRequest {
    /// The generation to stop at.
    pub goal: u64,
    /// The call returns after about this long, even short of the goal.
    pub budget: Duration,
    pub sampling: Option<Sampling>,
    /// Whether seeing generations go by matters more than reaching the goal.
    pub is_watched: bool,
}

impl StepRequest {
    /// Work is handed to an engine in slices this long, far below any driver's watchdog. Between two, it can be cancelled.
    pub const SLICE: Duration = Duration::from_millis(50);

    pub fn new(goal: u64, budget: Duration) -> Self {
        Self { goal, budget, sampling: None, is_watched: false }
    }

    /// The next generation after `generation` that a pass must end on.
    pub fn next_stop(&self, generation: u64) -> u64 {
        self.sampling.map_or(self.goal, |sampling| sampling.next_after(generation).min(self.goal))
    }

    pub fn wants_sample_of(&self, generation: u64) -> bool {
        self.sampling.is_some_and(|sampling| sampling.includes(generation))
    }
}

/// The generations whose population is to be counted on the way: `first`, and each `every`th after it.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    pub first: u64,
    pub every: u64,
}

impl Sampling {
    pub fn includes(&self, generation: u64) -> bool {
        generation.checked_sub(self.first).is_some_and(|since| since.is_multiple_of(self.every))
    }

    fn next_after(&self, generation: u64) -> u64 {
        match generation.checked_sub(self.first) {
            Some(since) => generation.saturating_add(self.every - since % self.every),
            None => self.first,
        }
    }
}

/// The population of one generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The generation that was counted.
    pub generation: u64,
    /// The number of cells in any state but 0.
    pub population: u128,
}

#[doc(hidden)]
impl Sample {
    pub fn new(generation: u64, population: u128) -> Self {
        Self { generation, population }
    }
}

/// A sample is shown as a line of CSV.
impl std::fmt::Display for Sample {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{},{}", self.generation, self.population)
    }
}

/// An engine's running totals.
#[derive(Clone, Debug, Default)]
pub struct Counters {
    /// The generation that the work submitted so far leads to. Whatever is read next shows this one.
    pub generation: u64,
    /// The latest generation that the hardware is known to have finished.
    pub confirmed: u64,
    /// The step that is under way has done the work of about this many more generations.
    pub underway: f64,
    /// Cell updates really computed: sleeping and empty regions do not count.
    pub updates: u128,
    /// How many times the engine has worked out what is awake.
    pub plans: u64,
    /// How many times it has changed to better circuits.
    pub improvements: u64,
    /// Samples that have arrived and have not been taken yet. They are complete up to `confirmed`.
    pub samples: Vec<Sample>,
}

impl Counters {
    /// Moves to `generation` with no work outstanding.
    pub fn arrive_at(&mut self, generation: u64) {
        self.generation = generation;
        self.confirmed = generation;
        self.underway = 0.0;
    }

    /// Returns how many generations lie behind since `start`, with those of the step under way.
    pub fn done_since(&self, start: u64) -> f64 {
        self.generation.saturating_sub(start) as f64 + self.underway
    }
}
