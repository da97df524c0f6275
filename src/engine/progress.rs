//! What an engine is asked to step, and its running totals.

use std::time::Duration;

/// One call's worth of stepping.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    /// The generation to stop at.
    pub goal: u64,
    /// The call returns after about this long, even short of the goal.
    pub budget: Duration,
    pub sampling: Option<Sampling>,
}

impl Leg {
    pub fn new(goal: u64, budget: Duration) -> Self {
        Self { goal, budget, sampling: None }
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
pub(crate) struct Sampling {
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
    pub population: u64,
}

/// An engine's running totals.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    /// The generation that the work submitted so far leads to. Whatever is read next shows this one.
    pub generation: u64,
    /// The latest generation that the hardware is known to have finished.
    pub confirmed: u64,
    /// Cell updates really computed: sleeping and empty regions do not count.
    pub updates: u128,
    /// How many times the engine has worked out what is awake.
    pub plans: u64,
    /// How many times it has changed to better circuits.
    pub improvements: u64,
    /// Samples that have arrived and have not been taken yet. They are complete up to `confirmed`.
    pub samples: Vec<Sample>,
}

impl Progress {
    /// Moves to `generation` with no work outstanding.
    pub fn arrive_at(&mut self, generation: u64) {
        self.generation = generation;
        self.confirmed = generation;
    }
}
