//! Circuits for rules under which it matters where the neighbours are.
//!
//! Synthesis is tried from several starting points. The results are then shrunk in rounds, and only
//! the smallest go on to the next round.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::search::CircuitSearch;
use super::synthesis::synthesise;
use super::{Basis, Circuit, Gate, Goal, Logic, counting};
use crate::platform::parallel::on_all_cores;
use crate::platform::threads::yield_now;
use crate::rule::Neighbourhood;
use crate::rule::truth_table::{CENTRE, FULL, Square, TruthTable};
use crate::sorting::sort_by_key;

const ATTEMPTS: u64 = 32;
/// Each round takes this many circuits, and spends this effort on each, counted as moves times gates.
const ROUNDS: [(usize, usize); 3] = [(16, 15_000), (4, 60_000), (2, 150_000)];

// Both lists go around the square, so that corner n lies between edges n and n + 1.
const EDGES: [usize; 4] = [1, 5, 7, 3];
const CORNERS: [usize; 4] = [2, 8, 6, 0];

/// Builds a plain circuit on the nine cells of a square, in one attempt.
pub(in crate::rule) fn compile_quickly(table: TruthTable, neighbourhood: Neighbourhood, basis: Basis) -> Circuit {
    let mut offered = Circuit::new(basis, 9);
    offered.count(&cells(neighbourhood.cells()));
    synthesise(offered, TruthTable::inputs(9), &[Goal::new(table, !TruthTable::default())], 0)
}

/// Lists the inputs that stand for these cells of the square.
fn cells(square: Square) -> Vec<usize> {
    (0..9).filter(|cell| square >> cell & 1 == 1).collect()
}

/// Finds a small circuit on the nine cells of a square.
pub(in crate::rule) fn compile(table: TruthTable, neighbourhood: Neighbourhood, basis: Basis) -> Circuit {
    let nearest = counting::nearest(&table, basis);
    shrink(on_all_cores().map(0..ATTEMPTS, |seed| attempt(table, neighbourhood, &nearest, seed)))
}

/// Synthesises a circuit from a starting point that `seed` picks. `nearest` is that of the nearest totalistic rule.
fn attempt(table: TruthTable, neighbourhood: Neighbourhood, nearest: &Circuit, seed: u64) -> Circuit {
    yield_now();
    let all = neighbourhood.cells();
    let edges = Neighbourhood::VonNeumann.cells();
    let mut offered = Circuit::new(nearest.basis, 9);
    // Most rules in use nearly go by counts, so most attempts start with some on offer.
    match seed % 8 {
        0 => {
            offered.count(&cells(all));
        }
        1 => {
            offered.count(&cells(all | CENTRE));
        }
        2 => {
            offered.count(&cells(edges));
            offered.count(&cells(all & !edges));
        }
        3 => offered = nearest.clone(),
        4 => {}
        _ => {
            if let Some(circuit) = from_invariants(table, nearest.basis, seed) {
                return circuit;
            }
        }
    }
    synthesise(offered, TruthTable::inputs(9), &[Goal::new(table, !TruthTable::default())], seed)
}

/// Shrinks the most promising of some equivalent circuits, and returns the smallest result.
fn shrink(mut circuits: Vec<Circuit>) -> Circuit {
    // The cases are shuffled, so that any one word of the cases is a fair sample.
    let mut cases = Vec::from_iter(0..=FULL);
    Rng::with_seed(0).shuffle(&mut cases);
    let inputs = (0..9).map(|cell| TruthTable::from_fn(|case| cases[case] >> cell & 1 == 1)).collect();
    let search = CircuitSearch { inputs, possible: !TruthTable::default(), shared_inputs: 0 };
    for (entrants, effort) in ROUNDS {
        sort_by_key(&mut circuits, Circuit::size);
        let walk = |circuit: &Circuit| {
            let moves = effort / circuit.size().max(20);
            search.walk(circuit, moves, effort as u64)
        };
        circuits = on_all_cores().map(circuits[..entrants].iter(), walk);
    }
    circuits.into_iter().min_by_key(Circuit::size).expect("the last round has entrants")
}

/// Decides from properties that no rotation or reflection changes, if those are enough. An isotropic
/// rule then has only 102 cases to get right, and not 512.
fn from_invariants(table: TruthTable, basis: Basis, seed: u64) -> Option<Circuit> {
    let mut circuit = Circuit::new(basis, 9);
    let centre = 4;
    let mut wires = vec![centre];
    wires.extend(circuit.ring_properties(EDGES));
    wires.extend(circuit.ring_properties(CORNERS));
    let mut relations = circuit.relations();
    Rng::with_seed(seed).shuffle(&mut relations);
    let truths = circuit.simulate(TruthTable::inputs(9));
    // Relations are added one at a time, until the properties are enough to tell every fate.
    let mut properties = Vec::from_iter(wires.iter().map(|&wire| truths[wire]));
    let mut relations = relations.into_iter();
    let examples = loop {
        let relation = relations.next()?;
        wires.push(relation);
        properties.push(truths[relation]);
        if let Some(examples) = examples(table, &properties) {
            break examples;
        }
    };
    let decision = synthesise(Circuit::new(basis, wires.len()), properties, &[Goal::new(table, examples)], seed);
    circuit.outputs = decision.apply(&wires, |table, inputs| circuit.push(Gate { table, inputs }));
    Some(circuit.swept())
}

/// Picks one square for each combination of `properties`, unless two with the same have different fates.
fn examples(table: TruthTable, properties: &[TruthTable]) -> Option<TruthTable> {
    let key = |square: Square| properties.iter().fold(0u32, |key, property| key << 1 | u32::from(property.get(square)));
    let examples: FxHashMap<u32, Square> = (0..=FULL).map(|square| (key(square), square)).collect();
    let is_decided = (0..=FULL).all(|square| table.get(square) == table.get(examples[&key(square)]));
    is_decided.then(|| TruthTable::from_fn(|square| examples[&key(square)] == square))
}

impl Circuit {
    /// Adds gates that count `wires`, and returns the count from its lowest bit up.
    fn count(&mut self, wires: &[usize]) -> Vec<usize> {
        let mut bits = Vec::new();
        let mut column = wires.to_vec();
        while !column.is_empty() {
            let mut carries = Vec::new();
            while column.len() > 1 {
                let addends = Vec::from_iter(column.drain(..column.len().min(3)));
                let [sum, carry] = match addends[..] {
                    [a, b, c] => self.add(a, b, c),
                    _ => self.half_add(addends[0], addends[1]),
                };
                column.push(sum);
                carries.push(carry);
            }
            bits.append(&mut column);
            column = carries;
        }
        bits
    }

    /// Adds gates that tell whether the live ones of four cells in a ring are odd, two adjacent, two opposite, or all.
    fn ring_properties(&mut self, [a, b, c, d]: [usize; 4]) -> [usize; 4] {
        let one_of_ac = self.xor(a, c);
        let one_of_bd = self.xor(b, d);
        let both_ac = self.and(a, c);
        let both_bd = self.and(b, d);
        let odd = self.xor(one_of_ac, one_of_bd);
        let adjacent = self.and(one_of_ac, one_of_bd);
        let opposite = self.or(both_ac, both_bd);
        let all = self.and(both_ac, both_bd);
        [odd, adjacent, opposite, all]
    }

    /// Adds gates that tell how the live edges and the live corners lie to each other.
    fn relations(&mut self) -> [usize; 5] {
        type Join = fn(&mut Circuit, usize, usize) -> usize;
        let mut around = |[own, beside]: [[usize; 4]; 2], step: usize, [pair, with_own, all]: [Join; 3]| {
            let terms = [0, 1, 2, 3].map(|index| {
                let flanks = pair(self, beside[index], beside[(index + step) % 4]);
                with_own(self, own[index], flanks)
            });
            terms[1..].iter().fold(terms[0], |joined, &term| all(self, joined, term))
        };
        let [and, or, xor, and_not]: [Join; 4] = [Self::and, Self::or, Self::xor, Self::and_not];
        [
            // The first tells whether an odd number of pairs touch. The others tell whether some live
            // corner, or some live edge, has both or neither of the cells beside it alive.
            around([CORNERS, EDGES], 1, [xor, and, xor]),
            around([CORNERS, EDGES], 1, [and, and, or]),
            around([CORNERS, EDGES], 1, [or, and_not, or]),
            around([EDGES, CORNERS], 3, [and, and, or]),
            around([EDGES, CORNERS], 3, [or, and_not, or]),
        ]
    }
}
