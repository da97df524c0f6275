//! Cells as a byte each, of which only those near a change are looked up in the rule.
//!
//! Under most tables little happens at a time: a signal runs down a wire, or an ant walks over still ground.

use std::array::from_fn;
use std::ops::Range;

use lifescope_core::grid::{Rect, bit_span, deinterleave, interleave, set_bits};
use lifescope_core::rule::{DecisionTree, Lookup, LookupMethod};

use super::known_cases::KnownCases;

pub(super) const MAX_PLANES: usize = 8;

/// Each word holds one bit of the states of 64 cells.
pub(super) type Planes = [u64; MAX_PLANES];

/// A sheet is as wide as a row of a tile with its halo.
const WORDS: usize = 8;
const WIDTH: usize = 64 * WORDS;

/// The sets of cells in a sheet have a bit for each cell.
#[derive(Default)]
pub(super) struct Sheet {
    states: Vec<u8>,
    /// Only these cells and their neighbours can change in the next generation.
    stirred: Vec<[u64; WORDS]>,
    /// All stirred cells lie in these rows.
    stirred_rows: Range<usize>,
    /// The other cells are empty, under a rule that has no births.
    changeable: Vec<[u64; WORDS]>,
    has_row_changed: Vec<bool>,
    /// These are the indices of the cells being looked up.
    candidates: Vec<u32>,
    /// These are the index and the new state of each cell that changes.
    changes: Vec<(u32, u8)>,
}

impl Sheet {
    pub fn clear(&mut self) {
        self.states.clear();
        self.stirred.clear();
        self.stirred_rows = 0..0;
        self.changeable.clear();
        self.has_row_changed.clear();
    }

    /// Adds a row at the bottom, which is given as each bit of its states.
    #[inline(always)]
    pub fn push_row(&mut self, lookup: &Lookup, planes: &[[u64; WORDS]]) {
        let mut stirred = [0; WORDS];
        let mut changeable = [if lookup.has_births() { u64::MAX } else { 0 }; WORDS];
        for word in 0..WORDS {
            let bits: Planes = from_fn(|plane| planes.get(plane).map_or(0, |words| words[word]));
            let occupied = bits.iter().fold(0, |cells, plane| cells | plane);
            if occupied == 0 {
                self.states.extend_from_slice(&[0; 64]);
                continue;
            }
            // Eight bits of 64 cells become the bytes of those cells by the same transposition as a row's words.
            self.states.extend_from_slice(bytemuck::cast_slice(&deinterleave(bits)));
            stirred[word] = !quiet_cells(lookup, &bits[..planes.len()]);
            changeable[word] |= occupied;
        }
        if stirred != [0; WORDS] {
            let y = self.stirred.len();
            self.stirred_rows = if self.stirred_rows.is_empty() { y } else { self.stirred_rows.start }..y + 1;
        }
        self.stirred.push(stirred);
        self.changeable.push(changeable);
        self.has_row_changed.push(false);
    }

    /// Steps the `wanted` cells, which have a margin on the sheet as wide as there are `generations`.
    #[inline(always)]
    pub fn step(&mut self, lookup: &Lookup, known: &KnownCases, generations: i64, wanted: Rect, within_walls: Rect) {
        for remaining in (0..generations).rev() {
            // No other cell can reach the wanted ones in time.
            let Some(window) = wanted.grown(remaining).intersection(within_walls) else { return };
            self.list_candidates(lookup.has_corners(), window);
            if lookup.has_corners() {
                self.look_up::<9>(lookup, known);
            } else {
                self.look_up::<5>(lookup, known);
            }
            if self.changes.is_empty() {
                return;
            }
            self.apply_changes();
        }
    }

    /// Tells whether any cell of a row has changed since the row was added.
    pub fn has_changed(&self, y: usize) -> bool {
        self.has_row_changed[y]
    }

    /// Returns the 64 cells from (x, y) on.
    #[inline(always)]
    pub fn planes_at(&self, x: usize, y: usize) -> Planes {
        let states: Planes = bytemuck::pod_read_unaligned(&self.states[y * WIDTH + x..][..64]);
        if states.iter().fold(0, |all, bytes| all | bytes) == 0 { states } else { interleave(states) }
    }

    /// Lists the cells in `window` that are stirred or have a stirred neighbour, in order.
    #[inline(always)]
    fn list_candidates(&mut self, has_corners: bool, window: Rect) {
        self.candidates.clear();
        let columns: [u64; WORDS] =
            from_fn(|word| bit_span(window.left - 64 * word as i64, window.right - 64 * word as i64));
        let top = self.stirred_rows.start.saturating_sub(1).max(window.top as usize);
        let bottom = (self.stirred_rows.end + 1).min(window.bottom as usize);
        for y in top..bottom {
            let [above, level, below] = [self.stirred[y - 1], self.stirred[y], self.stirred[y + 1]];
            let upright: [u64; WORDS] = from_fn(|word| above[word] | level[word] | below[word]);
            if upright.iter().fold(0, |all, cells| all | cells) == 0 {
                continue;
            }
            let beside = beside(if has_corners { &upright } else { &level });
            for word in 0..WORDS {
                let first = y * WIDTH + 64 * word;
                for bit in set_bits((upright[word] | beside[word]) & columns[word] & self.changeable[y][word]) {
                    self.candidates.push(first as u32 + bit as u32);
                }
            }
        }
    }

    #[inline(always)]
    fn look_up<const INPUTS: usize>(&mut self, lookup: &Lookup, known: &KnownCases) {
        let offsets: [isize; INPUTS] = from_fn(|input| {
            let (dx, dy) = lookup.inputs()[input];
            dy as isize * WIDTH as isize + dx as isize
        });
        match lookup.method() {
            LookupMethod::Tree(DecisionTree { entries, root }) => self.list_changes(offsets, |states| {
                states.iter().fold(*root, |entry, &state| entries[entry as usize + usize::from(state)]) as u8
            }),
            LookupMethod::Masks(masks) => self.list_changes(offsets, |states| known.next_state(masks, states)),
        }
    }

    /// This loop has no branch that depends on a state, so the processor walks a tree for several cells at once.
    #[inline(always)]
    fn list_changes<const INPUTS: usize>(&mut self, offsets: [isize; INPUTS], next_state: impl Fn([u8; INPUTS]) -> u8) {
        let states = &self.states[..];
        self.changes.resize(self.candidates.len(), (0, 0));
        let changes = &mut self.changes[..];
        let mut count = 0;
        for &cell in &self.candidates {
            let mut around = [0; INPUTS];
            for (state, offset) in around.iter_mut().zip(offsets) {
                *state = states[(cell as usize).wrapping_add_signed(offset)];
            }
            let next = next_state(around);
            changes[count] = (cell, next);
            count += usize::from(next != states[cell as usize]);
        }
        self.changes.truncate(count);
    }

    #[inline(always)]
    fn apply_changes(&mut self) {
        self.stirred[self.stirred_rows.clone()].fill([0; WORDS]);
        let stirred = self.stirred.as_flattened_mut();
        for &(cell, state) in &self.changes {
            let cell = cell as usize;
            self.states[cell] = state;
            stirred[cell / 64] |= 1 << (cell % 64);
            self.has_row_changed[cell / WIDTH] = true;
        }
        let row_of = |change: usize| self.changes[change].0 as usize / WIDTH;
        self.stirred_rows = row_of(0)..row_of(self.changes.len() - 1) + 1;
    }
}

/// Returns the cells that are in one of the rule's quiet states.
#[inline(always)]
fn quiet_cells(lookup: &Lookup, planes: &[u64]) -> u64 {
    let mut quiet = 0;
    for block in lookup.quiet_states() {
        let mut in_block = u64::MAX;
        for (bit, &plane) in planes.iter().enumerate().skip(block.free_bits as usize) {
            in_block &= if block.first >> bit & 1 == 1 { plane } else { !plane };
        }
        quiet |= in_block;
    }
    quiet
}

/// Returns the cells to the left and to the right of these.
#[inline(always)]
fn beside(cells: &[u64; WORDS]) -> [u64; WORDS] {
    from_fn(|word| {
        let from_west = if word > 0 { cells[word - 1] >> 63 } else { 0 };
        let from_east = if word + 1 < WORDS { cells[word + 1] << 63 } else { 0 };
        cells[word] << 1 | from_west | cells[word] >> 1 | from_east
    })
}
