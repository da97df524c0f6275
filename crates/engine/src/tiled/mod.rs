//! The engine that the CPU and the GPU share: a universe of tiles that come, go and sleep.
//!
//! This half keeps the books and never sees a packed cell. A [`Store`] holds and steps the cells
//! and never decides which.

mod bands;
mod batches;
mod census;
mod directory;
mod editing;
mod lattice;
mod pace;
mod reading;
mod regions;
mod room;
mod round;
mod schedule;
mod spread;
mod store;
mod strips;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

pub use bands::{BAND_HEIGHT, Bands, ChangedBands};
use batches::InFlight;
use census::CensusCache;
use directory::Direction;
pub use directory::{Directory, Slot, VOID};
pub use lattice::{Lattice, Rim, TILE_HEIGHT};
use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Cells, Frame, Picture, Point, Rect, Soup, Strip, Topology};
use lifescope_core::memory::Reservation;
use lifescope_core::platform::clock::Clock;
use lifescope_core::rule::{Rule, SquareRule};
use pace::{RoundLength, Throughput};
pub use regions::{Region, TilePart, areas_of, most_tiles_in_region, parts_of};
use round::{Round, Times};
use schedule::Schedule;
pub use store::{Batch, DigestPart, Findings, Job, Outcome, Properties, Reading, Store, TileCensus};

use super::{Census, Counters, Engine, Ink, Layer, Pending, StepRequest, TIME_ON_PLAIN_CIRCUITS};

/// Tiles move to and from a store this many words at a time.
const TRANSFER_WORDS: usize = 1 << 19;

pub struct TiledOptions {
    pub memory: Reservation,
    /// Whether settled regions of a bounded grid may sleep. On the open plane they always do.
    pub sleeps: bool,
    pub clock: Clock,
}

pub struct Tiled<S> {
    store: S,
    properties: Properties,
    tiles: Directory,
    /// The slots that the store has room for.
    capacity: usize,
    /// The most slots that the store can hold, or that the grid can need.
    max_slots: usize,
    memory: Reservation,
    censuses: CensusCache,
    counters: Counters,

    sleeps: bool,
    /// Whether the rule steps even and odd generations differently.
    alternates: bool,
    /// A change spreads by at most this many cells a generation.
    reach: i64,
    schedule: Schedule,
    /// The list that the store was last told of.
    announced_jobs: Arc<[Job]>,
    times: Times,
    round: Option<Round>,
    /// The generations in the latest pass.
    stride: u64,
    /// Where a pass that is partly done goes on.
    next_job: usize,
    /// Whether the two sides of the store are a full stride apart.
    sides_show_activity: bool,
    /// The oldest batch is first.
    in_flight: VecDeque<InFlight>,

    clock: Clock,
    /// The time spent on stepping under the present rule.
    time_under_rule: Duration,
    throughput: Throughput,
    round_length: RoundLength,
    /// When planning began for a round of which nothing has been submitted yet.
    planning_started: Option<Duration>,
}

impl<S: Store> Tiled<S> {
    pub async fn new(store: S, topology: Topology, rule: &Rule, options: TiledOptions) -> Result<Self> {
        let properties = store.properties();
        let lattice = Lattice::new(topology, properties.tile_width);

        let mut engine = Self {
            store,
            tiles: Directory::new(lattice),
            capacity: 0,
            max_slots: properties.max_slots,
            memory: options.memory,
            censuses: CensusCache::default(),
            counters: Counters::default(),
            sleeps: options.sleeps || topology.grid().is_none(),
            alternates: rule.alternates(),
            reach: rule.reach(),
            schedule: Schedule::default(),
            announced_jobs: Arc::default(),
            times: Times::default(),
            round: None,
            stride: properties.stride,
            next_job: 0,
            sides_show_activity: false,
            in_flight: VecDeque::new(),
            clock: options.clock,
            time_under_rule: Duration::ZERO,
            throughput: Throughput::default(),
            round_length: RoundLength::new(properties.round_lengths_for(rule.reach())),
            planning_started: None,
            properties,
        };
        if topology.grid().is_some() {
            engine.check_area(lattice.extent)?;
            engine.max_slots = lattice.keys.area() as usize + 1;
        }
        engine.make_room().await?;
        Ok(engine)
    }

    pub fn store(&self) -> &S {
        &self.store
    }

    fn note_new_kernel(&mut self) {
        self.properties = self.store.properties();
        self.throughput = Throughput::default();
        self.sides_show_activity = false;
        self.note_unlike_passes();
    }

    fn tiles_per_transfer(&self) -> usize {
        TRANSFER_WORDS / self.properties.words_per_tile()
    }
}

impl<S: Store> Engine for Tiled<S> {
    fn counters(&self) -> &Counters {
        &self.counters
    }

    fn counters_mut(&mut self) -> &mut Counters {
        &mut self.counters
    }

    fn set_rule(&mut self, rule: &SquareRule) {
        self.store.set_rule(rule);
        self.alternates = rule.alternates();
        self.time_under_rule = Duration::ZERO;
        self.note_new_kernel();
    }

    async fn warm_up(&mut self, generations: u64) -> Result<()> {
        let remainder = generations % self.properties.stride;
        for remaining in [generations, remainder] {
            if remaining > 0 {
                let stride = self.store.stride_for(remaining);
                self.store.warm_up(&self.tiles, self.counters.generation, stride).await?;
            }
        }
        Ok(())
    }

    fn stride(&self) -> u64 {
        self.properties.stride
    }

    async fn advance(&mut self, request: StepRequest) -> Result<()> {
        if self.time_under_rule >= TIME_ON_PLAIN_CIRCUITS && self.store.improve_circuits() {
            self.counters.improvements += 1;
            self.note_new_kernel();
        }
        let time = self.step_toward(request).await?;
        self.time_under_rule += time;
        Ok(())
    }

    async fn finish(&mut self) -> Result<()> {
        self.finish_batches().await
    }

    async fn paint(&mut self, cells: &Cells, ink: Ink) -> Result<()> {
        self.paint_cells(cells, ink).await
    }

    async fn fill(&mut self, soup: &Soup, on_progress: ProgressFn<'_>) -> Result<()> {
        self.fill_soup(soup, on_progress).await
    }

    async fn expect(&mut self, area: Rect) -> Result<()> {
        self.reserve_for(area).await
    }

    async fn read(&mut self, area: Rect) -> Result<Cells> {
        self.read_cells(area).await
    }

    fn strips(&self) -> Result<Vec<Strip>> {
        Ok(self.strips_of_tiles())
    }

    fn pieces(&self) -> Result<Vec<Strip>> {
        Ok(self.pieces_of_tiles())
    }

    fn packed_size(&self) -> u64 {
        let bands: u64 = self.tiles.slots().map(|slot| self.tiles[slot].occupied.count()).sum();
        let bytes = bands * self.properties.tile_width as u64 * self.properties.planes as u64;
        // Blocks of cells take an eighth more than their bits.
        bytes + bytes / 8
    }

    fn census(&mut self) -> Pending<Census> {
        self.census_of(self.tiles.occupied_within(Rect::EVERYTHING))
    }

    async fn digest(&mut self) -> Result<u64> {
        self.add_up_digest().await
    }

    async fn picture(&mut self, frame: Frame, layer: Layer) -> Result<Pending<Picture>> {
        self.ask_for_picture(frame, layer).await
    }

    async fn next_activity(&mut self, after: Option<Point>) -> Result<Option<Rect>> {
        self.find_activity(after).await
    }
}
