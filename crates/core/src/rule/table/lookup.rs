//! What every rule table is compiled to, so that the same kernels serve them all.

use std::fmt;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::inputs::Offset;
use super::masks::TransitionMasks;
use crate::rule::Parsed;

/// The search for quiet states ends once it has this many.
const MAX_QUIET_STATES: usize = 32;

/// Finds a cell's next state from the states of the cells around it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Lookup {
    states: u16,
    inputs: &'static [Offset],
    method: LookupMethod,
    quiet: Vec<StateBlock>,
    has_births: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum LookupMethod {
    Tree(DecisionTree),
    /// This is for a table whose tree would be too large.
    Masks(TransitionMasks),
}

/// Asks for the state of one cell after another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DecisionTree {
    /// A node has an entry for each state. That is where the next node begins, or after the last cell, the next state.
    pub entries: Vec<u32>,
    /// The first node to ask begins here.
    pub root: u32,
}

/// The states that differ from `first` only in their lowest `free_bits`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateBlock {
    pub first: u8,
    pub free_bits: u32,
}

impl Lookup {
    /// The root is the last node of `entries`.
    pub(super) fn of_tree(states: u16, inputs: &'static [Offset], entries: Vec<u32>) -> Parsed<Self> {
        let tree = DecisionTree { root: (entries.len() - usize::from(states)) as u32, entries };
        let quiet = as_blocks(&tree.find_quiet_states(states, inputs));
        let has_births = !tree.always_stays(inputs, 0, &Vec::from_iter(0..u32::from(states)));
        Self { states, inputs, method: LookupMethod::Tree(tree), quiet, has_births }.checked()
    }

    pub(super) fn of_masks(states: u16, inputs: &'static [Offset], masks: TransitionMasks) -> Parsed<Self> {
        let has_births = masks.has_births();
        Self { states, inputs, method: LookupMethod::Masks(masks), quiet: as_blocks(&[0]), has_births }.checked()
    }

    fn checked(self) -> Parsed<Self> {
        if self.next_state(|_, _| 0) != 0 {
            return Err("it brings empty space to life, which has no meaning on an endless plane".into());
        }
        Ok(self)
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

    pub fn method(&self) -> &LookupMethod {
        &self.method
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
        let states = self.inputs.iter().map(|&(dx, dy)| state_at(dx, dy));
        match &self.method {
            LookupMethod::Tree(tree) => {
                states.fold(tree.root, |entry, state| tree.entries[entry as usize + usize::from(state)]) as u8
            }
            LookupMethod::Masks(masks) => masks.next_state(states),
        }
    }
}

impl DecisionTree {
    /// Takes each state in turn, if it keeps the set quiet.
    fn find_quiet_states(&self, states: u16, inputs: &[Offset]) -> Vec<u32> {
        let mut quiet = Vec::new();
        for state in 0..u32::from(states) {
            quiet.push(state);
            let is_quiet = quiet.iter().rev().all(|&centre| self.always_stays(inputs, centre, &quiet));
            if !is_quiet {
                quiet.pop();
            } else if quiet.len() == MAX_QUIET_STATES {
                break;
            }
        }
        quiet
    }

    fn always_stays(&self, inputs: &[Offset], centre: u32, neighbour_states: &[u32]) -> bool {
        let mut reached = FxHashSet::from_iter([self.root]);
        for &input in inputs {
            let states = if input == (0, 0) { &[centre] } else { neighbour_states };
            let children = |&node: &u32| states.iter().map(move |&state| self.entries[(node + state) as usize]);
            reached = reached.iter().flat_map(children).collect();
        }
        reached.into_iter().eq([centre])
    }
}

/// The entries would fill pages.
impl fmt::Debug for Lookup {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a table of {} states", self.states)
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
