//! All the circuits that a fast engine needs to run a rule.
//!
//! A cell's state is held in binary, one bit in each of several planes. A step finds the cells in
//! state 1, decides each cell's fate from those, and then ages the states.

use super::Rule;
use super::circuit::{Basis, Circuit, Effort, Goal, arrangement, counting, line_sums, synthesis};
use super::table::{CENTRE, Square, Table};

/// What a fate reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inputs {
    /// See [`LineSums`](super::LineSums).
    LineSums,
    /// The nine cells of the square, in reading order.
    Cells,
}

impl Inputs {
    pub fn count(self) -> usize {
        if self == Self::Cells { 9 } else { line_sums::INPUTS }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub basis: Basis,
    pub planes: usize,
    /// From the planes, whether a cell is in state 1.
    pub is_alive: Circuit,
    pub inputs: Inputs,
    /// Whether a cell is born or survives. If there are two, they are for even and odd generations.
    pub fates: Vec<Circuit>,
    /// From the planes and the fate, the next planes.
    pub ageing: Circuit,
}

impl Program {
    pub(super) fn search(rule: &Rule, basis: Basis, effort: Effort) -> Self {
        let counts = rule.counts_all_eight();
        let fate = |generation: u64| {
            let table =
                Table::from_fn(|square| rule.next_state((square & CENTRE != 0).into(), square, generation) == 1);
            match effort {
                _ if counts => counting::compile(&table, basis, effort),
                Effort::Quick => arrangement::compile_quickly(table, rule.neighbourhood, basis),
                Effort::Thorough => arrangement::compile(table, rule.neighbourhood, basis),
            }
        };
        let fates = (0..=rule.alternates().into()).map(fate).collect();

        let (planes, states) = (rule.planes(), usize::from(rule.states));
        let state_of = |input: Square| input % (1 << planes);
        let goal = |value: &dyn Fn(Square) -> bool| {
            Goal::new(Table::from_fn(value), Table::from_fn(|input| state_of(input) < states))
        };
        let aged = |input: Square| match (state_of(input), input >> planes & 1) {
            (0, born) => born,
            (1, 1) => 1,
            (state, _) => (state + 1) % states,
        };
        let next_planes = Vec::from_iter((0..planes).map(|plane| goal(&|input| aged(input) >> plane & 1 == 1)));
        Self {
            basis,
            planes,
            is_alive: synthesis::compile(planes, &[goal(&|input| state_of(input) == 1)], basis),
            inputs: if counts { Inputs::LineSums } else { Inputs::Cells },
            fates,
            ageing: synthesis::compile(planes + 1, &next_planes, basis),
        }
    }

    /// The gates that one cell passes through in a generation, at most.
    pub fn size(&self) -> usize {
        self.is_alive.size() + self.fates.iter().map(Circuit::size).max().unwrap_or(0) + self.ageing.size()
    }
}
