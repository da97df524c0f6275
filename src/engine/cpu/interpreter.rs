//! Runs a traced kernel one instruction at a time, where it cannot be turned into machine code.

use std::ops::Range;

use super::lanes::Lanes;
use super::plane::Plane;
use super::row::Row;
use super::simd::Portable;
use super::trace::{Address, Base, LoopBody, Operation, Step, Trace};
use crate::rule::{AND, Circuit, OR, Program, XOR};

/// Two rows are the fewest that let cells share gates, and so few keep the values in the first-level cache.
const ROWS_AT_ONCE: usize = 2;

pub(super) struct Interpreter(LoopBody);

impl Interpreter {
    /// The program's gates must have two inputs.
    pub fn new(program: &Program, fate: &Circuit) -> Self {
        Self(Trace::<1>::record(program, fate, ROWS_AT_ONCE))
    }

    pub fn run(&self, planes: &mut [Plane], rows: Range<usize>) {
        let LoopBody { steps, held_rows, .. } = &self.0;
        let mut values = vec![Row::EMPTY; steps.len()];
        let mut held = vec![Row::EMPTY; *held_rows];
        for top in rows.step_by(ROWS_AT_ONCE) {
            let rows = &mut planes.as_flattened_mut()[top..];
            for (index, step) in steps.iter().enumerate() {
                match step {
                    Step::Load(address) => values[index] = *row_at(*address, rows, &mut held),
                    Step::Compute(operation, operands) => {
                        let first = values[operands[0]];
                        let last = values[operands[operands.len() - 1]];
                        values[index] = compute(*operation, first, last);
                    }
                    Step::Store(address, value) => *row_at(*address, rows, &mut held) = values[*value],
                    Step::Nothing => {}
                }
            }
        }
    }
}

fn row_at<'a>(address: Address, rows: &'a mut [Row], held: &'a mut [Row]) -> &'a mut Row {
    let memory = if address.base == Base::Rows { rows } else { held };
    &mut memory[address.offset / size_of::<Row>()]
}

#[inline(always)]
fn compute(operation: Operation, a: Row, b: Row) -> Row {
    match operation {
        Operation::Binary(AND) => a & b,
        Operation::Binary(OR) => a | b,
        Operation::Binary(XOR) => a ^ b,
        Operation::Binary(_) => a & !b,
        Operation::NextBit => Portable.next_bit(a),
        Operation::AlignWords(words) => Portable.slide(b, a)[usize::from(words) - 1],
        _ => unreachable!("not traced for whole rows and two-input gates"),
    }
}
