//! Keeps the store large enough for the tiles, and within the memory limit.

use super::{Lattice, Store, TILE_HEIGHT, Tiled};
use crate::error::{Error, Result};
use crate::grid::{Edges, Rect, Topology};

impl<S: Store> Tiled<S> {
    /// Refuses at once an area whose tiles alone pass the limit.
    pub(super) fn check_area(&self, area: Rect) -> Result<()> {
        let needed = self.tiles.lattice.keys_touching(area).map_or(0, |keys| keys.area());
        if needed < self.max_slots as u128 {
            return Ok(());
        }
        let room = self.describe_room(self.max_slots);
        Err(Error::TooLarge(format!("{}x{} cells are too many: {room}", area.width(), area.height())))
    }

    /// Claims the memory for `area` in one go, with the ring of tiles that the first round may add.
    pub(super) async fn reserve_for(&mut self, area: Rect) -> Result<()> {
        self.check_area(area)?;
        let tiles = self.tiles.lattice.keys_touching(area).map_or(0, |keys| keys.grown(1).area());
        let slots = self.max_slots.min(usize::try_from(tiles + 1).unwrap_or(usize::MAX));
        if slots > self.capacity {
            self.capacity = self.store.reserve(slots, self.max_slots).await?;
        }
        Ok(())
    }

    /// Gets the store to hold every tile in the directory, or else takes the newest out again.
    pub(super) async fn make_room(&mut self) -> Result<()> {
        let needed = self.tiles.slots_used();
        if needed > self.capacity && needed <= self.max_slots {
            self.capacity = self.store.reserve(needed, self.max_slots).await?;
        }
        if needed <= self.capacity {
            return Ok(());
        }
        self.tiles.truncate(self.capacity.max(1));
        let room = self.describe_room(if needed > self.max_slots { self.max_slots } else { self.capacity });
        Err(Error::TooLarge(format!("the cells need more memory than there is ({room})")))
    }

    fn describe_room(&self, slots: usize) -> String {
        let tile_width = self.properties.tile_width;
        let fits = |side: &u64| {
            let square = Topology::new(*side, *side, Edges::Wrap);
            square.is_ok_and(|square| Lattice::new(square, tile_width).keys.area() < slots as u128)
        };
        let ideal_side = (slots as u64 * (tile_width * TILE_HEIGHT) as u64).isqrt();
        let mebibytes = slots as u64 * self.properties.bytes_per_tile / (1 << 20);
        match (1..=ideal_side / 16).rev().map(|side| 16 * side).find(fits) {
            Some(side) => format!("the largest grid that fits in {mebibytes} MiB is {side}x{side}"),
            None => format!("no grid fits in {mebibytes} MiB"),
        }
    }
}
