//! All the circuits that a fast engine needs to run a rule.
//!
//! A cell's state is held in binary, one bit in each of several planes. A step finds the cells
//! that are alive, decides each cell's fate from those, and then ages the states.

use super::circuit::{Basis, Circuit, Effort, Goal, arrangement, counting, history, line_sums, synthesis};
use super::truth_table::{CENTRE, TruthTable};
use super::{Bookkeeping, Square, SquareRule, aged, planes_for};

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

/// A rule that circuits can run: one on the 3×3 square, perhaps with the further states of History.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CircuitRule {
    pub square: SquareRule,
    pub(super) bookkeeping: Option<Bookkeeping>,
}

impl From<&SquareRule> for CircuitRule {
    fn from(rule: &SquareRule) -> Self {
        Self { square: rule.clone(), bookkeeping: None }
    }
}

impl CircuitRule {
    pub fn is_life(&self) -> bool {
        self.square == SquareRule::LIFE && self.bookkeeping.is_none()
    }

    fn states(&self) -> u16 {
        self.bookkeeping.map_or(self.square.states, Bookkeeping::states)
    }

    fn planes(&self) -> usize {
        planes_for(self.states())
    }
}

/// How History's walls, which kill their live neighbours, are found.
#[derive(Clone, Debug, PartialEq)]
pub struct Walls {
    /// This circuit tells from the planes whether a cell is a wall.
    pub is_wall: Circuit,
    /// A cell is near a wall if any of these cells of its square is one.
    pub square: Square,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub basis: Basis,
    pub planes: usize,
    /// This circuit tells from the planes whether a cell is alive.
    pub is_alive: Circuit,
    pub inputs: Inputs,
    /// A fate tells whether a cell is born or survives. If there are two, they are for even and odd generations.
    pub next_state_circuits: Vec<Circuit>,
    /// This circuit makes the next planes from the planes, the fate, and whether a wall is near if there are any.
    pub ageing: Circuit,
    pub walls: Option<Box<Walls>>,
}

impl Program {
    pub(super) fn search(rule: &CircuitRule, basis: Basis, effort: Effort) -> Self {
        let CircuitRule { square, bookkeeping } = rule;
        let last_phase = u64::from(square.alternates());
        let walls = |_| Walls {
            is_wall: compile_test(rule, basis, |state| state == Bookkeeping::WALL),
            // The centre does no harm, since a wall is not alive. With it, all three lines are alike.
            square: square.neighbourhood.cells() | CENTRE,
        };
        Self {
            basis,
            planes: rule.planes(),
            is_alive: compile_test(
                rule,
                basis,
                |state| if bookkeeping.is_some() { state % 2 == 1 } else { state == 1 },
            ),
            inputs: if square.counts_all_eight() { Inputs::LineSums } else { Inputs::Cells },
            next_state_circuits: (0..=last_phase)
                .map(|generation| compile_fate(square, generation, basis, effort))
                .collect(),
            ageing: compile_ageing(rule, basis),
            walls: bookkeeping.map(walls).map(Box::new),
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

/// Makes a circuit that finds the cells in some states.
fn compile_test(rule: &CircuitRule, basis: Basis, is_wanted: impl Fn(u8) -> bool) -> Circuit {
    let goal = goal_for_states(rule, |case| is_wanted(state_in(rule, case)));
    synthesis::compile(rule.planes(), &[goal], basis)
}

fn compile_ageing(rule: &CircuitRule, basis: Basis) -> Circuit {
    if rule.bookkeeping == Some(Bookkeeping::History)
        && let Some(circuit) = history::ageing(basis)
    {
        return circuit;
    }
    let planes = rule.planes();
    let next_state = |case: usize| {
        let state = state_in(rule, case).min((rule.states() - 1) as u8);
        let lives = case >> planes & 1 == 1;
        match rule.bookkeeping {
            Some(bookkeeping) => bookkeeping.aged(state, lives, case >> planes & 2 != 0),
            None => aged(state, lives, rule.states()),
        }
    };
    let goal_for_plane = |plane: usize| goal_for_states(rule, |case| next_state(case) >> plane & 1 == 1);
    let goals = Vec::from_iter((0..planes).map(goal_for_plane));
    synthesis::compile(planes + 1 + usize::from(rule.bookkeeping.is_some()), &goals, basis)
}

/// Asks for `value` only in the cases whose state the rule has, which leaves the others free.
fn goal_for_states(rule: &CircuitRule, value: impl Fn(usize) -> bool) -> Goal<TruthTable> {
    let possible = TruthTable::from_fn(|case| u16::from(state_in(rule, case)) < rule.states());
    Goal::new(TruthTable::from_fn(value), possible)
}

/// The first inputs of a circuit on states are the planes, so the state is in a case's lowest bits.
fn state_in(rule: &CircuitRule, case: usize) -> u8 {
    (case % (1 << rule.planes())) as u8
}
