//! Steps a universe for a command. It moves to a card once that pays, and back to the CPU if the card fails.

use std::time::{Duration, Instant};

use super::output::warn;
use crate::engine::{Backend, Cadence, Checkpoint, Leg, Sample, Universe, card_pays_for_rest};
use crate::error::{Error, Result, Watch};
use crate::source::Source;

/// Opens a card, if there is one.
pub(super) type CardOpener = Box<dyn FnOnce() -> Option<Backend>>;

/// The engines that a command may use.
pub(super) struct EnginePlan {
    pub first: Backend,
    pub cpu: Backend,
    /// This is there if the command is to move to a card once that pays.
    pub card: Option<CardOpener>,
}

pub(super) struct Stepper {
    pub universe: Universe,
    /// The time spent on stepping alone.
    pub time: Duration,
    pub cpu: Backend,
    card: Option<CardOpener>,
    source: Source,
    checkpoint: Option<Checkpoint>,
    cadence: Cadence,
    /// Samples that have arrived and have not been taken yet.
    samples: Vec<Sample>,
}

impl Stepper {
    /// `universe` is fresh from `source`.
    pub fn new(universe: Universe, source: Source, engines: EnginePlan) -> Self {
        Self {
            universe,
            time: Duration::ZERO,
            cpu: engines.cpu,
            card: engines.card,
            source,
            checkpoint: None,
            cadence: Cadence::default(),
            samples: Vec::new(),
        }
    }

    /// No work is left in flight, even if `watch` stops it early.
    pub fn advance_to(&mut self, goal: u64, watch: Watch) -> Result<()> {
        let first = self.universe.generation();
        let mut stepped = Ok(());
        while stepped.is_ok() && self.universe.generation() < goal {
            let share = self.universe.generation().saturating_sub(first) as f64 / (goal - first) as f64;
            stepped = watch(share).and_then(|()| self.step_a_slice(Leg::new(goal, Universe::SLICE)));
        }
        self.finish().and(stepped)
    }

    /// May leave work in flight.
    pub fn step_a_slice(&mut self, leg: Leg) -> Result<()> {
        self.try_a_slice(leg).or_else(|error| self.rescue(error))
    }

    pub fn finish(&mut self) -> Result<()> {
        self.timed(Universe::finish).or_else(|error| self.rescue(error))
    }

    pub fn take_samples(&mut self) -> Vec<Sample> {
        std::mem::take(&mut self.samples)
    }

    pub fn sample(&mut self) -> Result<Sample> {
        let census = match self.universe.census() {
            Ok(census) => census,
            Err(error) => {
                self.rescue(error)?;
                self.universe.census()?
            }
        };
        Ok(Sample { generation: self.universe.generation(), population: census.population })
    }

    fn try_a_slice(&mut self, leg: Leg) -> Result<()> {
        if self.checkpoint.is_none()
            && self.universe.backend().device().is_some()
            && !self.source.can_be_loaded_again()
            && self.time.is_zero()
        {
            self.checkpoint = Checkpoint::take(&mut self.universe)?;
        }
        let first = self.universe.generation();
        self.universe.warm_up(leg.next_stop(first) - first)?;
        let time_before = self.time;
        self.timed(|universe| universe.advance_toward(leg))?;
        let time = self.time - time_before;

        let generation = self.universe.generation();
        if self.universe.backend().device().is_some() {
            if self.cadence.is_due_after(time, &self.universe) {
                self.timed(Universe::finish)?;
                self.checkpoint = self.cadence.take(&mut self.universe)?.or(self.checkpoint.take());
            }
        } else if self.card.is_some()
            && card_pays_for_rest(generation - first, time, leg.goal - generation, self.universe.packed_size())
        {
            self.move_to_card();
        }
        Ok(())
    }

    /// Counts the time of `work` as stepping, and takes the samples that it brings.
    fn timed(&mut self, work: impl FnOnce(&mut Universe) -> Result<()>) -> Result<()> {
        let started = Instant::now();
        let result = work(&mut self.universe);
        self.time += started.elapsed();
        self.samples.append(&mut self.universe.take_samples());
        result
    }

    /// The run stays on the CPU if there is no card, or the cells do not fit on it.
    fn move_to_card(&mut self) {
        let Some(card) = self.card.take().and_then(|open| open()) else { return };
        self.checkpoint = Checkpoint::take(&mut self.universe).unwrap_or_default();
        if let Ok(moved) = self.universe.transferred(&card, self.universe.topology(), &mut |_| Ok(())) {
            self.universe = moved;
        }
    }

    /// Brings the last confirmed generation back on the CPU if `error` is the GPU's, and else returns it.
    fn rescue(&mut self, error: Error) -> Result<()> {
        // The samples are complete up to this generation, and stepping on from it gives the rest.
        let generation = self.universe.progress().confirmed;
        let unwatched = &mut |_| Ok(());
        let Some(gpu) = self.universe.backend().device() else { return Err(error) };
        self.universe = match (&error, &self.checkpoint) {
            (Error::TooLarge(_), _) if gpu.check().is_ok() && !self.cpu.has_memory_limit() => {
                self.universe.transferred(&self.cpu, self.universe.topology(), unwatched).map_err(|_| error.clone())?
            }
            (Error::Gpu(_), Some(checkpoint)) => checkpoint.restore(&self.cpu, unwatched)?,
            (Error::Gpu(_), None) if self.source.can_be_loaded_again() => self.source.load(&self.cpu, unwatched)?.0,
            _ => return Err(error),
        };
        warn(&format!("{error}. The CPU engine carries on from generation {}.", self.universe.generation()));
        self.universe.advance(generation - self.universe.generation())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::EngineKind;
    use crate::source::Content;

    fn plan(first: Backend, card: Option<CardOpener>) -> EnginePlan {
        EnginePlan { first, cpu: Backend::cpu(), card }
    }

    #[test]
    #[ignore = "needs a graphics adapter"]
    fn a_run_moves_to_a_card_only_if_that_pays() {
        let source = Source { size: Some([3000, 2000]), ..Source::new(Content::Soup { density: 0.5, seed: 1 }) };
        let load = || source.load(&Backend::cpu(), &mut |_| Ok(())).unwrap().0;
        for (goal, engine) in [(0, EngineKind::Cpu), (u64::MAX, EngineKind::Gpu)] {
            let engines = plan(Backend::cpu(), Some(Box::new(|| Backend::gpu(None).ok())));
            let mut stepper = Stepper::new(load(), source.clone(), engines);
            for _ in 0..20 {
                stepper.step_a_slice(Leg::new(goal, Duration::ZERO)).unwrap();
            }
            let mut expected = load();
            expected.advance(stepper.universe.generation()).unwrap();
            assert_eq!((stepper.universe.backend().kind(), stepper.universe.digest()), (engine, expected.digest()));
        }
    }

    #[test]
    #[ignore = "needs a graphics adapter"]
    fn a_run_outlives_its_device() {
        let source = Source { size: Some([300, 200]), ..Source::new(Content::Soup { density: 0.5, seed: 1 }) };
        for wait_for_checkpoint in [false, true] {
            let [on_gpu, mut expected] = [Backend::gpu(None).unwrap(), Backend::cpu()]
                .map(|backend| source.load(&backend, &mut |_| Ok(())).unwrap().0);
            let mut stepper = Stepper::new(on_gpu, source.clone(), plan(Backend::cpu(), None));
            while wait_for_checkpoint && stepper.checkpoint.is_none() {
                stepper.advance_to(stepper.universe.generation() + 13, &mut |_| Ok(())).unwrap();
            }
            stepper.universe.backend().device().unwrap().device.destroy();
            let goal = stepper.universe.generation() + 100;
            stepper.advance_to(goal, &mut |_| Ok(())).unwrap();
            expected.advance(goal).unwrap();
            assert_eq!(stepper.universe.digest(), expected.digest());
        }
    }
}
