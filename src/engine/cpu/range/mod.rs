//! Steps regions of tiles under a Larger than Life rule, one generation a pass.
//!
//! An area's cells are copied out of the tiles with a margin, summed, and decided. Then each tile ages its own.

mod deciding;
mod patch;
mod running_sums;

use std::array::from_fn;
use std::num::Wrapping;

use deciding::decide;
use patch::Patch;
use running_sums::ByteSums;

use super::comparing::compare;
use super::lanes::{RowLogic, VectorCode};
use super::row::Row;
use super::side::Rows;
use super::simd::Isa;
use super::stepper::{Pass, Task};
use crate::engine::tiled::Region;
use crate::grid::Rect;
use crate::rule::{RangeRule, Sums};

pub(super) struct RangeKernel {
    isa: Isa,
    sums: Sums,
    width: Width,
}

/// The narrower the numbers that tell the rule's sums apart, the more of them a vector holds.
enum Width {
    Bits8(ByteSums<Wrapping<u8>>),
    Bits16(ByteSums<Wrapping<u16>>),
    Bits32(ByteSums<Wrapping<u32>>),
}

impl RangeKernel {
    pub fn new(isa: Isa, rule: &RangeRule) -> Self {
        let sums = Sums::of(rule);
        let width = match sums.bits() {
            ..=8 => Width::Bits8(ByteSums::new(&sums)),
            9..=16 => Width::Bits16(ByteSums::new(&sums)),
            _ => Width::Bits32(ByteSums::new(&sums)),
        };
        Self { isa, sums, width }
    }

    pub fn margin(&self) -> i64 {
        self.sums.margin
    }

    pub fn step_region(&self, pass: &Pass, region: Region<Task>) {
        self.isa.run(StepRegion { kernel: self, pass, region });
    }
}

/// This holds the arguments of [`RangeKernel::step_region`], to be run with any instruction set.
struct StepRegion<'a> {
    kernel: &'a RangeKernel,
    pass: &'a Pass<'a>,
    region: Region<Task<'a>>,
}

impl VectorCode for StepRegion<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        let Self { kernel: RangeKernel { sums, width, .. }, pass, mut region } = self;
        for &area in &region.areas {
            let cells = patch::gather(lanes, pass, area.grown(sums.margin), sums);
            let lives = match width {
                Width::Bits8(byte_sums) => decide(sums, byte_sums, &cells, area, pass.generation),
                Width::Bits16(byte_sums) => decide(sums, byte_sums, &cells, area, pass.generation),
                Width::Bits32(byte_sums) => decide(sums, byte_sums, &cells, area, pass.generation),
            };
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
    lives: &Patch,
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
        for y in run.clone() {
            let bitmap = lives.bitmap();
            let words = from_fn(|word| bitmap.word_at(tile.left + 64 * word as i64, tile.top + y));
            age_row(old, task.target, y as usize, lanes.both(Row::from_plain(words), inside), states);
        }
        if pass.compares {
            for (old, new) in old.iter().zip(&*task.target) {
                compare(lanes, valid, run.clone(), [old, new], task.outcome);
            }
        }
    }
}

/// Adds one to the state of each cell that is born, fails to survive or is dying. After the last state comes 0.
#[inline(always)]
fn age_row(old: &[Rows], new: &mut [Rows], y: usize, lives: Row, states: u16) {
    let mut dying = Row::EMPTY;
    for plane in &old[1..] {
        dying = dying | plane[y];
    }
    let mut carry = dying | (old[0][y] ^ lives);
    let mut is_a_state = Row::EMPTY;
    for (bit, (old, new)) in old.iter().zip(&mut *new).enumerate() {
        new[y] = old[y] ^ carry;
        carry = carry & old[y];
        is_a_state = is_a_state | if states >> bit & 1 == 1 { !new[y] } else { new[y] };
    }
    for plane in new {
        plane[y] = plane[y] & is_a_state;
    }
}
