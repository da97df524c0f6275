//! The commands that find something out about the universe.

use std::sync::Arc;

use super::Worker;
use crate::engine::{EngineChoice, Layer, Universe};
use crate::error::Result;
use crate::grid::{Rect, Topology};
use crate::measure::{Identified, identify, objects_of};
use crate::simulation::edit::read_selection;
use crate::simulation::{ObjectCensus, Reply};
use crate::tron::page_frame;

/// How far a pattern is followed when it is only to be identified.
const IDENTIFY_GENERATIONS: u64 = 1 << 13;

const SAMPLES_FOR_A_GRAPH: usize = 64;

impl Worker {
    pub(super) fn find_activity(&mut self) -> Result<()> {
        let found = self.session.universe().next_activity(self.last_activity)?;
        self.last_activity = found.map(|area| area.corner());
        self.outbox.send(Reply::Activity(found));
        Ok(())
    }

    pub(super) fn survey(&mut self, seed: u64) -> Result<()> {
        let universe = self.session.universe();
        let mut pattern = None;
        if let Some(bounds) = universe.census()?.bounds {
            pattern = Some(Arc::new(universe.picture(page_frame(bounds), Layer::Cells)?));
        }
        self.outbox.send(Reply::Surveyed { pattern, seed });
        Ok(())
    }

    pub(super) fn take_census(&mut self) -> Result<()> {
        self.owes_a_census = self.jump_from.is_some();
        if self.owes_a_census {
            return Ok(());
        }
        let universe = self.session.universe();
        let inventory = self.outbox.task("Counting objects", |watch| objects_of(universe, watch))?;
        self.outbox.send(Reply::Counted(Arc::new(ObjectCensus {
            generation: universe.generation(),
            rule: universe.rule().clone(),
            kinds: inventory.kinds().into_iter().cloned().collect(),
            first_unsettled: inventory.first_unsettled(),
            remarks: [inventory.unsettled_in_words(), inventory.edges_in_words()].into_iter().flatten().collect(),
        })));
        Ok(())
    }

    pub(super) fn identify_briefly(&mut self, area: Option<Rect>) -> Result<()> {
        self.identify(area, IDENTIFY_GENERATIONS).map(drop)
    }

    /// Follows a copy: of a selection alone on the open plane, or else of the whole universe.
    fn identify(&mut self, area: Option<Rect>, limit: u64) -> Result<Identified> {
        let universe = self.session.universe();
        let cpu = self.engines.backend(EngineChoice::Cpu)?.automatic();
        let mut reached = universe.generation();
        let found = self.outbox.task("Looking for a repetition", |watch| {
            let Some(area) = area else { return identify(universe, &cpu, limit, &mut reached, watch) };
            let mut alone = Universe::new(&cpu, Topology::OPEN, universe.rule())?;
            alone.set_generation(universe.generation());
            alone.add(&read_selection(universe, area)?, watch)?;
            identify(&mut alone, &cpu, limit, &mut reached, watch)
        })?;
        let reached = reached.min(self.generation().saturating_add(limit));
        self.outbox.send(Reply::Identified(found.verdict.ok_or(reached)));
        Ok(found)
    }

    pub(super) fn settle(&mut self) -> Result<()> {
        let Identified { verdict: Some(verdict), samples, .. } = self.identify(None, u64::MAX)? else { return Ok(()) };
        self.session.drop_future(&mut |_| Ok(()))?;
        self.session.curve.forget_from(self.generation());
        // With these, the run need not pause for the graph. If they are few, it is short and takes finer ones itself.
        let on_the_way = &samples[..samples.partition_point(|sample| sample.generation <= verdict.since)];
        if on_the_way.len() >= SAMPLES_FOR_A_GRAPH {
            for &sample in on_the_way {
                self.session.curve.offer(sample);
            }
        }
        self.jump_to(verdict.since);
        Ok(())
    }
}
