//! Steps a tile under a Larger than Life rule that counts a small square, with gates on whole rows.
//!
//! There is a binary counter for each column: one row enters the square, and one leaves. The columns are added across in
//! stretches that double in length. `square_sums.wgsl` does the same on the GPU.

use std::array::from_fn;
use std::cell::RefCell;

use lifescope_core::rule::{Counts, RangeRule, Sums};

use super::ageing::age_row;
use crate::cpu::comparing::compare;
use crate::cpu::lanes::{RowLogic, VectorCode};
use crate::cpu::pass::{Pass, Task};
use crate::cpu::row::{HALO, Row};
use crate::cpu::simd::Isa;
use crate::cpu::strip::Strip;

/// Each range is compiled by itself. Up to this one, all numbers stay in registers.
const MAX_RANGE: i64 = 7;
const SUM_BITS: usize = 8;

/// This has a number for each cell of a row, lowest bit first.
type Numbers = [Row; SUM_BITS];

pub(in crate::cpu) struct SmallSquareKernel {
    isa: Isa,
    range: i64,
    states: u16,
    /// If there are two, they are for even and odd generations.
    fates: Vec<Borders>,
}

/// The outcome for a cell changes at each of these sums, whose bits are inverted. Below the first, it does not live.
struct Borders {
    births: Vec<Numbers>,
    survivals: Vec<Numbers>,
}

impl SmallSquareKernel {
    pub fn suits(rule: &RangeRule) -> bool {
        rule.is_square() && rule.reach() <= MAX_RANGE
    }

    pub fn new(isa: Isa, rule: &RangeRule) -> Self {
        let sums = Sums::of(rule);
        let inverted = |border: i64| from_fn(|bit| if border >> bit & 1 == 1 { Row::EMPTY } else { !Row::EMPTY });
        let borders = |counts: &Counts| sums.borders(counts).into_iter().map(inverted).collect();
        let fates = sums
            .rules
            .iter()
            .map(|fate| Borders { births: borders(&fate.births), survivals: borders(&fate.survivals) });
        Self { isa, range: rule.reach(), states: rule.states(), fates: fates.collect() }
    }

    pub fn step_tile(&self, pass: &Pass, task: Task) {
        match self.range {
            1 => self.step_with_range::<1>(pass, task),
            2 => self.step_with_range::<2>(pass, task),
            3 => self.step_with_range::<3>(pass, task),
            4 => self.step_with_range::<4>(pass, task),
            5 => self.step_with_range::<5>(pass, task),
            6 => self.step_with_range::<6>(pass, task),
            _ => self.step_with_range::<7>(pass, task),
        }
    }

    fn step_with_range<const RANGE: usize>(&self, pass: &Pass, task: Task) {
        thread_local!(static SCRATCH: RefCell<[Vec<Row>; 2]> = RefCell::default());
        SCRATCH.with_borrow_mut(|scratch| self.isa.run(StepTile::<RANGE> { kernel: self, pass, task, scratch }));
    }
}

/// This holds the arguments of [`SmallSquareKernel::step_tile`], to be run with any instruction set.
struct StepTile<'a, const RANGE: usize> {
    kernel: &'a SmallSquareKernel,
    pass: &'a Pass<'a>,
    task: Task<'a>,
    scratch: &'a mut [Vec<Row>; 2],
}

impl<const RANGE: usize> VectorCode for StepTile<'_, RANGE> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        let Self { kernel, pass, task: Task { job, target, outcome }, scratch } = self;
        let strip = Strip::new(pass, job.slot);
        let borders = &kernel.fates[pass.generation as usize % kernel.fates.len()];
        let inside = Row::span(strip.valid.left, strip.valid.right);
        for run in strip.runs(job.bands) {
            let height = (run.end - run.start) as usize + 2 * RANGE;
            let alive = gather_alive(lanes, &strip, run.start - RANGE as i64, height, scratch);
            let mut columns = [Row::EMPTY; SUM_BITS];
            for &entering in &alive[..2 * RANGE] {
                count::<RANGE, PARTS>(lanes, &mut columns, entering, Row::EMPTY);
            }
            let mut leaving = Row::EMPTY;
            for (y, rows) in run.clone().zip(alive.windows(2 * RANGE + 1)) {
                count::<RANGE, PARTS>(lanes, &mut columns, rows[2 * RANGE], leaving);
                leaving = rows[0];
                let lives = fates::<RANGE, PARTS>(lanes, &columns, rows[RANGE], borders);
                age_row(strip.old_planes(), target, y as usize, lanes.both(lives, inside), kernel.states);
            }
            if pass.compares {
                for (old, new) in strip.old_planes().iter().zip(&*target) {
                    compare(lanes, strip.valid, run.clone(), [old, new], outcome);
                }
            }
        }
    }
}

/// Returns the cells in state 1 of `height` rows from `top` on, with their halo.
#[inline(always)]
fn gather_alive<'a, const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    strip: &Strip,
    top: i64,
    height: usize,
    [alive, dying]: &'a mut [Vec<Row>; 2],
) -> &'a [Row] {
    alive.resize(height, Row::EMPTY);
    strip.gather(lanes, 0, top, alive);
    for plane in 1..strip.old_planes().len() {
        dying.resize(height, Row::EMPTY);
        strip.gather(lanes, plane, top, dying);
        for (alive, &dying) in alive.iter_mut().zip(&*dying) {
            *alive = lanes.difference(*alive, lanes.both(*alive, dying));
        }
    }
    alive
}

const fn bits_of(number: usize) -> usize {
    number.ilog2() as usize + 1
}

/// A counter's bit flips if all lower bits were 1 when it counts up, or 0 when it counts down.
#[inline(always)]
fn count<const RANGE: usize, const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    columns: &mut Numbers,
    entering: Row,
    leaving: Row,
) {
    let mut flips = lanes.difference(entering, leaving);
    for bit in &mut columns[..bits_of(2 * RANGE + 1)] {
        let before = *bit;
        *bit = lanes.difference(before, flips);
        flips = lanes.both(flips, lanes.difference(before, leaving));
    }
}

/// Returns the cells that are born or survive, where the tile stores them. The arguments have the halo.
#[inline(always)]
fn fates<const RANGE: usize, const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    columns: &Numbers,
    alive: Row,
    borders: &Borders,
) -> Row {
    // A side has four binary digits at most.
    let sums = lengthened::<RANGE, 2, PARTS>(lanes, *columns, columns);
    let sums = lengthened::<RANGE, 1, PARTS>(lanes, sums, columns);
    let sums = lengthened::<RANGE, 0, PARTS>(lanes, sums, columns);
    let born = within(lanes, &sums, &borders.births);
    let survivors = within(lanes, &sums, &borders.survivals);
    // Each sum is at the left side of its square.
    let alive = lanes.moved_left(alive, RANGE);
    let lives = lanes.difference(born, lanes.both(alive, lanes.difference(born, survivors)));
    lanes.moved_left(lives, HALO as usize - RANGE)
}

/// Appends one binary digit of the square's side to the length of the stretches that `sums` cover.
#[inline(always)]
fn lengthened<const RANGE: usize, const DIGIT: usize, const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    sums: Numbers,
    columns: &Numbers,
) -> Numbers {
    let side = 2 * RANGE + 1;
    let length = side >> DIGIT;
    if length < 2 {
        return sums;
    }
    let doubled = add_from_right(lanes, sums, &sums, length / 2, bits_of(length * side));
    if length.is_multiple_of(2) {
        doubled
    } else {
        add_from_right(lanes, doubled, columns, length - 1, bits_of(length * side))
    }
}

/// Adds to each cell's number that of the cell `distance` to its right in `far`. The sums have this many `bits`.
#[inline(always)]
fn add_from_right<const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    mut sums: Numbers,
    far: &Numbers,
    distance: usize,
    bits: usize,
) -> Numbers {
    let mut carry = Row::EMPTY;
    for (sum, &far) in sums.iter_mut().zip(far).take(bits) {
        [*sum, carry] = lanes.add_rows([*sum, lanes.moved_left(far, distance), carry]);
    }
    sums
}

/// A sum is at least a border if subtracting that needs no borrow, which is to say that adding its inverse and 1 carries.
#[inline(always)]
fn within<const PARTS: usize>(lanes: impl RowLogic<PARTS>, sums: &Numbers, borders: &[Numbers]) -> Row {
    let mut cells = Row::EMPTY;
    for inverse in borders {
        let mut carry = !Row::EMPTY;
        for (&sum, &inverse) in sums.iter().zip(inverse) {
            [_, carry] = lanes.add_rows([sum, inverse, carry]);
        }
        cells = lanes.difference(cells, carry);
    }
    cells
}
