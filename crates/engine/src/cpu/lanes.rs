//! What a kernel needs of an instruction set, so that it can be written once for all of them.

use bytemuck::Pod;
use lifescope_core::rule::{AND, Logic, OR, XOR};

use super::row::Row;

/// This has a 1 in each byte.
pub(super) const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// This has bit n of byte n.
pub(super) const BIT_OF_EACH_BYTE: u64 = 0x8040_2010_0804_0201;

/// Vectors of 64-bit words, `PARTS` of which make a [`Row`].
pub(super) trait Lanes<const PARTS: usize>: Logic {
    /// Shifts every word down by one bit.
    fn next_bit(&mut self, words: Self::Wire) -> Self::Wire;

    /// Puts `low` and `high` end to end, and returns the vectors that start one and two words in.
    fn slide(&mut self, low: Self::Wire, high: Self::Wire) -> [Self::Wire; 2];

    /// Returns a bit for each word of a row that is not 0.
    #[inline(always)]
    fn occupied_words(&self, row: Row) -> u64 {
        row.0.iter().enumerate().fold(0, |bits, (index, &word)| bits | u64::from(word != 0) << index)
    }

    /// Makes a byte of each bit, which is 0 or 1.
    #[inline(always)]
    fn unpacked(&self, bits: u64) -> [u8; 64] {
        // Each byte of the product keeps one bit, which the addition carries into its highest.
        let spread =
            |byte: u8| (((u64::from(byte) * EACH_BYTE) & BIT_OF_EACH_BYTE) + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE;
        bytemuck::cast(bits.to_le_bytes().map(spread))
    }

    /// Packs 64 bytes, each of which is all ones or all zeros, into a bit each.
    #[inline(always)]
    fn packed(&self, masks: [u8; 64]) -> u64 {
        // The multiplication moves the lowest bit of each byte into the highest byte.
        let byte = |masks: u64| ((masks & EACH_BYTE).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        u64::from_le_bytes(bytemuck::cast::<_, [u64; 8]>(masks).map(byte))
    }
}

/// Two-input gates on whole rows. Loops that use these and not `Row`'s operators stay loops over
/// rows: the compiler would otherwise vectorise across rows, with slow gathers.
pub(super) trait RowLogic<const PARTS: usize>: Lanes<PARTS, Wire: Pod> + Copy {
    #[inline(always)]
    fn combine<const TABLE: i32>(mut self, a: Row, b: Row) -> Row {
        let mut a: [Self::Wire; PARTS] = bytemuck::cast(a);
        let b: [Self::Wire; PARTS] = bytemuck::cast(b);
        for (a, b) in a.iter_mut().zip(b) {
            *a = self.gate::<TABLE>(*a, b, b);
        }
        bytemuck::cast(a)
    }

    #[inline(always)]
    fn both(self, a: Row, b: Row) -> Row {
        self.combine::<{ AND as i32 }>(a, b)
    }

    #[inline(always)]
    fn either(self, a: Row, b: Row) -> Row {
        self.combine::<{ OR as i32 }>(a, b)
    }

    #[inline(always)]
    fn difference(self, a: Row, b: Row) -> Row {
        self.combine::<{ XOR as i32 }>(a, b)
    }

    /// Returns the low and the high bit of the sum of three cells.
    #[inline(always)]
    fn add_rows(mut self, rows: [Row; 3]) -> [Row; 2] {
        let mut low: [Self::Wire; PARTS] = bytemuck::cast(rows[0]);
        let mut high: [Self::Wire; PARTS] = bytemuck::cast(rows[1]);
        let third: [Self::Wire; PARTS] = bytemuck::cast(rows[2]);
        for part in 0..PARTS {
            [low[part], high[part]] = self.add(low[part], high[part], third[part]);
        }
        [bytemuck::cast(low), bytemuck::cast(high)]
    }

    /// Cell x of the result is cell x + `offset` of `row`. This is quick only for an offset that the compiler knows.
    #[inline(always)]
    fn moved_left(mut self, row: Row, mut offset: usize) -> Row {
        let mut wires: [Self::Wire; PARTS] = bytemuck::cast(row);
        while offset > 0 {
            let step = if offset >= 8 { 8 } else { offset.min(2) };
            let before = wires;
            for (part, wire) in wires.iter_mut().enumerate() {
                *wire = if step == 8 {
                    self.next_bit(*wire)
                } else {
                    line_of(&mut self, Layout::Interleaved, &before, part)[step]
                };
            }
            offset -= step;
        }
        bytemuck::cast(wires)
    }
}

impl<L: Lanes<PARTS, Wire: Pod> + Copy, const PARTS: usize> RowLogic<PARTS> for L {}

/// Code to be compiled once for each instruction set. `run` must be `#[inline(always)]`.
pub(super) trait VectorCode {
    type Output;

    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) -> Self::Output;
}

/// How the cells of a row lie in its words.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// They are one line of 512, as [`Row`] describes it.
    Interleaved,
    /// Each word is a line of its own, with the leftmost cell in its lowest bit.
    Words,
}

/// Returns the cells in one of a row's vectors, and those one and two places to their right.
#[inline(always)]
pub(super) fn line_of<L: Lanes<PARTS>, const PARTS: usize>(
    lanes: &mut L,
    layout: Layout,
    row: &[L::Wire; PARTS],
    part: usize,
) -> [L::Wire; 3] {
    if let Layout::Words = layout {
        let middle = lanes.next_bit(row[part]);
        return [row[part], middle, lanes.next_bit(middle)];
    }
    // After the last word comes the first again, one bit further on.
    let following = if part + 1 < PARTS { row[part + 1] } else { lanes.next_bit(row[0]) };
    let [middle, right] = lanes.slide(row[part], following);
    [row[part], middle, right]
}
