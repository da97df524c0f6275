//! Finds the rows that changes can reach, creating tiles on the way.
//!
//! A change moves as fast in any direction, so it can reach a square. That square is
//! swept out in two moves, first up and down and then sideways, however many tiles wide it is.

use super::{Bands, ChangedBands, Direction, Directory, Slot};

/// Marks as [`needed`](super::directory::Tile::needed) every row within `reach` cells of a change,
/// and returns the tiles that have any. `edge_width` is that of the store.
pub(super) fn spread(
    tiles: &mut Directory,
    changes: &[(Slot, ChangedBands)],
    reach: i64,
    edge_width: i64,
) -> Vec<Slot> {
    let mut sweep = Sweep { tiles, marked: Vec::with_capacity(changes.len() + 8) };
    for &(slot, changed) in changes {
        // From far enough, a change in the middle of a tile reaches its neighbours too.
        let changed = if reach > edge_width { ChangedBands::across(changed.anywhere) } else { changed };
        sweep.up_and_down(slot, changed, reach);
    }
    let columns = sweep.marked.len();
    for index in 0..columns {
        let slot = sweep.marked[index];
        let reached = sweep.tiles[slot].reached;
        sweep.sideways(slot, Direction::WEST, reached.west, reach);
        sweep.sideways(slot, Direction::EAST, reached.east, reach);
    }
    for &slot in &sweep.marked[..columns] {
        sweep.tiles[slot].reached = ChangedBands::default();
    }
    sweep.marked
}

struct Sweep<'a> {
    tiles: &'a mut Directory,
    marked: Vec<Slot>,
}

impl Sweep<'_> {
    fn up_and_down(&mut self, slot: Slot, changed: ChangedBands, reach: i64) {
        // Going around a torus more than once finds nothing new.
        let reach = reach.min(self.tiles.lattice.extent.height());
        let valid = self.tiles.valid(slot);
        let valid_bands = Bands::covering(valid.top..valid.bottom);
        self.mark_reached(slot, changed.map(|bands| bands.widened(reach) & valid_bands));

        for direction in [Direction::NORTH, Direction::SOUTH] {
            let rows_past_the_tile = |bands: Bands| match direction {
                _ if bands.is_empty() => 0,
                Direction::NORTH => reach - (bands.span().start - valid.top).max(0),
                _ => reach - (valid.bottom - bands.span().end).max(0),
            };
            let mut last = slot;
            let mut rows_crossed = 0;
            while rows_past_the_tile(changed.anywhere) > rows_crossed
                && let Some(next) = self.tiles.get_or_insert_neighbour(last, direction)
            {
                let next_valid = self.tiles.valid(next);
                let reached = changed.map(|bands| {
                    let rows = (rows_past_the_tile(bands) - rows_crossed).min(next_valid.height());
                    match direction {
                        Direction::NORTH => Bands::covering(next_valid.bottom - rows..next_valid.bottom),
                        _ => Bands::covering(next_valid.top..next_valid.top + rows),
                    }
                });
                self.mark_reached(next, reached);
                last = next;
                rows_crossed += next_valid.height();
            }
        }
    }

    fn sideways(&mut self, mut slot: Slot, direction: Direction, mut bands: Bands, mut reach: i64) {
        while !bands.is_empty()
            && reach > 0
            && let Some(next) = self.tiles.get_or_insert_neighbour(slot, direction)
        {
            self.mark_needed(next, bands);
            // The rows that were reached in that tile go on from there by themselves, and further.
            bands = bands.without(self.tiles[next].reached.anywhere);
            if !bands.is_empty() {
                reach -= self.tiles.valid(next).width();
            }
            slot = next;
        }
    }

    fn mark_reached(&mut self, slot: Slot, reached: ChangedBands) {
        self.tiles[slot].reached |= reached;
        self.mark_needed(slot, reached.anywhere);
    }

    fn mark_needed(&mut self, slot: Slot, bands: Bands) {
        let needed = &mut self.tiles[slot].needed;
        if needed.is_empty() && !bands.is_empty() {
            self.marked.push(slot);
        }
        *needed |= bands;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use lifescope_core::grid::{Edges, Rect, Topology};

    use super::*;
    use crate::tiled::{BAND_HEIGHT, Lattice};

    #[test]
    fn exactly_the_rows_within_reach_are_needed() {
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let edges = [Edges::Wrap, Edges::Dead][seed as usize % 2];
            let lattice =
                Lattice::new(Topology::new(random.u64(1..2000), 16 * random.u64(1..200), edges).unwrap(), 112);
            let (extent, reach) = (lattice.extent, 8 * random.i64(1..[8, 200][seed as usize / 2 % 2]));
            let laps = if edges == Edges::Wrap { Rect::new(-1, -1, 3, 3) } else { Rect::new(0, 0, 1, 1) };
            let (mut tiles, mut changes, mut expected) = (Directory::new(lattice), Vec::new(), HashMap::new());
            for _ in 0..random.u8(1..6) {
                let key = random.choice(Vec::from_iter(lattice.keys.points())).unwrap();
                let (valid, corner) = (lattice.valid(key), lattice.area(key).corner());
                let top = random.i64(valid.top..valid.bottom) & !7;
                changes.push((tiles.get_or_insert(key), ChangedBands::across(Bands::covering(top..top + 1))));
                let square = Rect::new(corner.x + valid.left, corner.y + top, valid.width(), BAND_HEIGHT).grown(reach);
                for lap in laps.points() {
                    let square = square.moved(lap.x * extent.width(), lap.y * extent.height());
                    for key in lattice.keys.points() {
                        if let Some(part) = square.intersection(extent).and_then(|inside| lattice.local(key, inside)) {
                            *expected.entry(key).or_default() |= Bands::covering(part.top..part.bottom);
                        }
                    }
                }
            }
            let marked = spread(&mut tiles, &changes, reach, 0);
            let found =
                HashMap::<_, Bands>::from_iter(marked.iter().map(|&slot| (tiles[slot].key, tiles[slot].needed)));
            assert_eq!((found, marked.len()), (expected, tiles.len()), "seed {seed}");
        }
    }
}
