//! Circuits for rules under which it matters where the neighbours are.
//!
//! Synthesis is tried from several starting points. The results are then shrunk in heats.

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::search::Search;
use super::synthesis::synthesise;
use super::{Basis, Circuit, Gate, Goal, Logic, counting};
use crate::rule::Neighbourhood;
use crate::rule::table::{CENTRE, FULL, Square, Table};

const ATTEMPTS: u64 = 32;
/// How many circuits take part in each heat, and the effort spent on each: moves times gates.
const HEATS: [(usize, usize); 3] = [(16, 15_000), (4, 60_000), (2, 150_000)];

// Going around the square, so that corner n lies between edges n and n + 1.
const EDGES: [usize; 4] = [1, 5, 7, 3];
const CORNERS: [usize; 4] = [2, 8, 6, 0];

/// A plain circuit on the nine cells of a square, from one attempt.
pub(in crate::rule) fn compile_quickly(table: Table, neighbourhood: Neighbourhood, basis: Basis) -> Circuit {
    let mut offered = Circuit::new(basis, 9);
    offered.count(&cells(neighbourhood.cells()));
    synthesise(offered, Table::inputs(9), &[Goal::new(table, !Table::default())], 0)
}

/// The inputs that stand for these cells of the square.
fn cells(square: Square) -> Vec<usize> {
    (0..9).filter(|cell| square >> cell & 1 == 1).collect()
}

/// A small circuit on the nine cells of a square.
pub(in crate::rule) fn compile(table: Table, neighbourhood: Neighbourhood, basis: Basis) -> Circuit {
    let (all, edges) = (neighbourhood.cells(), Neighbourhood::VonNeumann.cells());
    let nearest = counting::nearest(&table, basis);
    let attempt = |seed: u64| {
        let mut offered = Circuit::new(basis, 9);
        // Most rules in use nearly go by counts, so most attempts start with some on offer.
        match seed % 8 {
            0 => _ = offered.count(&cells(all)),
            1 => _ = offered.count(&cells(all | CENTRE)),
            2 => _ = [edges, all & !edges].map(|group| offered.count(&cells(group))),
            3 => offered = nearest.clone(),
            4 => {}
            _ => {
                if let Some(circuit) = from_invariants(table, basis, seed) {
                    return circuit;
                }
            }
        }
        synthesise(offered, Table::inputs(9), &[Goal::new(table, !Table::default())], seed)
    };
    let mut circuits: Vec<Circuit> = (0..ATTEMPTS).into_par_iter().map(attempt).collect();

    // Shuffled, so that any one word of the cases is a fair sample.
    let mut cases = Vec::from_iter(0..=FULL);
    Rng::with_seed(0).shuffle(&mut cases);
    let inputs = (0..9).map(|cell| Table::from_fn(|case| cases[case] >> cell & 1 == 1)).collect();
    let search = Search { inputs, possible: !Table::default(), shared_inputs: 0 };
    for (entrants, effort) in HEATS {
        circuits.sort_by_key(Circuit::size);
        let walk = |circuit: &Circuit| search.walk(circuit, effort / circuit.size().max(20), effort as u64);
        circuits = circuits[..entrants].par_iter().map(walk).collect();
    }
    circuits.into_iter().min_by_key(Circuit::size).expect("the last heat has entrants")
}

/// Decides from properties that no turn or reflection changes, if those are enough. An isotropic
/// rule then has only 102 cases to get right, and not 512.
fn from_invariants(table: Table, basis: Basis, seed: u64) -> Option<Circuit> {
    let mut circuit = Circuit::new(basis, 9);
    let mut wires = [vec![4], circuit.shape_of(EDGES), circuit.shape_of(CORNERS)].concat();
    let mut relations = circuit.relations();
    Rng::with_seed(seed).shuffle(&mut relations);
    let truths = circuit.simulate(Table::inputs(9));
    let examples = relations.into_iter().find_map(|relation| {
        wires.push(relation);
        examples(table, &Vec::from_iter(wires.iter().map(|&wire| truths[wire])))
    })?;
    let inputs = wires.iter().map(|&wire| truths[wire]).collect();
    let decision = synthesise(Circuit::new(basis, wires.len()), inputs, &[Goal::new(table, examples)], seed);
    circuit.outputs = decision.apply(&wires, |table, inputs| circuit.push(Gate { table, inputs }));
    Some(circuit.swept())
}

/// One square for each combination of `properties`, unless two with the same have different fates.
fn examples(table: Table, properties: &[Table]) -> Option<Table> {
    let key = |square: Square| properties.iter().fold(0u32, |key, property| key << 1 | u32::from(property.get(square)));
    let examples: FxHashMap<u32, Square> = (0..=FULL).map(|square| (key(square), square)).collect();
    let is_decided = (0..=FULL).all(|square| table.get(square) == table.get(examples[&key(square)]));
    is_decided.then(|| Table::from_fn(|square| examples[&key(square)] == square))
}

impl Circuit {
    /// Adds gates that count `wires`, and returns the count from its lowest bit up.
    fn count(&mut self, wires: &[usize]) -> Vec<usize> {
        let (mut bits, mut column) = (Vec::new(), wires.to_vec());
        while !column.is_empty() {
            let mut carries = Vec::new();
            while column.len() > 1 {
                let [sum, carry] = match Vec::from_iter(column.drain(..column.len().min(3)))[..] {
                    [a, b, c] => self.add(a, b, c),
                    ref pair => [self.xor(pair[0], pair[1]), self.and(pair[0], pair[1])],
                };
                column.push(sum);
                carries.push(carry);
            }
            bits.append(&mut column);
            column = carries;
        }
        bits
    }

    /// Of four cells in a ring, whether the live ones are odd, two adjacent, two opposite, or all.
    fn shape_of(&mut self, [a, b, c, d]: [usize; 4]) -> Vec<usize> {
        let (one, other, both, both_others) = (self.xor(a, c), self.xor(b, d), self.and(a, c), self.and(b, d));
        vec![self.xor(one, other), self.and(one, other), self.or(both, both_others), self.and(both, both_others)]
    }

    /// Ways in which the live edges and the live corners can lie to each other.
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
            // An odd number of touching pairs; then a corner, or an edge, with both or neither flank.
            around([CORNERS, EDGES], 1, [xor, and, xor]),
            around([CORNERS, EDGES], 1, [and, and, or]),
            around([CORNERS, EDGES], 1, [or, and_not, or]),
            around([EDGES, CORNERS], 3, [and, and, or]),
            around([EDGES, CORNERS], 3, [or, and_not, or]),
        ]
    }
}
