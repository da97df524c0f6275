//! A dense rectangle of cells, the form in which a tile enters and leaves an engine's store.

use super::{Point, Rect};

/// Sets the bits `start..end` of a word. Bounds outside 0..=64 are clamped.
#[inline]
pub fn bit_span(start: i64, end: i64) -> u64 {
    let from = |bit: i64| u64::MAX.checked_shl(bit.clamp(0, 64) as u32).unwrap_or(0);
    from(start) & !from(end)
}

/// Lists the positions of the set bits, lowest first.
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let bit = i64::from(word.trailing_zeros());
        word &= word - 1;
        Some(bit)
    })
}

/// A bitmap borrows rows of whole words. The lowest bit of a word is its leftmost cell.
#[derive(Clone, Copy)]
pub struct Bitmap<'a> {
    pub corner: Point,
    pub words_per_row: usize,
    pub words: &'a [u64],
}

impl<'a> Bitmap<'a> {
    #[inline]
    pub fn area(&self) -> Rect {
        let height = self.words.len() / self.words_per_row;
        Rect::new(self.corner.x, self.corner.y, 64 * self.words_per_row as i64, height as i64)
    }

    /// Returns the 64 cells from (`x`, `y`) rightward. `y` must be a row of the bitmap; `x` may be outside.
    #[inline]
    pub fn word_at(&self, x: i64, y: i64) -> u64 {
        let row_start = (y - self.corner.y) as usize * self.words_per_row;
        let row = &self.words[row_start..][..self.words_per_row];
        let offset = x - self.corner.x;
        let word = |index: i64| u128::from(row.get(index as usize).copied().unwrap_or(0));
        let first = offset >> 6;
        let window = word(first) | word(first + 1) << 64;
        (window >> (offset & 63)) as u64
    }

    /// Returns the smallest rectangle around the live cells.
    #[inline]
    pub fn bounds(&self) -> Option<Rect> {
        let rows = self.words.chunks(self.words_per_row);
        let top = rows.clone().position(|row| row.iter().any(|&word| word != 0))?;
        let last = rows.clone().rposition(|row| row.iter().any(|&word| word != 0))?;
        let column = |index: usize| {
            let word = rows.clone().fold(0, |all, row| all | row[index]);
            (word != 0).then_some((64 * index as i64, word))
        };
        let (first_x, first_word) = (0..self.words_per_row).find_map(column)?;
        let (last_x, last_word) = (0..self.words_per_row).rev().find_map(column)?;
        let bounds = Rect {
            left: first_x + i64::from(first_word.trailing_zeros()),
            top: top as i64,
            right: last_x + 64 - i64::from(last_word.leading_zeros()),
            bottom: last as i64 + 1,
        };
        Some(bounds.moved(self.corner.x, self.corner.y))
    }
}
