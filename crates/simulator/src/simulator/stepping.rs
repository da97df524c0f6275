//! Steps a simulator in slices, between which it may change engines or take a checkpoint.

use std::time::Duration;

use lifescope_core::error::{Error, Result, invalid};
use lifescope_engine::{Counters, Sample, Sampling, StepRequest};

use super::{OnProgress, Simulator, go_on, reporting_to};

type OnSample<'a, E> = &'a mut dyn FnMut(Sample) -> std::result::Result<(), E>;

impl Simulator {
    /// Steps exactly this many generations. If it is cancelled or memory runs out, it stops at a whole one, which
    /// [`generation`](Self::generation) gives and which can still be read and saved.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        self.step_with_progress(generations, &mut go_on)
    }

    /// Does the same as [`step`](Self::step), and calls `on_progress` about twenty times a second.
    pub fn step_with_progress(&mut self, generations: u64, on_progress: OnProgress) -> Result<()> {
        self.step_in_slices::<Error>(generations, None, &mut |_| Ok(()), on_progress)?
    }

    /// Steps, and returns the population of the present generation, of each `every`th after it, and of the last.
    pub fn step_counting(&mut self, generations: u64, every: u64) -> Result<Vec<Sample>> {
        let mut samples = Vec::new();
        let mut keep = |sample: Sample| {
            samples.push(sample);
            Ok::<(), Error>(())
        };
        self.step_and_report(generations, every, &mut keep)??;
        Ok(samples)
    }

    /// Gives `on_sample` the samples of [`step_counting`](Self::step_counting) as they arrive, up to the generation
    /// reached. The inner result tells why the stepping ended early, if it did.
    pub fn step_and_report<E: From<Error>>(
        &mut self,
        generations: u64,
        every: u64,
        on_sample: OnSample<E>,
    ) -> std::result::Result<Result<()>, E> {
        if every == 0 {
            return Err(invalid!("samples must be at least one generation apart").into());
        }
        let mut last_reported = self.generation();
        on_sample(self.sample()?)?;
        let sampling = Sampling { first: self.generation(), every };
        let mut report = |sample: Sample| {
            last_reported = sample.generation;
            on_sample(sample)
        };
        let stepped = self.step_in_slices(generations, Some(sampling), &mut report, &mut go_on)?;
        if last_reported < self.generation() {
            on_sample(self.sample()?)?;
        }
        Ok(stepped)
    }

    /// The time spent on stepping so far, without loading, compiling, checkpoints or saving.
    pub fn stepping_time(&self) -> Duration {
        self.timeline.stepping_time
    }

    /// The cell updates that have really been computed. Empty and settled regions do not count.
    pub fn updates(&self) -> u128 {
        self.universe().updates()
    }

    fn step_in_slices<E: From<Error>>(
        &mut self,
        generations: u64,
        sampling: Option<Sampling>,
        on_sample: OnSample<E>,
        on_progress: OnProgress,
    ) -> std::result::Result<Result<()>, E> {
        let first = self.generation();
        let request = StepRequest { sampling, ..StepRequest::new(self.goal_after(generations)?, StepRequest::SLICE) };
        let mut on_progress = reporting_to(self.progress(), on_progress);
        if generations > 0 {
            self.mark_for_undo(first);
        }
        let mut stepped = Ok(());
        loop {
            if stepped.is_ok() && self.generation() < request.goal {
                let share = self.counters().done_since(first) / generations as f64;
                stepped = on_progress(share).and_then(|()| self.step_toward(request));
            } else if self.has_work_in_flight() {
                self.finish()?;
            } else {
                return Ok(stepped);
            }
            for sample in self.take_samples() {
                on_sample(sample)?;
            }
        }
    }

    fn sample(&mut self) -> Result<Sample> {
        Ok(Sample::new(self.generation(), self.census()?.population))
    }

    /// The cells stay where they are if there is no card with room for them, or no way back from one that is lost.
    fn move_to_card(&mut self) -> Result<()> {
        self.has_tried_a_card = true;
        let topology = self.topology();
        self.timeline.take_checkpoint()?;
        if self.timeline.start().origin.check().is_ok()
            && let Some(card) = self.context.open_card(0)
            && let Ok(on_card) = self.timeline.universe.transferred(&card, topology, &mut |_| Ok(()))
        {
            self.timeline.universe = on_card;
        }
        Ok(())
    }
}

/// A window steps a slice at a time, and shows the cells in between.
#[doc(hidden)]
impl Simulator {
    /// Steps for about the request's budget. Short of the goal, work is left in flight, so that a card stays busy.
    pub fn step_toward(&mut self, request: StepRequest) -> Result<()> {
        let first = self.generation();
        let time_before = self.stepping_time();
        if let Err(error) = self.timeline.advance_toward(request) {
            return self.rescue_stepping(error);
        }
        let done = self.generation() - first;
        let remaining = request.goal.saturating_sub(self.generation());
        let time = self.stepping_time() - time_before;
        if !self.has_tried_a_card && self.context.card_pays(self.universe(), done, time, remaining) {
            self.move_to_card()?;
        }
        Ok(())
    }

    /// Waits for the work in flight. It must be called before the cells are changed.
    pub fn finish(&mut self) -> Result<()> {
        self.timeline.finish().or_else(|error| self.rescue_stepping(error))
    }

    pub fn has_work_in_flight(&self) -> bool {
        self.universe().has_work_in_flight()
    }

    /// Returns the samples that have arrived since the last call, in order.
    pub fn take_samples(&mut self) -> Vec<Sample> {
        self.samples.append(&mut self.timeline.universe.take_samples());
        std::mem::take(&mut self.samples)
    }

    /// Fails if there is no such generation.
    pub fn goal_after(&self, generations: u64) -> Result<u64> {
        self.universe().goal_after(generations)
    }

    /// Stepping is cheapest in multiples of this many generations.
    pub fn stride(&self) -> u64 {
        self.universe().stride()
    }

    pub fn counters(&self) -> &Counters {
        self.universe().counters()
    }
}
