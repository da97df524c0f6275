//! Steps a large grid straight from a batch's bits, one generation at a time.
//!
//! Every generation moves all cells through the kernel's layout. That is slow for a long run, but a short one is over
//! before a universe would have been filled.

use std::ops::Range;
use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::rule::Effort;

use super::TURN;
use crate::batch::bits::{self, Planes, copy_bits};
use crate::batch::{Frames, Grids, GroupStepper};
use crate::cpu::Isa;
use crate::cpu::kernel::Kernel;
use crate::cpu::lanes::{RowLogic, VectorCode};
use crate::cpu::plane::{Plane, SCRATCH_ROWS};
use crate::cpu::row::{ROW_CELLS, Row};

/// A grid is stepped in pieces of this size. Each has a halo of one cell, and stays in the first-level cache.
const PIECE_WIDTH: usize = ROW_CELLS as usize - 2;
const PIECE_HEIGHT: usize = 126;
/// Filling a universe, or reading it, takes about as long as so many generations here.
const GENERATIONS_PER_TRANSFER: u64 = 3;

#[derive(Clone)]
pub(crate) struct LargeGrid<'a> {
    isa: Isa,
    grids: Grids<'a>,
    kernel: Arc<Kernel>,
    generation: u64,
    cells: Planes,
    next: Planes,
    piece: Vec<Plane>,
}

impl<'a> LargeGrid<'a> {
    /// Returns `None` if a universe would be quicker, or if the rules need other kernels.
    pub fn new(isa: Isa, grids: Grids<'a>, frames: Frames) -> Option<Self> {
        let [rule] = grids.rules else { return None };
        if frames.generations() / GENERATIONS_PER_TRANSFER > frames.count as u64 {
            return None;
        }
        Some(Self {
            isa,
            grids,
            kernel: Arc::new(Kernel::new(isa, &rule.as_circuits()?, Effort::Quick, TURN)),
            generation: 0,
            cells: vec![Vec::new(); rule.planes()],
            next: vec![Vec::new(); rule.planes()],
            piece: vec![[Row::EMPTY; SCRATCH_ROWS]; rule.planes()],
        })
    }

    #[inline(always)]
    fn step_piece<const PARTS: usize>(
        &mut self,
        lanes: impl RowLogic<PARTS>,
        columns: Range<usize>,
        rows: Range<usize>,
    ) {
        for (piece, cells) in self.piece.iter_mut().zip(&self.cells) {
            // The rows are plain at first. Reading one as a vector just after writing its words would stall.
            piece[..rows.len() + 3].fill(Row::EMPTY);
            for (index, y) in (rows.start as isize - 1..=rows.end as isize).enumerate() {
                copy_with_halo(&self.grids, cells, &columns, y, bytemuck::cast_slice_mut(&mut piece[index..]));
            }
            for row in &mut piece[..rows.len() + 2] {
                *row = Row::from_plain(row.0);
            }
        }
        self.kernel.step(lanes, &mut self.piece, 0..rows.len() + 2, self.generation);
        // The kernel drifts, so the halo's column on the left is gone, and there are two rows above.
        for (piece, next) in self.piece.iter_mut().zip(&mut self.next) {
            for row in &mut piece[2..][..rows.len()] {
                row.0 = row.to_plain();
            }
            for (index, y) in (2..).zip(rows.clone()) {
                let line = bytemuck::cast_slice(&piece[index..]);
                copy_bits(line, 0, next, y * self.grids.width() + columns.start, columns.len());
            }
        }
    }
}

/// Adds these columns of a row to `line`, with one more on each side. The row may lie just outside the grid.
#[inline(always)]
fn copy_with_halo(grids: &Grids, cells: &[u64], columns: &Range<usize>, y: isize, line: &mut [u64]) {
    let (width, height) = (grids.width(), grids.height());
    let y = match usize::try_from(y) {
        Ok(y) if y < height => y,
        _ if !grids.wraps() => return,
        Ok(_) => 0,
        Err(_) => height - 1,
    };
    let inside = columns.start.saturating_sub(1)..width.min(columns.end + 1);
    copy_bits(cells, y * width + inside.start, line, inside.start + 1 - columns.start, inside.len());
    if grids.wraps() && columns.start == 0 {
        copy_bits(cells, y * width + width - 1, line, 0, 1);
    }
    if grids.wraps() && columns.end == width {
        copy_bits(cells, y * width, line, columns.len() + 1, 1);
    }
}

impl GroupStepper for LargeGrid<'_> {
    fn capacity(&self) -> usize {
        1
    }

    fn load(&mut self, _: Range<usize>, cells: &Planes) -> Result<()> {
        self.generation = self.grids.generation;
        self.cells.clone_from(cells);
        Ok(())
    }

    fn advance(&mut self, _: u64) -> Result<u64> {
        bits::clear(&mut self.next, self.grids.cells());
        self.isa.run(StepOnce(self));
        std::mem::swap(&mut self.cells, &mut self.next);
        self.generation = self.generation.wrapping_add(1);
        Ok(1)
    }

    fn read(&mut self, cells: &mut Planes) -> Result<()> {
        cells.clone_from(&self.cells);
        Ok(())
    }
}

struct StepOnce<'a, 'b>(&'a mut LargeGrid<'b>);

impl VectorCode for StepOnce<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        let (width, height) = (self.0.grids.width(), self.0.grids.height());
        for top in (0..height).step_by(PIECE_HEIGHT) {
            for left in (0..width).step_by(PIECE_WIDTH) {
                self.0.step_piece(lanes, left..width.min(left + PIECE_WIDTH), top..height.min(top + PIECE_HEIGHT));
            }
        }
    }
}
