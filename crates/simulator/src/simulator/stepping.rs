//! Steps a simulator in slices, between which it may change engines or take a checkpoint.

use std::time::Duration;

use lifescope_core::error::{Error, ProgressFn, Result, invalid};
use lifescope_engine::{CardOpener, Sample, Sampling, StepRequest, Universe};

use super::{OnProgress, Simulator, watching};

impl Simulator {
    /// Steps exactly this many generations. If memory runs out it stops at a whole one, which
    /// [`generation`](Self::generation) gives and which can still be read and saved.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        self.step_watched(generations, &mut |_| Ok(()))
    }

    /// Does the same as [`step`](Self::step), and calls `on_progress` about twenty times a second. If it is
    /// cancelled, it stops at a whole generation.
    pub fn step_with_progress(&mut self, generations: u64, on_progress: OnProgress) -> Result<()> {
        self.step_watched(generations, &mut watching(on_progress))
    }

    /// Steps, and returns the population of the present generation, of each `every`th after it, and of the last.
    pub fn step_counting(&mut self, generations: u64, every: u64) -> Result<Vec<Sample>> {
        let mut samples = Vec::new();
        let mut keep = |sample: Sample| {
            samples.push(sample);
            Ok::<(), Error>(())
        };
        self.step_and_report(generations, every, &mut keep, &mut |_| Ok(()))??;
        Ok(samples)
    }

    /// The time spent on stepping so far, without loading, compiling, checkpoints or saving.
    pub fn stepping_time(&self) -> Duration {
        self.stepping_time
    }

    pub fn step_watched(&mut self, generations: u64, watch: ProgressFn) -> Result<()> {
        let request = StepRequest::new(self.universe().goal_after(generations)?, StepRequest::SLICE);
        let mut stepped = Ok(());
        while stepped.is_ok() && self.generation() < request.goal {
            stepped = watch(self.share_of(generations, request)).and_then(|()| self.step_a_slice(request));
        }
        self.finish().and(stepped)
    }

    /// Gives `report` the samples of [`step_counting`](Self::step_counting) as they arrive, up to the
    /// generation reached. The inner result tells why the stepping ended early, if it did.
    pub fn step_and_report<E: From<Error>>(
        &mut self,
        generations: u64,
        every: u64,
        report: &mut dyn FnMut(Sample) -> std::result::Result<(), E>,
        watch: ProgressFn,
    ) -> std::result::Result<Result<()>, E> {
        if every == 0 {
            return Err(invalid!("samples must be at least one generation apart").into());
        }
        let sampling = Some(Sampling { first: self.generation(), every });
        let request =
            StepRequest { sampling, ..StepRequest::new(self.universe().goal_after(generations)?, StepRequest::SLICE) };
        let mut last_reported = self.generation();
        report(self.sample()?)?;
        let mut stepped = Ok(());
        loop {
            if stepped.is_ok() && self.generation() < request.goal {
                stepped = watch(self.share_of(generations, request)).and_then(|()| self.step_a_slice(request));
            } else if self.universe().has_work_in_flight() {
                self.finish()?;
            } else {
                break;
            }
            for sample in std::mem::take(&mut self.samples) {
                report(sample)?;
                last_reported = sample.generation;
            }
        }
        if last_reported < self.generation() {
            report(self.sample()?)?;
        }
        Ok(stepped)
    }

    /// Waits for the work in flight.
    pub fn finish(&mut self) -> Result<()> {
        self.timed(Universe::finish).or_else(|error| self.rescue(error, true))
    }

    fn share_of(&self, generations: u64, request: StepRequest) -> f64 {
        self.universe().counters().done_since(request.goal - generations) / generations as f64
    }

    fn sample(&mut self) -> Result<Sample> {
        let population = self.census()?.exact_population;
        Ok(Sample::new(self.generation(), population))
    }

    /// This may leave work in flight.
    pub(super) fn step_a_slice(&mut self, request: StepRequest) -> Result<()> {
        self.try_a_slice(request).or_else(|error| self.rescue(error, true))
    }

    fn try_a_slice(&mut self, request: StepRequest) -> Result<()> {
        let first = self.generation();
        self.journal.universe.warm_up(request.next_stop(first) - first)?;
        let time_before = self.stepping_time;
        self.timed(|universe| universe.advance_toward(request))?;
        let time = self.stepping_time - time_before;

        if self.journal.wants_checkpoint_after(time) {
            self.timed(Universe::finish)?;
            self.journal.take_checkpoint()?;
        }
        let done = self.generation() - first;
        let remaining = request.goal - self.generation();
        if let Some(open_card) = self.supervisor.offer_card(&self.journal.universe, done, time, remaining) {
            self.move_to_card(open_card)?;
        }
        Ok(())
    }

    /// The cells stay where they are if there is no card with room for them, or no way back from one that is lost.
    fn move_to_card(&mut self, open_card: CardOpener) -> Result<()> {
        let topology = self.topology();
        self.journal.take_checkpoint()?;
        if self.journal.can_be_replayed()
            && let Some(card) = open_card()
            && let Ok(on_card) = self.journal.universe.transferred(&card, topology, &mut |_| Ok(()))
        {
            self.journal.universe = on_card;
        }
        Ok(())
    }

    /// Counts the time of `work` as stepping, and takes the samples that it brings.
    fn timed(&mut self, work: impl FnOnce(&mut Universe) -> Result<()>) -> Result<()> {
        let universe = &mut self.journal.universe;
        let clock = universe.clock();
        let started = clock.now();
        let result = work(universe);
        self.stepping_time += clock.since(started);
        self.samples.append(&mut universe.take_samples());
        result
    }
}
