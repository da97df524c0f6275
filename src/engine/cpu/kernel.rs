//! One generation of a column of rows, written once for every instruction set.
//!
//! The kernel works in place and drifts: the new cell (x, y) is the fate of the old cell
//! (x + 1, y - 1). Looking only rightward and upward saves a shift per row and a second buffer.

use super::row::Row;
use super::simd::{Isa, Lanes, Portable, RowLogic};
#[cfg(target_arch = "x86_64")]
use super::{assembler, simd::MachineCode};
use crate::rule::{AND, Basis, Circuit, INPUTS, Logic, Neighbourhood, OR, Rule, Sum, XOR, conway};

/// Assembled code takes rows in multiples of this, and the other programs in pairs.
pub(super) const ROWS_PER_TURN: usize = 8;

pub(super) struct Kernel {
    pub isa: Isa,
    program: Program,
}

enum Program {
    /// Compiled ahead of time.
    Conway,
    /// The same kernel, traced with the rule's circuit and turned into machine code.
    #[cfg(target_arch = "x86_64")]
    Assembled(MachineCode),
    /// Where there is no assembler, or the system forbids running its code.
    Interpreted(Circuit),
}

impl Kernel {
    pub fn new(isa: Isa, rule: &Rule) -> Self {
        if *rule == Rule::LIFE {
            return Self { isa, program: Program::Conway };
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(code) = assembler::assemble(isa, rule).and_then(MachineCode::load) {
            return Self { isa, program: Program::Assembled(code) };
        }
        Self { isa, program: Program::Interpreted(Circuit::compile(rule, Basis::TwoInput)) }
    }

    /// How many rows to pass to [`generation`](Self::generation) when `rows` matter.
    #[inline(always)]
    pub fn padded(&self, rows: usize) -> usize {
        if matches!(self.program, Program::Conway) {
            rows.next_multiple_of(2)
        } else {
            rows.next_multiple_of(ROWS_PER_TURN)
        }
    }

    /// Steps `rows` as if all rows above them were empty.
    #[inline(always)]
    pub fn generation<const PARTS: usize>(&self, lanes: impl RowLogic<PARTS>, rows: &mut [Row]) {
        match &self.program {
            Program::Conway => march(lanes, Conway, rows),
            #[cfg(target_arch = "x86_64")]
            Program::Assembled(code) => code.run(rows),
            Program::Interpreted(circuit) => march(Portable, Interpreter::new(circuit), rows),
        }
    }
}

/// Decides cells from their neighbourhoods.
pub(super) trait Fate<L: Logic> {
    fn decide(&mut self, logic: &mut L, cells: Neighbourhood<L::Wire>) -> L::Wire;
}

struct Conway;

impl<L: Logic> Fate<L> for Conway {
    #[inline(always)]
    fn decide(&mut self, logic: &mut L, cells: Neighbourhood<L::Wire>) -> L::Wire {
        conway(logic, cells)
    }
}

struct Interpreter<'a> {
    circuit: &'a Circuit,
    wires: Vec<Row>,
}

impl<'a> Interpreter<'a> {
    fn new(circuit: &'a Circuit) -> Self {
        Self { circuit, wires: vec![Row::EMPTY; INPUTS + circuit.gates().len()] }
    }
}

impl Fate<Portable> for Interpreter<'_> {
    #[inline(always)]
    fn decide(&mut self, _: &mut Portable, cells: Neighbourhood<Row>) -> Row {
        self.wires[..INPUTS].copy_from_slice(&cells.wires());
        for (wire, (table, [a, b, _])) in (INPUTS..).zip(self.circuit.gates()) {
            let (earlier, rest) = self.wires.split_at_mut(wire);
            match table {
                AND => rest[0] = earlier[a] & earlier[b],
                OR => rest[0] = earlier[a] | earlier[b],
                XOR => rest[0] = earlier[a] ^ earlier[b],
                _ => rest[0] = earlier[a] & !earlier[b],
            }
        }
        self.wires[self.circuit.output()]
    }
}

/// What a pair of rows leaves for the next pair: their sums, and the cells of the lower one.
pub(super) type Held<W> = [W; 5];

#[inline(always)]
fn march<L: RowLogic<PARTS>, const PARTS: usize>(mut lanes: L, mut fate: impl Fate<L>, rows: &mut [Row]) {
    let mut held = [[bytemuck::Zeroable::zeroed(); 5]; PARTS];
    let vectors: &mut [[L::Wire; PARTS]] = bytemuck::cast_slice_mut(rows);
    for pair in vectors.as_chunks_mut().0 {
        *pair = step_pair(&mut lanes, &mut fate, &mut held, *pair);
    }
}

/// Takes in two rows, of `PARTS` vectors each, and gives out the two that end one row higher.
#[inline(always)]
pub(super) fn step_pair<L: Lanes<PARTS>, const PARTS: usize>(
    lanes: &mut L,
    fate: &mut impl Fate<L>,
    held: &mut [Held<L::Wire>; PARTS],
    rows: [[L::Wire; PARTS]; 2],
) -> [[L::Wire; PARTS]; 2] {
    let mut stepped = rows;
    for (part, held) in held.iter_mut().enumerate() {
        let [first_low, first_high, second_low, second_high, second_cells] = *held;
        let (third, third_cells) = sum_across(lanes, &rows[0], part);
        let (fourth, fourth_cells) = sum_across(lanes, &rows[1], part);
        let (first, shared) = ([first_low, first_high], [[second_low, second_high], third]);
        stepped[0][part] = fate.decide(lanes, Neighbourhood { shared, outer: first, centre: second_cells });
        stepped[1][part] = fate.decide(lanes, Neighbourhood { shared, outer: fourth, centre: third_cells });
        *held = [third[0], third[1], fourth[0], fourth[1], fourth_cells];
    }
    stepped
}

/// Each cell plus the two to its right, and the middle one of the three.
#[inline(always)]
fn sum_across<L: Lanes<PARTS>, const PARTS: usize>(
    lanes: &mut L,
    row: &[L::Wire; PARTS],
    part: usize,
) -> (Sum<L::Wire>, L::Wire) {
    // After the last word comes the first again, one bit further on.
    let following = if part + 1 < PARTS { row[part + 1] } else { lanes.next_bit(row[0]) };
    let [middle, right] = lanes.slide(row[part], following);
    (lanes.add(row[part], middle, right), middle)
}
