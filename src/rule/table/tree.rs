//! The decision tree that every rule table is compiled to, so that one kernel serves them all.

use std::fmt;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::rule::Parsed;

/// A tree with this many entries takes 64 MiB.
pub(super) const MAX_ENTRIES: usize = 1 << 24;
/// The search for quiet states ends once it has this many.
const MAX_QUIET_STATES: usize = 32;

/// This is how far a cell is to the right of another, and below it.
pub(crate) type Offset = (i64, i64);

/// Finds a cell's next state by asking for the state of one cell around it after another.
///
/// A node has an entry for each state. That is where the next node begins, or after the last cell, the next state.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct DecisionTree {
    states: u16,
    inputs: &'static [Offset],
    /// The root is the last node.
    entries: Vec<u32>,
    quiet: Vec<StateBlock>,
    has_births: bool,
}

/// The states that differ from `first` only in their lowest `free_bits`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StateBlock {
    pub first: u8,
    pub free_bits: u32,
}

impl DecisionTree {
    pub(super) fn new(states: u16, inputs: &'static [Offset], entries: Vec<u32>) -> Parsed<Self> {
        if entries.len() > MAX_ENTRIES {
            return Err(format!("its decision tree passes the limit of {MAX_ENTRIES} entries"));
        }
        let mut tree = Self { states, inputs, entries, quiet: Vec::new(), has_births: false };
        if tree.next_state(|_, _| 0) != 0 {
            return Err("it brings empty space to life, which has no meaning on an endless plane".into());
        }
        tree.quiet = as_blocks(&tree.find_quiet_states());
        tree.has_births = !tree.always_stays(0, &Vec::from_iter(0..u32::from(states)));
        Ok(tree)
    }

    pub fn states(&self) -> u16 {
        self.states
    }

    /// Lists the cells in the order in which they are asked for: all nine, or five without the corners.
    pub fn inputs(&self) -> &'static [Offset] {
        self.inputs
    }

    pub fn has_corners(&self) -> bool {
        self.inputs.len() == 9
    }

    pub fn entries(&self) -> &[u32] {
        &self.entries
    }

    /// Returns where the first node to ask begins.
    pub fn root(&self) -> u32 {
        (self.entries.len() - usize::from(self.states)) as u32
    }

    /// A cell stays as it is if it and its neighbours are all in these states, as bare wire does in WireWorld.
    pub fn quiet_states(&self) -> &[StateBlock] {
        &self.quiet
    }

    /// Tells whether an empty cell can ever change. In WireWorld none can.
    pub fn has_births(&self) -> bool {
        self.has_births
    }

    /// `state_at` gives the state of the cell at an offset.
    pub fn next_state(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let mut entry = self.root();
        for &(dx, dy) in self.inputs {
            entry = self.entries[entry as usize + usize::from(state_at(dx, dy))];
        }
        entry as u8
    }

    /// Takes each state in turn, if it keeps the set quiet.
    fn find_quiet_states(&self) -> Vec<u32> {
        let mut quiet = Vec::new();
        for state in 0..u32::from(self.states) {
            quiet.push(state);
            let is_quiet = quiet.iter().rev().all(|&centre| self.always_stays(centre, &quiet));
            if !is_quiet {
                quiet.pop();
            } else if quiet.len() == MAX_QUIET_STATES {
                break;
            }
        }
        quiet
    }

    fn always_stays(&self, centre: u32, neighbour_states: &[u32]) -> bool {
        let mut reached = FxHashSet::from_iter([self.root()]);
        for &input in self.inputs {
            let states = if input == (0, 0) { &[centre] } else { neighbour_states };
            let children = |&node: &u32| states.iter().map(move |&state| self.entries[(node + state) as usize]);
            reached = reached.iter().flat_map(children).collect();
        }
        reached.into_iter().eq([centre])
    }
}

/// The entries would fill pages.
impl fmt::Debug for DecisionTree {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a tree of {} nodes for {} states", self.entries.len() / usize::from(self.states), self.states)
    }
}

/// Covers the states, which are in order, with as few blocks as it can.
fn as_blocks(states: &[u32]) -> Vec<StateBlock> {
    let has_all = |mut block: Range<u32>| block.all(|state| states.contains(&state));
    let mut blocks = Vec::new();
    let mut end = 0;
    for &first in states {
        if first >= end {
            let most_bits = first.trailing_zeros().min(8);
            let free_bits = (0..=most_bits).rfind(|bits| has_all(first..first + (1 << bits))).unwrap_or(0);
            blocks.push(StateBlock { first: first as u8, free_bits });
            end = first + (1 << free_bits);
        }
    }
    blocks
}
