//! Circuits for rules that go by the number of live cells among all eight neighbours.
//!
//! A kernel first adds up lines of three cells. The circuit takes the three line sums of a 3×3
//! square and its centre cell. Two adjacent squares have two lines in common, so a gate that reads
//! only those serves both and counts as half.

use super::line_sums::{INPUTS, LineSums, SHARED_INPUTS};
use super::search::CircuitSearch;
use super::{Basis, Circuit, Effort, Gate, Logic, conway};
use crate::platform::parallel::on_all_cores;
use crate::rule::truth_table::{CENTRE, FULL, TruthTable, first_of};

/// Several short walks do better than a long one. These come within a gate or two of a far longer search.
const WALKS: u64 = 8;
const QUICK_WALKS: u64 = 2;
const MOVES: usize = 5000;

/// Finds a small circuit for a totalistic `table` in which nothing comes of nothing.
pub(in crate::rule) fn compile(table: &TruthTable, basis: Basis, effort: Effort) -> Circuit {
    let mut circuit = Circuit::new(basis, INPUTS);
    let inputs = LineSums { shared: [[0, 1], [2, 3]], outer: [4, 5], centre: 6 };
    if *table == TruthTable::LIFE {
        circuit.outputs = vec![conway(&mut circuit, inputs)];
        return circuit;
    }
    circuit.outputs = vec![count_and_compare(&mut circuit, table, inputs)];

    let truth_of = |input: usize| (0..128).fold(0, |truth, case: u128| truth | (case >> input & 1) << case);
    let truths: [u128; INPUTS] = std::array::from_fn(truth_of);
    // The centre is part of a shared line: it cannot be alive if they are empty, or dead if full.
    let [a, b, c, d, _, _, centre] = truths;
    let alive_in_empty_lines = centre & !(a | b | c | d);
    let dead_in_full_lines = !centre & a & b & c & d;
    let possible = !alive_in_empty_lines & !dead_in_full_lines;
    let search = CircuitSearch { inputs: truths.into(), possible, shared_inputs: SHARED_INPUTS };
    let walk_count = if effort == Effort::Quick { QUICK_WALKS } else { WALKS };
    let walks = on_all_cores().map(0..walk_count, |seed| search.walk(&circuit, MOVES, seed));
    walks.into_iter().min_by_key(|circuit| search.cost(circuit)).expect("there is a walk")
}

/// Builds a circuit on nine cells for the totalistic rule that differs least from `table`.
pub(super) fn nearest(table: &TruthTable, basis: Basis) -> Circuit {
    let class = |square: usize| 9 * usize::from(square & CENTRE != 0) + (square & !CENTRE).count_ones() as usize;
    let mut votes = [0; 18];
    for square in 0..=FULL {
        votes[class(square)] += if table.get(square) { 1 } else { -1 };
    }
    let majority = TruthTable::from_fn(|square| votes[class(square)] > 0);
    let on_sums = compile(&majority, basis, Effort::Thorough);
    let mut circuit = Circuit::new(basis, 9);
    let [top, middle, bottom] = [0, 3, 6].map(|first| circuit.add(first, first + 1, first + 2));
    let inputs = LineSums { shared: [top, middle], outer: bottom, centre: 4 }.wires();
    circuit.outputs = on_sums.apply(&inputs, |table, inputs| circuit.push(Gate { table, inputs }));
    circuit
}

/// Builds the obvious circuit, which adds up all nine cells and then tests for each total that gives life.
fn count_and_compare(circuit: &mut Circuit, table: &TruthTable, inputs: LineSums<usize>) -> usize {
    let LineSums { shared: [first, second], outer, centre } = inputs;
    let [pair_ones, carry] = circuit.half_add(first[0], second[0]);
    let [pair_twos, pair_fours] = circuit.add(first[1], second[1], carry);
    let [ones, carry] = circuit.half_add(pair_ones, outer[0]);
    let [twos, carry] = circuit.add(pair_twos, outer[1], carry);
    let [fours, eights] = circuit.half_add(pair_fours, carry);

    let outcome = |bits: usize| {
        let total = (bits >> 1) as u32;
        let alive = bits & 1;
        let neighbours = total.checked_sub(alive as u32).filter(|&neighbours| neighbours <= 8);
        neighbours.is_some_and(|neighbours| table.get(first_of(FULL ^ CENTRE, neighbours) | (alive * CENTRE)))
    };
    // Write the outcome as an XOR of products of the five bits: its algebraic normal form.
    let bits = [centre, ones, twos, fours, eights];
    let mut result = circuit.xor(centre, centre);
    for product in 1..32 {
        let living_subsets = (0..32).filter(|&subset| subset & product == subset && outcome(subset)).count();
        if living_subsets % 2 == 1 {
            let factors = (0..5).filter(|bit| product >> bit & 1 == 1).map(|bit| bits[bit]);
            let term = factors.reduce(|a, b| circuit.and(a, b)).expect("the product is not empty");
            result = circuit.xor(result, term);
        }
    }
    result
}
