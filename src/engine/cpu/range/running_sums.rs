//! Takes in an area row by row, and keeps the running sums of its last few rows.

use std::array::from_fn;
use std::num::Wrapping;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use super::patch::Gathered;
use crate::grid::deinterleave;
use crate::rule::{Direction, Sums};

/// An unsigned number that wraps around.
pub(super) trait Number:
    Copy + Default + PartialOrd + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + AddAssign + SubAssign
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

/// This table turns eight cells at a time into numbers.
pub(super) struct ByteSums<N> {
    by_byte: Box<[[N; 8]; 256]>,
    /// Whether the numbers are the rule's first running sum already, and not just 0 and 1.
    runs_east: bool,
}

impl<N: Number> ByteSums<N> {
    pub fn new(sums: &Sums) -> Self {
        let runs_east = sums.values.is_none() && sums.directions.first() == Some(&Direction::EAST);
        let number = |byte: usize, cell: usize| {
            let counted = if runs_east { (2 << cell) - 1 } else { 1 << cell };
            N::wrapped((byte & counted).count_ones().into())
        };
        Self { by_byte: Box::new(from_fn(|byte| from_fn(|cell| number(byte, cell)))), runs_east }
    }

    #[inline(always)]
    fn expand(&self, cells: &[u64], numbers: &mut [N]) {
        let mut carried = N::default();
        for (&byte, numbers) in bytemuck::cast_slice::<_, u8>(cells).iter().zip(numbers.as_chunks_mut::<8>().0) {
            let within_byte = self.by_byte[usize::from(byte)];
            for (number, within_byte) in numbers.iter_mut().zip(within_byte) {
                *number = within_byte + carried;
            }
            if self.runs_east {
                carried += within_byte[7];
            }
        }
    }
}

pub(super) struct RunningSums<'a, N> {
    sums: &'a Sums,
    byte_sums: &'a ByteSums<N>,
    cells: &'a Gathered,
    /// This many numbers of each row are worked out.
    width: usize,
    /// Each direction that runs downward has the total so far of each line that crosses the area.
    totals: Vec<Vec<N>>,
    /// The last rows take turns in this. Their number is a power of two.
    pub ring: Vec<N>,
    ring_rows: usize,
}

impl<'a, N: Number> RunningSums<'a, N> {
    pub fn new(sums: &'a Sums, byte_sums: &'a ByteSums<N>, cells: &'a Gathered) -> Self {
        let area = cells.alive.area;
        let width = (area.width() as usize).next_multiple_of(64);
        let ring_rows = (2 * sums.margin as usize + 1).next_power_of_two();
        let totals = vec![vec![N::default(); width + area.height() as usize]; sums.directions.len()];
        // Numbers are read 64 at a time, which may go past the end of the last row.
        let ring = vec![N::default(); ring_rows * width + 64];
        Self { sums, byte_sums, cells, width, totals, ring, ring_rows }
    }

    /// Returns where row `y` of the area begins in the ring.
    #[inline(always)]
    pub fn start_of(&self, y: usize) -> usize {
        (y & (self.ring_rows - 1)) * self.width
    }

    /// The rows are added in order, from 0.
    #[inline(always)]
    pub fn add_row(&mut self, y: usize) {
        let start = self.start_of(y);
        let row = &mut self.ring[start..][..self.width];
        match &self.sums.values {
            Some(values) => weigh_states(self.cells, y, values, row),
            None => self.byte_sums.expand(self.cells.alive.row(y), row),
        }
        let done = usize::from(self.byte_sums.runs_east);
        for (direction, totals) in self.sums.directions.iter().zip(&mut self.totals).skip(done) {
            if *direction == Direction::EAST {
                run_east(row);
                continue;
            }
            // A slanting line meets each row one cell further along, so the totals slide by.
            let first_line = match direction.dx {
                0 => 0,
                -1 => y,
                _ => totals.len() - self.width - y,
            };
            let totals = totals[first_line..].as_chunks_mut::<64>().0;
            for (numbers, totals) in row.as_chunks_mut::<64>().0.iter_mut().zip(totals) {
                for (number, total) in numbers.iter_mut().zip(totals) {
                    *total += *number;
                    *number = *total;
                }
            }
        }
    }
}

#[inline(always)]
fn run_east<N: Number>(row: &mut [N]) {
    let mut total = N::default();
    for number in row {
        total += *number;
        *number = total;
    }
}

/// Fills `row` with the value of each cell's state.
fn weigh_states<N: Number>(cells: &Gathered, y: usize, values: &[i64], row: &mut [N]) {
    for (word, numbers) in row.chunks_mut(64).enumerate() {
        let planes = from_fn(|plane| cells.planes.get(plane).map_or(0, |patch| patch.row(y)[word]));
        let states: [u8; 64] = bytemuck::cast(deinterleave(planes));
        for (number, state) in numbers.iter_mut().zip(states) {
            *number = N::wrapped(values[usize::from(state)]);
        }
    }
}
