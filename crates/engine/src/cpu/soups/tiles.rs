//! The tiles of one soup, and which of them are awake.

use lifescope_core::grid::{Bitmap, Point, Rect};
use rustc_hash::FxHashMap;

use super::tile::{self, EMPTY, SEEN_BY, SIDE, Squares, TileCells};

pub(super) type Slot = usize;

/// This slot stands for every tile that is absent, and is always empty.
pub(super) const VOID: Slot = 0;

/// A tile has its corner here, across and down, which puts a soup of 16×16 cells in its middle.
const ORIGIN: i64 = -16;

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
        Point::new(ORIGIN + self.key.x * SIDE, ORIGIN + self.key.y * SIDE)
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
        let mut cells = [&EMPTY; 9];
        for (cells, &slot) in cells.iter_mut().zip(around) {
            *cells = &self.all[slot].cells;
        }
        cells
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
        for (direction, seen) in SEEN_BY.into_iter().enumerate() {
            if changed & seen == 0 {
                continue;
            }
            let mut other = self.all[slot].around[direction];
            if other == VOID {
                other = self.create(neighbour_of(self.all[slot].key, direction));
            }
            if !std::mem::replace(&mut self.all[other].is_awake, true) {
                self.awake.push(other);
            }
        }
    }

    /// Brings the cells of `bitmap` to life.
    pub fn add(&mut self, bitmap: Bitmap) {
        let Some(bounds) = bitmap.bounds() else { return };
        for key in bounds.moved(-ORIGIN, -ORIGIN).in_units_of(SIDE, SIDE).points() {
            let slot = self.slots.get(&key).copied().unwrap_or_else(|| self.create(key));
            let tile = &mut self.all[slot];
            let added = tile::from_bitmap(bitmap, tile.corner());
            let squares = added.iter().flat_map(|row| row.0).fold(0, |squares, word| squares | word);
            tile.cells = std::array::from_fn(|index| tile.cells[index] | added[index]);
            tile.occupied |= squares;
            self.wake_around(slot, squares);
        }
    }

    /// Tells whether no square that `area` touches has a live cell, apart from some squares of one tile.
    #[inline]
    pub fn is_clear(&self, area: Rect, ignored_slot: Slot, ignored_squares: Squares) -> bool {
        let Some(area) = self.extent.and_then(|extent| extent.intersection(area)) else { return true };
        let Rect { left, top, right, bottom } = area.moved(-ORIGIN, -ORIGIN).in_units_of(SIDE, SIDE);
        for y in top..bottom {
            for x in left..right {
                let Some(&slot) = self.slots.get(&Point::new(x, y)) else { continue };
                let tile = &self.all[slot];
                let occupied = if slot == ignored_slot { tile.occupied & !ignored_squares } else { tile.occupied };
                if occupied != 0 && occupied & tile::squares_in(area.moved(-tile.corner().x, -tile.corner().y)) != 0 {
                    return false;
                }
            }
        }
        true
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
        let corner = self.all[slot].corner();
        let area = Rect::new(corner.x, corner.y, SIDE, SIDE);
        self.extent = Some(self.extent.map_or(area, |extent| extent.union(area)));
        slot
    }
}

fn neighbour_of(key: Point, direction: usize) -> Point {
    Point::new(key.x + direction as i64 % 3 - 1, key.y + direction as i64 / 3 - 1)
}
