//! The CPU engine while a pattern is small: with two states, on the open plane, in a [`SmallPlane`].
//!
//! It costs next to nothing to start, and steps only where cells change. A universe moves from it to tiles when the
//! pattern outgrows it.

use std::time::Duration;

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Bits, Cells, Frame, Picture, Point, Rect, SmallBitmaps, Soup, Strip, Tally};
use lifescope_core::memory::Reservation;
use lifescope_core::platform::clock::Clock;
use lifescope_core::rule::{Effort, SquareRule};

use crate::cpu::{Isa, SmallKernel, SmallPlane};
use crate::{Census, Counters, Engine, Ink, Layer, Pending, Sample, StepRequest, TIME_ON_PLAIN_CIRCUITS, ready};

/// A plane of a larger [size](SmallPlane::size) gains from threads, and is slow to read.
const LARGEST_SIZE: usize = 256;
/// So does one in which a generation updates more cells than this.
const MOST_UPDATES: u128 = 1 << 20;

/// A step that is no multiple of a pass wakes every cell. So if the plane is larger than this, tiles are quicker for
/// a run of short steps.
const LARGEST_SIZE_FOR_SHORT_STEPS: usize = 8;
const SHORT_STEP: u64 = 24;
const MOST_SHORT_STEPS: u32 = 8;

/// The clock and the size are looked at this often, in generations. A pattern grows by at most a chunk meanwhile.
const INTERVAL: u64 = 128;

/// Still lifes and the common oscillators are the same this many generations later.
const COMMON_PERIOD: u64 = 24;
/// With so many generations to go, it is worth looking whether the cells have that period.
const LONG_RUN: u64 = 1 << 16;

/// Activity is visited in squares of this side.
const ACTIVITY_SIDE: i64 = 512;

pub(super) struct Small {
    plane: SmallPlane,
    isa: Isa,
    effort: Effort,
    alternates: bool,
    memory: Reservation,
    clock: Clock,
    counters: Counters,
    time_stepped: Duration,
    /// So many short steps have come in a row.
    short_steps: u32,
    is_busy: bool,
}

impl Small {
    /// The rule has two states.
    pub fn new(isa: Isa, rule: &SquareRule, effort: Effort, memory: Reservation, clock: Clock) -> Self {
        Self {
            plane: SmallPlane::new(&SmallKernel::new(isa, rule, effort)),
            isa,
            effort,
            alternates: rule.alternates(),
            memory,
            clock,
            counters: Counters::default(),
            time_stepped: Duration::ZERO,
            short_steps: 0,
            is_busy: false,
        }
    }

    /// Tells whether it should still hold the pattern with so many more blocks of cells.
    pub fn suits(&mut self, more_blocks: usize) -> bool {
        let size = self.plane.size().saturating_add(more_blocks);
        let largest = if self.short_steps > MOST_SHORT_STEPS { LARGEST_SIZE_FOR_SHORT_STEPS } else { LARGEST_SIZE };
        size <= largest && !self.is_busy && self.memory.resize(size as u64 * SmallPlane::BYTES_PER_UNIT)
    }

    /// The counters may have been given another generation.
    fn follow_counters(&mut self) {
        if self.alternates && (self.plane.generation() ^ self.counters.generation) & 1 == 1 {
            self.plane.wake_all();
        }
        self.plane.set_generation(self.counters.generation);
    }

    fn step_to(&mut self, generation: u64) {
        let generations = generation - self.plane.generation();
        let earlier_updates = self.plane.updates();
        self.plane.advance_to(generation);
        let updates = self.plane.updates() - earlier_updates;
        self.is_busy = updates > MOST_UPDATES * u128::from(generations.max(SmallPlane::PASS));
        self.counters.updates += updates;
        self.counters.arrive_at(generation);
    }

    /// Returns the cells that will differ a common period from now.
    fn activity(&mut self) -> Bits {
        self.follow_counters();
        let mut plane = self.plane.clone();
        plane.advance_to(plane.generation().saturating_add(COMMON_PERIOD));
        let [now, later] = [&self.plane, &plane].map(|plane| bitmaps_of(plane).to_bits());
        let mut different = now.without(&later);
        different.add(&later.without(&now));
        different
    }

    fn bounds(&self) -> Option<Rect> {
        bitmaps_of(&self.plane).with_bounds().map(|(_, bounds)| bounds).reduce(Rect::union)
    }
}

fn bitmaps_of(plane: &SmallPlane) -> SmallBitmaps {
    let mut cells = SmallBitmaps::default();
    plane.copy_to(&mut cells);
    cells
}

impl Engine for Small {
    fn counters(&self) -> &Counters {
        &self.counters
    }

    fn counters_mut(&mut self) -> &mut Counters {
        &mut self.counters
    }

    fn set_rule(&mut self, rule: &SquareRule) {
        let cells = bitmaps_of(&self.plane);
        self.plane = SmallPlane::new(&SmallKernel::new(self.isa, rule, self.effort));
        self.plane.load(&cells, self.counters.generation);
        self.alternates = rule.alternates();
        self.time_stepped = Duration::ZERO;
    }

    fn stride(&self) -> u64 {
        SmallPlane::PASS
    }

    async fn advance(&mut self, request: StepRequest) -> Result<()> {
        self.follow_counters();
        let started = self.clock.now();
        let rest = request.next_stop(self.counters.generation).saturating_sub(self.counters.generation);
        if rest >= LONG_RUN && !request.is_watched && self.activity().block_count() == 0 {
            // The last stretch is stepped, so that a sample is taken as usual.
            self.counters.arrive_at(self.counters.generation + (rest - 1) / COMMON_PERIOD * COMMON_PERIOD);
            self.follow_counters();
        }
        while self.counters.generation < request.goal {
            let now = self.counters.generation;
            let stop = request.next_stop(now).min(now.saturating_add(INTERVAL));
            let is_short = stop - now < SHORT_STEP && !(stop - now).is_multiple_of(SmallPlane::PASS);
            self.short_steps = if is_short { self.short_steps.saturating_add(1) } else { 0 };
            self.step_to(stop);
            if request.wants_sample_of(stop) {
                self.counters.samples.push(Sample::new(stop, self.plane.population().into()));
            }
            if self.clock.since(started) >= request.budget || !self.suits(0) {
                break;
            }
        }
        self.time_stepped += self.clock.since(started);
        if self.time_stepped >= TIME_ON_PLAIN_CIRCUITS && self.plane.improve() {
            self.counters.improvements += 1;
        }
        Ok(())
    }

    async fn paint(&mut self, cells: &Cells, ink: Ink) -> Result<()> {
        for block in cells.positions().bitmaps() {
            self.plane.paint(block, ink);
        }
        Ok(())
    }

    async fn fill(&mut self, _: &Soup, _: ProgressFn<'_>) -> Result<()> {
        unreachable!("a universe moves to tiles before it is filled")
    }

    async fn read(&mut self, area: Rect) -> Result<Cells> {
        let mut cells = Bits::default();
        for (bitmap, bounds) in bitmaps_of(&self.plane).with_bounds() {
            if let Some(wanted) = bounds.intersection(area) {
                cells.insert_bitmap(bitmap, wanted);
            }
        }
        Ok(cells.into())
    }

    fn strips(&self) -> Result<Vec<Strip>> {
        Ok(Vec::from_iter(self.bounds().map(|area| Strip { area, bytes: self.packed_size() })))
    }

    fn packed_size(&self) -> u64 {
        const BYTES_PER_CHUNK: u64 = 256 * 256 / 8;
        self.plane.size() as u64 * BYTES_PER_CHUNK
    }

    fn census(&mut self) -> Pending<Census> {
        ready(Census::new(self.plane.population().into(), self.bounds()))
    }

    async fn digest(&mut self) -> Result<u64> {
        Ok(self.read(Rect::EVERYTHING).await?.digest())
    }

    async fn picture(&mut self, frame: Frame, layer: Layer) -> Result<Pending<Picture>> {
        let cells = match layer {
            Layer::Cells => bitmaps_of(&self.plane).to_bits(),
            Layer::Activity => self.activity(),
        };
        Ok(ready(Tally::of(&cells.into(), frame).finish()))
    }

    async fn next_activity(&mut self, after: Option<Point>) -> Result<Option<Rect>> {
        let place_of = |cell: Point| (cell.y.div_euclid(ACTIVITY_SIDE), cell.x.div_euclid(ACTIVITY_SIDE));
        let activity = self.activity();
        let places = || activity.bitmaps().map(|block| place_of(block.corner));
        let later = places().filter(|&place| after.is_some_and(|after| place > place_of(after))).min();
        let next = later.or_else(|| places().min());
        let in_next = activity.bitmaps().filter(|block| Some(place_of(block.corner)) == next);
        Ok(in_next.filter_map(|block| block.bounds()).reduce(Rect::union))
    }
}
