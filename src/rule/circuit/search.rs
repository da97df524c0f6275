//! Shrinks a circuit by a random walk among equivalent ones.
//!
//! A move picks a gate, finds the inputs on which its value matters to the output, and rebuilds it
//! from any other wires that agree on those. Gates that nothing reads any more drop out. Every wire
//! carries its whole truth table, so each move keeps the circuit exact.

use fastrand::Rng;

use super::goal::{Demand, Goal, Truth, evaluate, pairs, quarters};
use super::{AND, AND_NOT, AND_OR, Basis, Circuit, Gate, OR, OR3, XOR, XOR3};

/// How much costlier than the best so far the walk may get.
const SLACK: usize = 4;
/// Random new gates on offer in each move, which let the walk leave a dead end.
const SPARE_GATES: usize = 8;
/// A three-input gate is sought among this many wires, since the triples are so many.
const TRIPLE_SOURCES: usize = 36;

/// What is known of the inputs of a circuit with one output.
pub(super) struct Search<T> {
    pub inputs: Vec<T>,
    /// The cases that can occur.
    pub possible: T,
    /// A gate that reads only this many first inputs serves two cells, and counts as half.
    pub shared_inputs: usize,
}

impl<T: Truth> Search<T> {
    pub fn walk(&self, start: &Circuit, moves: usize, seed: u64) -> Circuit {
        let mut random = Rng::with_seed(seed);
        let mut current = start.swept();
        let mut best = (self.cost(&current), current.clone());
        for _ in 0..moves {
            if current.gates.is_empty() {
                break;
            }
            let Some(candidate) = self.rewire(&current, &mut random) else { continue };
            let cost = self.cost(&candidate);
            if cost < best.0 {
                best = (cost, candidate.clone());
            }
            if cost <= best.0 + SLACK {
                current = candidate;
            }
        }
        best.1
    }

    /// Instructions per pair of adjacent cells.
    pub fn cost(&self, circuit: &Circuit) -> usize {
        let mut shared: Vec<bool> = (0..circuit.inputs).map(|input| input < self.shared_inputs).collect();
        for gate in &circuit.gates {
            shared.push(gate.inputs.iter().all(|&wire| shared[wire]));
        }
        shared[circuit.inputs..].iter().map(|&shared| if shared { 1 } else { 2 }).sum()
    }

    fn rewire(&self, circuit: &Circuit, random: &mut Rng) -> Option<Circuit> {
        let index = random.usize(..circuit.gates.len());
        let target = circuit.inputs + index;

        // Simulate as it is, and with the target inverted. What reads the target cannot feed it.
        let (mut truths, mut inverted) = (self.inputs.clone(), self.inputs.clone());
        let mut downstream = vec![false; circuit.inputs];
        for (wire, &gate) in (circuit.inputs..).zip(&circuit.gates) {
            truths.push(evaluate(gate, &truths));
            downstream.push(wire == target || gate.inputs.iter().any(|&input| downstream[input]));
            inverted.push(match wire {
                _ if wire == target => !truths[wire],
                _ if downstream[wire] => evaluate(gate, &inverted),
                _ => truths[wire],
            });
        }
        let output = circuit.outputs[0];
        let goal = Goal::new(truths[target], (truths[output] ^ inverted[output]) & self.possible);
        let mut sources: Vec<usize> = (0..truths.len()).filter(|&wire| !downstream[wire]).collect();

        let mut rewired = circuit.clone();
        if let Some(&twin) = sources.iter().find(|&&wire| goal.is_met_by(truths[wire])) {
            let readers = rewired.gates.iter_mut().flat_map(|gate| &mut gate.inputs);
            readers.chain(&mut rewired.outputs).filter(|wire| **wire == target).for_each(|wire| *wire = twin);
            return Some(rewired.swept());
        }

        // In a large circuit, the wires that feed the target are by far the likeliest to be of use.
        let feeds = |wire: usize| wire.checked_sub(circuit.inputs).map_or([wire; 3], |gate| circuit.gates[gate].inputs);
        let near = Vec::from_iter(feeds(target).into_iter().flat_map(|wire| feeds(wire).into_iter().chain([wire])));
        if circuit.basis != Basis::TwoInput {
            random.shuffle(&mut sources);
            sources.sort_by_key(|wire| !near.contains(wire));
            sources.truncate(TRIPLE_SOURCES - SPARE_GATES);
        }
        let existing = sources.len();
        for _ in 0..SPARE_GATES {
            let mut pick =
                |_| if random.bool() { near[random.usize(..near.len())] } else { sources[random.usize(..existing)] };
            let gate = random_gate(circuit.basis, std::array::from_fn(&mut pick), random);
            sources.push(truths.len());
            truths.push(evaluate(gate, &truths));
            rewired.gates.push(gate);
        }
        random.shuffle(&mut sources);
        let wanted = Wanted::new(&truths, goal);
        rewired.gates[index] = match circuit.basis {
            Basis::TwoInput => wanted.two_input_gate(&sources, true)?,
            Basis::Fused if random.bool() => wanted.two_input_gate(&sources, false)?,
            Basis::Fused => wanted.fused_gate(&sources)?,
            Basis::ThreeInput => wanted.three_input_gate(&sources, random)?,
        };
        Some(rewired.swept())
    }
}

fn random_gate(basis: Basis, [a, b, c]: [usize; 3], random: &mut Rng) -> Gate {
    match basis {
        Basis::TwoInput => Gate { table: [AND, OR, XOR, AND_NOT][random.usize(..4)], inputs: [a, b, b] },
        Basis::Fused if random.bool() => Gate { table: [AND, OR, XOR][random.usize(..3)], inputs: [a, b, b] },
        Basis::Fused => Gate { table: [XOR3, OR3, AND_OR][random.usize(..3)], inputs: [a, b, c] },
        Basis::ThreeInput => Gate { table: random.u8(..), inputs: [a, b, c] },
    }
}

/// A function to rebuild from existing wires. Gates are first tried on one word of the cases.
struct Wanted<'a, T> {
    truths: &'a [T],
    goal: Goal<T>,
    rough_truths: Vec<u64>,
    rough_goal: Goal<u64>,
}

impl<'a, T: Truth> Wanted<'a, T> {
    fn new(truths: &'a [T], goal: Goal<T>) -> Self {
        let word_of = |index: usize| Goal { ones: goal.ones.word(index), zeros: goal.zeros.word(index) };
        let telling = |&index: &usize| word_of(index).ones.count_ones() * word_of(index).zeros.count_ones();
        let index = (0..size_of::<T>() / 8).max_by_key(telling).unwrap_or(0);
        Self {
            truths,
            goal,
            rough_truths: truths.iter().map(|truth| truth.word(index)).collect(),
            rough_goal: word_of(index),
        }
    }

    #[inline]
    fn try_gate(&self, rough: u64, table: u8, inputs: [usize; 3]) -> Option<Gate> {
        let gate = Gate { table, inputs };
        (self.rough_goal.is_met_by(rough) && self.goal.is_met_by(evaluate(gate, self.truths))).then_some(gate)
    }

    fn two_input_gate(&self, sources: &[usize], may_invert: bool) -> Option<Gate> {
        pairs(sources).find_map(|(a, b, _)| {
            let (x, y) = (self.rough_truths[a], self.rough_truths[b]);
            (self.try_gate(x ^ y, XOR, [a, b, b]))
                .or_else(|| self.try_gate(x & y, AND, [a, b, b]))
                .or_else(|| self.try_gate(x | y, OR, [a, b, b]))
                .or_else(|| self.try_gate(x & !y, AND_NOT, [a, b, b]).filter(|_| may_invert))
                .or_else(|| self.try_gate(y & !x, AND_NOT, [b, a, a]).filter(|_| may_invert))
        })
    }

    fn fused_gate(&self, sources: &[usize]) -> Option<Gate> {
        pairs(sources).find_map(|(a, b, rest)| {
            rest.iter().find_map(|&c| {
                let [x, y, z] = [a, b, c].map(|wire| self.rough_truths[wire]);
                (self.try_gate(x ^ y ^ z, XOR3, [a, b, c]))
                    .or_else(|| self.try_gate(x | y | z, OR3, [a, b, c]))
                    .or_else(|| self.try_gate(x & y | z, AND_OR, [a, b, c]))
                    .or_else(|| self.try_gate(x & z | y, AND_OR, [a, c, b]))
                    .or_else(|| self.try_gate(y & z | x, AND_OR, [b, c, a]))
            })
        })
    }

    fn three_input_gate(&self, sources: &[usize], random: &mut Rng) -> Option<Gate> {
        pairs(sources).find_map(|(a, b, rest)| {
            let rough_quarters = quarters(self.rough_truths[a], self.rough_truths[b]);
            rest.iter().find_map(|&c| {
                self.rough_goal.demand(&rough_quarters, self.rough_truths[c])?;
                let Demand { table, free } =
                    self.goal.demand(&quarters(self.truths[a], self.truths[b]), self.truths[c])?;
                Some(Gate { table: table | (free & random.u8(..)), inputs: [a, b, c] })
            })
        })
    }
}
