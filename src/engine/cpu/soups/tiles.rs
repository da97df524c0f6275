//! The tiles of one soup, and which of them are awake.

use rustc_hash::FxHashMap;

use super::tile::{self, EMPTY, SEEN_BY, SIDE, Squares, TileCells};
use crate::grid::{Bitmap, Point, Rect, set_bits};

pub(super) type Slot = usize;

/// This slot stands for every tile that is absent, and is always empty.
const VOID: Slot = 0;

pub(super) struct Tile {
    pub cells: TileCells,
    pub occupied: Squares,
    /// The tile's place is counted in tiles.
    key: Point,
    /// These are the nine tiles around and at this one, in reading order.
    around: [Slot; 9],
    is_awake: bool,
}

impl Tile {
    fn new(key: Point) -> Self {
        Self { cells: EMPTY, occupied: 0, key, around: [VOID; 9], is_awake: false }
    }

    pub fn corner(&self) -> Point {
        Point::new(self.key.x * SIDE, self.key.y * SIDE)
    }
}

pub(super) struct Tiles {
    pub all: Vec<Tile>,
    slots: FxHashMap<Point, Slot>,
    /// These tiles may change in the next pass.
    pub awake: Vec<Slot>,
    /// Every tile lies within this area.
    extent: Option<Rect>,
}

impl Tiles {
    pub fn new() -> Self {
        Self { all: vec![Tile::new(Point::default())], slots: FxHashMap::default(), awake: Vec::new(), extent: None }
    }

    pub fn clear(&mut self) {
        self.all.truncate(1);
        self.slots.clear();
        self.awake.clear();
        self.extent = None;
    }

    #[inline(always)]
    pub fn cells_around(&self, slot: Slot) -> [&TileCells; 9] {
        let around = &self.all[slot].around;
        std::array::from_fn(|index| &self.all[around[index]].cells)
    }

    /// Moves the list of the tiles that are awake to `jobs`. They sleep from then on, unless they are woken.
    #[inline(always)]
    pub fn take_awake(&mut self, jobs: &mut Vec<Slot>) {
        jobs.clear();
        std::mem::swap(jobs, &mut self.awake);
        for &slot in jobs.iter() {
            self.all[slot].is_awake = false;
        }
    }

    /// Wakes every tile that sees any of the `changed` squares of this one.
    #[inline(always)]
    pub fn wake_around(&mut self, slot: Slot, changed: Squares) {
        // Branching once for each tile to wake is easier to predict than once for each of the nine.
        let directions = (0..9).fold(0, |found, index| found | u64::from(changed & SEEN_BY[index] != 0) << index);
        for direction in set_bits(directions) {
            let mut other = self.all[slot].around[direction as usize];
            if other == VOID {
                other = self.create(neighbour_of(self.all[slot].key, direction as usize));
            }
            if !std::mem::replace(&mut self.all[other].is_awake, true) {
                self.awake.push(other);
            }
        }
    }

    /// Brings the cells of `bitmap` to life.
    pub fn add(&mut self, bitmap: Bitmap) {
        let Some(bounds) = bitmap.bounds() else { return };
        for key in bounds.in_units_of(SIDE, SIDE).points() {
            let slot = self.slots.get(&key).copied().unwrap_or_else(|| self.create(key));
            let tile = &mut self.all[slot];
            let corner = tile.corner();
            let is_in_bitmap = |y: i64| (bounds.top..bounds.bottom).contains(&(corner.y + y));
            let added = tile::from_rows(|y| if is_in_bitmap(y) { bitmap.word_at(corner.x, corner.y + y) } else { 0 });
            let squares = added.iter().flat_map(|row| row.0).fold(0, |squares, word| squares | word);
            tile.cells = std::array::from_fn(|index| tile.cells[index] | added[index]);
            tile.occupied |= squares;
            self.wake_around(slot, squares);
        }
    }

    /// Tells whether no square that `area` touches has a live cell, apart from those of the tile `ignored`.
    #[inline]
    pub fn is_clear(&self, area: Rect, ignored: Option<Slot>) -> bool {
        let Some(area) = self.extent.and_then(|extent| extent.intersection(area)) else { return true };
        let slots = area.in_units_of(SIDE, SIDE).points().filter_map(|key| self.slots.get(&key).copied());
        slots.filter(|&slot| Some(slot) != ignored).all(|slot| {
            let corner = self.all[slot].corner();
            self.all[slot].occupied & tile::squares_in(area.moved(-corner.x, -corner.y)) == 0
        })
    }

    #[inline(never)]
    fn create(&mut self, key: Point) -> Slot {
        let slot = self.all.len();
        self.slots.insert(key, slot);
        self.all.push(Tile::new(key));
        for direction in 0..9 {
            if let Some(&other) = self.slots.get(&neighbour_of(key, direction)) {
                self.all[slot].around[direction] = other;
                self.all[other].around[8 - direction] = slot;
            }
        }
        let area = Rect::new(key.x * SIDE, key.y * SIDE, SIDE, SIDE);
        self.extent = Some(self.extent.map_or(area, |extent| extent.union(area)));
        slot
    }
}

fn neighbour_of(key: Point, direction: usize) -> Point {
    Point::new(key.x + direction as i64 % 3 - 1, key.y + direction as i64 / 3 - 1)
}
