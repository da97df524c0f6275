//! Records what one generation does to a few rows, as the body of a loop of instructions on named values.
//!
//! This is the kernel of every rule but Life. It drifts as Life's does.

use std::array::from_fn;

use lifescope_core::rule::{Basis, Circuit, Inputs, LineSums, Logic, OR3, Program, Square, Sum};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lanes::{Lanes, Layout, line_of};
use super::plane::SCRATCH_ROWS;
use super::row::Row;

/// What one turn of the loop steps.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Turn {
    /// The number is even.
    pub rows: usize,
    pub layout: Layout,
}

/// A value is named by the index of the step that produces it.
pub(super) type Value = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Base {
    /// The offset counts from the first row that this turn of the loop steps, in the first plane.
    Rows,
    /// The offset counts from the start of the workspace, which holds what the turn before has left.
    Workspace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub base: Base,
    /// The offset is in bytes.
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// Applies the two-input gate that has this truth table.
    Binary(u8),
    /// Applies a three-input gate with `vpternlogq`, whose first source is also its target.
    Ternary(u8),
    /// Shifts every word down by one bit.
    NextBit,
    /// Reads from this many words into the second source on into the first.
    AlignWords(u8),
    /// Joins the upper half of one source to the lower half of the other, with `vperm2i128`.
    InnerHalves,
    /// Slides by one word within each half, with `vpalignr`.
    AlignWithinHalves,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Load(Address),
    Compute(Operation, Vec<Value>),
    Store(Address, Value),
    /// This takes the place of a step whose value nothing needs.
    Nothing,
}

impl Step {
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Load(_) | Self::Nothing => &[],
            Self::Compute(_, operands) => operands,
            Self::Store(_, value) => std::slice::from_ref(value),
        }
    }
}

pub(super) struct LoopBody {
    pub steps: Vec<Step>,
    pub planes: usize,
    /// A turn steps this many rows.
    pub rows: usize,
    /// This many rows of workspace carry values to the next turn of the loop. They start out empty.
    pub held_rows: usize,
}

/// A line is what the rows below need to know of one vector of a row.
#[derive(Clone)]
struct RecordedLine {
    /// These say whether the left, middle and right cells are alive.
    cells: [Value; 3],
    sum: Sum<Value>,
    /// The middle cell's state has a value for each plane.
    state: Vec<Value>,
    /// These say whether each of the three cells is a wall, and whether any is. Most rules have no walls.
    walls: Option<[Value; 4]>,
}

impl RecordedLine {
    fn values(&self) -> impl Iterator<Item = Value> {
        self.cells.iter().chain(&self.sum).chain(&self.state).chain(self.walls.iter().flatten()).copied()
    }
}

/// A row is `PARTS` vectors: one of 512 bits, two of 256, or four of 128.
pub(super) struct Trace<const PARTS: usize> {
    basis: Basis,
    layout: Layout,
    steps: Vec<Step>,
    known: FxHashMap<Step, Value>,
}

impl<const PARTS: usize> Trace<PARTS> {
    /// `fate` is one of the program's.
    pub fn record(program: &Program, fate: &Circuit, Turn { rows, layout }: Turn) -> LoopBody {
        let mut trace = Self { basis: program.basis, layout, steps: Vec::new(), known: FxHashMap::default() };
        let mut lines = trace.load_held_lines(program);
        let held_count = lines.iter().flatten().flat_map(RecordedLine::values).count();
        for row in (0..rows).step_by(2) {
            let loaded = [row, row + 1].map(|row| trace.load_row(program, row));
            // Two rows share gates, so they are finished together. One part at a time needs the fewest registers.
            let [above, middle] = &mut lines;
            for (part, (above, middle)) in above.iter_mut().zip(middle).enumerate() {
                for (row, planes) in (row..).zip(&loaded) {
                    let below = trace.line_in(program, planes, part);
                    let next = trace.next_state(program, fate, row, [above, middle, &below]);
                    for (plane, value) in next.into_iter().enumerate() {
                        trace.push(Step::Store(Self::address(plane, row, part), value));
                    }
                    *above = std::mem::replace(middle, below);
                }
            }
        }
        trace.store_held_lines(&lines);

        let mut steps = vec![Step::Nothing; trace.steps.len()];
        for index in trace.needed() {
            steps[index] = trace.steps[index].clone();
        }
        LoopBody { steps, planes: program.planes, rows, held_rows: held_count / PARTS }
    }

    /// Loads the last two rows that the turn before has seen. These must be the first steps.
    fn load_held_lines(&mut self, program: &Program) -> [[RecordedLine; PARTS]; 2] {
        let mut load_next = || {
            let address = Self::held_address(self.steps.len());
            self.push(Step::Load(address))
        };
        from_fn(|_| {
            from_fn(|_| RecordedLine {
                cells: from_fn(|_| load_next()),
                sum: from_fn(|_| load_next()),
                state: (0..program.planes).map(|_| load_next()).collect(),
                walls: program.walls.as_ref().map(|_| from_fn(|_| load_next())),
            })
        })
    }

    /// Stores those values of the last two rows that the next turn reads.
    fn store_held_lines(&mut self, lines: &[[RecordedLine; PARTS]; 2]) {
        let needed: FxHashSet<Value> = self.needed().into_iter().collect();
        for (index, value) in lines.iter().flatten().flat_map(RecordedLine::values).enumerate() {
            // The held values were loaded first, so the index of each is also its step.
            if needed.contains(&index) {
                self.push(Step::Store(Self::held_address(index), value));
            }
        }
    }

    fn held_address(index: usize) -> Address {
        Address { base: Base::Workspace, offset: index * size_of::<Row>() / PARTS }
    }

    fn address(plane: usize, row: usize, part: usize) -> Address {
        let vector = (plane * SCRATCH_ROWS + row) * PARTS + part;
        Address { base: Base::Rows, offset: vector * size_of::<Row>() / PARTS }
    }

    fn load_row(&mut self, program: &Program, row: usize) -> Vec<[Value; PARTS]> {
        let mut load = |plane: usize| from_fn(|part| self.push(Step::Load(Self::address(plane, row, part))));
        (0..program.planes).map(&mut load).collect()
    }

    fn line_in(&mut self, program: &Program, planes: &[[Value; PARTS]], part: usize) -> RecordedLine {
        let cells @ [left, middle, right] = self.line_where(&program.is_alive, planes, part);
        let sum = self.add(left, middle, right);
        let state = planes.iter().map(|plane| line_of(self, self.layout, plane, part)[1]).collect();
        let walls = program.walls.as_ref().map(|walls| {
            let [left, middle, right] = self.line_where(&walls.is_wall, planes, part);
            [left, middle, right, self.any_of(&[left, middle, right])]
        });
        RecordedLine { cells, sum, state, walls }
    }

    /// Returns what a circuit on states says of the left, middle and right cells.
    fn line_where(&mut self, circuit: &Circuit, planes: &[[Value; PARTS]], part: usize) -> [Value; 3] {
        // A line reaches into the next part only, so any other may stand for the rest.
        let [own, next] = [part, (part + 1) % PARTS]
            .map(|part| self.apply(circuit, &Vec::from_iter(planes.iter().map(|plane| plane[part])))[0]);
        let row = from_fn(|index| if index == part { own } else { next });
        line_of(self, self.layout, &row, part)
    }

    /// Returns the cells that have a wall among these cells of their square.
    fn near_walls(&mut self, square: Square, row: usize, lines: [&RecordedLine; 3]) -> Value {
        let mut walls = Vec::new();
        for (y, line) in lines.into_iter().enumerate() {
            let [cells @ .., any] = line.walls.expect("the rule has walls");
            match square >> (3 * y) & 0b111 {
                0b111 => walls.push(any),
                columns => walls.extend((0..3).filter(|x| columns >> x & 1 == 1).map(|x| cells[x])),
            }
        }
        // The two rows of a pair have two lines in common, which then come last for both.
        if row % 2 == 1 {
            walls.reverse();
        }
        self.any_of(&walls)
    }

    fn any_of(&mut self, values: &[Value]) -> Value {
        match *values {
            [only] => only,
            [a, b, c] if self.basis == Basis::ThreeInput => self.any_gate(OR3, [a, b, c]),
            _ => {
                let rest = self.any_of(&values[1..]);
                self.or(values[0].min(rest), values[0].max(rest))
            }
        }
    }

    fn next_state(&mut self, program: &Program, fate: &Circuit, row: usize, lines: [&RecordedLine; 3]) -> Vec<Value> {
        let [above, middle, below] = lines;
        let lives = match program.inputs {
            Inputs::Cells => self.apply(fate, lines.map(|line| line.cells).as_flattened()),
            Inputs::LineSums => {
                // An even row and the odd row after it have two lines in common.
                let is_even = row.is_multiple_of(2);
                let shared = if is_even { [middle, below] } else { [above, middle] };
                let outer = if is_even { above } else { below };
                let sums = LineSums { shared: shared.map(|line| line.sum), outer: outer.sum, centre: middle.cells[1] };
                self.apply(fate, &sums.wires())
            }
        };
        let near_walls = Vec::from_iter(program.walls.as_ref().map(|walls| self.near_walls(walls.square, row, lines)));
        self.apply(&program.ageing, &[&middle.state[..], &lives, &near_walls].concat())
    }

    /// Lists the stores, and the steps that they depend on.
    fn needed(&self) -> Vec<Value> {
        let mut is_needed = Vec::from_iter(self.steps.iter().map(|step| matches!(step, Step::Store(..))));
        for (index, step) in self.steps.iter().enumerate().rev() {
            if is_needed[index] {
                for &value in step.operands() {
                    is_needed[value] = true;
                }
            }
        }
        (0..self.steps.len()).filter(|&step| is_needed[step]).collect()
    }

    /// A step that was taken before is not taken again: this is how two cells share gates.
    fn push(&mut self, step: Step) -> Value {
        *self.known.entry(step).or_insert_with_key(|step| {
            self.steps.push(step.clone());
            self.steps.len() - 1
        })
    }

    fn compute(&mut self, operation: Operation, operands: &[Value]) -> Value {
        self.push(Step::Compute(operation, operands.to_vec()))
    }

    fn apply(&mut self, circuit: &Circuit, inputs: &[Value]) -> Vec<Value> {
        circuit.apply(inputs, |table, operands| self.any_gate(table, operands))
    }

    fn any_gate(&mut self, table: u8, operands: [Value; 3]) -> Value {
        match self.basis {
            Basis::ThreeInput => self.compute(Operation::Ternary(table), &operands),
            _ => self.compute(Operation::Binary(table), &operands[..2]),
        }
    }
}

impl<const PARTS: usize> Logic for Trace<PARTS> {
    type Wire = Value;

    fn basis(&self) -> Basis {
        self.basis
    }

    fn gate<const TABLE: i32>(&mut self, a: Value, b: Value, c: Value) -> Value {
        self.any_gate(TABLE as u8, [a, b, c])
    }
}

impl<const PARTS: usize> Lanes<PARTS> for Trace<PARTS> {
    fn next_bit(&mut self, words: Value) -> Value {
        self.compute(Operation::NextBit, &[words])
    }

    fn slide(&mut self, low: Value, high: Value) -> [Value; 2] {
        if PARTS == 1 {
            return [1, 2].map(|words| self.compute(Operation::AlignWords(words), &[high, low]));
        }
        if PARTS == 4 {
            return [self.compute(Operation::AlignWords(1), &[high, low]), high];
        }
        let two_in = self.compute(Operation::InnerHalves, &[low, high]);
        [self.compute(Operation::AlignWithinHalves, &[two_in, low]), two_in]
    }
}
