//! Which tiles exist, where a store keeps them, and what is known about each.

use std::ops::{Index, IndexMut};

use lifescope_core::grid::{Point, Rect};
use rustc_hash::FxHashMap;

use super::{Bands, ChangedBands, Lattice};

/// The place of a tile in a store.
pub type Slot = u32;

/// Stands in for every tile that does not exist. Stores keep it empty, so kernels need no branch.
pub const VOID: Slot = 0;

#[derive(Clone, Default)]
pub struct Tile {
    pub key: Point,
    /// The 3×3 tiles around this one, by row and column.
    pub around: [[Slot; 3]; 3],
    /// Rows that held live cells when they were last compared, or have been edited since.
    pub occupied: Bands,
    /// Rows in the list of jobs.
    pub awake: Bands,
    /// While a round is being planned, the rows that a change can reach from above or below.
    pub reached: ChangedBands,
    /// While a round is being planned, the rows that a change can reach from any side.
    pub needed: Bands,
}

impl Tile {
    /// Every row that may hold live cells now.
    pub fn maybe_occupied(&self) -> Bands {
        self.occupied | self.awake
    }
}

/// A row and a column of [`Tile::around`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Direction(usize, usize);

impl Direction {
    pub(crate) const NORTH: Self = Self(0, 1);
    pub const SOUTH: Self = Self(2, 1);
    pub(crate) const WEST: Self = Self(1, 0);
    pub const EAST: Self = Self(1, 2);
}

pub struct Directory {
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
        slots.retain(|&slot| !self[slot].maybe_occupied().is_empty());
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

    /// The next tile that way, which is created if need be. There is none beyond a dead edge.
    #[inline]
    pub fn get_or_insert_neighbour(&mut self, slot: Slot, Direction(row, column): Direction) -> Option<Slot> {
        match self[slot].around[row][column] {
            VOID => {
                let key = self.lattice.neighbour(self[slot].key, column as i64 - 1, row as i64 - 1)?;
                Some(self.get_or_insert(key))
            }
            neighbour => Some(neighbour),
        }
    }

    /// Forgets a tile if none of its rows is occupied or awake.
    pub fn remove_if_unused(&mut self, slot: Slot) {
        if self.exists(slot) && self[slot].maybe_occupied().is_empty() {
            self.remove(slot);
        }
    }

    /// Forgets a tile. Its cells must be dead on both sides of the store.
    fn remove(&mut self, slot: Slot) {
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
