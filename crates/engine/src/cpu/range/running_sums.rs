//! Takes in an area line by line, and keeps the running sums of its last few lines.

use std::array::from_fn;

use bytemuck::Zeroable;
use lifescope_core::grid::deinterleave;
use lifescope_core::rule::{Direction, Sums, Tap};

use super::area::Gathered;
use super::numbers::{Number, Numbers, count_east, run_east, unpacked};
use super::ring::Ring;
use crate::cpu::lanes::RowLogic;

pub(super) struct RunningSums<'a, N> {
    sums: &'a Sums,
    cells: &'a Gathered,
    /// Each direction keeps what it has made of the line above, or of this line so far.
    above: Vec<Ring<N>>,
    totals: Vec<N>,
    finished: Ring<N>,
}

impl<'a, N: Number> RunningSums<'a, N> {
    pub fn new(sums: &'a Sums, cells: &'a Gathered) -> Self {
        let rows_per_line = cells.alive.rows_per_line;
        Self {
            sums,
            cells,
            above: sums.directions.iter().map(|_| Ring::new(rows_per_line, 2)).collect(),
            totals: vec![N::zeroed(); sums.directions.len()],
            finished: Ring::new(rows_per_line, 2 * sums.margin as usize + 1),
        }
    }

    /// The lines are added from top to bottom. What a total brings from the line before cancels out.
    #[inline(always)]
    pub fn add_line<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>, y: i64) {
        let directions = self.sums.directions;
        for (row, alive) in self.cells.alive.line(y).iter().enumerate() {
            let (mut numbers, done) = match (&self.sums.values, directions) {
                (Some(values), _) => (weighed(self.cells, row, y, values), 0),
                (None, [Direction::EAST, ..]) => (count_east(lanes, alive, &mut self.totals[0]), 1),
                (None, _) => (unpacked(lanes, alive), 0),
            };
            for (index, direction) in directions.iter().enumerate().skip(done) {
                if *direction == Direction::EAST {
                    run_east(&mut numbers, &mut self.totals[index]);
                } else if index + 1 == directions.len() {
                    self.finished.combine(row, -direction.dx, y - 1, &mut numbers, N::add);
                } else {
                    self.above[index].combine(row, -direction.dx, y - 1, &mut numbers, N::add);
                    self.above[index].write(row, y, &numbers);
                }
            }
            self.finished.write(row, y, &numbers);
        }
    }

    /// Returns the sum of each cell in a row of line `y`, once the lines up to a margin below it have been added.
    #[inline(always)]
    pub fn add_up(&self, taps: &[Tap], row: usize, y: i64) -> Numbers<N> {
        let mut sums = Numbers::zeroed();
        for &Tap { dx, dy, weight } in taps {
            // No instruction set can multiply bytes, and most taps need no multiplying.
            match weight {
                1 => self.finished.combine(row, dx, y + dy, &mut sums, N::add),
                -1 => self.finished.combine(row, dx, y + dy, &mut sums, N::sub),
                _ => self.finished.combine(row, dx, y + dy, &mut sums, |sum, number| sum + number * N::wrapped(weight)),
            }
        }
        sums
    }
}

/// Returns the value of each cell's state.
fn weighed<N: Number>(cells: &Gathered, row: usize, y: i64, values: &[i64]) -> Numbers<N> {
    from_fn(|strand| {
        let planes = from_fn(|plane| cells.planes.get(plane).map_or(0, |bits| bits.line(y)[row].0[strand]));
        let states: [u8; 64] = bytemuck::cast(deinterleave(planes));
        states.map(|state| N::wrapped(values[usize::from(state)]))
    })
}
