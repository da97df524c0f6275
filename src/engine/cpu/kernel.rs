//! One generation of a column of rows, written once for every instruction set.
//!
//! The kernel works in place and drifts: the new cell (x, y) is the fate of the old cell
//! (x + 1, y - 1). Looking only rightward and upward saves a shift per row and a second buffer.

use std::ops::Range;

use super::interpreter::Interpreter;
use super::row::{HALO, Row};
use super::simd::{Isa, Lanes, RowLogic};
#[cfg(target_arch = "x86_64")]
use super::{assembler, simd::MachineCode};
use crate::engine::tiled::TILE_HEIGHT;
use crate::rule::{Basis, BestProgram, Effort, LineSums, Program, Rule, Sum, conway};

/// Assembled code takes rows in multiples of this, and the others in pairs.
pub(super) const ROWS_PER_TURN: usize = 8;
pub(super) const SCRATCH_ROWS: usize = (TILE_HEIGHT + 2 * HALO) as usize + ROWS_PER_TURN;

/// One bit of the states of the rows being stepped: 36 KB.
pub(super) type Plane = [Row; SCRATCH_ROWS];

pub(super) struct Kernel {
    pub isa: Isa,
    code: Code,
    /// What the code was made from, unless it is Life's.
    source: Option<BestProgram>,
}

/// Where there is a list, its entries take turns from one generation to the next.
enum Code {
    /// Compiled ahead of time.
    Conway,
    #[cfg(target_arch = "x86_64")]
    Assembled(Vec<MachineCode>),
    /// Where there is no assembler, or the system forbids running its code.
    Interpreted(Vec<Interpreter>),
}

impl Code {
    /// `None` if the program has three-input gates and cannot be assembled, since the interpreter has none.
    fn for_program(isa: Isa, program: &Program) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(code) =
            assembler::assemble(isa, program).and_then(|all| all.into_iter().map(MachineCode::load).collect())
        {
            return Some(Self::Assembled(code));
        }
        let interpret =
            || Self::Interpreted(program.fates.iter().map(|fate| Interpreter::new(program, fate)).collect());
        (isa.basis() == Basis::TwoInput || program.basis == Basis::TwoInput).then(interpret)
    }
}

impl Kernel {
    pub fn new(isa: Isa, rule: &Rule, effort: Effort) -> Self {
        if *rule == Rule::LIFE {
            return Self { isa, code: Code::Conway, source: None };
        }
        let with_gates = |basis: Basis| {
            let source = BestProgram::new(rule, basis, effort);
            Some(Self { isa, code: Code::for_program(isa, &source.program)?, source: Some(source) })
        };
        with_gates(isa.basis()).or_else(|| with_gates(Basis::TwoInput)).expect("two-input gates can be interpreted")
    }

    /// Takes better circuits if they have been found, and returns whether it did.
    pub fn improve(&mut self) -> bool {
        let Some(source) = &mut self.source else { return false };
        let better = source.improve().then(|| Code::for_program(self.isa, &source.program)).flatten();
        better.map(|code| self.code = code).is_some()
    }

    /// Steps `rows` on from `generation`, as if all rows above them were empty. Returns the rows
    /// stepped, which may go a little further.
    #[inline(always)]
    pub fn step<const PARTS: usize>(
        &self,
        lanes: impl RowLogic<PARTS>,
        planes: &mut [Plane],
        rows: Range<usize>,
        generation: u64,
    ) -> Range<usize> {
        let turn = if matches!(self.code, Code::Conway) { 2 } else { ROWS_PER_TURN };
        let rows = rows.start..rows.start + rows.len().next_multiple_of(turn);
        let phase = |count: usize| generation as usize & (count - 1);
        match &self.code {
            Code::Conway => step_life(lanes, &mut planes[0][rows.clone()]),
            #[cfg(target_arch = "x86_64")]
            Code::Assembled(code) => code[phase(code.len())].run(planes, rows.clone()),
            Code::Interpreted(code) => code[phase(code.len())].run(planes, rows.clone()),
        }
        rows
    }
}

/// Takes in two rows at a time, and gives out the two that end one row higher.
#[inline(always)]
fn step_life<L: RowLogic<PARTS>, const PARTS: usize>(mut lanes: L, rows: &mut [Row]) {
    // What a pair of rows leaves for the next: their sums, and the cells of the lower one.
    let mut held = [[bytemuck::Zeroable::zeroed(); 5]; PARTS];
    let vectors: &mut [[L::Wire; PARTS]] = bytemuck::cast_slice_mut(rows);
    for stepped in vectors.as_chunks_mut::<2>().0 {
        let rows = *stepped;
        for (part, held) in held.iter_mut().enumerate() {
            let [first_low, first_high, second_low, second_high, second_cells] = *held;
            let (third, third_cells) = sum_across(&mut lanes, &rows[0], part);
            let (fourth, fourth_cells) = sum_across(&mut lanes, &rows[1], part);
            let (first, shared) = ([first_low, first_high], [[second_low, second_high], third]);
            stepped[0][part] = conway(&mut lanes, LineSums { shared, outer: first, centre: second_cells });
            stepped[1][part] = conway(&mut lanes, LineSums { shared, outer: fourth, centre: third_cells });
            *held = [third[0], third[1], fourth[0], fourth[1], fourth_cells];
        }
    }
}

/// The sum of each line of three cells, and its middle one.
#[inline(always)]
fn sum_across<L: Lanes<PARTS>, const PARTS: usize>(
    lanes: &mut L,
    row: &[L::Wire; PARTS],
    part: usize,
) -> (Sum<L::Wire>, L::Wire) {
    let [left, middle, right] = line_of(lanes, row, part);
    (lanes.add(left, middle, right), middle)
}

/// Each cell of one of a row's vectors, and the two to its right.
#[inline(always)]
pub(super) fn line_of<L: Lanes<PARTS>, const PARTS: usize>(
    lanes: &mut L,
    row: &[L::Wire; PARTS],
    part: usize,
) -> [L::Wire; 3] {
    // After the last word comes the first again, one bit further on.
    let following = if part + 1 < PARTS { row[part + 1] } else { lanes.next_bit(row[0]) };
    let [middle, right] = lanes.slide(row[part], following);
    [row[part], middle, right]
}
