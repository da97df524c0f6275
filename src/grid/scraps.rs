//! A few cells as a list of small bitmaps, which is quicker to fill and to empty than [`Bits`].

use std::ops::Range;

use super::{Bitmap, Bits, Point};

/// Each scrap is one word wide. No cell is in two of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scraps {
    /// Each scrap has its corner here, with the place of its rows.
    places: Vec<(Point, Range<usize>)>,
    rows: Vec<u64>,
}

impl Scraps {
    pub fn clear(&mut self) {
        self.places.clear();
        self.rows.clear();
    }

    pub fn push(&mut self, corner: Point, rows: &[u64]) {
        let Some(first) = rows.iter().position(|&row| row != 0) else { return };
        let last = rows.iter().rposition(|&row| row != 0).unwrap_or(first);
        let start = self.rows.len();
        self.rows.extend_from_slice(&rows[first..=last]);
        self.places.push((Point::new(corner.x, corner.y + first as i64), start..self.rows.len()));
    }

    pub fn add(&mut self, bitmap: Bitmap) {
        for column in 0..bitmap.words_per_row {
            let rows = Vec::from_iter(bitmap.words.iter().skip(column).step_by(bitmap.words_per_row).copied());
            self.push(Point::new(bitmap.corner.x + 64 * column as i64, bitmap.corner.y), &rows);
        }
    }

    /// Every bitmap has a live cell.
    pub fn bitmaps(&self) -> impl Iterator<Item = Bitmap<'_>> + Clone {
        self.places.iter().map(|(corner, rows)| Bitmap {
            corner: *corner,
            words_per_row: 1,
            words: &self.rows[rows.clone()],
        })
    }

    pub fn of_bits(bits: &Bits) -> Self {
        let mut scraps = Self::default();
        for block in bits.bitmaps() {
            scraps.push(block.corner, block.words);
        }
        scraps
    }

    pub fn to_bits(&self) -> Bits {
        let mut bits = Bits::default();
        for bitmap in self.bitmaps() {
            bits.insert_bitmap(bitmap, bitmap.area());
        }
        bits
    }
}
