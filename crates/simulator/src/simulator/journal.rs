//! A universe, and as much of its past as it takes to make it again if its GPU fails.

use std::time::{Duration, SystemTime};

use lifescope_core::error::{ProgressFn, Result, invalid};
use lifescope_core::grid::{Cells, Rect};
use lifescope_core::rule::Rule;
use lifescope_engine::{Backend, Checkpoint, CheckpointSchedule, Ink, Replayable, Universe};
use lifescope_formats::Metadata;

use crate::source::{Source, SourceKind};

/// Something that is done to a universe between two generations.
pub(super) enum Alteration {
    Paint(Cells, Ink),
    Clear(Rect),
    SetRule(Rule),
}

impl Alteration {
    pub fn apply(&self, universe: &mut Universe) -> Result<()> {
        match self {
            Self::Paint(cells, ink) => universe.paint(cells, *ink),
            Self::Clear(area) => universe.clear(*area),
            Self::SetRule(rule) => universe.set_rule(rule),
        }
    }
}

/// Where a replay begins.
enum Origin {
    /// A file must not have changed since it was loaded.
    Source {
        source: Box<Source>,
        modified: Option<SystemTime>,
    },
    Checkpoint(Checkpoint),
    /// The universe is too large for a checkpoint, and its source would no longer give it.
    Unknown,
}

pub(super) struct Journal {
    pub universe: Universe,
    origin: Origin,
    /// What has been done since the origin, each with its generation.
    alterations: Vec<(u64, Alteration)>,
    checkpoint_schedule: CheckpointSchedule,
}

impl Journal {
    pub fn load(source: &Source, backend: &Backend, watch: ProgressFn) -> Result<(Self, Metadata)> {
        let mut origin = Origin::Unknown;
        if can_be_loaded_again(source) {
            origin = Origin::Source { source: Box::new(source.clone()), modified: modified(source) };
        }
        let (universe, metadata) = source.load(backend, watch)?;
        let mut journal =
            Self { universe, origin, alterations: Vec::new(), checkpoint_schedule: CheckpointSchedule::default() };
        if journal.may_need_rescue() && matches!(source.content, SourceKind::File(_) | SourceKind::Stdin) {
            journal.take_checkpoint()?;
        }
        Ok((journal, metadata))
    }

    fn may_need_rescue(&self) -> bool {
        self.universe.backend().may_use_a_gpu()
    }

    pub fn can_be_replayed(&self) -> bool {
        match &self.origin {
            Origin::Source { source, modified: then } => modified(source) == *then,
            Origin::Checkpoint(_) => true,
            Origin::Unknown => false,
        }
    }

    /// To be called when `alteration` has just been applied.
    pub fn note(&mut self, alteration: Alteration) {
        if self.may_need_rescue() {
            self.alterations.push((self.universe.generation(), alteration));
        } else {
            // The CPU needs no rescue, and a move to a card takes a checkpoint.
            self.origin = Origin::Unknown;
            self.alterations.clear();
        }
    }

    /// Counts `work`, and tells whether a checkpoint is now worth its cost.
    pub fn wants_checkpoint_after(&mut self, work: Duration) -> bool {
        self.may_need_rescue() && self.checkpoint_schedule.is_due_after(work, &self.universe)
    }

    /// If the universe is too large for one, the journal stays as it is.
    pub fn take_checkpoint(&mut self) -> Result<()> {
        if let Some(checkpoint) = self.checkpoint_schedule.take(&mut self.universe)? {
            self.origin = Origin::Checkpoint(checkpoint);
            self.alterations.clear();
        }
        Ok(())
    }
}

impl Replayable for Journal {
    fn universe(&mut self) -> &mut Universe {
        &mut self.universe
    }

    fn replay_on(&mut self, backend: &Backend, watch: ProgressFn) -> Result<()> {
        let mut universe = match &self.origin {
            Origin::Checkpoint(checkpoint) => checkpoint.restore(backend, watch)?,
            Origin::Source { source, .. } if self.can_be_replayed() => source.load(backend, watch)?.0,
            _ => return Err(invalid!("the cells were too many for a checkpoint, and cannot be loaded again")),
        };
        for (generation, alteration) in &self.alterations {
            universe.advance_with_progress(generation - universe.generation(), watch)?;
            alteration.apply(&mut universe)?;
        }
        // Any samples are complete up to this generation, and stepping on from it gives the rest.
        universe.advance_with_progress(self.universe.counters().confirmed - universe.generation(), watch)?;
        self.universe = universe;
        Ok(())
    }
}

/// A pipe can be read only once.
pub(super) fn can_be_loaded_again(source: &Source) -> bool {
    match &source.content {
        SourceKind::Stdin => false,
        SourceKind::File(path) => path.is_file(),
        _ => true,
    }
}

fn modified(source: &Source) -> Option<SystemTime> {
    let SourceKind::File(path) = &source.content else { return None };
    path.metadata().and_then(|file| file.modified()).ok()
}
