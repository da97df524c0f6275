//! All the circuits that a fast engine needs to run a rule.
//!
//! A cell's state is held in binary, one bit in each of several planes. A step finds the cells in
//! state 1, decides each cell's fate from those, and then ages the states.

use super::SquareRule;
use super::circuit::{Basis, Circuit, Effort, Goal, arrangement, counting, line_sums, synthesis};
use super::truth_table::{CENTRE, TruthTable};

/// A fate, the circuit that decides whether a cell lives, reads one of these kinds of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    /// The fate reads the wires of [`LineSums`](super::LineSums).
    LineSums,
    /// The fate reads the nine cells of the square, in reading order.
    Cells,
}

impl Inputs {
    pub fn count(self) -> usize {
        if self == Self::Cells { 9 } else { line_sums::INPUTS }
    }
}

#[derive(Clone, Debug)]
pub struct Program {
    pub basis: Basis,
    pub planes: usize,
    /// This circuit tells from the planes whether a cell is in state 1.
    pub is_alive: Circuit,
    pub inputs: Inputs,
    /// A fate tells whether a cell is born or survives. If there are two, they are for even and odd generations.
    pub next_state_circuits: Vec<Circuit>,
    /// This circuit makes the next planes from the planes and the fate.
    pub ageing: Circuit,
}

impl Program {
    pub(super) fn search(rule: &SquareRule, basis: Basis, effort: Effort) -> Self {
        let last_phase = u64::from(rule.alternates());
        Self {
            basis,
            planes: rule.planes(),
            is_alive: compile_is_alive(rule, basis),
            inputs: if rule.counts_all_eight() { Inputs::LineSums } else { Inputs::Cells },
            next_state_circuits: (0..=last_phase)
                .map(|generation| compile_fate(rule, generation, basis, effort))
                .collect(),
            ageing: compile_ageing(rule, basis),
        }
    }

    /// Returns the most gates that one cell passes through in a generation.
    pub fn size(&self) -> usize {
        let largest_fate = self.next_state_circuits.iter().map(Circuit::size).max().unwrap_or(0);
        self.is_alive.size() + largest_fate + self.ageing.size()
    }
}

fn compile_fate(rule: &SquareRule, generation: u64, basis: Basis, effort: Effort) -> Circuit {
    let table = TruthTable::from_fn(|square| {
        let state = u8::from(square & CENTRE != 0);
        rule.next_state(state, square, generation) == 1
    });
    if rule.counts_all_eight() {
        return counting::compile(&table, basis, effort);
    }
    match effort {
        Effort::Quick => arrangement::compile_quickly(table, rule.neighbourhood, basis),
        Effort::Thorough => arrangement::compile(table, rule.neighbourhood, basis),
    }
}

fn compile_is_alive(rule: &SquareRule, basis: Basis) -> Circuit {
    let goal = goal_for_states(rule, |case| state_in(rule, case) == 1);
    synthesis::compile(rule.planes(), &[goal], basis)
}

fn compile_ageing(rule: &SquareRule, basis: Basis) -> Circuit {
    let planes = rule.planes();
    let next_state = |case: usize| {
        let lives = case >> planes & 1;
        match state_in(rule, case) {
            0 => lives,
            1 if lives == 1 => 1,
            state => (state + 1) % usize::from(rule.states),
        }
    };
    let goal_for_plane = |plane: usize| goal_for_states(rule, |case| next_state(case) >> plane & 1 == 1);
    let goals = Vec::from_iter((0..planes).map(goal_for_plane));
    synthesis::compile(planes + 1, &goals, basis)
}

/// Asks for `value` only in the cases whose state the rule has, which leaves the others free.
fn goal_for_states(rule: &SquareRule, value: impl Fn(usize) -> bool) -> Goal<TruthTable> {
    let possible = TruthTable::from_fn(|case| state_in(rule, case) < usize::from(rule.states));
    Goal::new(TruthTable::from_fn(value), possible)
}

/// The first inputs of a circuit on states are the planes, so the state is in a case's lowest bits.
fn state_in(rule: &SquareRule, case: usize) -> usize {
    case % (1 << rule.planes())
}
