//! Runs a traced kernel one instruction at a time, where it cannot be turned into machine code.
//!
//! Choosing an instruction takes longer than applying it to a row. So each is applied to several turns of the traced loop
//! at once, and a value is a column of rows, one for each turn.

use std::ops::Range;

use lifescope_core::rule::{AND, Circuit, OR, Program, XOR};

use super::lanes::{Lanes, Layout};
use super::plane::Plane;
use super::row::Row;
use super::simd::Portable;
use super::trace::{Address, Base, Operation, Step, Trace, Turn, Value};

/// Two rows are the fewest that let cells share gates.
const ROWS_PER_TURN: usize = 2;
const TURNS_AT_ONCE: usize = 8;
/// A column begins with the row of the turn before its first, which is how a turn finds what that one has held.
const COLUMN: usize = 1 + TURNS_AT_ONCE;

/// A place is the index of a value's first row among all columns.
type Place = usize;

/// Each instruction fills a column of its own.
enum Instruction {
    /// Takes the row this far from the start of each turn.
    Load(usize),
    Compute(Operation, [Place; 2]),
}

#[derive(Default)]
pub(super) struct Interpreter {
    instructions: Vec<Instruction>,
    /// Each value goes to the row this far from the start of its turn.
    stores: Vec<(usize, Place)>,
    /// These values are read again in the next turn.
    held: Vec<Place>,
}

impl Interpreter {
    /// The program's gates must have two inputs.
    pub fn new(program: &Program, fate: &Circuit, layout: Layout) -> Self {
        let steps = Trace::<1>::record(program, fate, Turn { rows: ROWS_PER_TURN, layout }).steps;
        let mut interpreter = Self::default();
        let mut places = vec![None; steps.len()];
        // What a turn holds comes from its own rows alone, so it is all known after the first pass.
        interpreter.add_what_is_ready(&steps, &mut places);
        for step in &steps {
            if let &Step::Store(address @ Address { base: Base::Workspace, .. }, value) = step {
                let place = places[value].expect("it needs nothing of the turn before");
                interpreter.held.push(place);
                // The trace loads the held values first, so the row of each is also its step.
                places[row_of(address)] = Some(place - 1);
            }
        }
        interpreter.add_what_is_ready(&steps, &mut places);
        for step in &steps {
            if let &Step::Store(address @ Address { base: Base::Rows, .. }, value) = step {
                interpreter.stores.push((row_of(address), places[value].expect("every value is known by now")));
            }
        }
        interpreter
    }

    /// Makes an instruction of each step that has no place yet, and whose operands have one.
    fn add_what_is_ready(&mut self, steps: &[Step], places: &mut [Option<Place>]) {
        for (value, step) in steps.iter().enumerate() {
            let place_of = |operand: Option<&Value>| places[*operand?];
            let instruction = match step {
                _ if places[value].is_some() => continue,
                &Step::Load(address) if address.base == Base::Rows => Instruction::Load(row_of(address)),
                Step::Compute(operation, operands) => match [operands.first(), operands.last()].map(place_of) {
                    [Some(first), Some(last)] => Instruction::Compute(*operation, [first, last]),
                    _ => continue,
                },
                _ => continue,
            };
            places[value] = Some(self.instructions.len() * COLUMN + 1);
            self.instructions.push(instruction);
        }
    }

    pub fn run(&self, planes: &mut [Plane], rows: Range<usize>) {
        let mut values = vec![Row::EMPTY; self.instructions.len() * COLUMN];
        for top in rows.clone().step_by(ROWS_PER_TURN * TURNS_AT_ONCE) {
            let turns = (rows.end - top).div_ceil(ROWS_PER_TURN).min(TURNS_AT_ONCE);
            self.run_turns(turns, &mut planes.as_flattened_mut()[top..], &mut values);
        }
    }

    fn run_turns(&self, turns: usize, rows: &mut [Row], values: &mut [Row]) {
        for (index, instruction) in self.instructions.iter().enumerate() {
            let (earlier, rest) = values.split_at_mut(index * COLUMN + 1);
            let column = &mut rest[..turns];
            match *instruction {
                Instruction::Load(row) => {
                    for (turn, value) in column.iter_mut().enumerate() {
                        *value = rows[turn * ROWS_PER_TURN + row];
                    }
                }
                Instruction::Compute(operation, places) => {
                    compute(operation, column, places.map(|place| &earlier[place..][..turns]));
                }
            }
        }
        for &(row, place) in &self.stores {
            for (turn, value) in values[place..][..turns].iter().enumerate() {
                rows[turn * ROWS_PER_TURN + row] = *value;
            }
        }
        for &place in &self.held {
            values[place - 1] = values[place + turns - 1];
        }
    }
}

fn row_of(address: Address) -> usize {
    address.offset / size_of::<Row>()
}

#[inline(always)]
fn compute(operation: Operation, column: &mut [Row], operands: [&[Row]; 2]) {
    match operation {
        Operation::Binary(AND) => word_by_word(column, operands, |a, b| a & b),
        Operation::Binary(OR) => word_by_word(column, operands, |a, b| a | b),
        Operation::Binary(XOR) => word_by_word(column, operands, |a, b| a ^ b),
        Operation::Binary(_) => word_by_word(column, operands, |a, b| a & !b),
        Operation::NextBit => word_by_word(column, operands, |a, _| a >> 1),
        Operation::AlignWords(1) => each(column, operands, |high, low| Portable.slide(low, high)[0]),
        Operation::AlignWords(2) => each(column, operands, |high, low| Portable.slide(low, high)[1]),
        _ => unreachable!("not traced for whole rows and two-input gates"),
    }
}

/// The compiler makes vector instructions of a loop over plain words.
#[inline(always)]
fn word_by_word(column: &mut [Row], operands: [&[Row]; 2], combine: impl Fn(u64, u64) -> u64) {
    each(bytemuck::cast_slice_mut(column), operands.map(bytemuck::cast_slice), combine);
}

#[inline(always)]
fn each<T: Copy>(results: &mut [T], [first, second]: [&[T]; 2], combine: impl Fn(T, T) -> T) {
    for ((result, &a), &b) in results.iter_mut().zip(first).zip(second) {
        *result = combine(a, b);
    }
}
