//! A rule as a network of bitwise gates, which decides a whole word of cells at once.
//!
//! A kernel first adds up lines of three cells. A circuit takes the three line sums of a 3×3
//! square and its centre cell. Two adjacent squares have two lines in common, so a gate that reads
//! only those serves both and counts as half.

use super::{Rule, conway, search};

// A gate is its truth table: bit `4a + 2b + c` is its output. The first four ignore `c`.
pub(crate) const AND: u8 = 0xc0;
pub(crate) const OR: u8 = 0xfc;
pub(crate) const XOR: u8 = 0x3c;
/// `a & !b`.
pub(crate) const AND_NOT: u8 = 0x30;
pub(crate) const XOR3: u8 = 0x96;
pub(crate) const OR3: u8 = 0xfe;
/// `a & b | c`.
pub(crate) const AND_OR: u8 = 0xea;

/// The gates that a processor does in one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) enum Basis {
    /// [`AND`], [`OR`], [`XOR`] and [`AND_NOT`].
    TwoInput,
    /// [`AND`], [`OR`], [`XOR`], [`XOR3`], [`OR3`] and [`AND_OR`], as on AMD cards.
    Fused,
    /// Any function of three inputs, as on AVX-512 and NVIDIA cards.
    ThreeInput,
}

/// A count from 0 to 3: the low bit, then the high bit.
pub(crate) type Sum<W> = [W; 2];

/// What a circuit reads.
#[derive(Clone, Copy)]
pub(crate) struct Neighbourhood<W> {
    /// The lines shared with the adjacent square. Either may be the one through the centre.
    pub shared: [Sum<W>; 2],
    pub outer: Sum<W>,
    pub centre: W,
}

impl<W: Copy> Neighbourhood<W> {
    #[inline(always)]
    pub fn wires(&self) -> [W; INPUTS] {
        let [[a, b], [c, d]] = self.shared;
        [a, b, c, d, self.outer[0], self.outer[1], self.centre]
    }
}

/// Something that evaluates gates, or records them.
pub(crate) trait Logic {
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

    /// A full adder.
    #[inline(always)]
    fn add(&mut self, a: Self::Wire, b: Self::Wire, c: Self::Wire) -> Sum<Self::Wire> {
        if self.basis() == Basis::ThreeInput {
            return [self.gate::<{ XOR3 as i32 }>(a, b, c), self.gate::<0xe8>(a, b, c)];
        }
        let (either, both) = (self.xor(a, b), self.and(a, b));
        let carried = self.and(either, c);
        [self.xor(either, c), self.or(both, carried)]
    }
}

pub(crate) const INPUTS: usize = 7;
/// The first inputs are those of [`Neighbourhood::shared`].
pub(super) const SHARED_INPUTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gate {
    pub table: u8,
    pub inputs: [usize; 3],
}

/// Gates in an order that computes each before its use.
#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    pub(super) basis: Basis,
    pub(super) gates: Vec<Gate>,
    pub(super) output: usize,
}

impl Circuit {
    /// A small circuit for `rule`. The search takes about a tenth of a second and is repeatable.
    pub fn compile(rule: &Rule, basis: Basis) -> Self {
        let mut circuit = Self { basis, gates: Vec::new(), output: 0 };
        let inputs = Neighbourhood { shared: [[0, 1], [2, 3]], outer: [4, 5], centre: 6 };
        if *rule == Rule::LIFE {
            circuit.output = conway(&mut circuit, inputs);
            return circuit;
        }
        circuit.output = circuit.count_and_compare(rule, inputs);
        search::shrink(&circuit)
    }

    /// Each gate as its truth table and the wires that it reads. Wires are numbered from the
    /// circuit's inputs on through the gates.
    pub fn gates(&self) -> impl ExactSizeIterator<Item = (u8, [usize; 3])> + '_ {
        self.gates.iter().map(|gate| (gate.table, gate.inputs))
    }

    pub fn output(&self) -> usize {
        self.output
    }

    /// Runs the circuit, calling `gate` with each truth table and its inputs.
    pub fn apply<W: Clone>(&self, inputs: [W; INPUTS], mut gate: impl FnMut(u8, [W; 3]) -> W) -> W {
        let mut wires = inputs.to_vec();
        for (table, inputs) in self.gates() {
            wires.push(gate(table, inputs.map(|wire| wires[wire].clone())));
        }
        wires.swap_remove(self.output)
    }

    /// The obvious circuit: add up all nine cells, then test for each total that gives life.
    fn count_and_compare(&mut self, rule: &Rule, inputs: Neighbourhood<usize>) -> usize {
        let Neighbourhood { shared: [first, second], outer, centre } = inputs;
        let (pair_ones, carry) = (self.xor(first[0], second[0]), self.and(first[0], second[0]));
        let [pair_twos, pair_fours] = self.add(first[1], second[1], carry);
        let (ones, carry) = (self.xor(pair_ones, outer[0]), self.and(pair_ones, outer[0]));
        let [twos, carry] = self.add(pair_twos, outer[1], carry);
        let (fours, eights) = (self.xor(pair_fours, carry), self.and(pair_fours, carry));

        let outcome = |bits: usize| {
            let (total, alive) = ((bits >> 1) as u32, bits & 1 == 1);
            total.checked_sub(alive.into()).is_some_and(|neighbours| neighbours <= 8 && rule.lives(alive, neighbours))
        };
        // Write the outcome as an XOR of products of the five bits: its algebraic normal form.
        let bits = [centre, ones, twos, fours, eights];
        let mut result = self.xor(centre, centre);
        for product in 1..32 {
            if (0..32).filter(|&part| part & product == part && outcome(part)).count() % 2 == 1 {
                let factors = (0..5).filter(|bit| product >> bit & 1 == 1).map(|bit| bits[bit]);
                let term = factors.reduce(|a, b| self.and(a, b)).expect("the product is not empty");
                result = self.xor(result, term);
            }
        }
        result
    }
}

impl Logic for Circuit {
    type Wire = usize;

    fn basis(&self) -> Basis {
        self.basis
    }

    fn gate<const TABLE: i32>(&mut self, a: usize, b: usize, c: usize) -> usize {
        let gate = Gate { table: TABLE as u8, inputs: [a, b, c] };
        let known = self.gates.iter().position(|&known| known == gate);
        INPUTS
            + known.unwrap_or_else(|| {
                self.gates.push(gate);
                self.gates.len() - 1
            })
    }
}
