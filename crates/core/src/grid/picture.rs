//! What an engine hands to the renderer: densities or states, never colours.

use std::ops::Range;

use super::{Bitmap, Cells, Rect, Run};

/// A rectangle of samples, each a square of 2^`level` cells on a side. Samples are aligned to the
/// plane and not to the screen, so a cell stays in the same one as the view moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub level: u32,
    pub samples: Rect,
}

impl Frame {
    pub fn covering(cells: Rect, level: u32) -> Self {
        Self { level, samples: cells.in_units_of(1 << level, 1 << level) }
    }

    /// Returns the finest frame in which `cells` are about `side` samples across, at most.
    pub fn fitting(cells: Rect, side: u64) -> Self {
        let longer_side = cells.width().max(cells.height()) as u64;
        Self::covering(cells, longer_side.div_ceil(side).next_power_of_two().ilog2())
    }

    /// Where these samples of row `y` are in a picture.
    pub fn indices(&self, y: i64, columns: Range<i64>) -> Range<usize> {
        let index = |x: i64| ((y - self.samples.top) * self.samples.width() + x - self.samples.left) as usize;
        index(columns.start)..index(columns.end)
    }

    pub fn cells(&self) -> Rect {
        let Rect { left, top, right, bottom } = self.samples;
        let level = self.level;
        Rect { left: left << level, top: top << level, right: right << level, bottom: bottom << level }
    }
}

/// The density of each sample in a frame, row by row: 0 only if empty, 255 if full. A sample
/// that is one cell in a state above 1 is less than full by that much: 254 for state 2, and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub frame: Frame,
    pub densities: Vec<u8>,
}

impl Picture {
    /// Of cells that all lie within `frame`, whose level is 0.
    pub fn of_states(frame: Frame, cells: &Cells) -> Self {
        let mut densities = vec![0; frame.samples.area() as usize];
        for Run { start, length, state } in cells.runs() {
            densities[frame.indices(start.y, start.x..start.x + length)].fill(state.wrapping_neg());
        }
        Self { frame, densities }
    }
}

/// A picture in the making: the live cells counted so far in each sample.
pub struct Tally {
    pub frame: Frame,
    pub counts: Vec<u32>,
}

impl Tally {
    pub fn new(frame: Frame) -> Self {
        Self { frame, counts: vec![0; frame.samples.area() as usize] }
    }

    pub fn of(cells: &Cells, frame: Frame) -> Self {
        let mut tally = Self::new(frame);
        for bitmap in cells.positions().bitmaps() {
            tally.add(bitmap);
        }
        tally
    }

    /// Counts a bitmap whose corner and height are multiples of 8.
    pub fn add(&mut self, bitmap: Bitmap) {
        match self.frame.level {
            0 => self.add_squares::<1>(bitmap),
            1 => self.add_squares::<2>(bitmap),
            2 => self.add_squares::<4>(bitmap),
            _ => self.add_squares::<8>(bitmap),
        }
    }

    fn add_squares<const SIDE: usize>(&mut self, bitmap: Bitmap) {
        let Frame { level, samples } = self.frame;
        let width = samples.width() as usize;
        for (index, rows) in bitmap.words.chunks(SIDE * bitmap.words_per_row).enumerate() {
            let y = ((bitmap.corner.y + (index * SIDE) as i64) >> level) - samples.top;
            if !(0..samples.height()).contains(&y) {
                continue;
            }
            let counts = &mut self.counts[y as usize * width..][..width];
            for column in 0..bitmap.words_per_row {
                let words: [u64; SIDE] = std::array::from_fn(|row| rows[row * bitmap.words_per_row + column]);
                if words == [0; SIDE] {
                    continue;
                }
                let left = bitmap.corner.x + 64 * column as i64;
                for offset in (0..8).step_by(SIDE) {
                    let squares: u64 = words.iter().map(|word| count_low_bits::<SIDE>(word >> offset)).sum();
                    for (byte, count) in squares.to_le_bytes().into_iter().enumerate() {
                        let x = ((left + (8 * byte + offset) as i64) >> level) - samples.left;
                        if let Some(total) = counts.get_mut(x as usize) {
                            *total = total.saturating_add(count.into());
                        }
                    }
                }
            }
        }
    }

    pub fn finish(self) -> Picture {
        // Rounding up keeps a lone cell from vanishing in a large sample.
        let shift = (2 * self.frame.level).min(48);
        let density = |&count: &u32| ((255 * u64::from(count) + (1 << shift) - 1) >> shift) as u8;
        Picture { frame: self.frame, densities: self.counts.iter().map(density).collect() }
    }
}

/// In each byte, the number of set bits among its lowest `BITS`.
fn count_low_bits<const BITS: usize>(word: u64) -> u64 {
    const BYTES: u64 = 0x0101_0101_0101_0101;
    let bits = word & (BYTES * ((1 << BITS) - 1));
    let pairs = bits - ((bits >> 1) & (BYTES * 0x55));
    let nibbles = (pairs & (BYTES * 0x33)) + ((pairs >> 2) & (BYTES * 0x33));
    (nibbles + (nibbles >> 4)) & (BYTES * 0x0f)
}
