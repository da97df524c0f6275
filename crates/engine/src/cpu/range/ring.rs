//! Lines of numbers that take turns in a fixed room, so that the last few are kept.
//!
//! A line has the first strands of all its rows, then the second strands, and so on. So the cells that lie any distance
//! to the side of a strand's are consecutive numbers too.

use std::marker::PhantomData;

use super::numbers::{Number, Numbers, STRANDS, Strand};
use crate::cpu::row::Row;

/// A line is read up to this many numbers beyond either end, where any value will do.
const PADDING: usize = 128;

pub(super) struct Ring<N> {
    /// These are rows only so that the numbers are aligned.
    memory: Vec<Row>,
    numbers_per_strand: usize,
    /// This is a power of two.
    lines: usize,
    number: PhantomData<N>,
}

impl<N: Number> Ring<N> {
    pub fn new(rows_per_line: usize, least_lines: usize) -> Self {
        let numbers_per_strand = 64 * rows_per_line;
        let lines = least_lines.next_power_of_two();
        let bytes = (lines * STRANDS * numbers_per_strand + 2 * PADDING) * size_of::<N>();
        Self { memory: vec![Row::EMPTY; bytes / size_of::<Row>()], numbers_per_strand, lines, number: PhantomData }
    }

    /// `row` counts the rows of line `y`.
    #[inline(always)]
    pub fn write(&mut self, row: usize, y: i64, numbers: &Numbers<N>) {
        let start = self.start_of(row, y);
        let memory: &mut [N] = bytemuck::cast_slice_mut(&mut self.memory);
        for (index, strand) in numbers.iter().enumerate() {
            memory[start + index * self.numbers_per_strand..][..64].copy_from_slice(strand);
        }
    }

    /// Changes each of `numbers` by what the ring has `dx` cells to the right of the same cell in `row` of line `y`.
    #[inline(always)]
    pub(crate) fn combine(&self, row: usize, dx: i64, y: i64, numbers: &mut Numbers<N>, change: impl Fn(N, N) -> N) {
        let memory: &[N] = bytemuck::cast_slice(&self.memory);
        let start = self.start_of(row, y);
        for (x, strand) in (dx..).zip(numbers) {
            let first = (start + (x & 7) as usize * self.numbers_per_strand).wrapping_add_signed(x as isize >> 3);
            let others: &Strand<N> = memory[first..first + 64].try_into().expect("the length is a strand's");
            for (number, &other) in strand.iter_mut().zip(others) {
                *number = change(*number, other);
            }
        }
    }

    #[inline(always)]
    fn start_of(&self, row: usize, y: i64) -> usize {
        PADDING + (y as usize & (self.lines - 1)) * STRANDS * self.numbers_per_strand + 64 * row
    }
}
