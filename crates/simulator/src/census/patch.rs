//! A dense rectangle of cells, in which the census does its work.

use lifescope_core::grid::{Bitmap, Bits, Point, Rect, bit_span, set_bits};

/// The lowest bit of a word is its leftmost cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Patch {
    pub corner: Point,
    pub words_per_row: usize,
    pub words: Vec<u64>,
}

impl Patch {
    /// Makes an empty patch that covers `area`, and may be wider.
    pub fn covering(area: Rect) -> Self {
        let mut patch = Self::default();
        patch.reset_to(area);
        patch
    }

    pub fn of_bits(bits: &Bits, area: Rect) -> Self {
        let mut patch = Self::covering(area);
        bits.copy_to(area, patch.words_per_row, &mut patch.words);
        patch
    }

    /// Makes the smallest patch that holds the cells, of which there must be some.
    pub fn of_cells(cells: &[Point]) -> Self {
        let bounds = cells.iter().map(|&cell| Rect::spanning(cell, cell)).reduce(Rect::union);
        let mut patch = Self::covering(bounds.expect("there are cells"));
        for &cell in cells {
            patch.add_word(cell, 1);
        }
        patch
    }

    /// Makes it empty and gives it another area, but keeps its memory.
    #[inline]
    pub fn reset_to(&mut self, area: Rect) {
        self.corner = area.corner();
        self.words_per_row = (area.width() as usize).div_ceil(64);
        self.words.clear();
        self.words.resize(self.words_per_row * area.height() as usize, 0);
    }

    pub fn bitmap(&self) -> Bitmap<'_> {
        Bitmap { corner: self.corner, words_per_row: self.words_per_row, words: &self.words }
    }

    pub fn area(&self) -> Rect {
        self.bitmap().area()
    }

    pub fn contains(&self, cell: Point) -> bool {
        self.area().contains(cell) && self.bitmap().word_at(cell.x, cell.y) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().fold(0, |all, word| all | word) == 0
    }

    pub fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// Tells whether the two have the same cells, wherever they are. Both must be [trimmed](Self::trimmed).
    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.words_per_row == other.words_per_row && self.words == other.words
    }

    /// Lists the live cells in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.words.iter().enumerate().filter(|&(_, &word)| word != 0).flat_map(|(index, &word)| {
            let start = self.start_of(index / self.words_per_row, index % self.words_per_row);
            set_bits(word).map(move |bit| Point::new(start.x + bit, start.y))
        })
    }

    /// Returns the first cell of a word.
    #[inline]
    pub fn start_of(&self, row: usize, column: usize) -> Point {
        Point::new(self.corner.x + 64 * column as i64, self.corner.y + row as i64)
    }

    /// Adds the cells of `word`, which begins at `start`. Its live cells must lie within the patch.
    #[inline]
    pub fn add_word(&mut self, start: Point, word: u64) {
        let row = (start.y - self.corner.y) as usize * self.words_per_row;
        let x = start.x - self.corner.x;
        let spread = u128::from(word) << (x & 63);
        for (column, part) in [(x >> 6, spread as u64), ((x >> 6) + 1, (spread >> 64) as u64)] {
            if part != 0 {
                self.words[row + column as usize] |= part;
            }
        }
    }

    /// The live cells of `bitmap` must lie within the patch.
    pub fn add(&mut self, bitmap: Bitmap) {
        for (y, row) in (bitmap.corner.y..).zip(bitmap.words.chunks(bitmap.words_per_row)) {
            for (x, &word) in (bitmap.corner.x..).step_by(64).zip(row) {
                if word != 0 {
                    self.add_word(Point::new(x, y), word);
                }
            }
        }
    }

    /// Returns the same cells in a patch that covers `area`, which must hold them all.
    pub fn reframed(&self, area: Rect) -> Self {
        let mut patch = Self::covering(area);
        patch.add(self.bitmap());
        patch
    }

    /// Returns the smallest patch with the same cells, unless there are none.
    pub fn trimmed(&self) -> Option<Self> {
        self.bitmap().bounds().map(|bounds| self.reframed(bounds))
    }

    /// Kills every cell outside `area`.
    pub fn keep_within(&mut self, area: Rect) {
        let starts = (self.corner.x..).step_by(64).take(self.words_per_row);
        let columns = Vec::from_iter(starts.map(|x| bit_span(area.left - x, area.right - x)));
        for (y, row) in (self.corner.y..).zip(self.words.chunks_mut(self.words_per_row)) {
            if !(area.top..area.bottom).contains(&y) {
                row.fill(0);
            }
            for (word, inside) in row.iter_mut().zip(&columns) {
                *word &= inside;
            }
        }
    }
}
