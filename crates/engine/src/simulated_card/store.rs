//! A store that holds no cells, and only takes the time that an H100 was measured to take.
//!
//! The scheduler above it is the real one, and its time is really spent. Waiting is skipped by
//! putting the clock forward.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Frame, Picture, Rect, Soup};
use lifescope_core::platform::clock::Clock;
use lifescope_core::rule::SquareRule;

use crate::gpu::{self, Variant, Vendor};
use crate::tiled::{
    Bands, Batch, ChangedBands, DigestPart, Directory, Findings, Job, Outcome, Properties, Reading, Slot, Store,
    TILE_HEIGHT, TileCensus,
};
use crate::{Ink, Layer, Pending, ready};

const UPDATES_PER_SECOND: f64 = 38e12;
const ROUND_TRIP: Duration = Duration::from_micros(300);
const RECORDING_A_DISPATCH: Duration = Duration::from_micros(3);
const SHORTEST_DISPATCH: Duration = Duration::from_micros(6);
/// A list of 75,000 jobs took 5 ms to build and upload.
const UPLOADING_A_JOB: Duration = Duration::from_nanos(67);
/// A 1920×1080 picture took this long. All of it is charged to the host, which is the worst case.
const A_PICTURE: Duration = Duration::from_millis(8);
const VARIANT: Variant = Variant::for_card(Vendor::Nvidia);

/// Gives a picture of what is active in a generation. The grid repeats it endlessly.
pub(super) type ActivitySource = Box<dyn FnMut(u64) -> Result<Picture>>;

/// The time of the simulation is that of `host`, plus all waiting, less the simulation's own work.
#[derive(Clone)]
pub(super) struct SimulatedTime {
    host: Clock,
    corrections: Arc<Mutex<Corrections>>,
}

#[derive(Clone, Copy, Default)]
struct Corrections {
    added: Duration,
    removed: Duration,
}

impl SimulatedTime {
    pub fn new(host: Clock) -> Self {
        Self { host, corrections: Arc::default() }
    }

    pub fn now(&self) -> Duration {
        let Corrections { added, removed } = *self.corrections();
        self.host.now() + added - removed
    }

    fn spend(&self, time: Duration) {
        self.corrections().added += time;
    }

    fn wait_until(&self, moment: Duration) {
        self.spend(moment.saturating_sub(self.now()));
    }

    fn without_counting<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = self.host.now();
        let result = work();
        self.corrections().removed += self.host.since(started);
        result
    }

    fn corrections(&self) -> MutexGuard<'_, Corrections> {
        self.corrections.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct SimulatedCard {
    time: SimulatedTime,
    activity: ActivitySource,
    /// At this moment the card will have finished all that it has been given.
    free_at: Duration,
    /// The card has spent this long on stepping. Comparing does not count.
    pub busy: Duration,
    /// The card has been sent this many lists of jobs.
    pub uploads: u64,
    /// One pass over the list steps this many cells.
    cells: f64,
}

impl SimulatedCard {
    pub fn new(time: SimulatedTime, activity: ActivitySource) -> Self {
        Self { time, activity, free_at: Duration::ZERO, busy: Duration::ZERO, uploads: 0, cells: 0.0 }
    }

    /// Queues `work` on the card. `answer` can be collected once word of that has come back.
    fn submit<T: Send + 'static>(&mut self, work: Duration, answer: Result<T>) -> Pending<T> {
        let arrives_at = self.time.now() + ROUND_TRIP / 2;
        self.free_at = self.free_at.max(arrives_at) + work;
        let heard_at = self.free_at + ROUND_TRIP / 2;
        let time = self.time.clone();
        Box::pin(async move {
            time.wait_until(heard_at);
            answer
        })
    }

    fn outcomes(&mut self, tiles: &Directory, jobs: &[Job], generation: u64) -> Result<Vec<Outcome>> {
        let activity = (self.activity)(generation)?;
        let outcome = |job: &Job| {
            let changed = active_bands(&activity, tiles.area(job.slot)) & job.bands;
            Outcome { changed: ChangedBands::across(changed), occupied: job.bands }
        };
        Ok(jobs.iter().map(outcome).collect())
    }
}

fn active_bands(activity: &Picture, tile: Rect) -> Bands {
    let Frame { level, samples } = activity.frame;
    let in_samples = Frame::covering(tile, level).samples;
    let mut bands = Bands::NONE;
    for y in in_samples.top..in_samples.bottom {
        let row = (y - samples.top).rem_euclid(samples.height());
        let is_active = |x: i64| {
            let column = (x - samples.left).rem_euclid(samples.width());
            activity.densities[(row * samples.width() + column) as usize] > 0
        };
        if (in_samples.left..in_samples.right).any(is_active) {
            let top = (y << level) - tile.top;
            let bottom = top + (1 << level);
            bands |= Bands::covering(top.max(0)..bottom.min(TILE_HEIGHT));
        }
    }
    bands
}

fn no_cells<T: Send + 'static>() -> Pending<T> {
    Box::pin(async { Err(invalid!("a simulated card holds no cells")) })
}

impl Store for SimulatedCard {
    fn properties(&self) -> Properties {
        gpu::properties(VARIANT, VARIANT.depth, 1)
    }

    async fn reserve(&mut self, _slots: usize, limit: usize) -> Result<usize> {
        Ok(limit)
    }

    fn set_rule(&mut self, _rule: &SquareRule) {}

    fn stride_for(&self, remaining: u64) -> u64 {
        if remaining >= VARIANT.depth.into() { VARIANT.depth.into() } else { 1 }
    }

    fn ping(&mut self) -> Pending<()> {
        self.submit(SHORTEST_DISPATCH, Ok(()))
    }

    fn set_jobs(&mut self, _tiles: &Directory, jobs: &[Job]) {
        self.uploads += 1;
        self.time.spend(UPLOADING_A_JOB * jobs.len() as u32);
        // As on a real card, the gaps between the bands of a job are stepped too.
        let rows: usize = self.time.without_counting(|| jobs.iter().map(|job| job.bands.span().count()).sum());
        self.cells = rows as f64 * VARIANT.tile_width() as f64;
    }

    fn step(&mut self, tiles: &Directory, batch: Batch) -> Pending<Findings> {
        let cells = self.cells * batch.range.len() as f64 / batch.jobs.len() as f64;
        let updates = cells * batch.stride as f64;
        let pass = Duration::from_secs_f64(updates / UPDATES_PER_SECOND).max(SHORTEST_DISPATCH);
        let stepping = pass * batch.passes as u32;
        self.busy += stepping;
        // Every batch ends with a sentinel.
        self.time.spend(RECORDING_A_DISPATCH * (batch.passes as u32 + 1));
        let mut work = stepping + SHORTEST_DISPATCH;
        let mut outcomes = Ok(Vec::new());
        if batch.compares && batch.completes_a_pass() {
            // At worst, comparing moves as much memory as a pass.
            self.time.spend(RECORDING_A_DISPATCH);
            work += pass;
            let generation = batch.generation + batch.passes * batch.stride;
            outcomes = self.time.clone().without_counting(|| self.outcomes(tiles, batch.jobs, generation));
        }
        self.submit(work, outcomes.map(|outcomes| Findings { outcomes, populations: Vec::new() }))
    }

    fn swap_sides(&mut self) {}

    fn paint(&mut self, _slots: &[Slot], _plane: usize, _bitmaps: &[u64], _ink: Ink) -> Pending<()> {
        ready(())
    }

    fn fill(&mut self, _tiles: &Directory, _slots: &[Slot], _plane: usize, _soup: &Soup) -> Pending<()> {
        ready(())
    }

    fn read(&mut self, _slots: &[Slot], _reading: Reading) -> Pending<Vec<u64>> {
        no_cells()
    }

    fn census(&mut self, _tiles: &Directory, _slots: &[Slot]) -> Pending<Vec<TileCensus>> {
        no_cells()
    }

    fn digest(&mut self, _tiles: &Directory, _parts: &[DigestPart]) -> Pending<u64> {
        no_cells()
    }

    /// The picture has no samples, since the cost of making them is in the measured time already.
    fn count_samples(&mut self, _: &Directory, _: &[Slot], _: Frame, _: Layer) -> Option<Pending<Vec<u32>>> {
        self.time.spend(A_PICTURE / 2);
        let counted = self.submit(SHORTEST_DISPATCH, Ok(Vec::new()));
        let time = self.time.clone();
        Some(Box::pin(async move {
            let counts = counted.await;
            time.spend(A_PICTURE / 2);
            counts
        }))
    }
}
