//! A number for each cell of a [`Row`], dealt out as its cells are: cell x is number x / 8 of strand x % 8.
//!
//! So a word of cells becomes a strand of consecutive numbers, and most of a running sum along the row is adding one
//! whole strand to the next.

use std::num::Wrapping;
use std::ops::{Add, AddAssign, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use crate::cpu::lanes::{EACH_BYTE, RowLogic};
use crate::cpu::row::Row;

pub(super) const STRANDS: usize = 8;

/// An unsigned number that wraps around.
pub(super) trait Number:
    Pod + PartialOrd + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + AddAssign
{
    fn wrapped(value: i64) -> Self;
}

macro_rules! number {
    ($($unsigned:ty),*) => {$(
        impl Number for Wrapping<$unsigned> {
            #[inline(always)]
            fn wrapped(value: i64) -> Self {
                Self(value as $unsigned)
            }
        }
    )*};
}
number!(u8, u16, u32);

pub(super) type Strand<N> = [N; 64];
pub(super) type Numbers<N> = [Strand<N>; STRANDS];

/// Gives 1 for each cell that is set, and 0 for the others.
#[inline(always)]
pub(super) fn unpacked<N: Number, const PARTS: usize>(lanes: impl RowLogic<PARTS>, cells: &Row) -> Numbers<N> {
    let mut numbers = Numbers::zeroed();
    for (strand, word) in numbers.iter_mut().zip(cells.0) {
        *strand = widened(lanes.unpacked(word));
    }
    numbers
}

/// Adds to each cell's number those of all cells to its left. `total` carries the sum on from row to row.
#[inline(always)]
pub(super) fn run_east<N: Number>(numbers: &mut Numbers<N>, total: &mut N) {
    let mut before = Strand::<N>::zeroed();
    for strand in 1..STRANDS {
        numbers[strand] = sum(numbers[strand - 1], numbers[strand]);
    }
    for (before, sum_of_eight) in before.iter_mut().zip(numbers[STRANDS - 1]) {
        *before = *total;
        *total += sum_of_eight;
    }
    for strand in numbers {
        *strand = sum(*strand, before);
    }
}

/// Does what [`unpacked`] and [`run_east`] do, in a third of the time: no sum of 64 cells overflows a byte.
#[inline(always)]
pub(super) fn count_east<N: Number, const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    cells: &Row,
    total: &mut N,
) -> Numbers<N> {
    let mut counts: Numbers<Wrapping<u8>> = unpacked(lanes, cells);
    for strand in 1..STRANDS {
        counts[strand] = sum(counts[strand - 1], counts[strand]);
    }
    let mut before = Strand::<N>::zeroed();
    let mut within_words: [u64; 8] = bytemuck::cast(counts[STRANDS - 1]);
    for (word, before) in within_words.iter_mut().zip(before.as_chunks_mut::<8>().0) {
        // The multiplication adds each byte to all higher ones.
        let running = word.wrapping_mul(EACH_BYTE);
        *word = running << 8;
        *before = [*total; 8];
        *total += N::wrapped((running >> 56) as i64);
    }
    let before = sum(before, widened(bytemuck::cast(within_words)));
    let mut numbers = Numbers::zeroed();
    for (strand, counts) in numbers.iter_mut().zip(counts) {
        *strand = sum(before, widened(bytemuck::cast(counts)));
    }
    numbers
}

#[inline(always)]
fn widened<N: Number>(bytes: [u8; 64]) -> Strand<N> {
    let mut strand = Strand::zeroed();
    for (number, byte) in strand.iter_mut().zip(bytes) {
        *number = N::wrapped(byte.into());
    }
    strand
}

#[inline(always)]
fn sum<N: Number>(mut sums: Strand<N>, numbers: Strand<N>) -> Strand<N> {
    for (sum, number) in sums.iter_mut().zip(numbers) {
        *sum += number;
    }
    sums
}
