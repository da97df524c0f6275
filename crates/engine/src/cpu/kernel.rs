//! One generation of a column of rows, written once for every instruction set.
//!
//! The kernel works in place and drifts: the new cell (x, y) is the fate of the old cell
//! (x + 1, y - 1). Looking only rightward and upward saves a shift per row and a second buffer.

use std::ops::Range;
use std::sync::Arc;

use lifescope_core::rule::{Basis, BestProgram, CircuitRule, Effort, LineSums, Program, Sum, conway};

use super::interpreter::Interpreter;
use super::lanes::{Lanes, Layout, RowLogic, line_of};
use super::plane::Plane;
use super::row::Row;
use super::simd::{Isa, MachineCode};
use super::trace::Turn;

pub(super) struct Kernel {
    pub isa: Isa,
    code: Code,
    /// Assembled code steps this in one turn of its loop.
    turn: Turn,
    /// The code was made from this program. Life's code needs none.
    source: Option<BestProgram>,
}

/// Where there is a list, its entries alternate from one generation to the next.
enum Code {
    /// Life's kernel is compiled ahead of time.
    Conway,
    Assembled(Arc<[MachineCode]>),
    /// The interpreter serves where there is no assembler, or the system forbids running its code.
    Interpreted(Vec<Interpreter>),
}

impl Code {
    /// Returns `None` if the program cannot be assembled and has three-input gates, which the interpreter lacks.
    fn for_program(isa: Isa, program: &Program, turn: Turn) -> Option<Self> {
        if let Some(code) = MachineCode::assemble(isa, program, turn) {
            return Some(Self::Assembled(code));
        }
        let has_two_input_gates = isa.basis() == Basis::TwoInput || program.basis == Basis::TwoInput;
        if !has_two_input_gates {
            return None;
        }
        let interpreters = program.next_state_circuits.iter().map(|fate| Interpreter::new(program, fate, turn.layout));
        Some(Self::Interpreted(interpreters.collect()))
    }
}

impl Kernel {
    pub fn new(isa: Isa, rule: &CircuitRule, effort: Effort, turn: Turn) -> Self {
        if rule.is_life() {
            return Self { isa, code: Code::Conway, turn, source: None };
        }
        let with_gates = |basis: Basis| {
            let source = BestProgram::new(rule, basis, effort);
            let code = Code::for_program(isa, &source.program, turn)?;
            Some(Self { isa, code, turn, source: Some(source) })
        };
        with_gates(isa.basis()).or_else(|| with_gates(Basis::TwoInput)).expect("two-input gates can be interpreted")
    }

    pub fn is_life(&self) -> bool {
        matches!(self.code, Code::Conway)
    }

    /// Takes better circuits if they have been found, and returns whether it did.
    pub fn improve(&mut self) -> bool {
        let Some(source) = &mut self.source else { return false };
        if !source.improve() {
            return false;
        }
        let Some(code) = Code::for_program(self.isa, &source.program, self.turn) else { return false };
        self.code = code;
        true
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
        let rows_at_once = if self.is_life() { 2 } else { self.turn.rows };
        let rows = rows.start..rows.start + rows.len().next_multiple_of(rows_at_once);
        let phase = |count: usize| generation as usize & (count - 1);
        match &self.code {
            Code::Conway => step_life(lanes, &mut planes[0][rows.clone()]),
            Code::Assembled(code) => code[phase(code.len())].run(planes, rows.clone()),
            Code::Interpreted(code) => code[phase(code.len())].run(planes, rows.clone()),
        }
        rows
    }
}

/// Takes in two rows at a time, and gives out the two that end one row higher.
#[inline(always)]
pub(super) fn step_life<L: RowLogic<PARTS>, const PARTS: usize>(mut lanes: L, rows: &mut [Row]) {
    // Each pair of rows leaves the next pair its sums, and the cells of the lower one.
    let mut held = [[bytemuck::Zeroable::zeroed(); 5]; PARTS];
    let vectors: &mut [[L::Wire; PARTS]] = bytemuck::cast_slice_mut(rows);
    for stepped in vectors.as_chunks_mut::<2>().0 {
        let rows = *stepped;
        for (part, held) in held.iter_mut().enumerate() {
            let [first_low, first_high, second_low, second_high, second_cells] = *held;
            let (third, third_cells) = sum_across(&mut lanes, &rows[0], part);
            let (fourth, fourth_cells) = sum_across(&mut lanes, &rows[1], part);
            let first = [first_low, first_high];
            let shared = [[second_low, second_high], third];
            stepped[0][part] = conway(&mut lanes, LineSums { shared, outer: first, centre: second_cells });
            stepped[1][part] = conway(&mut lanes, LineSums { shared, outer: fourth, centre: third_cells });
            *held = [third[0], third[1], fourth[0], fourth[1], fourth_cells];
        }
    }
}

/// Returns the sum of each line of three cells, and the line's middle cell.
#[inline(always)]
pub(super) fn sum_across<L: Lanes<PARTS>, const PARTS: usize>(
    lanes: &mut L,
    row: &[L::Wire; PARTS],
    part: usize,
) -> (Sum<L::Wire>, L::Wire) {
    let [left, middle, right] = line_of(lanes, Layout::Interleaved, row, part);
    (lanes.add(left, middle, right), middle)
}
