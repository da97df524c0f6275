//! Steps a tiled universe in rounds, and cuts a round into batches that fit a time budget.

use std::time::{Duration, Instant};

use super::{Bands, Batch, Job, Store, Tiled};
use crate::engine::{Progress, Universe};
use crate::error::{Error, Result};

/// Passes over one list of jobs, with no need to look at the cells in between.
pub(super) struct Round {
    jobs: Vec<Job>,
    /// The cells in the jobs.
    cells: u64,
    stride: u64,
    passes_left: u64,
    /// Whether any pass is complete.
    advanced: bool,
    /// Where the pass under way goes on.
    next_job: usize,
}

impl Round {
    /// The time that one job takes in one pass, in arbitrary units. Moving the cells in and out
    /// costs about as much as six generations.
    fn effort_per_job(&self) -> f64 {
        self.cells as f64 / self.jobs.len() as f64 * (self.stride + 6) as f64
    }
}

/// Low enough that the first batch is short on any hardware; measurement soon replaces it.
pub(super) const INITIAL_EFFORT_PER_SECOND: f64 = 1e10;

impl<S: Store> Tiled<S> {
    pub(super) fn step_toward(&mut self, progress: &mut Progress, goal: u64, budget: Duration) -> Result<()> {
        let started = Instant::now();
        while progress.generation < goal {
            let remaining = goal - progress.generation;
            if self.round.as_ref().is_some_and(|round| round.stride > remaining) {
                self.abandon_round();
            }
            let mut round = match self.round.take() {
                Some(round) => round,
                None => self.plan_round(remaining).map_err(|error| match error {
                    Error::TooLarge(cause) => {
                        Error::TooLarge(format!("stopped at generation {}: {cause}", progress.generation))
                    }
                    other => other,
                })?,
            };
            if round.jobs.is_empty() {
                // Everything sleeps, and is the same again after any number of passes.
                progress.generation += remaining - remaining % round.stride;
                continue;
            }
            let time = budget.saturating_sub(started.elapsed()).max(budget / 4);
            self.run_batch(&mut round, progress, remaining, time)?;
            self.round = (round.passes_left > 0).then_some(round);
            if started.elapsed() >= budget {
                break;
            }
        }
        Ok(())
    }

    /// Gives up the pass under way, because the cells or the rule are about to change.
    pub(super) fn abandon_round(&mut self) {
        self.sides_show_activity = false;
        let Some(round) = self.round.take() else { return };
        if round.advanced {
            round.jobs.iter().for_each(|job| self.schedule.disturb(&mut self.tiles, job.slot, job.bands));
        } else {
            // What the pass wrote lies within reach of changes that are still on record.
            self.schedule.review(round.jobs.iter().map(|job| job.slot));
        }
    }

    /// Makes the other side hold the cells a full stride away, and the changes on record match it.
    /// If the last pass did not leave it so, takes one and turns the sides back.
    pub(super) fn step_and_return(&mut self, generation: u64) -> Result<()> {
        if self.sides_show_activity {
            return Ok(());
        }
        self.abandon_round();
        let (stride, mut ahead) = (self.shape.stride, Progress { generation: generation % 2, updates: 0 });
        let mut round = self.plan_round(stride)?;
        while !round.jobs.is_empty() && round.passes_left > 0 {
            self.run_batch(&mut round, &mut ahead, stride, Universe::SLICE)?;
        }
        if round.advanced {
            self.store.swap_sides();
        }
        self.sides_show_activity = true;
        Ok(())
    }

    fn plan_round(&mut self, remaining: u64) -> Result<Round> {
        let stride = self.store.stride_for(remaining);
        // What an odd number of steps of an alternating rule did says nothing of the next as many.
        let repeats = !self.alternates || stride.is_multiple_of(2);
        let remaining = if repeats { remaining } else { stride };
        if stride != self.last_stride || !repeats {
            self.schedule.disturb_all(&mut self.tiles);
            self.last_stride = stride;
        }
        // A long round wakes a wide margin, for which there may be no room when a short one fits.
        let (jobs, horizon) = self.wake(remaining).or_else(|_| self.wake(stride))?;
        if !jobs.is_empty() {
            self.store.begin(&self.tiles, &jobs)?;
        }
        let cells_in = |job: &Job| {
            let valid = self.tiles.valid(job.slot);
            let rows = job.bands.runs().map(|rows| rows.end.min(valid.bottom) - rows.start.max(valid.top));
            (valid.width() * rows.sum::<i64>()) as u64
        };
        let (cells, passes_left) = (jobs.iter().map(cells_in).sum(), horizon.min(remaining) / stride);
        Ok(Round { jobs, cells, stride, passes_left, advanced: false, next_job: 0 })
    }

    /// The jobs for up to `wanted` generations, with room for them, and for how many they suffice.
    fn wake(&mut self, wanted: u64) -> Result<(Vec<Job>, u64)> {
        let (jobs, horizon) = if self.sleep {
            self.schedule.plan(&mut self.tiles, &self.shape, wanted)
        } else {
            (self.every_job(), 64 * self.shape.stride)
        };
        self.admit(&jobs).map(|()| (jobs, horizon))
    }

    fn every_job(&mut self) -> Vec<Job> {
        if self.tiles.len() as u128 != self.tiles.lattice.keys.area() {
            self.tiles.lattice.keys.points().for_each(|key| _ = self.tiles.get_or_insert(key));
        }
        let job = |slot| {
            let valid = self.tiles.valid(slot);
            Job { slot, bands: Bands::covering(valid.top..valid.bottom) }
        };
        self.tiles.slots().map(job).collect()
    }

    fn run_batch(&mut self, round: &mut Round, progress: &mut Progress, remaining: u64, time: Duration) -> Result<()> {
        self.store.warm_up(&self.tiles, progress.generation, round.stride)?;
        let started = Instant::now();
        let total = round.jobs.len();
        let affordable = (self.effort_per_second * time.as_secs_f64() / round.effort_per_job()) as usize;
        let affordable = affordable.max(self.shape.parallel_jobs.min(total));
        let range = round.next_job..total.min(round.next_job.saturating_add(affordable));
        let whole_passes = if range.len() == total { (affordable / total) as u64 } else { 1 };
        let passes = whole_passes.min(round.passes_left).min(remaining / round.stride);
        let last = passes == round.passes_left;

        let watched = last && self.sleep;
        let (generation, stride) = (progress.generation, round.stride);
        let batch = Batch { jobs: &round.jobs, range: range.clone(), passes, generation, stride, watched };
        self.store.step(&self.tiles, batch)?;
        round.next_job = range.end % total;
        let complete = round.next_job == 0;
        self.sides_show_activity = round.stride == self.shape.stride && (complete || self.sides_show_activity);
        if complete && watched {
            self.schedule.settle(&mut self.tiles, &round.jobs, &self.store.outcomes()?);
        } else {
            self.store.wait()?;
        }
        if complete {
            round.passes_left -= passes;
            round.advanced = true;
            progress.generation += passes * round.stride;
            progress.updates += u128::from(passes * round.stride) * u128::from(round.cells);
            for job in &round.jobs {
                let tile = &mut self.tiles[job.slot];
                tile.census = None;
                if !watched {
                    tile.occupied |= job.bands;
                }
            }
        }
        let effort = round.effort_per_job() * range.len() as f64 * passes as f64;
        self.effort_per_second = effort / started.elapsed().as_secs_f64().max(1e-6);
        Ok(())
    }
}
