//! The commands that find something out about the universe.

use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::grid::{Rect, Topology};
use lifescope_engine::{EngineChoice, Layer, Universe};
use lifescope_simulator::measure::{Behaviour, Identified, TIME_TO_TAKE_SHAPE, identify, objects_of};

use super::Worker;
use crate::simulation::edit::read_selection;
use crate::simulation::reporter::SearchPreview;
use crate::simulation::{ObjectCensus, Reply};
use crate::tron::page_frame;

/// How far a pattern is followed when it is only to be identified.
const IDENTIFY_GENERATIONS: u64 = 1 << 13;

const SAMPLES_FOR_A_GRAPH: usize = 64;

const LOOKING: &str = "Looking for a repetition";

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
        let inventory = self.outbox.task("Counting objects", |on_progress| objects_of(universe, on_progress))?;
        let generation = universe.generation();
        if self.settled_at.take() == Some(generation) && !inventory.is_settled() {
            self.jump_to(generation.saturating_add(TIME_TO_TAKE_SHAPE));
            return self.take_census();
        }
        self.outbox.send(Reply::Counted(Arc::new(ObjectCensus {
            generation,
            rule: universe.rule().clone(),
            kinds: inventory.kinds().into_iter().cloned().collect(),
            first_unsettled: inventory.first_unsettled(),
            remarks: [inventory.unsettled_in_words(), inventory.edges_in_words()].into_iter().flatten().collect(),
        })));
        Ok(())
    }

    /// Follows a copy: of a selection alone on the open plane, or else of the whole universe.
    pub(super) fn identify_briefly(&mut self, area: Option<Rect>) -> Result<()> {
        let universe = self.session.universe();
        let cpu = self.engines.backend(EngineChoice::Cpu)?.automatic();
        let mut reached = universe.generation();
        let last = reached.saturating_add(IDENTIFY_GENERATIONS);
        let observer = &mut |copy: &mut Universe| reached = copy.generation().clamp(reached, last);
        let found = self.outbox.task(LOOKING, |on_progress| {
            let Some(area) = area else { return identify(universe, &cpu, IDENTIFY_GENERATIONS, observer, on_progress) };
            let mut alone = Universe::new(&cpu, Topology::OPEN, universe.rule())?;
            alone.set_generation(universe.generation());
            alone.add(&read_selection(universe, area)?, on_progress)?;
            identify(&mut alone, &cpu, IDENTIFY_GENERATIONS, observer, on_progress)
        })?;
        self.outbox.send(Reply::Identified(found.verdict.ok_or(reached)));
        Ok(())
    }

    /// A long search is shown as it goes, and the universe then takes up where it has ended. After a short one, the
    /// universe runs there itself.
    pub(super) fn settle(&mut self) -> Result<()> {
        let cpu = self.engines.backend(EngineChoice::Cpu)?.automatic();
        let started = self.session.universe().clock().now();
        let mut reached = self.generation();
        let mut search_preview = SearchPreview::new(self.session.span(), self.session.curve.clone());
        let observer = &mut |copy: &mut Universe| {
            reached = reached.max(copy.generation());
            // A copy that cannot be shown fails in the search too.
            _ = self.reporter.show_search_preview(copy, &mut search_preview);
        };
        let universe = self.session.universe();
        let found = self.outbox.task(LOOKING, |on_progress| identify(universe, &cpu, u64::MAX, observer, on_progress));
        self.reporter.mark_stale();
        let Identified { verdict, samples, at_onset } = found?;
        self.outbox.send(Reply::Identified(verdict.ok_or(reached)));
        let Some(verdict) = verdict else { return Ok(()) };
        self.settled_at = (verdict.behaviour == Behaviour::Settled).then_some(verdict.since);

        self.session.drop_future(&mut |_| Ok(()))?;
        self.session.curve.forget_from(self.generation());
        // With these, the run need not pause for the graph. If they are few, it is short and takes finer ones itself.
        let on_the_way = &samples[..samples.partition_point(|sample| sample.generation <= verdict.since)];
        let is_long = on_the_way.len() >= SAMPLES_FOR_A_GRAPH;
        if is_long {
            for &sample in on_the_way {
                self.session.curve.offer(sample);
            }
        }
        let Some(mut ash) = at_onset.filter(|_| is_long && search_preview.has_been_shown) else {
            self.jump_to(verdict.since);
            return Ok(());
        };
        self.session.mark();
        self.revise("Moving the cells", |session, on_progress| session.timeline.skip_to(&mut ash, started, on_progress))
    }
}
