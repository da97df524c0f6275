//! Decides which rows must be stepped and which may sleep.
//!
//! If nothing within n cells of a cell changed in a pass, the cell cannot change before a change
//! can have spread that far, and both sides of the store already hold its future.
//! So the list of jobs holds what
//! lies within reach of the changes on record, and is stepped no further than that reach.
//!
//! The record may be old, since a card runs ahead of what the host has heard. An older record only
//! means a longer reach, and waking too much is slower but never wrong.

use std::sync::Arc;

use super::spread::spread;
use super::{BAND_HEIGHT, Bands, ChangedBands, Directory, Job, Outcome, Properties, Slot, TILE_HEIGHT};

/// When all but one part in this many of a grid is awake, sleeping costs more than it saves.
const NEARLY_ALL: u128 = 8;
/// On a card, a list is kept until one part in this many of it could sleep.
const NEARLY_THE_SAME: u64 = 16;

/// The rows to step, which are also marked [`awake`](super::directory::Tile::awake) in their tiles.
#[derive(Default)]
pub(super) struct JobList {
    /// The jobs are in order of slot. A new list is a new allocation.
    pub jobs: Arc<[Job]>,
    /// The cells that one pass updates.
    pub cells: u64,
    /// Whether it is the whole of a bounded grid, and so is enough for any number of generations.
    pub is_everything: bool,
    bands: u64,
}

#[derive(Default)]
pub(super) struct Schedule {
    pub list: JobList,
    /// What the last compared pass changed, and what has been edited since. A tile may be listed twice.
    changes: Vec<(Slot, ChangedBands)>,
    /// The bands that the last compared pass changed, unless a plan has seen them already.
    newly_changed_bands: Option<u64>,
}

impl Schedule {
    /// Notes that rows may have been changed in any way.
    pub fn note_edit(&mut self, tiles: &mut Directory, edit: Job) {
        tiles[edit.slot].occupied |= edit.bands;
        self.changes.push((edit.slot, ChangedBands::across(edit.bands)));
    }

    /// Replaces the record with the outcomes of a compared pass over `jobs`.
    pub fn note_outcomes(&mut self, tiles: &mut Directory, jobs: &[Job], outcomes: &[Outcome]) {
        self.changes.clear();
        let mut changed_bands = 0;
        for (job, outcome) in jobs.iter().zip(outcomes) {
            // A row that has just become empty still has its old cells on the other side.
            let occupied = outcome.occupied | outcome.changed.anywhere;
            let tile = &mut tiles[job.slot];
            tile.occupied = tile.occupied.without(job.bands) | occupied;
            if !outcome.changed.anywhere.is_empty() {
                self.changes.push((job.slot, outcome.changed));
                changed_bands += outcome.changed.anywhere.count();
            }
        }
        self.newly_changed_bands = Some(changed_bands);
    }

    /// Whether the whole grid is awake, and it is plain without spreading the changes that it must stay so.
    pub fn stays_awake(&self, reach: i64) -> bool {
        // A change wakes at least the rows of its own tile that are within reach.
        let bands_woken = self.changes.len() as u64 * (reach.min(TILE_HEIGHT) / BAND_HEIGHT) as u64;
        let is_busy = |changed: u64| is_nearly_all(changed.max(bands_woken), self.list.bands.into());
        self.list.is_everything && self.newly_changed_bands.is_none_or(is_busy)
    }

    /// Wakes what lies within `reach` of a change. May create tiles that the store has no room for yet.
    pub fn wake_near_changes(&mut self, tiles: &mut Directory, store: &Properties, reach: i64) {
        let needed = spread(tiles, &self.changes, reach, store.edge_width);
        self.adopt(tiles, store, needed);
    }

    /// The same for every occupied row, for when what one pass changed says nothing of the next.
    pub fn wake_near_cells(&mut self, tiles: &mut Directory, store: &Properties, reach: i64) {
        let occupied = tiles.slots().filter(|&slot| !tiles[slot].occupied.is_empty());
        let changes = Vec::from_iter(occupied.map(|slot| (slot, ChangedBands::across(tiles[slot].occupied))));
        let needed = spread(tiles, &changes, reach, store.edge_width);
        self.adopt(tiles, store, needed);
    }

    /// Wakes the whole of a bounded grid.
    pub fn wake_everything(&mut self, tiles: &mut Directory) {
        if self.list.is_everything {
            return;
        }
        if tiles.len() as u128 != tiles.lattice.keys.area() {
            for key in tiles.lattice.keys.points() {
                tiles.get_or_insert(key);
            }
        }
        let whole_tile = |slot: Slot| {
            let valid = tiles.valid(slot);
            Job { slot, bands: Bands::covering(valid.top..valid.bottom) }
        };
        let jobs = tiles.slots().map(whole_tile).collect();
        self.replace_list(tiles, jobs);
    }

    /// Drops the jobs of tiles that have been taken out again for lack of room.
    pub fn drop_missing_tiles(&mut self, tiles: &mut Directory) {
        let remaining = self.list.jobs.iter().filter(|job| (job.slot as usize) < tiles.slots_used());
        self.list.jobs = remaining.copied().collect();
        self.replace_list(tiles, self.list.jobs.clone());
    }

    /// Makes the rows marked as needed the list, unless the present one will do, and clears the marks.
    fn adopt(&mut self, tiles: &mut Directory, store: &Properties, mut needed: Vec<Slot>) {
        self.newly_changed_bands = None;
        let mut needed_bands = 0;
        let mut is_covered = true;
        for &slot in &needed {
            let tile = &tiles[slot];
            needed_bands += tile.needed.count();
            is_covered &= tile.needed.without(tile.awake).is_empty();
        }
        let spare_bands = if store.works_beside_host { self.list.bands / NEARLY_THE_SAME } else { 0 };
        let is_good_enough = is_covered && needed_bands + spare_bands >= self.list.bands;

        if is_nearly_all(needed_bands, all_bands(tiles)) {
            self.wake_everything(tiles);
        } else if !is_good_enough {
            needed.sort_unstable();
            let jobs = needed.iter().map(|&slot| Job { slot, bands: tiles[slot].needed }).collect();
            self.replace_list(tiles, jobs);
        }
        for slot in needed {
            tiles[slot].needed = Bands::NONE;
        }
    }

    /// Also frees the empty tiles that fall asleep.
    fn replace_list(&mut self, tiles: &mut Directory, jobs: Arc<[Job]>) {
        let old = std::mem::replace(&mut self.list, JobList { jobs, ..JobList::default() });
        for job in old.jobs.iter() {
            tiles[job.slot].awake = Bands::NONE;
        }
        let list = &mut self.list;
        for job in list.jobs.iter() {
            tiles[job.slot].awake = job.bands;
            list.bands += job.bands.count();
            list.cells += cells_in(tiles, job);
        }
        list.is_everything = u128::from(list.bands) == all_bands(tiles);
        for job in old.jobs.iter() {
            tiles.remove_if_unused(job.slot);
        }
    }
}

fn cells_in(tiles: &Directory, job: &Job) -> u64 {
    let valid = tiles.valid(job.slot);
    let rows: i64 = job.bands.runs().map(|rows| rows.end.min(valid.bottom) - rows.start.max(valid.top)).sum();
    (valid.width() * rows) as u64
}

fn is_nearly_all(bands: u64, all: u128) -> bool {
    u128::from(bands) >= all - all / NEARLY_ALL
}

/// The number of bands in the whole universe.
fn all_bands(tiles: &Directory) -> u128 {
    tiles.lattice.keys.width() as u128 * tiles.lattice.extent.in_units_of(1, BAND_HEIGHT).height() as u128
}
