//! Records what the kernel does to one turn of rows, as a list of instructions on named values.

use std::array::from_fn;

use super::encoding::{Address, Base, Operation, Width};
use crate::engine::cpu::kernel::{Fate, ROWS_PER_TURN, step_pair};
use crate::engine::cpu::simd::Lanes;
use crate::rule::{Basis, Circuit, Logic, Neighbourhood, Rule};

/// The index of the step that produces it.
pub(super) type Value = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// A value in memory. Nothing is stored there before its last use.
    Input(Address),
    Compute(Operation, Vec<Value>),
    Store(Address, Value),
}

impl Step {
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Input(_) => &[],
            Self::Compute(_, operands) => operands,
            Self::Store(_, value) => std::slice::from_ref(value),
        }
    }
}

pub(super) struct Trace {
    width: Width,
    steps: Vec<Step>,
}

impl Trace {
    pub fn record<const PARTS: usize>(width: Width, rule: &Rule) -> Vec<Step> {
        let mut trace = Self { width, steps: Vec::new() };
        let mut circuit = Circuit::compile(rule, trace.basis());
        let address = |base: Base, row: usize, part: usize| Address { base, offset: 64 * row + width.bytes() * part };

        let mut held: [_; PARTS] =
            from_fn(|part| from_fn(|row| trace.push(Step::Input(address(Base::Workspace, row, part)))));
        for top in (0..ROWS_PER_TURN).step_by(2) {
            let rows = from_fn(|row| from_fn(|part| trace.push(Step::Input(address(Base::Rows, top + row, part)))));
            for (row, parts) in step_pair(&mut trace, &mut circuit, &mut held, rows).into_iter().enumerate() {
                for (part, value) in parts.into_iter().enumerate() {
                    trace.push(Step::Store(address(Base::Rows, top + row, part), value));
                }
            }
        }
        for (part, rows) in held.into_iter().enumerate() {
            for (row, value) in rows.into_iter().enumerate() {
                trace.push(Step::Store(address(Base::Workspace, row, part), value));
            }
        }
        trace.steps
    }

    /// A step that was taken before is not taken again: this is how two cells share gates.
    fn push(&mut self, step: Step) -> Value {
        self.steps.iter().position(|known| *known == step).unwrap_or_else(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })
    }

    fn compute(&mut self, operation: Operation, operands: &[Value]) -> Value {
        self.push(Step::Compute(operation, operands.to_vec()))
    }

    fn any_gate(&mut self, table: u8, operands: [Value; 3]) -> Value {
        match self.width {
            Width::Zmm => self.compute(Operation::Ternary(table), &operands),
            Width::Ymm => self.compute(Operation::Binary(table), &operands[..2]),
        }
    }
}

impl Logic for Trace {
    type Wire = Value;

    fn basis(&self) -> Basis {
        match self.width {
            Width::Zmm => Basis::ThreeInput,
            Width::Ymm => Basis::TwoInput,
        }
    }

    fn gate<const TABLE: i32>(&mut self, a: Value, b: Value, c: Value) -> Value {
        self.any_gate(TABLE as u8, [a, b, c])
    }
}

impl<const PARTS: usize> Lanes<PARTS> for Trace {
    fn next_bit(&mut self, words: Value) -> Value {
        self.compute(Operation::NextBit, &[words])
    }

    fn slide(&mut self, low: Value, high: Value) -> [Value; 2] {
        match self.width {
            Width::Zmm => [1, 2].map(|words| self.compute(Operation::AlignWords(words), &[high, low])),
            Width::Ymm => {
                let two_in = self.compute(Operation::InnerHalves, &[low, high]);
                [self.compute(Operation::AlignWithinHalves, &[two_in, low]), two_in]
            }
        }
    }
}

impl Fate<Trace> for Circuit {
    fn decide(&mut self, trace: &mut Trace, cells: Neighbourhood<Value>) -> Value {
        self.apply(cells.wires(), |table, operands| trace.any_gate(table, operands))
    }
}
