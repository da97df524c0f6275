//! Remembers the populations of branches, in as much memory as the budget has to spare.

use rustc_hash::FxHashMap;

use crate::memory::{MemoryBudget, Reservation};

/// So few summaries are always worth keeping.
const SPARE_SUMMARIES: usize = 1 << 16;
/// A full map doubles, and holds its old and its new table meanwhile. An eighth of each stays empty.
const BYTES_PER_ENTRY_WHILE_GROWING: u64 = 3 * (size_of::<(u32, Summary)>() as u64 + 1) * 8 / 7;

/// What there is to know of a node without looking inside it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub population: u128,
    pub last_row_population: u64,
    /// About this many of its squares of 64×64 cells have a live one.
    pub blocks: f32,
    /// About this many of its squares of 512×512 cells have a live one.
    pub tiles: f32,
}

/// A branch is known here by its number.
pub(super) struct Summaries {
    of_branches: FxHashMap<u32, Summary>,
    /// Most summaries go out of date, so all are dropped once there are more than this.
    most: usize,
    /// A summary that took fewer visits to nodes than this is not kept. It rises when memory is short.
    least_visits: u64,
    memory: Reservation,
}

impl Summaries {
    pub fn new(budget: &MemoryBudget) -> Self {
        Self { of_branches: FxHashMap::default(), most: 0, least_visits: 0, memory: budget.buffer() }
    }

    pub fn get(&self, branch: u32) -> Option<Summary> {
        self.of_branches.get(&branch).copied()
    }

    /// Offers a summary that took this many `visits` to work out.
    pub fn offer(&mut self, branch: u32, summary: Summary, visits: u64) {
        if visits < self.least_visits {
            return;
        }
        let count = self.of_branches.len();
        let is_full = count == self.of_branches.capacity();
        if is_full && !self.memory.resize(count as u64 * BYTES_PER_ENTRY_WHILE_GROWING) {
            self.of_branches.clear();
            self.least_visits = 4 * self.least_visits.max(4);
        }
        self.of_branches.insert(branch, summary);
    }

    /// Drops all if they have become too many, and returns whether it did.
    pub fn drop_if_outgrown(&mut self) -> bool {
        let is_outgrown = self.of_branches.len() >= self.most;
        if is_outgrown {
            self.of_branches.clear();
        }
        is_outgrown
    }

    /// To be called when it holds just the summaries that are up to date.
    pub fn allow_as_many_more(&mut self) {
        self.most = 2 * self.of_branches.len() + SPARE_SUMMARIES;
    }

    pub fn keep_only(&mut self, is_kept: impl Fn(u32) -> bool) {
        self.of_branches.retain(|&branch, _| is_kept(branch));
    }

    /// Drops all, and frees their memory.
    pub fn free(&mut self) {
        self.of_branches = FxHashMap::default();
        self.memory.set(0);
    }
}
