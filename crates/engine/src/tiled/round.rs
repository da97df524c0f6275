//! Plans rounds. A round is a number of passes over one list of jobs, of which the last is compared.
//!
//! Times here are counted in the generations that the engine has really stepped.

use std::sync::Arc;

use lifescope_core::error::Result;

use super::{Store, Tiled};

/// While a whole grid is awake nothing needs planning, so it is compared only this often.
const ROUND_WHEN_ALL_AWAKE: u64 = 384;

#[derive(Clone, Copy)]
pub(super) struct Round {
    /// When the compared pass should end.
    pub end: u64,
    /// Until when the list of jobs holds all that can change.
    safe_until: u64,
    /// Whether the list holds all that is occupied, so that it suits any stride and rule.
    suits_any_stride: bool,
}

/// The times that planning goes by.
#[derive(Default)]
pub(super) struct Times {
    /// The end of the last pass submitted.
    pub submitted: u64,
    /// The end of the last pass submitted that compares.
    pub compared: u64,
    /// The end of the pass whose changes are on record.
    pub recorded: u64,
    /// Since when all passes have had the same stride and have done the same to the same cells.
    pub alike_since: u64,
}

impl<S: Store> Tiled<S> {
    /// Returns a round that has room for a pass of `stride`, planning one if need be.
    pub(super) async fn round_for(&mut self, stride: u64) -> Result<Round> {
        if stride != self.stride {
            self.stride = stride;
            self.note_unlike_passes();
        }
        if let Some(round) = self.round.filter(|round| self.times.submitted + stride <= round.safe_until) {
            return Ok(round);
        }
        self.abandon_round();
        self.hear_of_earlier_rounds().await?;

        // A long round wakes a wide margin, for which there may be no room when a short one fits.
        // The first short attempt frees that margin, and the second can use it.
        let mut planned = self.plan(self.round_length.generations()).await;
        for _ in 0..2 {
            if planned.is_err() {
                self.finish_batches().await?;
                planned = self.plan(self.properties.stride).await;
            }
        }
        self.round = Some(planned?);
        Ok(self.round.expect("a round has just been planned"))
    }

    /// To be called when what the passes so far have changed says nothing of what the next will.
    pub(super) fn note_unlike_passes(&mut self) {
        self.times.alike_since = self.times.submitted;
        self.next_job = 0;
        self.round = self.round.filter(|round| round.suits_any_stride);
    }

    /// Gives up the round, and any pass that is partly done. What that pass wrote lies within reach
    /// of changes that are still on record, so the next pass overwrites it.
    pub(super) fn abandon_round(&mut self) {
        self.round = None;
        self.next_job = 0;
    }

    /// Chooses the jobs for a round of about `length` generations.
    async fn plan(&mut self, length: u64) -> Result<Round> {
        let Times { submitted, compared, recorded, alike_since } = self.times;
        let length = length.next_multiple_of(self.properties.stride);
        // Counting from the last comparison keeps the record fresh however often rounds are abandoned.
        let end = (compared + length).max(submitted + self.stride);
        let safe_until = end.max(submitted + self.properties.stride);
        let reach = (safe_until - recorded) as i64 * self.reach;
        let record_holds = recorded > alike_since;

        if !self.sleeps {
            self.schedule.wake_everything(&mut self.tiles);
        } else if !self.schedule.stays_awake(reach) {
            self.counters.plans += 1;
            if record_holds {
                self.schedule.wake_near_changes(&mut self.tiles, &self.properties, reach);
            } else {
                self.schedule.wake_near_cells(&mut self.tiles, &self.properties, reach);
            }
        }
        self.make_room().await.inspect_err(|_| self.schedule.drop_missing_tiles(&mut self.tiles))?;
        self.announce_jobs();

        if self.schedule.list.is_everything {
            let end = if self.sleeps { end.max(compared + ROUND_WHEN_ALL_AWAKE) } else { u64::MAX };
            return Ok(Round { end, safe_until: u64::MAX, suits_any_stride: true });
        }
        Ok(Round { end, safe_until, suits_any_stride: !record_holds })
    }

    /// Tells the store of the list, unless it has that one already.
    fn announce_jobs(&mut self) {
        let jobs = &self.schedule.list.jobs;
        if !jobs.is_empty() && !Arc::ptr_eq(jobs, &self.announced_jobs) {
            self.store.set_jobs(&self.tiles, jobs);
            self.announced_jobs = jobs.clone();
            self.censuses.note_new_jobs();
        }
    }
}
