//! Decides which rows must be stepped and which may sleep.
//!
//! If nothing within n cells of a cell changed in the last pass, the cell cannot change in the
//! next n generations, and both sides of the store already hold its future. So a round wakes what
//! lies within reach of a change, creating tiles as needed, and steps no further than that reach.

use std::ops::Range;

use super::{BAND_HEIGHT, Bands, Change, Directory, Job, Outcome, Shape, Slot, VOID};

/// The most times that a round extends its reach.
const MAX_SPREADS: u64 = 16;

#[derive(Default)]
pub(super) struct Schedule {
    /// Tiles that have changed, or have been awake and may now be empty. May hold repeats.
    restless: Vec<Slot>,
    awake: Vec<Slot>,
    awake_bands: u64,
}

impl Schedule {
    /// Notes that rows may have changed in any way.
    pub fn disturb(&mut self, tiles: &mut Directory, slot: Slot, bands: Bands) {
        let tile = &mut tiles[slot];
        if tile.change.anywhere.is_empty() {
            self.restless.push(slot);
        }
        tile.change |= Change::across(bands);
        tile.occupied |= bands;
        tile.census = None;
    }

    /// For when what held for the last pass says nothing of the next.
    pub fn disturb_all(&mut self, tiles: &mut Directory) {
        self.restless = tiles.slots().collect();
        for &slot in &self.restless {
            let tile = &mut tiles[slot];
            tile.change |= Change::across(tile.occupied);
        }
    }

    /// The jobs of the next round, and for how many generations they are enough, which is no more
    /// than needed for `wanted`. May create tiles that the store has yet to make room for.
    pub fn plan(&mut self, tiles: &mut Directory, shape: &Shape, wanted: u64) -> (Vec<Job>, u64) {
        self.restless.sort_unstable();
        self.restless.dedup();
        let mut sources: Vec<_> = self.restless.iter().map(|&slot| (slot, tiles[slot].change)).collect();
        let (reach, mut horizon) = (shape.reach as u64, 0);
        let longest = wanted.min(MAX_SPREADS * reach);
        loop {
            for &(slot, change) in &sources {
                self.spread(tiles, slot, change, shape.reach);
            }
            horizon += reach;
            if u128::from(self.awake_bands) == all_bands(tiles) {
                horizon = MAX_SPREADS * reach;
            }
            let work = self.awake_bands * (BAND_HEIGHT * shape.tile_width) as u64 * horizon;
            if horizon >= longest || work >= shape.worthwhile_round {
                break;
            }
            sources = self.awake.iter().map(|&slot| (slot, Change::across(tiles[slot].awake))).collect();
        }

        self.restless.retain(|&slot| {
            if tiles[slot].awake.is_empty() && tiles[slot].occupied.is_empty() {
                tiles.remove(slot);
            }
            tiles.exists(slot) && !tiles[slot].change.anywhere.is_empty()
        });
        self.awake.sort_unstable();
        self.awake_bands = 0;
        let jobs = self.awake.drain(..).map(|slot| Job { slot, bands: std::mem::take(&mut tiles[slot].awake) });
        (jobs.collect(), horizon)
    }

    /// Takes in what a finished round found.
    pub fn settle(&mut self, tiles: &mut Directory, jobs: &[Job], outcomes: &[Outcome]) {
        for (job, outcome) in jobs.iter().zip(outcomes) {
            let tile = &mut tiles[job.slot];
            tile.change = outcome.change;
            tile.occupied = tile.occupied.without(job.bands) | outcome.occupied | outcome.change.anywhere;
        }
        self.restless = jobs.iter().map(|job| job.slot).collect();
    }

    /// Has these tiles looked at by the next plan, which frees them if they are empty.
    pub fn review(&mut self, slots: impl Iterator<Item = Slot>) {
        self.restless.extend(slots);
    }

    fn spread(&mut self, tiles: &mut Directory, slot: Slot, change: Change, reach: i64) {
        let valid = tiles.valid(slot);
        for (column, bands) in [change.west, change.anywhere, change.east].into_iter().enumerate() {
            if bands.is_empty() {
                continue;
            }
            self.wake(tiles, slot, (1, column), |_| bands.widened(reach));
            let rows = bands.span();
            let above = reach - (rows.start - valid.top).max(0);
            if above > 0 {
                self.wake(tiles, slot, (0, column), |rows| Bands::covering(rows.end - above..rows.end));
            }
            let below = reach - (valid.bottom - rows.end).max(0);
            if below > 0 {
                self.wake(tiles, slot, (2, column), |rows| Bands::covering(rows.start..rows.start + below));
            }
        }
    }

    /// Wakes a neighbour of `slot`. `bands` picks among that neighbour's valid rows.
    fn wake(
        &mut self,
        tiles: &mut Directory,
        slot: Slot,
        (row, column): (usize, usize),
        bands: impl Fn(Range<i64>) -> Bands,
    ) {
        let mut neighbour = tiles[slot].around[row][column];
        if neighbour == VOID {
            let Some(key) = tiles.lattice.neighbour(tiles[slot].key, column as i64 - 1, row as i64 - 1) else { return };
            neighbour = tiles.get_or_insert(key);
        }
        let valid = tiles.valid(neighbour);
        let rows = valid.top..valid.bottom;
        let awake = &mut tiles[neighbour].awake;
        if awake.is_empty() {
            self.awake.push(neighbour);
        }
        let added = (bands(rows.clone()) & Bands::covering(rows)).without(*awake);
        self.awake_bands += added.count();
        *awake |= added;
    }
}

/// The number of bands in the whole universe.
fn all_bands(tiles: &Directory) -> u128 {
    tiles.lattice.keys.width() as u128 * tiles.lattice.extent.in_units_of(1, BAND_HEIGHT).height() as u128
}
