//! Paints cells and fills soups into the tiles.

use std::collections::{BTreeMap, VecDeque};

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Bits, Cells, Point, Rect, Soup};
use lifescope_core::platform::threads::yield_now;
use lifescope_core::sorting::sort_by_key;

use super::{Bands, Job, Store, Tiled};
use crate::{Ink, Pending};

/// The parts of an edit that the store is still working on.
struct Edits {
    in_flight: VecDeque<Pending<()>>,
    queue_length: usize,
}

impl Edits {
    /// Waits for the oldest part only if there are enough later ones to keep the store busy.
    async fn push(&mut self, part: Pending<()>) -> Result<()> {
        self.in_flight.push_back(part);
        if self.in_flight.len() > self.queue_length
            && let Some(oldest) = self.in_flight.pop_front()
        {
            oldest.await?;
        }
        Ok(())
    }

    async fn finish(self) -> Result<()> {
        for part in self.in_flight {
            part.await?;
        }
        Ok(())
    }
}

impl<S: Store> Tiled<S> {
    pub(super) async fn paint_cells(&mut self, cells: &Cells, ink: Ink) -> Result<()> {
        let mut edits = self.begin_edit().await?;
        // The keys are in reading order, which gives neighbours neighbouring slots.
        let mut parts: BTreeMap<(i64, i64), Bands> = BTreeMap::new();
        let blocks = cells.positions().bitmaps().filter_map(|block| block.bounds());
        for (key, bands) in blocks.flat_map(|area| self.parts(area)) {
            if ink == Ink::Live || self.tiles.get(key).is_some() {
                *parts.entry((key.y, key.x)).or_default() |= bands;
            }
        }
        let jobs = self.claim(parts.into_iter().map(|((y, x), bands)| (Point { x, y }, bands))).await?;
        for plane in 0..self.properties.planes {
            if ink == Ink::Dead || self.properties.planes > 1 {
                self.paint_plane(&mut edits, &jobs, plane, cells.positions(), Ink::Dead).await?;
            }
            if ink == Ink::Live {
                self.paint_plane(&mut edits, &jobs, plane, &cells.plane(plane), Ink::Live).await?;
            }
        }
        edits.finish().await
    }

    pub(super) async fn fill_soup(&mut self, soup: &Soup, on_progress: ProgressFn<'_>) -> Result<()> {
        let mut edits = self.begin_edit().await?;
        self.reserve_for(soup.area()).await?;
        let parts = Vec::from_iter(self.parts(soup.area()));
        let chunk_length = self.tiles_per_transfer().max(self.properties.parallel_jobs);
        for (index, chunk) in parts.chunks(chunk_length).enumerate() {
            on_progress((index * chunk_length) as f64 / parts.len() as f64)?;
            let jobs = self.claim(chunk.iter().copied()).await?;
            let slots = Vec::from_iter(jobs.iter().map(|job| job.slot));
            for plane in 0..self.properties.planes {
                let bits = if plane == 0 { *soup } else { soup.emptied() };
                edits.push(self.store.fill(&self.tiles, &slots, plane, &bits)).await?;
            }
        }
        edits.finish().await
    }

    async fn begin_edit(&mut self) -> Result<Edits> {
        // Outcomes that arrived after the edit would take it off the record.
        self.finish_batches().await?;
        self.abandon_round();
        self.sides_show_activity = false;
        Ok(Edits { in_flight: VecDeque::new(), queue_length: self.properties.queue_length() })
    }

    /// Each tile that `area` touches, with the rows that it covers there.
    fn parts(&self, area: Rect) -> impl Iterator<Item = (Point, Bands)> + use<S> {
        let lattice = self.tiles.lattice;
        let keys = lattice.keys_touching(area).into_iter().flat_map(Rect::points);
        keys.filter_map(move |key| lattice.local(key, area).map(|part| (key, Bands::covering(part.top..part.bottom))))
    }

    /// Creates the tiles of an edit, puts its rows on record as changed, and returns them in order of slot.
    async fn claim(&mut self, parts: impl Iterator<Item = (Point, Bands)>) -> Result<Vec<Job>> {
        let mut jobs = Vec::from_iter(parts.map(|(key, bands)| Job { slot: self.tiles.get_or_insert(key), bands }));
        sort_by_key(&mut jobs, |job| job.slot);
        if let Err(error) = self.make_room().await {
            let slots_left = self.tiles.slots_used();
            for job in jobs.iter().filter(|job| (job.slot as usize) < slots_left) {
                self.tiles.remove_if_unused(job.slot);
            }
            return Err(error);
        }
        for &job in &jobs {
            self.schedule.note_edit(&mut self.tiles, job);
        }
        self.censuses.forget(&jobs);
        Ok(jobs)
    }

    async fn paint_plane(
        &mut self,
        edits: &mut Edits,
        jobs: &[Job],
        plane: usize,
        cells: &Bits,
        ink: Ink,
    ) -> Result<()> {
        let words_per_tile = self.properties.words_per_tile();
        for jobs in jobs.chunks(self.tiles_per_transfer()) {
            yield_now();
            let slots = Vec::from_iter(jobs.iter().map(|job| job.slot));
            let mut bitmaps = vec![0; slots.len() * words_per_tile];
            for (&slot, words) in slots.iter().zip(bitmaps.chunks_mut(words_per_tile)) {
                cells.copy_to(self.tiles.area(slot), self.properties.words_per_row(), words);
            }
            edits.push(self.store.paint(&slots, plane, &bitmaps, ink)).await?;
        }
        Ok(())
    }
}
