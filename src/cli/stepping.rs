//! Steps a universe for a command, and carries on with the CPU if its GPU fails.

use std::time::{Duration, Instant};

use super::output::warn;
use crate::engine::{Backend, Cadence, Checkpoint, Universe};
use crate::error::{Error, Result, Watch};
use crate::measure::Sample;
use crate::source::{Content, Source};

pub(super) struct Stepper {
    pub universe: Universe,
    /// The CPU.
    pub spare: Backend,
    /// Spent on stepping alone.
    pub time: Duration,
    source: Source,
    checkpoint: Option<Checkpoint>,
    cadence: Cadence,
}

impl Stepper {
    /// `universe` is fresh from `source`.
    pub fn new(universe: Universe, source: Source, spare: Backend) -> Self {
        Self { universe, spare, time: Duration::ZERO, source, checkpoint: None, cadence: Cadence::default() }
    }

    pub fn advance_to(&mut self, goal: u64, watch: Watch) -> Result<()> {
        let first = self.universe.generation();
        while self.universe.generation() < goal {
            watch(self.universe.generation().saturating_sub(first) as f64 / (goal - first) as f64)?;
            self.step_toward(goal).or_else(|error| self.rescue(error))?;
        }
        Ok(())
    }

    pub fn sample(&mut self) -> Result<Sample> {
        let census =
            self.universe.census().or_else(|error| self.rescue(error).and_then(|()| self.universe.census()))?;
        Ok(Sample { generation: self.universe.generation(), population: census.population })
    }

    fn step_toward(&mut self, goal: u64) -> Result<()> {
        self.universe.warm_up(goal - self.universe.generation())?;
        let started = Instant::now();
        let stepped = self.universe.advance_toward(goal, Universe::SLICE);
        let time = started.elapsed();
        self.time += time;
        if stepped.is_ok() && self.universe.backend().device().is_some() {
            self.checkpoint = self.cadence.after(time, &mut self.universe)?.or(self.checkpoint.take());
        }
        stepped
    }

    /// Brings the present back on the CPU if `error` is the GPU's, and else returns it.
    fn rescue(&mut self, error: Error) -> Result<()> {
        let (generation, unwatched) = (self.universe.generation(), &mut |_| Ok(()));
        let Some(gpu) = self.universe.backend().device() else { return Err(error) };
        self.universe = match (&error, &self.checkpoint) {
            (Error::TooLarge(_), _) if gpu.check().is_ok() && !self.spare.has_memory_limit() => self
                .universe
                .transferred(&self.spare, self.universe.topology(), unwatched)
                .map_err(|_| error.clone())?,
            (Error::Gpu(_), Some(checkpoint)) => checkpoint.restore(&self.spare, unwatched)?,
            (Error::Gpu(_), None) if self.source.content != Content::Stdin => {
                self.source.load(&self.spare, unwatched)?.0
            }
            _ => return Err(error),
        };
        warn(&format!("{error}. The CPU engine carries on from generation {}.", self.universe.generation()));
        self.universe.advance(generation - self.universe.generation())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs a graphics adapter"]
    fn a_run_outlives_its_device() {
        let source = Source { size: Some([300, 200]), ..Source::new(Content::Soup { density: 0.5, seed: 1 }) };
        for wait_for_checkpoint in [false, true] {
            let [on_gpu, mut expected] = [Backend::gpu(None).unwrap(), Backend::cpu()]
                .map(|backend| source.load(&backend, &mut |_| Ok(())).unwrap().0);
            let mut stepper = Stepper::new(on_gpu, source.clone(), Backend::cpu());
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
