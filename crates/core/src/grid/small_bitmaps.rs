//! A few cells as a list of small bitmaps, which is quicker to fill and to empty than [`Bits`].

use std::ops::Range;

use super::{Bitmap, Bits, Point, Rect};

#[derive(Clone, Debug)]
struct Place {
    /// The bitmap's words begin in this column.
    left: i64,
    bounds: Rect,
    rows: Range<usize>,
}

/// Each bitmap is one word wide. No cell is in two of them.
#[derive(Clone, Debug, Default)]
pub struct SmallBitmaps {
    places: Vec<Place>,
    rows: Vec<u64>,
}

impl SmallBitmaps {
    #[inline]
    pub fn clear(&mut self) {
        self.places.clear();
        self.rows.clear();
    }

    #[inline]
    pub fn push(&mut self, corner: Point, rows: &[u64]) {
        let Some(first) = rows.iter().position(|&row| row != 0) else { return };
        let last = rows.iter().rposition(|&row| row != 0).unwrap_or(first);
        let start = self.rows.len();
        self.rows.extend_from_slice(&rows[first..=last]);
        let columns = rows[first..=last].iter().fold(0, |columns, row| columns | row);
        let bounds = Rect {
            left: corner.x + i64::from(columns.trailing_zeros()),
            top: corner.y + first as i64,
            right: corner.x + i64::from(columns.ilog2()) + 1,
            bottom: corner.y + last as i64 + 1,
        };
        self.places.push(Place { left: corner.x, bounds, rows: start..self.rows.len() });
    }

    #[inline]
    pub fn add(&mut self, bitmap: Bitmap) {
        for column in 0..bitmap.words_per_row {
            let rows = Vec::from_iter(bitmap.words.iter().skip(column).step_by(bitmap.words_per_row).copied());
            self.push(Point::new(bitmap.corner.x + 64 * column as i64, bitmap.corner.y), &rows);
        }
    }

    /// Lists each bitmap with the smallest rectangle around its cells.
    #[inline]
    pub fn with_bounds(&self) -> impl Iterator<Item = (Bitmap<'_>, Rect)> {
        self.places.iter().map(|Place { left, bounds, rows }| {
            (
                Bitmap { corner: Point::new(*left, bounds.top), words_per_row: 1, words: &self.rows[rows.clone()] },
                *bounds,
            )
        })
    }

    #[inline]
    pub fn bitmaps(&self) -> impl Iterator<Item = Bitmap<'_>> {
        self.with_bounds().map(|(bitmap, _)| bitmap)
    }

    pub fn of_bits(bits: &Bits) -> Self {
        let mut small_bitmaps = Self::default();
        for block in bits.bitmaps() {
            small_bitmaps.push(block.corner, block.words);
        }
        small_bitmaps
    }

    pub fn to_bits(&self) -> Bits {
        let mut bits = Bits::default();
        for bitmap in self.bitmaps() {
            bits.insert_bitmap(bitmap, bitmap.area());
        }
        bits
    }
}
