//! Shrinks a circuit by a random walk among equivalent ones.
//!
//! A move picks a gate, finds the inputs on which its value matters to the output, and rebuilds it
//! from any other wires that agree on those. Gates that nothing reads any more drop out. Every wire
//! carries its whole truth table, so each move keeps the circuit exact.

use fastrand::Rng;
use rayon::prelude::*;

use super::circuit::{AND, AND_NOT, AND_OR, Basis, Circuit, Gate, INPUTS, OR, OR3, SHARED_INPUTS, XOR, XOR3};

/// Several short walks do better than a long one. These come within a gate or two of a far longer
/// search, and are quick enough for a live edit.
const WALKS: u64 = 8;
const MOVES: usize = 5000;
/// How much costlier than the best so far the walk may get.
const SLACK: usize = 4;
/// Random new gates on offer in each move, which let the walk leave a dead end.
const SPARE_GATES: usize = 8;

/// A wire's value for each of the 128 combinations of inputs.
type Truth = u128;

pub(super) fn shrink(start: &Circuit) -> Circuit {
    (0..WALKS).into_par_iter().map(|seed| walk(start, seed)).min_by_key(cost).expect("there is a walk")
}

fn walk(start: &Circuit, seed: u64) -> Circuit {
    let inputs: [Truth; INPUTS] =
        std::array::from_fn(|input| (0..128).fold(0, |truth, row: u128| truth | (row >> input & 1) << row));
    // The centre is part of a shared line: it cannot be alive if they are empty, or dead if full.
    let [a, b, c, d, _, _, centre] = inputs;
    let possible = !(centre & !(a | b | c | d)) & !(!centre & a & b & c & d);

    let mut random = Rng::with_seed(seed);
    let mut current = swept(start);
    let mut best = current.clone();
    for _ in 0..MOVES {
        if current.gates.is_empty() {
            break;
        }
        let Some(candidate) = rewire(&current, &inputs, possible, &mut random) else { continue };
        if cost(&candidate) <= cost(&best) + SLACK {
            current = candidate;
            if cost(&current) < cost(&best) {
                best = current.clone();
            }
        }
    }
    best
}

/// Instructions per pair of adjacent cells.
fn cost(circuit: &Circuit) -> usize {
    let mut shared: Vec<bool> = (0..INPUTS).map(|input| input < SHARED_INPUTS).collect();
    for gate in &circuit.gates {
        shared.push(gate.inputs.iter().all(|&wire| shared[wire]));
    }
    shared[INPUTS..].iter().map(|&shared| if shared { 1 } else { 2 }).sum()
}

fn evaluate(gate: Gate, truths: &[Truth]) -> Truth {
    let [a, b, c] = gate.inputs.map(|wire| truths[wire]);
    let of_c = |row: u8| [0, !c, c, !0][usize::from(gate.table >> row & 3)];
    (a & b & of_c(6)) | (a & !b & of_c(4)) | (!a & b & of_c(2)) | (!a & !b & of_c(0))
}

fn rewire(circuit: &Circuit, inputs: &[Truth], possible: Truth, random: &mut Rng) -> Option<Circuit> {
    let target = INPUTS + random.usize(..circuit.gates.len());

    // Simulate as it is, and with the target inverted. What reads the target cannot feed it.
    let (mut truths, mut inverted) = (inputs.to_vec(), inputs.to_vec());
    let mut downstream = vec![false; INPUTS];
    for (wire, &gate) in (INPUTS..).zip(&circuit.gates) {
        truths.push(evaluate(gate, &truths));
        downstream.push(wire == target || gate.inputs.iter().any(|&input| downstream[input]));
        inverted.push(match wire {
            _ if wire == target => !truths[wire],
            _ if downstream[wire] => evaluate(gate, &inverted),
            _ => truths[wire],
        });
    }
    let matters = (truths[circuit.output] ^ inverted[circuit.output]) & possible;
    let (ones, zeros) = (truths[target] & matters, !truths[target] & matters);
    let mut sources: Vec<usize> = (0..truths.len()).filter(|&wire| !downstream[wire]).collect();

    let mut rewired = circuit.clone();
    if let Some(&twin) = sources.iter().find(|&&wire| truths[wire] & matters == ones) {
        let readers = rewired.gates.iter_mut().flat_map(|gate| &mut gate.inputs);
        readers.chain([&mut rewired.output]).filter(|wire| **wire == target).for_each(|wire| *wire = twin);
        return Some(swept(&rewired));
    }

    let existing = sources.len();
    for _ in 0..SPARE_GATES {
        let [a, b, c] = [(); 3].map(|()| sources[random.usize(..existing)]);
        let gate = match circuit.basis {
            Basis::TwoInput => Gate { table: [AND, OR, XOR, AND_NOT][random.usize(..4)], inputs: [a, b, b] },
            Basis::Fused if random.bool() => Gate { table: [AND, OR, XOR][random.usize(..3)], inputs: [a, b, b] },
            Basis::Fused => Gate { table: [XOR3, OR3, AND_OR][random.usize(..3)], inputs: [a, b, c] },
            Basis::ThreeInput => Gate { table: random.u8(..), inputs: [a, b, c] },
        };
        sources.push(truths.len());
        truths.push(evaluate(gate, &truths));
        rewired.gates.push(gate);
    }
    random.shuffle(&mut sources);
    let wanted = Wanted { truths: &truths, ones, zeros };
    rewired.gates[target - INPUTS] = match circuit.basis {
        Basis::TwoInput => wanted.two_input_gate(&sources, true)?,
        Basis::Fused if random.bool() => wanted.two_input_gate(&sources, false)?,
        Basis::Fused => wanted.fused_gate(&sources)?,
        Basis::ThreeInput => wanted.three_input_gate(&sources, random)?,
    };
    Some(swept(&rewired))
}

/// A function to rebuild from existing wires: free wherever neither `ones` nor `zeros` is set.
struct Wanted<'a> {
    truths: &'a [Truth],
    ones: Truth,
    zeros: Truth,
}

impl Wanted<'_> {
    fn fits(&self, truth: Truth) -> bool {
        truth & (self.ones | self.zeros) == self.ones
    }

    fn two_input_gate(&self, sources: &[usize], may_invert: bool) -> Option<Gate> {
        pairs(sources).find_map(|(a, b, _)| {
            let (x, y) = (self.truths[a], self.truths[b]);
            let (table, inputs) = match () {
                () if self.fits(x ^ y) => (XOR, [a, b, b]),
                () if self.fits(x & y) => (AND, [a, b, b]),
                () if self.fits(x | y) => (OR, [a, b, b]),
                () if may_invert && self.fits(x & !y) => (AND_NOT, [a, b, b]),
                () if may_invert && self.fits(y & !x) => (AND_NOT, [b, a, a]),
                () => return None,
            };
            Some(Gate { table, inputs })
        })
    }

    fn fused_gate(&self, sources: &[usize]) -> Option<Gate> {
        pairs(sources).find_map(|(a, b, rest)| {
            rest.iter().find_map(|&c| {
                let (x, y, z) = (self.truths[a], self.truths[b], self.truths[c]);
                let (table, inputs) = match () {
                    () if self.fits(x ^ y ^ z) => (XOR3, [a, b, c]),
                    () if self.fits(x | y | z) => (OR3, [a, b, c]),
                    () if self.fits(x & y | z) => (AND_OR, [a, b, c]),
                    () if self.fits(x & z | y) => (AND_OR, [a, c, b]),
                    () if self.fits(y & z | x) => (AND_OR, [b, c, a]),
                    () => return None,
                };
                Some(Gate { table, inputs })
            })
        })
    }

    fn three_input_gate(&self, sources: &[usize], random: &mut Rng) -> Option<Gate> {
        pairs(sources).find_map(|(a, b, rest)| {
            let (x, y) = (self.truths[a], self.truths[b]);
            let quarters = [!x & !y, !x & y, x & !y, x & y];
            rest.iter().find_map(|&c| {
                let (table, free) = self.table_over(quarters, self.truths[c])?;
                Some(Gate { table: table | (free & random.u8(..)), inputs: [a, b, c] })
            })
        })
    }

    /// The bits of a gate's table that must be set and those that may be, unless two demands clash.
    fn table_over(&self, quarters: [Truth; 4], third: Truth) -> Option<(u8, u8)> {
        let (mut table, mut free) = (0, 0);
        for row in 0..8 {
            let cases = quarters[row >> 1] & if row & 1 == 1 { third } else { !third };
            match (cases & self.ones != 0, cases & self.zeros != 0) {
                (true, true) => return None,
                (true, false) => table |= 1 << row,
                (false, false) => free |= 1 << row,
                (false, true) => {}
            }
        }
        Some((table, free))
    }
}

/// Each pair of wires once, with the wires that complete each triple once.
fn pairs(wires: &[usize]) -> impl Iterator<Item = (usize, usize, &[usize])> {
    (0..wires.len()).flat_map(move |a| (0..a).map(move |b| (wires[a], wires[b], &wires[..b])))
}

/// The gates that the output depends on, each after its inputs.
fn swept(circuit: &Circuit) -> Circuit {
    fn visit(wire: usize, old: &Circuit, renamed: &mut [Option<usize>], gates: &mut Vec<Gate>) -> usize {
        let Some(index) = wire.checked_sub(INPUTS) else { return wire };
        renamed[index].unwrap_or_else(|| {
            let Gate { table, inputs } = old.gates[index];
            let inputs = inputs.map(|input| visit(input, old, renamed, gates));
            gates.push(Gate { table, inputs });
            *renamed[index].insert(INPUTS + gates.len() - 1)
        })
    }
    let mut gates = Vec::with_capacity(circuit.gates.len() + SPARE_GATES);
    let output = visit(circuit.output, circuit, &mut vec![None; circuit.gates.len()], &mut gates);
    Circuit { basis: circuit.basis, gates, output }
}
