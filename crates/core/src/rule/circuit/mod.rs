//! Networks of bitwise gates, which decide a whole word of cells at once.

pub(super) mod arrangement;
mod conway;
pub(super) mod counting;
mod goal;
pub(super) mod history;
pub(super) mod line_sums;
mod recipes;
mod search;
pub(super) mod synthesis;

pub use conway::conway;
pub(super) use goal::Goal;
use goal::{Truth, evaluate};
pub use line_sums::LineSums;

// A gate is its truth table: bit `4a + 2b + c` is its output. The first four ignore `c`.
pub const AND: u8 = 0xc0;
pub const OR: u8 = 0xfc;
pub const XOR: u8 = 0x3c;
/// This gate computes `a & !b`.
pub const AND_NOT: u8 = 0x30;
pub(crate) const XOR3: u8 = 0x96;
pub const OR3: u8 = 0xfe;
/// This gate computes `a & b | c`.
pub(crate) const AND_OR: u8 = 0xea;

/// The gates that a processor does in one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Basis {
    /// The gates are [`AND`], [`OR`], [`XOR`] and [`AND_NOT`].
    TwoInput,
    /// The gates are [`AND`], [`OR`], [`XOR`], [`XOR3`], [`OR3`] and [`AND_OR`], as on AMD cards.
    Fused,
    /// Any function of three inputs is a gate, as on AVX-512 and NVIDIA cards.
    ThreeInput,
}

/// How hard to look for a small circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// This takes no time that anyone would notice.
    Quick,
    Thorough,
}

/// A sum is a count from 0 to 3, with the low bit first.
pub type Sum<W> = [W; 2];

/// Something that evaluates gates, or records them.
pub trait Logic {
    type Wire: Copy;

    fn basis(&self) -> Basis;

    /// `TABLE` must be a gate of the basis. It is an `i32` because intrinsics take one.
    fn gate<const TABLE: i32>(&mut self, a: Self::Wire, b: Self::Wire, c: Self::Wire) -> Self::Wire;

    #[inline(always)]
    fn and(&mut self, a: Self::Wire, b: Self::Wire) -> Self::Wire {
        self.gate::<{ AND as i32 }>(a, b, b)
    }

    #[inline(always)]
    fn or(&mut self, a: Self::Wire, b: Self::Wire) -> Self::Wire {
        self.gate::<{ OR as i32 }>(a, b, b)
    }

    #[inline(always)]
    fn xor(&mut self, a: Self::Wire, b: Self::Wire) -> Self::Wire {
        self.gate::<{ XOR as i32 }>(a, b, b)
    }

    #[inline(always)]
    fn and_not(&mut self, a: Self::Wire, b: Self::Wire) -> Self::Wire {
        self.gate::<{ AND_NOT as i32 }>(a, b, b)
    }

    /// Adds three bits, as a full adder does.
    #[inline(always)]
    fn add(&mut self, a: Self::Wire, b: Self::Wire, c: Self::Wire) -> Sum<Self::Wire> {
        if self.basis() == Basis::ThreeInput {
            const MAJORITY: i32 = 0xe8;
            let low = self.gate::<{ XOR3 as i32 }>(a, b, c);
            let high = self.gate::<MAJORITY>(a, b, c);
            return [low, high];
        }
        let either = self.xor(a, b);
        let both = self.and(a, b);
        let carried = self.and(either, c);
        let low = self.xor(either, c);
        let high = self.or(both, carried);
        [low, high]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Gate {
    table: u8,
    inputs: [usize; 3],
}

/// A circuit lists its gates in an order that computes each before its use. Wires are numbered from
/// the circuit's inputs on through the gates.
#[derive(Clone, Debug, PartialEq)]
pub struct Circuit {
    basis: Basis,
    inputs: usize,
    gates: Vec<Gate>,
    outputs: Vec<usize>,
}

impl Circuit {
    /// Returns the number of gates.
    pub fn size(&self) -> usize {
        self.gates.len()
    }

    /// Runs the circuit, calling `gate` with each truth table and its inputs, and returns the outputs.
    pub fn apply<W: Clone>(&self, inputs: &[W], mut gate: impl FnMut(u8, [W; 3]) -> W) -> Vec<W> {
        assert_eq!(inputs.len(), self.inputs);
        let mut wires = inputs.to_vec();
        for &Gate { table, inputs } in &self.gates {
            let operands = inputs.map(|wire| wires[wire].clone());
            wires.push(gate(table, operands));
        }
        self.outputs.iter().map(|&wire| wires[wire].clone()).collect()
    }

    fn new(basis: Basis, inputs: usize) -> Self {
        Self { basis, inputs, gates: Vec::new(), outputs: Vec::new() }
    }

    /// Adds a gate unless it is there already, and returns its wire.
    fn push(&mut self, gate: Gate) -> usize {
        if let Some(index) = self.gates.iter().position(|&known| known == gate) {
            return self.inputs + index;
        }
        self.gates.push(gate);
        self.inputs + self.gates.len() - 1
    }

    /// Adds two bits, as a half adder does.
    fn half_add(&mut self, a: usize, b: usize) -> Sum<usize> {
        let low = self.xor(a, b);
        let high = self.and(a, b);
        [low, high]
    }

    /// Extends the truth tables of the first wires, which must include the inputs, to all wires.
    fn simulate<T: Truth>(&self, mut truths: Vec<T>) -> Vec<T> {
        for &gate in &self.gates[truths.len() - self.inputs..] {
            truths.push(evaluate(gate, &truths));
        }
        truths
    }

    /// Keeps only the gates that the outputs depend on, each after its inputs.
    fn swept(&self) -> Self {
        fn visit(wire: usize, old: &Circuit, renamed: &mut [Option<usize>], gates: &mut Vec<Gate>) -> usize {
            let Some(index) = wire.checked_sub(old.inputs) else { return wire };
            if let Some(new_wire) = renamed[index] {
                return new_wire;
            }
            let Gate { table, inputs } = old.gates[index];
            let inputs = inputs.map(|input| visit(input, old, renamed, gates));
            let new_wire = old.inputs + gates.len();
            gates.push(Gate { table, inputs });
            renamed[index] = Some(new_wire);
            new_wire
        }
        let mut gates = Vec::with_capacity(self.size());
        let mut renamed = vec![None; self.size()];
        let outputs = self.outputs.iter().map(|&wire| visit(wire, self, &mut renamed, &mut gates)).collect();
        Self { gates, outputs, ..*self }
    }
}

impl Logic for Circuit {
    type Wire = usize;

    fn basis(&self) -> Basis {
        self.basis
    }

    fn gate<const TABLE: i32>(&mut self, a: usize, b: usize, c: usize) -> usize {
        self.push(Gate { table: TABLE as u8, inputs: [a, b, c] })
    }
}
