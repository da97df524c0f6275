//! The commands that find something out about the universe.

use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_simulator::Layer;

use super::Worker;
use crate::simulation::reporter::SearchPreview;
use crate::simulation::{Identified, ObjectCensus, Reply};
use crate::tron::page_frame;

const SAMPLES_FOR_A_GRAPH: usize = 64;

const LOOKING: &str = "Looking for a repetition";

impl Worker {
    pub(super) fn find_activity(&mut self) -> Result<()> {
        let found = self.simulator.next_activity(self.last_activity)?;
        self.last_activity = found.map(|area| area.corner());
        self.outbox.send(Reply::Activity(found));
        Ok(())
    }

    pub(super) fn survey(&mut self, seed: u64) -> Result<()> {
        let mut pattern = None;
        if let Some(bounds) = self.simulator.census()?.bounds {
            let picture = self.simulator.ask_for_picture(page_frame(bounds), Layer::Cells)?;
            pattern = self.simulator.collect(picture)?.map(Arc::new);
        }
        self.outbox.send(Reply::Surveyed { pattern, seed });
        Ok(())
    }

    pub(super) fn take_census(&mut self) -> Result<()> {
        self.owes_a_census = self.jump_from.is_some();
        if self.owes_a_census {
            return Ok(());
        }
        let before = self.generation();
        let inventory = self.outbox.task("Counting objects", || self.simulator.settled_objects());
        if self.generation() != before {
            self.replaced()?;
        }
        let inventory = inventory?;
        self.outbox.send(Reply::Counted(Arc::new(ObjectCensus {
            moment: self.simulator.moment(),
            rule: self.simulator.rule().clone(),
            kinds: inventory.kinds().into_iter().cloned().collect(),
            first_unsettled: inventory.first_unsettled(),
            remarks: [inventory.unsettled_in_words(), inventory.edges_in_words()].into_iter().flatten().collect(),
        })));
        Ok(())
    }

    pub(super) fn identify(&mut self, limit: u64) -> Result<()> {
        let area = self.simulator.selected_area();
        let found = self.outbox.task(LOOKING, || self.simulator.identify_in_full(area, limit))?;
        let identified = Identified { moment: self.simulator.moment(), is_of_selection: area.is_some(), found };
        self.outbox.send(Reply::Identified(Arc::new(identified)));
        Ok(())
    }

    /// A long search is shown as it goes, and the universe then takes up where it has ended. After a short one, the
    /// universe runs there itself.
    pub(super) fn settle(&mut self) -> Result<()> {
        let before = self.simulator.moment();
        let mut preview = SearchPreview::new(self.simulator.span(), self.reporter.curve.clone());
        let mut found = self.outbox.task(LOOKING, || {
            // A copy that cannot be shown fails in the search too.
            self.simulator
                .find_stability(u64::MAX, &mut |copy| _ = self.reporter.show_search_preview(copy, &mut preview))
        });
        self.reporter.mark_stale();
        if self.simulator.moment() != before {
            self.replaced()?;
        }
        found.ending.clone()?;
        self.outbox.send(Reply::Settled(found.verdict.ok_or(found.reached), self.simulator.moment()));
        let Some(verdict) = found.verdict else { return Ok(()) };
        self.reporter.curve.forget_from(self.generation());

        // With these, the run need not pause for the graph. If they are few, it is short and takes finer ones itself.
        let on_the_way = &found.samples[..found.samples.partition_point(|sample| sample.generation <= verdict.since)];
        if on_the_way.len() >= SAMPLES_FOR_A_GRAPH {
            for &sample in on_the_way {
                self.reporter.curve.offer(sample);
            }
            if preview.has_been_shown {
                self.revise("Moving the cells", |simulator| simulator.skip_ahead(&mut found).map(drop))?;
            }
        }
        self.jump_to(verdict.since);
        Ok(())
    }
}
