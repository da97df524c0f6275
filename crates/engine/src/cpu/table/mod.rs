//! Steps tiles under a rule table, by copying their cells to a [`Sheet`] and back.

mod known_cases;
mod sheet;

use std::array::from_fn;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use known_cases::KnownCases;
use lifescope_core::grid::Rect;
use lifescope_core::rule::{Lookup, TableRule};
use sheet::{MAX_PLANES, Planes, Sheet};

use super::comparing::compare;
use super::lanes::{RowLogic, VectorCode};
use super::pass::{Pass, Task};
use super::row::{HALO, Row};
use super::side::Rows;
use super::simd::Isa;
use super::strip::Strip;

pub(super) struct TableKernel {
    isa: Isa,
    rule: Arc<TableRule>,
    known: KnownCases,
}

impl TableKernel {
    /// A tile in which every cell changes takes this much as a sheet.
    pub const BYTES_PER_THREAD: u64 = 8 << 20;

    pub fn new(isa: Isa, rule: Arc<TableRule>) -> Self {
        Self { isa, known: KnownCases::new(&rule.lookup), rule }
    }

    pub fn step_tile(&self, pass: &Pass, task: Task) {
        thread_local!(static SCRATCH: RefCell<TileScratch> = RefCell::default());
        let strip = &Strip::new(pass, task.job.slot);
        SCRATCH.with_borrow_mut(|scratch| {
            self.isa.run(StepTile { lookup: &self.rule.lookup, known: &self.known, strip, pass, task, scratch })
        });
    }
}

#[derive(Default)]
struct TileScratch {
    /// Each plane has rows of the tile here, with their halo.
    gathered: [Vec<Row>; MAX_PLANES],
    sheet: Sheet,
}

/// This holds the arguments of [`TableKernel::step_tile`], to be run with any instruction set.
struct StepTile<'a> {
    lookup: &'a Lookup,
    known: &'a KnownCases,
    strip: &'a Strip<'a>,
    pass: &'a Pass<'a>,
    task: Task<'a>,
    scratch: &'a mut TileScratch,
}

impl VectorCode for StepTile<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(mut self, lanes: L) {
        let strip = self.strip;
        for run in strip.runs(self.task.job.bands) {
            let top = run.start - self.pass.stride;
            self.load(lanes, top..run.end + self.pass.stride);
            let wanted = Rect { top: run.start, bottom: run.end, ..strip.valid }.moved(HALO, -top);
            let within_walls = strip.within_walls().moved(HALO, -top);
            self.scratch.sheet.step(self.lookup, self.known, self.pass.stride, wanted, within_walls);
            for y in run.clone() {
                self.store((y - top) as usize, y as usize);
            }
            if self.pass.compares {
                for (old, new) in strip.old_planes().iter().zip(&*self.task.target) {
                    compare(lanes, strip.valid, run.clone(), [old, new], self.task.outcome);
                }
            }
        }
    }
}

impl StepTile<'_> {
    /// Fills the sheet with these rows of the tile. Cell x lands at x + [`HALO`].
    #[inline(always)]
    fn load<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>, rows: Range<i64>) {
        let TileScratch { gathered, sheet } = self.scratch;
        let gathered = &mut gathered[..self.task.target.len()];
        let height = (rows.end - rows.start) as usize;
        for (index, plane) in gathered.iter_mut().enumerate() {
            plane.resize(height, Row::EMPTY);
            self.strip.gather(lanes, index, rows.start, plane);
        }
        sheet.clear();
        for y in 0..height {
            let mut planes = [[0; 8]; MAX_PLANES];
            for (words, plane) in planes.iter_mut().zip(&*gathered) {
                if !plane[y].is_empty() {
                    *words = plane[y].to_plain();
                }
            }
            sheet.push_row(self.lookup, &planes[..gathered.len()]);
        }
    }

    /// Writes row `y` of the tile.
    #[inline(always)]
    fn store(&mut self, sheet_row: usize, y: usize) {
        let sheet = &self.scratch.sheet;
        let target: &mut [Rows] = self.task.target;
        if !sheet.has_changed(sheet_row) {
            for (new, old) in target.iter_mut().zip(self.strip.old_planes()) {
                new[y] = old[y];
            }
            return;
        }
        let words: [Planes; 8] = from_fn(|word| sheet.planes_at(64 * word, sheet_row));
        let inside = Row::span(self.strip.valid.left, self.strip.valid.right);
        for (plane, rows) in target.iter_mut().enumerate() {
            rows[y] = Row::from_plain(from_fn(|word| words[word][plane])).starting_at::<HALO>() & inside;
        }
    }
}
