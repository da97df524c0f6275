//! A copy of a universe in ordinary memory, and how often one is worth taking.

use std::time::Duration;

use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_core::grid::{CellData, Topology};
use lifescope_core::memory::{MemoryBudget, Reservation};
use lifescope_core::rule::Rule;

use super::{Backend, Universe};

const MAX_BYTES: u64 = 256 << 20;

pub struct Checkpoint {
    pub rule: Rule,
    pub topology: Topology,
    pub generation: u64,
    /// These are one tree, or pieces that share no cell.
    pub parts: Vec<CellData>,
    /// This is for the pieces. A tree has its own.
    _memory: Reservation,
}

impl Checkpoint {
    /// A universe with more than this gets no checkpoints.
    fn max_bytes(budget: &MemoryBudget) -> u64 {
        MAX_BYTES.min(budget.limit() / 4)
    }

    /// Gives `None` if the copy would be too large.
    pub fn take(universe: &mut Universe) -> Result<Option<Self>> {
        let budget = universe.backend().memory();
        let reservation = || budget.reservation().at_most(Self::max_bytes(budget));
        let mut memory = reservation();
        let parts = match universe.tree().map(|tree| tree.copied_into(reservation(), None)) {
            Some(Ok(tree)) => vec![tree.into()],
            None if memory.resize(universe.packed_size()) => {
                universe.pieces()?.map(|piece| piece.map(CellData::from)).collect::<Result<_>>()?
            }
            _ => return Ok(None),
        };
        Ok(Some(Self {
            rule: universe.rule().clone(),
            topology: universe.topology(),
            generation: universe.generation(),
            parts,
            _memory: memory,
        }))
    }

    /// Does the same, and fails if the copy would be too large.
    pub fn take_or_refuse(universe: &mut Universe) -> Result<Self> {
        let mebibytes = Self::max_bytes(universe.backend().memory()) >> 20;
        let too_large =
            || Error::TooLarge(format!("a copy of the cells takes more than {mebibytes} MiB, or than is free"));
        Self::take(universe)?.ok_or_else(too_large)
    }

    pub fn restore(&self, backend: &Backend, on_progress: ProgressFn) -> Result<Universe> {
        let mut universe = Universe::new(backend, self.topology, &self.rule)?;
        universe.set_generation(self.generation);
        for (index, part) in self.parts.iter().enumerate() {
            let count = self.parts.len() as f64;
            on_progress(index as f64 / count)?;
            universe.add(part, &mut |share| on_progress((index as f64 + share) / count))?;
        }
        Ok(universe)
    }

    /// Restores it in place of `universe`. From a tree, HashLife keeps the futures that it has worked out.
    pub fn restore_over(&self, universe: &mut Universe, on_progress: ProgressFn) -> Result<()> {
        match &self.parts[..] {
            [CellData::Tree(tree)] if universe.tree().is_some() && *universe.rule() == self.rule => {
                universe.rewind_to(tree, self.generation)
            }
            _ => self.restore(universe.backend(), on_progress).map(|restored| *universe = restored),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.parts.iter().map(CellData::bytes).sum()
    }
}

/// Keeps the time spent on checkpoints to a small share of the work that they would save repeating.
#[derive(Default)]
pub struct CheckpointSchedule {
    /// The time spent on work since the last checkpoint.
    work: Duration,
    /// How much work there must be before looking again.
    wanted: Duration,
}

impl CheckpointSchedule {
    /// Less than this is not noticed when it has to be repeated.
    const LEAST_WORK: Duration = Duration::from_millis(60);
    const WORK_PER_CHECKPOINT: u32 = 30;
    /// This cautious guess serves until a checkpoint has been timed.
    const BYTES_PER_SECOND: f64 = 2e8;

    /// Counts `work`, and tells whether a checkpoint is now worth its cost.
    pub fn is_due_after(&mut self, work: Duration, universe: &Universe) -> bool {
        self.work += work;
        // In the middle of a step there is no new generation to keep.
        if self.work < self.wanted.max(Self::LEAST_WORK) || universe.counters().underway > 0.0 {
            return false;
        }
        // What a tree costs is known only from copying it.
        if universe.tree().is_none() {
            let guess = Duration::from_secs_f64(universe.packed_size() as f64 / Self::BYTES_PER_SECOND);
            self.wanted = guess * Self::WORK_PER_CHECKPOINT;
        }
        self.work >= self.wanted
    }

    /// Takes a checkpoint, and lets its cost decide when the next is due.
    pub fn take(&mut self, universe: &mut Universe) -> Result<Option<Checkpoint>> {
        // Waiting for the work in flight is no part of the cost.
        universe.finish()?;
        let clock = universe.clock();
        let started = clock.now();
        let checkpoint = Checkpoint::take(universe)?;
        *self = Self { work: Duration::ZERO, wanted: clock.since(started) * Self::WORK_PER_CHECKPOINT };
        Ok(checkpoint)
    }
}
