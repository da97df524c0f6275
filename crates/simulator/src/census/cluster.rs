//! Lifts the connected parts out of an envelope, one at a time.

use lifescope_core::grid::{Point, Rect};

use super::patch::Patch;
use super::stepper::Stepper;

/// Some cells of one word of a patch.
#[derive(Clone, Copy)]
struct Word {
    row: usize,
    column: usize,
    cells: u64,
}

/// Holds the part of an envelope that was lifted last. Any patch that it is used with has that envelope's area.
#[derive(Default)]
pub(super) struct Cluster {
    words: Vec<Word>,
}

impl Cluster {
    /// Takes a cell out of `envelope`, with everything that is linked to it.
    pub fn lift(&mut self, envelope: &mut Patch, cell: Point, stepper: &Stepper) {
        let x = (cell.x - envelope.corner.x) as usize;
        let start = Word { row: (cell.y - envelope.corner.y) as usize, column: x / 64, cells: 1 << (x % 64) };
        // With a distance that the compiler knows, the loops are unrolled.
        match stepper.linking_distance() {
            2 => self.flood(envelope, start, 2, stepper.links_corners),
            distance => self.flood(envelope, start, distance as usize, true),
        }
    }

    #[inline(always)]
    fn flood(&mut self, envelope: &mut Patch, start: Word, distance: usize, links_corners: bool) {
        let columns = envelope.words_per_row;
        self.words.clear();
        self.take(envelope, start);
        let mut next = 0;
        while let Some(&Word { row, column, cells }) = self.words.get(next) {
            next += 1;
            // The word lies in the middle of these bits, with half of each neighbour beside it.
            let widened = |cells: u128| cells | cells << 1 | cells >> 1;
            let narrow = (1..distance).fold(u128::from(cells) << 32, |cells, _| widened(cells));
            let wide = widened(narrow);
            for step in 0..=2 * distance {
                let Some(row) = (row + step).checked_sub(distance) else { continue };
                let is_outermost = step == 0 || step == 2 * distance;
                let linked = if is_outermost && !links_corners { narrow } else { wide };
                self.take(envelope, Word { row, column, cells: (linked >> 32) as u64 });
                if linked as u32 != 0 && column > 0 {
                    self.take(envelope, Word { row, column: column - 1, cells: (linked as u64) << 32 });
                }
                if linked >> 96 != 0 && column + 1 < columns {
                    self.take(envelope, Word { row, column: column + 1, cells: (linked >> 96) as u64 });
                }
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, envelope: &mut Patch, wanted: Word) {
        let Some(word) = envelope.words.get_mut(wanted.row * envelope.words_per_row + wanted.column) else { return };
        let cells = *word & wanted.cells;
        if cells != 0 {
            *word ^= cells;
            self.words.push(Word { cells, ..wanted });
        }
    }

    /// Returns the smallest rectangle around all of the cluster.
    #[inline]
    pub fn extent(&self, envelope: &Patch) -> Rect {
        bounds_of(self.words.iter().map(|word| (envelope.start_of(word.row, word.column), word.cells)))
    }

    /// Makes `shape` the smallest patch around the cluster's cells in `live`, and returns their bounds.
    #[inline]
    pub fn copy_out(&self, live: &Patch, shape: &mut Patch) -> Rect {
        let bounds = bounds_of(self.words_in(live));
        shape.reset_to(bounds);
        for (start, cells) in self.words_in(live) {
            shape.add_word(start, cells);
        }
        bounds
    }

    #[inline]
    pub fn erase_from(&self, live: &mut Patch) {
        for word in &self.words {
            live.words[word.row * live.words_per_row + word.column] &= !word.cells;
        }
    }

    pub fn has_cells_in(&self, patch: &Patch) -> bool {
        self.words_in(patch).next().is_some()
    }

    pub fn is_the_same_in(&self, first: &Patch, second: &Patch) -> bool {
        self.words_in(first).eq(self.words_in(second))
    }

    #[inline(always)]
    fn words_in(&self, live: &Patch) -> impl Iterator<Item = (Point, u64)> {
        self.words.iter().filter_map(|word| {
            let cells = word.cells & live.words[word.row * live.words_per_row + word.column];
            (cells != 0).then(|| (live.start_of(word.row, word.column), cells))
        })
    }
}

/// There is a word, and none is empty.
#[inline(always)]
fn bounds_of(words: impl Iterator<Item = (Point, u64)>) -> Rect {
    let mut bounds = Rect { left: i64::MAX, top: i64::MAX, right: i64::MIN, bottom: i64::MIN };
    for (start, cells) in words {
        let left = start.x + i64::from(cells.trailing_zeros());
        let right = start.x + 64 - i64::from(cells.leading_zeros());
        bounds = bounds.union(Rect { left, top: start.y, right, bottom: start.y + 1 });
    }
    bounds
}
