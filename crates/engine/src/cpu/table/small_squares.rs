//! HashLife for the squares that are no larger than a leaf, under a rule table.
//!
//! Circuits step a whole block sooner than its parts could be looked up. A table is far slower, and patterns under
//! tables are made of few different parts. So there it pays to remember successors all the way down.

use std::array::from_fn;
use std::hint::black_box;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use lifescope_core::grid::tree::{Claim, LEAF_SIDE, Table, hash};
use lifescope_core::rule::Lookup;

/// A square of level n is 2^n cells on a side. One of level 1 is its four states. A larger one is the number of the
/// record that has its quarters, and is 0 if it is empty.
pub(super) type SmallSquare = u32;
/// These are the north-west, north-east, south-west and south-east quarter of a square.
pub(super) type Quarters = [SmallSquare; 4];
pub(super) type LeafStates = [[u8; LEAF_SIDE]; LEAF_SIDE];

/// A record is a key, and a word for a note. The note's tag says what it is, so keys of any kind may happen to be equal.
pub(super) type Records = Table<1>;
pub(super) type Key = [u64; KEY_WORDS];
pub(super) const KEY_WORDS: usize = 2;

/// There was no room for another record.
pub(super) struct NoRoom;

/// One thread's access to the records that all share.
pub(super) struct SmallSquares<'a> {
    lookup: &'a Lookup,
    records: &'a Records,
    claim: Claim,
}

impl<'a> SmallSquares<'a> {
    pub fn new(lookup: &'a Lookup, records: &'a Records) -> Self {
        Self { lookup, records, claim: Claim::default() }
    }

    /// Returns the square in the middle of four of `level`, some `generations` later. That is 0 or a power of two, and
    /// at most half of a square's side.
    pub fn step(&mut self, level: u32, four: Quarters, generations: u32) -> Result<SmallSquare, NoRoom> {
        if level == 1 {
            return Ok(step_cells(self.lookup, four, generations));
        }
        let four = four.map(|square| self.quarters(square));
        let mut grid: [[SmallSquare; 4]; 4] = from_fn(|y| from_fn(|x| four[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2]));
        let first_half = generations.min(1 << (level - 2));
        self.step_grid::<3>(&mut grid, level - 1, first_half)?;
        self.step_grid::<2>(&mut grid, level - 1, generations - first_half)?;
        self.join(four_at(&grid, 0, 0))
    }

    /// Replaces each of `SIDE` by `SIDE` squares by the one in the middle of the four that begin with it.
    #[inline(always)]
    fn step_grid<const SIDE: usize>(
        &mut self,
        grid: &mut [[SmallSquare; 4]; 4],
        level: u32,
        generations: u32,
    ) -> Result<(), NoRoom> {
        // Reading a little of each record first lets the processor fetch them all at once.
        let mut fetched = 0;
        for y in 0..SIDE {
            for x in 0..SIDE {
                let hash = hash(&bytemuck::cast::<_, Key>(four_at(grid, x, y)));
                let candidate = self.records.candidate(self.records.first_entry(hash), hash);
                fetched |= self.records.record(candidate, KEY_WORDS)[KEY_WORDS].load(Relaxed);
            }
        }
        black_box(fetched);
        for y in 0..SIDE {
            for x in 0..SIDE {
                grid[y][x] = self.successor(level, four_at(grid, x, y), generations)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn successor(&mut self, level: u32, four: Quarters, generations: u32) -> Result<SmallSquare, NoRoom> {
        if four == [0; 4] {
            return Ok(0);
        }
        // Merely taking the middle is quick, and must not push a real successor out of its record.
        if generations == 0 && level > 1 {
            return self.join(from_fn(|index| self.quarters(four[index])[3 - index]));
        }
        self.noted(bytemuck::cast(four), level << 8 | generations, |squares| squares.step(level, four, generations))
    }

    /// Returns the note that the record of `key` has under `tag`, which is not 0. If it has none, `make` gives it.
    #[inline(always)]
    pub fn noted<E: From<NoRoom>>(
        &mut self,
        key: Key,
        tag: u32,
        make: impl FnOnce(&mut Self) -> Result<u32, E>,
    ) -> Result<u32, E> {
        let note = &self.records.record(self.find_or_add(key)?, KEY_WORDS)[KEY_WORDS];
        let held = note.load(Acquire);
        if (held >> 32) as u32 == tag {
            return Ok(held as u32);
        }
        let made = make(self)?;
        note.store(u64::from(tag) << 32 | u64::from(made), Release);
        Ok(made)
    }

    #[inline(always)]
    fn join(&mut self, quarters: Quarters) -> Result<SmallSquare, NoRoom> {
        if quarters == [0; 4] { Ok(0) } else { self.find_or_add(bytemuck::cast(quarters)) }
    }

    #[inline(always)]
    fn find_or_add(&mut self, key: Key) -> Result<u32, NoRoom> {
        self.records.find_or_add(&key, hash(&key), &mut self.claim).ok_or(NoRoom)
    }

    #[inline(always)]
    fn quarters(&self, square: SmallSquare) -> Quarters {
        let record = self.records.record(square, KEY_WORDS);
        bytemuck::cast([record[0].load(Relaxed), record[1].load(Relaxed)])
    }

    /// Returns the square of `level` whose corner is at `x` and `y`.
    pub fn read(&mut self, states: &LeafStates, level: u32, x: usize, y: usize) -> Result<SmallSquare, NoRoom> {
        if level == 1 {
            return Ok(SmallSquare::from_le_bytes([
                states[y][x],
                states[y][x + 1],
                states[y + 1][x],
                states[y + 1][x + 1],
            ]));
        }
        let half = 1 << (level - 1);
        let mut quarters = [0; 4];
        for (index, quarter) in quarters.iter_mut().enumerate() {
            *quarter = self.read(states, level - 1, x + index % 2 * half, y + index / 2 * half)?;
        }
        self.join(quarters)
    }

    /// Does the reverse of [`read`](Self::read), where `states` are still empty.
    pub fn write(&self, square: SmallSquare, states: &mut LeafStates, level: u32, x: usize, y: usize) {
        if level == 2 {
            let [nw, ne, sw, se] = self.quarters(square);
            for (row, west, east) in
                [(y, nw, ne), (y + 1, nw >> 16, ne >> 16), (y + 2, sw, se), (y + 3, sw >> 16, se >> 16)]
            {
                states[row][x..x + 4].copy_from_slice(&(west & 0xffff | east << 16).to_le_bytes());
            }
            return;
        }
        let half = 1 << (level - 1);
        for (index, quarter) in self.quarters(square).into_iter().enumerate().filter(|&(_, quarter)| quarter != 0) {
            self.write(quarter, states, level - 1, x + index % 2 * half, y + index / 2 * half);
        }
    }
}

impl Drop for SmallSquares<'_> {
    fn drop(&mut self) {
        self.records.release(&self.claim);
    }
}

#[inline(always)]
fn four_at(grid: &[[SmallSquare; 4]; 4], x: usize, y: usize) -> Quarters {
    [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]]
}

/// Returns the middle of 4×4 cells, as it is or one generation later.
fn step_cells(lookup: &Lookup, four: Quarters, generations: u32) -> SmallSquare {
    let state = |x: i64, y: i64| four[(y / 2 * 2 + x / 2) as usize].to_le_bytes()[(y % 2 * 2 + x % 2) as usize];
    let next = |(x, y)| if generations == 0 { state(x, y) } else { lookup.next_state(|dx, dy| state(x + dx, y + dy)) };
    SmallSquare::from_le_bytes([(1, 1), (2, 1), (1, 2), (2, 2)].map(next))
}
