//! Steps small grids that lie side by side in the kernel's rows of 512 cells.
//!
//! Each grid is a torus. The kernel drifts, which on a torus only rolls the cells around, so that is undone when they are
//! read. A grid is followed by a halo: a copy of its first columns and rows, which lasts for a pass of a few generations.
//! A grid with dead edges is a torus with one more column and row, which are cleared after each generation.

mod large;
mod own_rules;
mod packing;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use large::LargeGrid;
use lifescope_core::error::Result;
use lifescope_core::rule::Effort;
use own_rules::OwnRules;
pub(crate) use packing::{pack, unpack};

use super::Isa;
use super::kernel::Kernel;
use super::lanes::{Layout, RowLogic, VectorCode};
use super::plane::{Plane, SCRATCH_ROWS};
use super::row::{ROW_CELLS, Row, Shift};
use super::trace::Turn;
use crate::batch::bits::{Lines, Planes, copy_lines};
use crate::batch::{Grids, GroupStepper};

/// Small grids have few rows, so a long turn would overshoot much.
const TURN: Turn = Turn { rows: 4, layout: Layout::Interleaved };
const LONGEST_PASS: usize = 8;
/// Renewing the halo takes about as long as this many generations.
const COST_OF_HALO: f64 = 0.6;
/// So many generations take a few milliseconds at most.
const GENERATIONS_AT_ONCE: u64 = 1024;

/// Returns the lines that begin in this column of plain rows.
#[inline(always)]
fn in_rows(column: usize) -> Lines {
    Lines { first: column, pitch: ROW_CELLS as usize }
}

/// How the grids lie in the rows.
#[derive(Clone, Copy)]
struct Arrangement {
    /// These are the sides of the torus.
    columns: usize,
    rows: usize,
    /// The halo is twice as many cells wide and high.
    pass: usize,
}

impl Arrangement {
    /// Returns the one that steps the most grids in a given time, if they fit at all.
    fn best_for(grids: &Grids) -> Option<Self> {
        let edge = usize::from(!grids.wraps());
        let all =
            (1..=LONGEST_PASS).map(|pass| Self { columns: grids.width() + edge, rows: grids.height() + edge, pass });
        let cost = |way: &Self| {
            (way.rows + way.pass + 1) as f64 * (1.0 + COST_OF_HALO / way.pass as f64) / way.capacity() as f64
        };
        all.filter(Self::fits).min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    fn fits(&self) -> bool {
        let halo = 2 * self.pass;
        halo <= self.columns.min(self.rows) && self.capacity() > 0 && self.rows + halo + TURN.rows <= SCRATCH_ROWS
    }

    /// Returns how far one grid is from the next.
    fn pitch(&self) -> usize {
        self.columns + 2 * self.pass
    }

    fn capacity(&self) -> usize {
        ROW_CELLS as usize / self.pitch()
    }

    /// Returns these columns of every grid.
    fn in_each_grid(&self, columns: Range<usize>) -> Row {
        let span = |grid: usize| {
            Row::span((grid * self.pitch() + columns.start) as i64, (grid * self.pitch() + columns.end) as i64)
        };
        (0..self.capacity()).map(span).fold(Row::EMPTY, |all, span| all | span)
    }
}

#[derive(Clone)]
enum Method {
    Kernel(Arc<Kernel>),
    OwnRules(OwnRules),
}

#[derive(Clone)]
pub(crate) struct SideBySide<'a> {
    isa: Isa,
    grids: Grids<'a>,
    arrangement: Arrangement,
    method: Method,
    own_columns: Row,
    halo_columns: Row,
    /// With dead edges, this has the columns that are to stay for each place of the edge.
    beside_the_edge: Vec<Row>,
    planes: Vec<Plane>,
    /// A plane is put in order here while it is read, and a spare row follows it.
    plain_rows: Vec<[u64; 8]>,
    count: usize,
    generations_done: u64,
}

impl<'a> SideBySide<'a> {
    /// Returns `None` if the grids are too large, or if their rules need other kernels.
    pub fn new(isa: Isa, grids: Grids<'a>, effort: Effort) -> Option<Self> {
        let arrangement = Arrangement::best_for(&grids)?;
        let method = match grids.rules {
            [rule] => Method::Kernel(Arc::new(Kernel::new(isa, &rule.as_circuits()?, effort, TURN))),
            _ => Method::OwnRules(grids.has_life_like_rules().then(|| OwnRules::new(std::iter::empty()))?),
        };
        let Arrangement { columns, pass, .. } = arrangement;
        let beside = |edge: usize| {
            let copy = if edge < 2 * pass { edge + columns } else { edge };
            !(arrangement.in_each_grid(edge..edge + 1) | arrangement.in_each_grid(copy..copy + 1))
        };
        Some(Self {
            isa,
            grids,
            arrangement,
            method,
            own_columns: arrangement.in_each_grid(0..columns),
            halo_columns: arrangement.in_each_grid(columns..arrangement.pitch()),
            beside_the_edge: if grids.wraps() { Vec::new() } else { (0..columns).map(beside).collect() },
            planes: vec![[Row::EMPTY; SCRATCH_ROWS]; grids.rules[0].planes()],
            plain_rows: vec![[0; 8]; grids.height() + 1],
            count: 0,
            generations_done: 0,
        })
    }

    /// Returns the column in which a grid's column `x` is now.
    #[inline(always)]
    fn column_of(&self, x: usize) -> usize {
        let columns = self.arrangement.columns;
        (x + columns - (self.generations_done % columns as u64) as usize) % columns
    }

    #[inline(always)]
    fn step_a_pass<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>, across: &Shift, generations: usize) {
        let Arrangement { rows, .. } = self.arrangement;
        let end = rows + 2 * generations;
        for plane in &mut self.planes {
            for row in &mut plane[..rows] {
                *row =
                    lanes.either(lanes.both(*row, self.own_columns), lanes.both(across.apply(row), self.halo_columns));
            }
            plane.copy_within(..2 * generations, rows);
        }
        // Each generation uses up two rows at the top.
        for first in (0..2 * generations).step_by(2) {
            let generation = self.grids.generation.wrapping_add(self.generations_done);
            match &self.method {
                Method::Kernel(kernel) => _ = kernel.step(lanes, &mut self.planes, first..end, generation),
                Method::OwnRules(rules) => rules.step(lanes, &mut self.planes[0][first..end], generation),
            }
            self.generations_done += 1;
            if !self.grids.wraps() {
                self.clear_the_edges(lanes, first + 2..end);
            }
        }
        for plane in &mut self.planes {
            plane.copy_within(2 * generations..end, 0);
        }
    }

    /// Returns the row in which a grid's row `y` is now, counted from the first that is right.
    #[inline(always)]
    fn row_of(&self, y: usize) -> usize {
        let rows = self.arrangement.rows;
        (y + rows - (self.generations_done % rows as u64) as usize) % rows
    }

    /// A cell that is born shows in the first plane only.
    #[inline(always)]
    fn clear_the_edges<const PARTS: usize>(&mut self, lanes: impl RowLogic<PARTS>, right_rows: Range<usize>) {
        let kept = self.beside_the_edge[self.column_of(self.grids.width())];
        let edge = self.row_of(self.grids.height());
        let rows = &mut self.planes[0][right_rows];
        for row in rows.iter_mut() {
            *row = lanes.both(*row, kept);
        }
        for row in rows.iter_mut().skip(edge).step_by(self.arrangement.rows) {
            *row = Row::EMPTY;
        }
    }
}

impl GroupStepper for SideBySide<'_> {
    fn capacity(&self) -> usize {
        self.arrangement.capacity()
    }

    fn load(&mut self, numbers: Range<usize>, cells: &Planes) -> Result<()> {
        let pitch = self.arrangement.pitch();
        if let Method::OwnRules(rules) = &mut self.method {
            let rule_at = |(place, number): (i64, usize)| {
                let rule = self.grids.rule_of(number).as_square().expect("the rules are Life-like");
                (rule, place * pitch as i64..(place + 1) * pitch as i64)
            };
            *rules = OwnRules::new((0..).zip(numbers.clone()).map(rule_at));
        }
        self.count = numbers.len();
        self.generations_done = 0;
        self.isa.run(Load { stepper: self, cells });
        Ok(())
    }

    fn advance(&mut self, generations: u64) -> Result<u64> {
        let generations = generations.min(GENERATIONS_AT_ONCE);
        self.isa.run(Advance { stepper: self, generations: generations as usize });
        Ok(generations)
    }

    fn read(&mut self, cells: &mut Planes) -> Result<()> {
        self.isa.run(Read { stepper: self, cells });
        Ok(())
    }
}

struct Load<'a, 'b> {
    stepper: &'a mut SideBySide<'b>,
    cells: &'a Planes,
}

impl VectorCode for Load<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, _: L) {
        let SideBySide { grids, arrangement, planes, count, .. } = self.stepper;
        let (width, height) = (grids.width(), grids.height());
        for (plane, cells) in planes.iter_mut().zip(self.cells) {
            // The rows are plain at first. Reading one as a vector just after writing its words would stall.
            let rows = &mut plane[..=height];
            rows.fill(Row::EMPTY);
            let words: &mut [u64] = bytemuck::cast_slice_mut(rows);
            for grid in 0..*count {
                let from = Lines { first: grid * height * width, pitch: width };
                copy_lines(cells, from, words, in_rows(grid * arrangement.pitch()), width, height);
            }
            for row in rows {
                *row = Row::from_plain(row.0);
            }
        }
    }
}

struct Advance<'a, 'b> {
    stepper: &'a mut SideBySide<'b>,
    generations: usize,
}

impl VectorCode for Advance<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        let Arrangement { columns, pass, .. } = self.stepper.arrangement;
        let across = Shift::new(-(columns as i64));
        for done in (0..self.generations).step_by(pass) {
            self.stepper.step_a_pass(lanes, &across, pass.min(self.generations - done));
        }
    }
}

struct Read<'a, 'b> {
    stepper: &'a mut SideBySide<'b>,
    cells: &'a mut Planes,
}

impl VectorCode for Read<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, _: L) {
        let (left, top) = (self.stepper.column_of(0), self.stepper.row_of(0));
        let SideBySide { grids, arrangement, planes, plain_rows, count, .. } = self.stepper;
        let (width, height) = (grids.width(), grids.height());
        // A grid's row begins at `left`, and goes on from the start of the torus.
        let until_the_seam = width.min(arrangement.columns - left);
        for (plane, cells) in planes.iter().zip(self.cells) {
            let rows = plane[top..arrangement.rows].iter().chain(&plane[..top]);
            for (plain, row) in plain_rows[..height].iter_mut().zip(rows) {
                *plain = row.to_plain();
            }
            let words = plain_rows.as_flattened();
            for grid in 0..*count {
                let start = grid * arrangement.pitch();
                let to = |x: usize| Lines { first: grid * height * width + x, pitch: width };
                copy_lines(words, in_rows(start + left), cells, to(0), until_the_seam, height);
                copy_lines(words, in_rows(start), cells, to(until_the_seam), width - until_the_seam, height);
            }
        }
    }
}
