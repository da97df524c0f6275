//! Groups the occupied tiles into areas of a size that is handy to read.

use lifescope_core::grid::{Rect, Strip};
use lifescope_core::sorting::sort_by_key;

use super::{Store, Tiled};

/// A row of tiles is cut into pieces of about this size.
const PIECE_BYTES: u64 = 4 << 20;

impl<S: Store> Tiled<S> {
    pub(super) fn strips_of_tiles(&self) -> Vec<Strip> {
        // Reading a wide strip looks through all tiles, so short rows go together.
        let belong_together =
            |strip: Strip, tile: Rect| tile.top < strip.area.bottom || strip.bytes < Strip::HANDY_BYTES;
        self.grouped_tiles(belong_together)
    }

    pub(super) fn pieces_of_tiles(&self) -> Vec<Strip> {
        let strips = self.strips_of_tiles();
        if strips.iter().all(|strip| strip.bytes <= 2 * PIECE_BYTES) {
            return strips;
        }
        self.grouped_tiles(|piece, tile| tile.top == piece.area.top && piece.bytes < PIECE_BYTES)
    }

    /// Goes through the tiles in reading order, and begins a group with each that does not belong to the last.
    fn grouped_tiles(&self, belong_together: impl Fn(Strip, Rect) -> bool) -> Vec<Strip> {
        // A store holds a tile twice, and blocks of cells take an eighth more than their bits.
        let bytes = self.properties.bytes_per_tile / 2 * 9 / 8;
        let slots = self.tiles.occupied_within(Rect::EVERYTHING);
        let mut areas = Vec::from_iter(slots.into_iter().map(|slot| self.tiles.area(slot)));
        sort_by_key(&mut areas, |area| (area.top, area.left));
        let mut groups: Vec<Strip> = Vec::new();
        for area in areas {
            match groups.last_mut().filter(|group| belong_together(**group, area)) {
                Some(group) => *group = Strip { area: group.area.union(area), bytes: group.bytes + bytes },
                None => groups.push(Strip { area, bytes }),
            }
        }
        groups
    }
}
