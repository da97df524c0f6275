//! The engine that the CPU and the GPU share: a universe of tiles that come, go and sleep.
//!
//! This half keeps the books and never sees a packed cell. A [`Store`] holds and steps the cells
//! and never decides which.

mod bands;
mod directory;
mod lattice;
mod round;
mod schedule;
mod store;

use std::collections::BTreeMap;
use std::time::Duration;

pub(super) use bands::{BAND_HEIGHT, Bands, Change};
pub(super) use directory::{Directory, Slot, TileCensus, VOID};
pub(super) use lattice::{Lattice, Rim, TILE_HEIGHT};
use round::{INITIAL_EFFORT_PER_SECOND, Round};
use schedule::Schedule;
pub(super) use store::{Batch, Job, Outcome, Reading, Shape, Store};

use super::{Census, Engine, Ink, Layer, Progress};
use crate::error::{Error, Result, Watch};
use crate::grid::{Bitmap, Bits, Cells, Edges, Frame, Picture, Point, Rect, Soup, Tally, Topology};
use crate::rule::Rule;

/// Tiles move to and from a store this many words at a time.
const TRANSFER_WORDS: usize = 1 << 19;

pub(super) struct Tiled<S> {
    store: S,
    shape: Shape,
    tiles: Directory,
    schedule: Schedule,
    round: Option<Round>,
    /// Changes on record are between generations this far apart.
    last_stride: u64,
    sides_show_activity: bool,
    effort_per_second: f64,
    /// The slots that the store has room for, and the most that it may have.
    capacity: usize,
    max_slots: usize,
    sleep: bool,
    /// Whether the rule steps even and odd generations differently.
    alternates: bool,
}

impl<S: Store> Tiled<S> {
    pub fn new(store: S, topology: Topology, rule: &Rule, max_memory: u64, sleep: bool) -> Result<Self> {
        let shape = store.shape();
        let lattice = Lattice::new(topology, shape.tile_width);
        let affordable = usize::try_from(max_memory / shape.bytes_per_tile).unwrap_or(usize::MAX);
        let mut engine = Self {
            store,
            shape,
            tiles: Directory::new(lattice),
            schedule: Schedule::default(),
            round: None,
            last_stride: shape.stride,
            sides_show_activity: false,
            effort_per_second: INITIAL_EFFORT_PER_SECOND,
            capacity: 0,
            max_slots: affordable.clamp(1, shape.max_slots),
            sleep: sleep || topology.grid().is_none(),
            alternates: rule.alternates(),
        };
        if topology.grid().is_some() {
            engine.check_area(lattice.extent)?;
            engine.max_slots = lattice.keys.area() as usize + 1;
        }
        engine.make_room()?;
        Ok(engine)
    }

    /// Refuses at once an area whose tiles alone pass the limit.
    fn check_area(&self, area: Rect) -> Result<()> {
        let needed = self.tiles.lattice.keys_touching(area).map_or(0, |keys| keys.area());
        if needed < self.max_slots as u128 {
            return Ok(());
        }
        let (width, height) = (area.width(), area.height());
        Err(Error::TooLarge(format!("{width}x{height} cells are too many: {}", self.describe_room(self.max_slots))))
    }

    fn describe_room(&self, slots: usize) -> String {
        let fits = |side: &u64| {
            let square = Topology::new(*side, *side, Edges::Wrap);
            square.is_ok_and(|square| Lattice::new(square, self.shape.tile_width).keys.area() < slots as u128)
        };
        let ideal = (slots as u64 * (self.shape.tile_width * TILE_HEIGHT) as u64).isqrt();
        let room = slots as u64 * self.shape.bytes_per_tile / (1 << 20);
        match (1..=ideal / 16).rev().map(|side| 16 * side).find(fits) {
            Some(side) => format!("the largest grid that fits in {room} MiB is {side}x{side}"),
            None => format!("no grid fits in {room} MiB"),
        }
    }

    /// Gets the store to hold every tile in the directory, or else takes the newest out again.
    fn make_room(&mut self) -> Result<()> {
        let needed = self.tiles.slots_used();
        if needed <= self.capacity {
            return Ok(());
        }
        if needed <= self.max_slots {
            self.capacity = self.store.reserve(needed, self.max_slots)?;
        }
        if needed <= self.capacity {
            return Ok(());
        }
        self.tiles.truncate(self.capacity.max(1));
        let room = self.describe_room(if needed > self.max_slots { self.max_slots } else { self.capacity });
        Err(Error::TooLarge(format!("the cells need more memory than there is ({room})")))
    }

    /// Creates the tiles of an edit, and returns them with the rows that it touches.
    fn create(&mut self, parts: impl IntoIterator<Item = (Point, Bands)>) -> Result<Vec<Job>> {
        let mut jobs: Vec<_> =
            parts.into_iter().map(|(key, bands)| Job { slot: self.tiles.get_or_insert(key), bands }).collect();
        jobs.sort_unstable_by_key(|job| job.slot);
        self.admit(&jobs)?;
        self.schedule.review(jobs.iter().map(|job| job.slot));
        Ok(jobs)
    }

    /// Makes room for new tiles. If there is none, those that did fit are left to be freed.
    fn admit(&mut self, jobs: &[Job]) -> Result<()> {
        self.make_room().inspect_err(|_| {
            self.schedule.review(jobs.iter().map(|job| job.slot).filter(|&slot| (slot as usize) < self.capacity));
        })
    }

    /// Each tile that `area` touches, with the rows that it covers there.
    fn parts(&self, area: Rect) -> impl Iterator<Item = (Point, Bands)> + use<S> {
        let lattice = self.tiles.lattice;
        let keys = lattice.keys_touching(area).into_iter().flat_map(Rect::points);
        keys.filter_map(move |key| lattice.local(key, area).map(|part| (key, Bands::covering(part.top..part.bottom))))
    }

    fn tiles_per_transfer(&self) -> usize {
        TRANSFER_WORDS / self.shape.words_per_tile()
    }

    fn paint_plane(&mut self, jobs: &[Job], plane: usize, cells: &Bits, ink: Ink) -> Result<()> {
        for jobs in jobs.chunks(self.tiles_per_transfer()) {
            let mut bitmaps = vec![0; jobs.len() * self.shape.words_per_tile()];
            for (job, words) in jobs.iter().zip(bitmaps.chunks_mut(self.shape.words_per_tile())) {
                cells.copy_to(self.tiles.area(job.slot), self.shape.words_per_row(), words);
            }
            self.store.paint(&Vec::from_iter(jobs.iter().map(|job| job.slot)), plane, &bitmaps, ink)?;
        }
        Ok(())
    }

    fn visit_bitmaps(&mut self, slots: &[Slot], reading: Reading, mut visit: impl FnMut(Bitmap)) -> Result<()> {
        let words_per_row = self.shape.words_per_row();
        for slots in slots.chunks(self.tiles_per_transfer()) {
            let bitmaps = self.store.read(slots, reading)?;
            for (&slot, words) in slots.iter().zip(bitmaps.chunks(self.shape.words_per_tile())) {
                visit(Bitmap { corner: self.tiles.area(slot).corner(), words_per_row, words });
            }
        }
        Ok(())
    }
}

impl<S: Store> Engine for Tiled<S> {
    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.store.set_rule(rule)?;
        (self.shape, self.alternates) = (self.store.shape(), rule.alternates());
        self.abandon_round();
        self.schedule.disturb_all(&mut self.tiles);
        Ok(())
    }

    fn warm_up(&mut self, generation: u64, generations: u64) -> Result<()> {
        for remaining in [generations, generations % self.shape.stride].into_iter().filter(|&remaining| remaining > 0) {
            self.store.warm_up(&self.tiles, generation, self.store.stride_for(remaining))?;
        }
        Ok(())
    }

    fn stride(&self) -> u64 {
        self.shape.stride
    }

    fn advance(&mut self, progress: &mut Progress, goal: u64, budget: Duration) -> Result<()> {
        self.step_toward(progress, goal, budget)
    }

    fn paint(&mut self, cells: &Cells, ink: Ink) -> Result<()> {
        self.abandon_round();
        // In reading order, which gives neighbours neighbouring slots.
        let mut parts: BTreeMap<(i64, i64), Bands> = BTreeMap::new();
        for (key, bands) in
            cells.positions().bitmaps().filter_map(|block| block.bounds()).flat_map(|area| self.parts(area))
        {
            if ink == Ink::Live || self.tiles.get(key).is_some() {
                *parts.entry((key.y, key.x)).or_default() |= bands;
            }
        }
        let jobs = self.create(parts.into_iter().map(|((y, x), bands)| (Point { x, y }, bands)))?;
        jobs.iter().for_each(|job| self.schedule.disturb(&mut self.tiles, job.slot, job.bands));
        for plane in 0..self.shape.planes {
            if ink == Ink::Dead || self.shape.planes > 1 {
                self.paint_plane(&jobs, plane, cells.positions(), Ink::Dead)?;
            }
            if ink == Ink::Live {
                self.paint_plane(&jobs, plane, &cells.plane(plane), Ink::Live)?;
            }
        }
        Ok(())
    }

    fn fill(&mut self, soup: &Soup, watch: Watch) -> Result<()> {
        self.expect(soup.area())?;
        self.abandon_round();
        let parts = Vec::from_iter(self.parts(soup.area()));
        for (index, chunk) in parts.chunks(self.tiles_per_transfer()).enumerate() {
            watch((index * self.tiles_per_transfer()) as f64 / parts.len() as f64)?;
            let jobs = self.create(chunk.iter().copied())?;
            jobs.iter().for_each(|job| self.schedule.disturb(&mut self.tiles, job.slot, job.bands));
            let slots = Vec::from_iter(jobs.iter().map(|job| job.slot));
            for plane in 0..self.shape.planes {
                self.store.fill(&self.tiles, &slots, plane, &if plane == 0 { *soup } else { soup.emptied() })?;
            }
        }
        Ok(())
    }

    fn expect(&mut self, area: Rect) -> Result<()> {
        self.check_area(area)?;
        // With the ring of tiles that the first round may add.
        let tiles = self.tiles.lattice.keys_touching(area).map_or(0, |keys| keys.grown(1).area());
        let slots = self.max_slots.min(tiles as usize + 1);
        if slots > self.capacity {
            self.capacity = self.store.reserve(slots, self.max_slots)?;
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Cells> {
        let (slots, mut planes) = (self.tiles.occupied_within(area), vec![Bits::default(); self.shape.planes]);
        for (index, plane) in planes.iter_mut().enumerate() {
            self.visit_bitmaps(&slots, Reading::Plane(index), |bitmap| plane.insert_bitmap(bitmap, area))?;
        }
        Ok(Cells::from_planes(planes))
    }

    fn strips(&self) -> Vec<Rect> {
        let mut strips: BTreeMap<i64, Rect> = BTreeMap::new();
        for area in self.tiles.occupied_within(Rect::EVERYTHING).into_iter().map(|slot| self.tiles.area(slot)) {
            strips.entry(area.top).and_modify(|strip| *strip = strip.union(area)).or_insert(area);
        }
        strips.into_values().collect()
    }

    fn packed_size(&self) -> u64 {
        let bands: u64 = self.tiles.slots().map(|slot| self.tiles[slot].occupied.count()).sum();
        bands * self.shape.tile_width as u64 * self.shape.planes as u64 * 9 / 8
    }

    fn census(&mut self) -> Result<Census> {
        let occupied = self.tiles.occupied_within(Rect::EVERYTHING);
        let stale: Vec<Slot> = occupied.iter().copied().filter(|&slot| self.tiles[slot].census.is_none()).collect();
        for slots in stale.chunks(16 * self.tiles_per_transfer()) {
            for (&slot, census) in slots.iter().zip(self.store.census(slots)?) {
                self.tiles[slot].census = Some(census);
            }
        }
        let of_tile = |&slot: &Slot| Some(self.tiles[slot].census?.placed_at(self.tiles.area(slot).corner()));
        Ok(occupied.iter().filter_map(of_tile).fold(Census::default(), Census::merge))
    }

    fn picture(&mut self, frame: Frame, layer: Layer) -> Result<Picture> {
        let slots = self.tiles.occupied_within(frame.cells());
        let mut tally = Tally::new(frame);
        if !slots.is_empty() && !self.store.count_in_place(&self.tiles, &slots, layer, &mut tally)? {
            self.visit_bitmaps(&slots, Reading::Layer(layer), |bitmap| tally.add(bitmap))?;
        }
        Ok(tally.finish())
    }

    fn look_ahead(&mut self, generation: u64) -> Result<()> {
        self.step_and_return(generation)
    }

    fn next_activity(&mut self, generation: u64, after: Option<Point>) -> Result<Option<Rect>> {
        self.abandon_round();
        self.look_ahead(generation)?;
        let mut active =
            Vec::from_iter(self.tiles.slots().filter(|&slot| !self.tiles[slot].change.anywhere.is_empty()));
        let visited = after.and_then(|cell| self.tiles.lattice.keys_touching(Rect::new(cell.x, cell.y, 1, 1)));
        active.sort_unstable_by_key(|&slot| {
            let Point { x, y } = self.tiles[slot].key;
            (visited.is_some_and(|keys| (y, x) <= (keys.top, keys.left)), y, x)
        });
        let mut found = None;
        self.visit_bitmaps(&active[..active.len().min(1)], Reading::Layer(Layer::Activity), |bitmap| {
            found = bitmap.bounds()
        })?;
        Ok(found)
    }
}
