//! Shrinks a circuit by a random walk among equivalent ones.
//!
//! A move picks a gate, finds the inputs on which its value matters to the output, and rebuilds it
//! from any other wires that agree on those. Gates that nothing reads any more drop out. Every wire
//! carries its whole truth table, so each move keeps the circuit exact.

use fastrand::Rng;

use super::goal::{Demand, Goal, Truth, evaluate, pairs, quarters};
use super::{AND, AND_NOT, AND_OR, Basis, Circuit, Gate, OR, OR3, XOR, XOR3};
use crate::platform::threads::yield_now;
use crate::sorting::sort_by_key;

/// The walk may get this much costlier than the best circuit so far.
const SLACK: usize = 4;
/// Each move has this many random new gates on offer, which let the walk leave a dead end.
const SPARE_GATES: usize = 8;
/// A three-input gate is sought among this many wires, since the triples are so many.
const TRIPLE_SOURCES: usize = 36;

/// A search holds what is known of the inputs of a circuit with one output.
pub(super) struct CircuitSearch<T> {
    pub inputs: Vec<T>,
    /// Only these cases can occur.
    pub possible: T,
    /// A gate that reads only this many first inputs serves two cells, and counts as half.
    pub shared_inputs: usize,
}

impl<T: Truth> CircuitSearch<T> {
    /// Returns the cheapest circuit met in this many moves from `start`.
    pub fn walk(&self, start: &Circuit, moves: usize, seed: u64) -> Circuit {
        let mut random = Rng::with_seed(seed);
        let mut current = start.swept();
        let mut best = current.clone();
        let mut best_cost = self.cost(&best);
        for _ in 0..moves {
            yield_now();
            if current.gates.is_empty() {
                break;
            }
            let Some(candidate) = self.rewire(&current, &mut random) else { continue };
            let cost = self.cost(&candidate);
            if cost < best_cost {
                best = candidate.clone();
                best_cost = cost;
            }
            if cost <= best_cost + SLACK {
                current = candidate;
            }
        }
        best
    }

    /// Counts the instructions per pair of adjacent cells.
    pub fn cost(&self, circuit: &Circuit) -> usize {
        let mut shared: Vec<bool> = (0..circuit.inputs).map(|input| input < self.shared_inputs).collect();
        for gate in &circuit.gates {
            shared.push(gate.inputs.iter().all(|&wire| shared[wire]));
        }
        shared[circuit.inputs..].iter().map(|&shared| if shared { 1 } else { 2 }).sum()
    }

    /// Makes one move, or returns `None` if the gate that it picks cannot be rebuilt.
    fn rewire(&self, circuit: &Circuit, random: &mut Rng) -> Option<Circuit> {
        let index = random.usize(..circuit.gates.len());
        let target = circuit.inputs + index;
        let Analysis { mut truths, goal, mut sources } = self.analyse(circuit, target);

        let mut rewired = circuit.clone();
        if let Some(&twin) = sources.iter().find(|&&wire| goal.is_met_by(truths[wire])) {
            replace_wire(&mut rewired, target, twin);
            return Some(rewired.swept());
        }

        // In a large circuit, the wires that feed the target are by far the likeliest to be of use.
        let near = wires_feeding(circuit, target);
        if circuit.basis != Basis::TwoInput {
            random.shuffle(&mut sources);
            sort_by_key(&mut sources, |wire| !near.contains(wire));
            sources.truncate(TRIPLE_SOURCES - SPARE_GATES);
        }
        let existing = sources.len();
        for _ in 0..SPARE_GATES {
            let mut pick =
                |_| if random.bool() { near[random.usize(..near.len())] } else { sources[random.usize(..existing)] };
            let inputs = std::array::from_fn(&mut pick);
            let gate = random_gate(circuit.basis, inputs, random);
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

    /// Simulates the circuit as it is and with `target` inverted, to see in which cases that wire matters.
    fn analyse(&self, circuit: &Circuit, target: usize) -> Analysis<T> {
        let mut truths = self.inputs.clone();
        let mut inverted = self.inputs.clone();
        let mut downstream = vec![false; circuit.inputs];
        for (wire, &gate) in (circuit.inputs..).zip(&circuit.gates) {
            truths.push(evaluate(gate, &truths));
            downstream.push(wire == target || gate.inputs.iter().any(|&input| downstream[input]));
            let when_inverted = if wire == target {
                !truths[wire]
            } else if downstream[wire] {
                evaluate(gate, &inverted)
            } else {
                truths[wire]
            };
            inverted.push(when_inverted);
        }
        let output = circuit.outputs[0];
        let matters = (truths[output] ^ inverted[output]) & self.possible;
        let goal = Goal::new(truths[target], matters);
        let sources = (0..truths.len()).filter(|&wire| !downstream[wire]).collect();
        Analysis { truths, goal, sources }
    }
}

/// An analysis holds what a move needs to know to rebuild one wire, the target.
struct Analysis<T> {
    /// Every wire has its truth table here.
    truths: Vec<T>,
    /// Any wire that meets this goal can stand in for the target.
    goal: Goal<T>,
    /// These wires do not depend on the target, and so may feed it.
    sources: Vec<usize>,
}

/// Has every gate and output that reads `old` read `new`.
fn replace_wire(circuit: &mut Circuit, old: usize, new: usize) {
    let gate_inputs = circuit.gates.iter_mut().flat_map(|gate| &mut gate.inputs);
    for wire in gate_inputs.chain(&mut circuit.outputs) {
        if *wire == old {
            *wire = new;
        }
    }
}

/// Lists the wires that are one or two gates before `target`, with repeats.
fn wires_feeding(circuit: &Circuit, target: usize) -> Vec<usize> {
    let inputs_of = |wire: usize| match wire.checked_sub(circuit.inputs) {
        Some(gate) => circuit.gates[gate].inputs,
        None => [wire; 3],
    };
    let mut wires = Vec::with_capacity(12);
    for wire in inputs_of(target) {
        wires.extend(inputs_of(wire));
        wires.push(wire);
    }
    wires
}

fn random_gate(basis: Basis, [a, b, c]: [usize; 3], random: &mut Rng) -> Gate {
    match basis {
        Basis::TwoInput => Gate { table: [AND, OR, XOR, AND_NOT][random.usize(..4)], inputs: [a, b, b] },
        Basis::Fused if random.bool() => Gate { table: [AND, OR, XOR][random.usize(..3)], inputs: [a, b, b] },
        Basis::Fused => Gate { table: [XOR3, OR3, AND_OR][random.usize(..3)], inputs: [a, b, c] },
        Basis::ThreeInput => Gate { table: random.u8(..), inputs: [a, b, c] },
    }
}

/// This function is to be rebuilt from existing wires. Gates are first tried on one word of the
/// cases, the sample, which rules out most of them cheaply.
struct Wanted<'a, T> {
    truths: &'a [T],
    goal: Goal<T>,
    sampled_truths: Vec<u64>,
    sampled_goal: Goal<u64>,
}

impl<'a, T: Truth> Wanted<'a, T> {
    fn new(truths: &'a [T], goal: Goal<T>) -> Self {
        let word_of = |index: usize| Goal { ones: goal.ones.word(index), zeros: goal.zeros.word(index) };
        // The best sample has many ones and many zeros.
        let strictness = |&index: &usize| word_of(index).ones.count_ones() * word_of(index).zeros.count_ones();
        let index = (0..size_of::<T>() / 8).max_by_key(strictness).unwrap_or(0);
        Self {
            truths,
            goal,
            sampled_truths: truths.iter().map(|truth| truth.word(index)).collect(),
            sampled_goal: word_of(index),
        }
    }

    #[inline]
    fn try_gate(&self, sampled: u64, table: u8, inputs: [usize; 3]) -> Option<Gate> {
        let gate = Gate { table, inputs };
        (self.sampled_goal.is_met_by(sampled) && self.goal.is_met_by(evaluate(gate, self.truths))).then_some(gate)
    }

    fn two_input_gate(&self, sources: &[usize], may_invert: bool) -> Option<Gate> {
        pairs(sources).find_map(|(a, b, _)| {
            let x = self.sampled_truths[a];
            let y = self.sampled_truths[b];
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
                let [x, y, z] = [a, b, c].map(|wire| self.sampled_truths[wire]);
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
            let sampled_quarters = quarters(self.sampled_truths[a], self.sampled_truths[b]);
            rest.iter().find_map(|&c| {
                self.sampled_goal.demand(&sampled_quarters, self.sampled_truths[c])?;
                let exact_quarters = quarters(self.truths[a], self.truths[b]);
                let Demand { table, free } = self.goal.demand(&exact_quarters, self.truths[c])?;
                Some(Gate { table: table | (free & random.u8(..)), inputs: [a, b, c] })
            })
        })
    }
}
