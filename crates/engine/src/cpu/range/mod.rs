//! Steps regions of tiles under a Larger than Life rule, one generation a pass.
//!
//! An area's cells are copied out of the tiles with a margin, summed, and decided. Then each tile ages its own. Only a
//! small square is quicker to count with gates, tile by tile.

mod ageing;
mod area;
mod deciding;
mod numbers;
mod ring;
mod running_sums;
mod small_square;

use std::marker::PhantomData;
use std::num::Wrapping;

use ageing::age_row;
use area::{AreaBits, gather};
use deciding::decide;
use lifescope_core::grid::Rect;
use lifescope_core::rule::{RangeRule, Sums};
use numbers::Number;
pub(super) use small_square::SmallSquareKernel;

use super::comparing::compare;
use super::lanes::{RowLogic, VectorCode};
use super::pass::{Pass, Task};
use super::row::{PAYLOAD, Row};
use super::simd::Isa;
use crate::tiled::{Region, TILE_HEIGHT, most_tiles_in_region};

pub(super) struct RangeKernel {
    isa: Isa,
    sums: Sums,
}

impl RangeKernel {
    pub fn new(isa: Isa, rule: &RangeRule) -> Self {
        Self { isa, sums: Sums::of(rule) }
    }

    pub fn margin(&self) -> i64 {
        self.sums.margin
    }

    /// Returns about what the largest region takes: its cells and their fates as bits, and some lines of running sums.
    pub fn bytes_per_thread(&self) -> u64 {
        let margin = self.margin();
        let [across, down] = most_tiles_in_region(PAYLOAD, margin);
        let width = ((across * PAYLOAD + 2 * margin) as u64).next_multiple_of(512);
        let height = (down * TILE_HEIGHT + 2 * margin) as u64;
        let planes = if self.sums.values.is_some() { 10 } else { 2 };
        let bytes_per_sum = u64::from(self.sums.bits().div_ceil(8).next_power_of_two());
        width * (height * planes / 8 + (2 * margin as u64 + 1).next_power_of_two() * bytes_per_sum)
    }

    /// The narrower the numbers that tell the rule's sums apart, the more of them a vector holds.
    pub fn step_region(&self, pass: &Pass, region: Region<Task>) {
        let sums = &self.sums;
        match sums.bits() {
            ..=8 => self.isa.run(StepRegion::<Wrapping<u8>> { sums, pass, region, number: PhantomData }),
            9..=16 => self.isa.run(StepRegion::<Wrapping<u16>> { sums, pass, region, number: PhantomData }),
            _ => self.isa.run(StepRegion::<Wrapping<u32>> { sums, pass, region, number: PhantomData }),
        }
    }
}

/// This holds the arguments of [`RangeKernel::step_region`], to be run with any instruction set.
struct StepRegion<'a, N> {
    sums: &'a Sums,
    number: PhantomData<N>,
    pass: &'a Pass<'a>,
    region: Region<Task<'a>>,
}

impl<N: Number> VectorCode for StepRegion<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        let Self { sums, pass, mut region, .. } = self;
        for &area in &region.areas {
            // Tiles begin at multiples of 8, and shifting by such a multiple is quickest.
            let with_margin = area.grown(sums.margin);
            let cells = gather(lanes, pass, Rect { left: with_margin.left & !7, ..with_margin }, sums);
            let lives = decide::<N, PARTS>(lanes, sums, &cells, pass);
            for task in &mut region.tasks {
                write_tile(lanes, pass, task, &lives, sums.states);
            }
        }
    }
}

/// Writes those rows of a task that `lives` covers. It has the cells that are born or survive.
#[inline(always)]
fn write_tile<const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    pass: &Pass,
    task: &mut Task,
    lives: &AreaBits,
    states: u16,
) {
    let slot = task.job.slot;
    let tile = pass.tiles.area(slot);
    let valid = pass.tiles.valid(slot);
    let inside = Row::span(valid.left, valid.right);
    let old = &pass.source[slot];
    let Rect { top, bottom, .. } = lives.area.moved(0, -tile.top);
    for run in task.job.bands.runs() {
        let run = run.start.max(top)..run.end.min(bottom);
        if run.is_empty() {
            continue;
        }
        let shifts = lives.shifts_for(tile.left..tile.right);
        for y in run.clone() {
            let mut row = Row::EMPTY;
            for (index, shift) in &shifts {
                row = lanes.either(row, shift.apply(&lives.line(tile.top + y)[*index]));
            }
            age_row(old, task.target, y as usize, lanes.both(row, inside), states);
        }
        if pass.compares {
            for (old, new) in old.iter().zip(&*task.target) {
                compare(lanes, valid, run.clone(), [old, new], task.outcome);
            }
        }
    }
}
