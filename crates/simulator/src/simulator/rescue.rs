//! Carries on with the CPU when a GPU has failed or is full.

use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_core::warning::WarningKind;
use lifescope_engine::{Backend, Universe};

use super::Simulator;
use crate::timeline::Timeline;

impl Simulator {
    /// Finds out whether the device has failed, and then moves the cells to the CPU.
    #[doc(hidden)]
    pub fn check_device(&mut self) -> Result<()> {
        self.context.release_failed_device();
        self.supervised(|universe| universe.backend().probe())
    }

    /// Does `work`, and does it again on the CPU if the GPU fails.
    pub(super) fn supervised<T>(&mut self, mut work: impl FnMut(&mut Universe) -> Result<T>) -> Result<T> {
        self.supervised_timeline(|timeline| work(&mut timeline.universe))
    }

    pub(super) fn supervised_timeline<T>(&mut self, mut work: impl FnMut(&mut Timeline) -> Result<T>) -> Result<T> {
        work(&mut self.timeline).or_else(|error| {
            self.rescue(error)?;
            work(&mut self.timeline)
        })
    }

    /// If the GPU has failed, makes the universe again on the CPU. Any other error is given back.
    pub(super) fn rescue(&mut self, error: Error) -> Result<()> {
        if self.universe().backend().device().is_none_or(|gpu| gpu.check().is_ok()) {
            return Err(error);
        }
        self.samples.append(&mut self.timeline.universe.take_samples());
        // The samples are complete up to the last generation that the device has confirmed.
        let generation = self.universe().counters().confirmed.max(self.timeline.applied().generation());
        let goal = self.timeline.now().moved_to(generation);
        let cpu = self.cpu_in_place_of(self.universe().backend());
        let failure = |cause: Error| Error::Gpu(format!("{error}. The CPU engine could not take over: {cause}"));
        // Until this much is done there is no universe to be left with, so it cannot be called off.
        self.timeline.approach(&goal, Some(&cpu), &mut |_| Ok(())).map_err(failure)?;

        // Without a history, a replay that stopped halfway would lose the edits that it had not reached.
        let mut reporter = self.reporter();
        let on_progress: ProgressFn = if self.timeline.keeps_history { &mut reporter } else { &mut |_| Ok(()) };
        let replayed = self.timeline.replay_to(generation, on_progress);
        self.note_replacement(&error);
        replayed.map_err(|cause| if cause == Error::Cancelled { cause } else { failure(cause) })
    }

    /// Does the same for an error of stepping, which may also mean that the cells have outgrown the card.
    pub(super) fn rescue_stepping(&mut self, error: Error) -> Result<()> {
        let backend = self.universe().backend();
        // A limit that the user has set holds for the CPU as well.
        let has_outgrown_the_card = matches!(error, Error::TooLarge(_))
            && backend.memory().is_default()
            && backend.device().is_some_and(|gpu| gpu.check().is_ok());
        if !has_outgrown_the_card {
            return self.rescue(error);
        }
        let cpu = self.cpu_in_place_of(backend);
        let topology = self.topology();
        let moved = self.timeline.universe.transferred(&cpu, topology, &mut |_| Ok(()));
        self.timeline.universe = moved.map_err(|_| error.clone())?;
        self.note_replacement(&error);
        Ok(())
    }

    fn cpu_in_place_of(&self, backend: &Backend) -> Backend {
        if backend.is_automatic() { self.context.cpu().on_auto() } else { self.context.cpu().clone() }
    }

    fn note_replacement(&mut self, error: &Error) {
        self.has_tried_a_card = true;
        self.context.release_failed_device();
        let message = format!("{error}. The CPU engine has taken over at generation {}.", self.generation());
        self.warnings.push(WarningKind::GpuReplaced.saying(message));
    }
}
