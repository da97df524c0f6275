//! Which tiles exist, where a store keeps them, and what is known about each.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::{Bands, Change, Lattice};
use crate::engine::Census;
use crate::grid::{Point, Rect};

/// The place of a tile in a store.
pub(crate) type Slot = u32;

/// Stands in for every tile that does not exist. Stores keep it empty, so kernels need no branch.
pub(crate) const VOID: Slot = 0;

#[derive(Clone, Default)]
pub(crate) struct Tile {
    pub key: Point,
    /// The 3×3 tiles around this one, by row and column.
    pub around: [[Slot; 3]; 3],
    /// Rows that may hold live cells.
    pub occupied: Bands,
    pub change: Change,
    /// Rows to step in the round being planned.
    pub awake: Bands,
    pub census: Option<TileCensus>,
}

/// A [`Census`] of one tile, counted from its corner, small enough to keep for each.
#[derive(Clone, Copy, Default)]
pub(crate) struct TileCensus {
    pub population: u32,
    /// Left, top, right and bottom.
    pub bounds: [u16; 4],
}

impl TileCensus {
    pub fn placed_at(self, corner: Point) -> Census {
        let [left, top, right, bottom] = self.bounds.map(i64::from);
        let bounds = (self.population > 0).then(|| Rect { left, top, right, bottom }.moved(corner.x, corner.y));
        Census { population: self.population.into(), bounds }
    }
}

pub(crate) struct Directory {
    pub lattice: Lattice,
    slots: FxHashMap<Point, Slot>,
    tiles: Vec<Tile>,
    /// Slots given up. Their cells are all dead, so they can be used again as they are.
    vacant: Vec<Slot>,
}

impl Directory {
    pub fn new(lattice: Lattice) -> Self {
        Self { lattice, slots: FxHashMap::default(), tiles: vec![Tile::default()], vacant: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// One more than the highest slot ever given out.
    pub fn slots_used(&self) -> usize {
        self.tiles.len()
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> + '_ {
        (1..self.tiles.len() as Slot).filter(|&slot| self.exists(slot))
    }

    pub fn exists(&self, slot: Slot) -> bool {
        self[slot].around[1][1] != VOID
    }

    pub fn get(&self, key: Point) -> Option<Slot> {
        self.slots.get(&key).copied()
    }

    pub fn area(&self, slot: Slot) -> Rect {
        self.lattice.area(self[slot].key)
    }

    pub fn valid(&self, slot: Slot) -> Rect {
        self.lattice.valid(self[slot].key)
    }

    /// The tiles that may have live cells within `cells`.
    pub fn occupied_within(&self, cells: Rect) -> Vec<Slot> {
        let Some(keys) = self.lattice.keys_touching(cells) else { return Vec::new() };
        let mut slots: Vec<Slot> = if keys.area() < self.len() as u128 {
            keys.points().filter_map(|key| self.get(key)).collect()
        } else {
            self.slots().filter(|&slot| keys.contains(self[slot].key)).collect()
        };
        slots.retain(|&slot| !self[slot].occupied.is_empty());
        slots
    }

    pub fn get_or_insert(&mut self, key: Point) -> Slot {
        if let Some(slot) = self.get(key) {
            return slot;
        }
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.tiles.push(Tile::default());
            self.tiles.len() as Slot - 1
        });
        self[slot].key = key;
        self.slots.insert(key, slot);
        for (row, column) in directions() {
            let neighbour = self.lattice.neighbour(key, column as i64 - 1, row as i64 - 1);
            if let Some(neighbour) = neighbour.and_then(|key| self.get(key)) {
                self[slot].around[row][column] = neighbour;
                self[neighbour].around[2 - row][2 - column] = slot;
            }
        }
        slot
    }

    /// Forgets a tile. Its cells must be dead on both sides of the store.
    pub fn remove(&mut self, slot: Slot) {
        let tile = std::mem::take(&mut self[slot]);
        for (row, column) in directions() {
            self[tile.around[row][column]].around[2 - row][2 - column] = VOID;
        }
        self.slots.remove(&tile.key);
        self.vacant.push(slot);
    }

    /// Forgets the tiles from slot `count` on, for which the store found no room.
    pub fn truncate(&mut self, count: usize) {
        for slot in count as Slot..self.tiles.len() as Slot {
            if self.exists(slot) {
                self.remove(slot);
            }
        }
        self.tiles.truncate(count);
        self.vacant.retain(|&slot| (slot as usize) < count);
    }
}

fn directions() -> impl Iterator<Item = (usize, usize)> {
    (0..9).map(|index| (index / 3, index % 3))
}

impl Index<Slot> for Directory {
    type Output = Tile;

    fn index(&self, slot: Slot) -> &Tile {
        &self.tiles[slot as usize]
    }
}

impl IndexMut<Slot> for Directory {
    fn index_mut(&mut self, slot: Slot) -> &mut Tile {
        &mut self.tiles[slot as usize]
    }
}
