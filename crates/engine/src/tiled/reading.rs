//! Reads the tiles out: as cells, as a picture, as a digest, or to find what is active.

use std::collections::VecDeque;

use lifescope_core::error::Result;
use lifescope_core::grid::{Bitmap, Bits, Cells, Frame, Picture, Point, Rect, Tally};
use lifescope_core::platform::threads::yield_now;

use super::{DigestPart, Reading, Slot, Store, TILE_HEIGHT, Tiled, VOID};
use crate::{Layer, Pending};

/// The digest is asked for this many tiles at a time, which keeps each submission short.
const TILES_PER_DIGEST: usize = 1 << 13;

/// The bitmaps of some tiles, on their way from the store.
struct Transfer {
    corners: Vec<Point>,
    words_per_row: usize,
    words: Pending<Vec<u64>>,
}

impl Transfer {
    async fn collect(self, visit: &mut impl FnMut(Bitmap)) -> Result<()> {
        let words = self.words.await?;
        let words_per_row = self.words_per_row;
        for (corner, words) in self.corners.into_iter().zip(words.chunks(words_per_row * TILE_HEIGHT as usize)) {
            visit(Bitmap { corner, words_per_row, words });
        }
        Ok(())
    }
}

impl<S: Store> Tiled<S> {
    pub(super) async fn read_cells(&mut self, area: Rect) -> Result<Cells> {
        let slots = self.tiles.occupied_within(area);
        let mut planes = vec![Bits::default(); self.properties.planes];
        for (index, plane) in planes.iter_mut().enumerate() {
            self.visit_bitmaps(&slots, Reading::Plane(index), |bitmap| plane.insert_bitmap(bitmap, area)).await?;
        }
        Ok(Cells::from_planes(planes))
    }

    pub(super) async fn ask_for_picture(&mut self, frame: Frame, layer: Layer) -> Result<Pending<Picture>> {
        // In the middle of a pass, the other side is partly ahead and partly behind, which would show as a seam.
        if layer == Layer::Activity && (!self.sides_show_activity || self.next_job > 0) {
            self.look_ahead(false).await?;
        }
        let slots = self.tiles.occupied_within(frame.cells());
        if !slots.is_empty()
            && let Some(counts) = self.store.count_samples(&self.tiles, &slots, frame, layer)
        {
            return Ok(Box::pin(async move { Ok(Tally { frame, counts: counts.await? }.finish()) }));
        }
        let mut tally = Tally::new(frame);
        let last_transfers = self.start_visit(&slots, Reading::Layer(layer), &mut |bitmap| tally.add(bitmap)).await?;
        Ok(Box::pin(async move {
            for transfer in last_transfers {
                transfer.collect(&mut |bitmap| tally.add(bitmap)).await?;
            }
            Ok(tally.finish())
        }))
    }

    pub(super) async fn add_up_digest(&mut self) -> Result<u64> {
        let slots = self.tiles.occupied_within(Rect::EVERYTHING);
        let parts = Vec::from_iter(slots.into_iter().map(|slot| self.digest_part(slot)));
        let sums = Vec::from_iter(parts.chunks(TILES_PER_DIGEST).map(|parts| self.store.digest(&self.tiles, parts)));
        let mut digest: u64 = 0;
        for sum in sums {
            digest = digest.wrapping_add(sum.await?);
        }
        Ok(digest)
    }

    /// A word that straddles two tiles belongs to the western one, unless that is empty.
    fn digest_part(&self, slot: Slot) -> DigestPart {
        let tile = &self.tiles[slot];
        let rim = self.tiles.lattice.rim(tile.key);
        let [west, _, east] = tile.around[1];
        let has_cells_to_the_west = !rim.west && !self.tiles[west].maybe_occupied().is_empty();
        let left = self.tiles.area(slot).left;
        let offset = if has_cells_to_the_west { (-left).rem_euclid(64) } else { -left.rem_euclid(64) };
        DigestPart { slot, offset, east: if rim.east { VOID } else { east } }
    }

    pub(super) async fn find_activity(&mut self, after: Option<Point>) -> Result<Option<Rect>> {
        let outcomes = self.look_ahead(true).await?;
        let jobs = self.schedule.list.jobs.iter().zip(outcomes);
        let active = jobs.filter(|(_, outcome)| !outcome.changed.anywhere.is_empty()).map(|(job, _)| job.slot);
        let last_visited = after.and_then(|cell| self.tiles.lattice.keys_touching(Rect::new(cell.x, cell.y, 1, 1)));
        let next = active.min_by_key(|&slot| {
            let Point { x, y } = self.tiles[slot].key;
            let has_been_visited = last_visited.is_some_and(|last| (y, x) <= (last.top, last.left));
            (has_been_visited, y, x)
        });
        let mut found = None;
        self.visit_bitmaps(next.as_slice(), Reading::Layer(Layer::Activity), |bitmap| found = bitmap.bounds()).await?;
        Ok(found)
    }

    async fn visit_bitmaps(&mut self, slots: &[Slot], reading: Reading, mut visit: impl FnMut(Bitmap)) -> Result<()> {
        for transfer in self.start_visit(slots, reading, &mut visit).await? {
            transfer.collect(&mut visit).await?;
        }
        Ok(())
    }

    /// Visits the bitmaps of the first tiles, and returns the last few transfers uncollected.
    async fn start_visit(
        &mut self,
        slots: &[Slot],
        reading: Reading,
        visit: &mut impl FnMut(Bitmap),
    ) -> Result<VecDeque<Transfer>> {
        let mut transfers = VecDeque::new();
        for slots in slots.chunks(self.tiles_per_transfer()) {
            yield_now();
            transfers.push_back(Transfer {
                corners: slots.iter().map(|&slot| self.tiles.area(slot).corner()).collect(),
                words_per_row: self.properties.words_per_row(),
                words: self.store.read(slots, reading),
            });
            if transfers.len() > self.properties.queue_length()
                && let Some(oldest) = transfers.pop_front()
            {
                oldest.collect(visit).await?;
            }
        }
        Ok(transfers)
    }
}
