//! Keeps the store large enough for the tiles, and within the memory limit.

use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{Edges, Rect, Topology};
use lifescope_core::memory::UNCOUNTED_BUFFER;

use super::{Lattice, Store, TILE_HEIGHT, Tiled};

/// The directory, the lists of jobs and the counts take about this much for each tile.
const BOOKKEEPING_BYTES: u64 = 400;

impl<S: Store> Tiled<S> {
    fn bytes_per_slot(&self) -> u64 {
        self.properties.bytes_per_tile + BOOKKEEPING_BYTES
    }

    /// Returns the most slots that the store may have, beside all else that is in memory now.
    fn affordable_slots(&self) -> usize {
        let copied = self.store.bytes_copied_to_grow().saturating_sub(UNCOUNTED_BUFFER);
        let bytes = self.memory.room().saturating_sub(copied);
        let slots = usize::try_from(bytes / self.bytes_per_slot()).unwrap_or(usize::MAX);
        slots.min(self.max_slots).max(self.capacity).max(1)
    }

    async fn grow_to(&mut self, slots: usize) -> Result<()> {
        self.capacity = self.store.reserve(slots, self.affordable_slots()).await?;
        self.memory.set(self.capacity as u64 * self.bytes_per_slot());
        Ok(())
    }

    /// Refuses at once an area whose tiles alone pass the limit.
    pub(super) fn check_area(&self, area: Rect) -> Result<()> {
        let needed = self.tiles.lattice.keys_touching(area).map_or(0, |keys| keys.area());
        if needed < self.affordable_slots() as u128 {
            return Ok(());
        }
        let room = self.describe_room(self.affordable_slots());
        Err(Error::TooLarge(format!("{}x{} cells are too many: {room}", area.width(), area.height())))
    }

    /// Claims the memory for `area` in one go, with the ring of tiles that the first round may add.
    pub(super) async fn reserve_for(&mut self, area: Rect) -> Result<()> {
        self.check_area(area)?;
        let tiles = self.tiles.lattice.keys_touching(area).map_or(0, |keys| keys.grown(1).area());
        let slots = self.affordable_slots().min(usize::try_from(tiles + 1).unwrap_or(usize::MAX));
        if slots > self.capacity {
            self.grow_to(slots).await?;
        }
        Ok(())
    }

    /// Gets the store to hold every tile in the directory, or else takes the newest out again.
    pub(super) async fn make_room(&mut self) -> Result<()> {
        let needed = self.tiles.slots_used();
        let affordable = self.affordable_slots();
        if needed > self.capacity && needed <= affordable {
            self.grow_to(needed).await?;
        }
        if needed <= self.capacity {
            return Ok(());
        }
        self.tiles.truncate(self.capacity.max(1));
        let room = self.describe_room(if needed > affordable { affordable } else { self.capacity });
        Err(Error::TooLarge(format!("the cells need more memory than there is ({room})")))
    }

    fn describe_room(&self, slots: usize) -> String {
        let tile_width = self.properties.tile_width;
        let fits = |side: &u64| {
            let square = Topology::new(*side, *side, Edges::Wrap);
            square.is_ok_and(|square| Lattice::new(square, tile_width).keys.area() < slots as u128)
        };
        let ideal_side = (slots as u64 * (tile_width * TILE_HEIGHT) as u64).isqrt();
        let mebibytes = (slots as u64 * self.bytes_per_slot() + (1 << 19)) >> 20;
        match (1..=ideal_side / 16).rev().map(|side| 16 * side).find(fits) {
            Some(side) => format!("the largest grid that fits in the {mebibytes} MiB of memory left is {side}x{side}"),
            None => format!("no grid fits in the {mebibytes} MiB of memory left"),
        }
    }
}
