//! One side of the CPU store: tiles in slabs of memory, which never move.

use std::ops::{Index, IndexMut};

use lifescope_core::platform::machine::{Slab, new_slab};

use super::row::Row;
use crate::tiled::{Slot, TILE_HEIGHT};

/// These rows hold one bit of each state in a tile. A tile has such rows for each plane.
pub(super) type Rows = [Row; TILE_HEIGHT as usize];

/// A slab takes 4 MiB a plane, which is enough to hold a whole large page wherever it begins.
const TILES_PER_SLAB: usize = 128;

pub(super) struct Side {
    slabs: Vec<Slab>,
    planes: usize,
}

impl Side {
    pub fn new(planes: usize) -> Self {
        Self { slabs: Vec::new(), planes }
    }

    pub fn capacity(&self) -> usize {
        self.slabs.len() * TILES_PER_SLAB
    }

    /// Makes room for more tiles, and returns whether there was enough memory.
    pub(crate) fn add_slab(&mut self) -> bool {
        let Some(slab) = new_slab(TILES_PER_SLAB * self.planes * size_of::<Rows>()) else { return false };
        self.slabs.push(slab);
        true
    }

    /// Borrows the tiles at `slots`, which must be in ascending order.
    pub fn pick(&mut self, slots: impl Iterator<Item = Slot>) -> Vec<&mut [Rows]> {
        let planes = self.planes;
        let mut rest = self.slabs.iter_mut().flat_map(|slab| bytemuck::cast_slice_mut(slab).chunks_exact_mut(planes));
        let mut passed = 0;
        let tile = |slot: Slot| {
            let skipped = slot - passed;
            passed = slot + 1;
            rest.nth(skipped as usize).expect("the slot is reserved")
        };
        slots.map(tile).collect()
    }
}

impl Index<Slot> for Side {
    type Output = [Rows];

    fn index(&self, slot: Slot) -> &[Rows] {
        let slab = bytemuck::cast_slice(&self.slabs[slot as usize / TILES_PER_SLAB]);
        &slab[slot as usize % TILES_PER_SLAB * self.planes..][..self.planes]
    }
}

impl IndexMut<Slot> for Side {
    fn index_mut(&mut self, slot: Slot) -> &mut [Rows] {
        let slab = bytemuck::cast_slice_mut(&mut self.slabs[slot as usize / TILES_PER_SLAB]);
        &mut slab[slot as usize % TILES_PER_SLAB * self.planes..][..self.planes]
    }
}
