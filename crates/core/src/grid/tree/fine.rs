//! A second forest, whose leaves are only 2×2 cells, with copies of another forest's nodes.
//!
//! Circuits step a whole block sooner than its parts could be looked up. A rule table is far slower, and patterns under
//! tables are made of few different parts. So there it pays to remember successors all the way down.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::forest::{Builder, Forest, Full, Node};
use super::leaf::{LEAF_LEVEL, LEAF_SIDE, plane_from_rows};
use super::table::Advice;
use crate::grid::{deinterleave, interleave};
use crate::memory::Reservation;

/// A branch of this level is four leaves.
pub const FINE_BLOCK_LEVEL: u32 = 2;

/// The first four bytes of a leaf are its states, in the order of a branch's quarters. The rest are 0.
pub type FineLeaf = [u64; 2];

type LeafStates = [[u8; LEAF_SIDE]; LEAF_SIDE];
/// Two rows of a leaf are 64 cells, which change between bits and bytes in one go.
type RowPairs = [[u64; 8]; LEAF_SIDE / 2];

/// Why a copy is not finished. What has been copied is remembered, so the next attempt goes on from there.
pub enum CopyFailure {
    Full(Full),
    Paused,
}

impl From<Full> for CopyFailure {
    fn from(kind: Full) -> Self {
        Self::Full(kind)
    }
}

pub struct FineForest {
    pub forest: Forest,
    copies: Copies,
    memory: Reservation,
}

/// The nodes of the two forests that have the same cells.
#[derive(Default)]
struct Copies {
    fine: FxHashMap<Node, Node>,
    ordinary: FxHashMap<Node, Node>,
    /// The maps hold only while the forests are in these eras.
    eras: [u64; 2],
}

/// One attempt at a copy.
struct Copying<'a> {
    from: &'a Forest,
    to: Builder<'a>,
    copies: &'a mut Copies,
    should_pause: &'a dyn Fn() -> bool,
}

impl FineForest {
    pub fn new(memory: Reservation, advise: Advice) -> Self {
        let for_copies = memory.budget().reservation();
        let forest = Forest::with_leaves_of(size_of::<FineLeaf>() / size_of::<u64>(), memory, advise);
        Self { forest, copies: Copies::default(), memory: for_copies }
    }

    /// Returns its copy of a node of `ordinary`.
    pub fn copy_from(
        &mut self,
        ordinary: &Forest,
        node: Node,
        should_pause: &dyn Fn() -> bool,
    ) -> Result<Node, CopyFailure> {
        self.check_copies(ordinary);
        Copying { from: ordinary, to: self.forest.builder(), copies: &mut self.copies, should_pause }.refine(node)
    }

    /// Copies a node of its own into `ordinary`. Its `level` is at least that of an ordinary leaf.
    pub fn copy_to(
        &mut self,
        ordinary: &Forest,
        node: Node,
        level: u32,
        should_pause: &dyn Fn() -> bool,
    ) -> Result<Node, CopyFailure> {
        self.check_copies(ordinary);
        Copying { from: &self.forest, to: ordinary.builder(), copies: &mut self.copies, should_pause }
            .coarsen(node, level)
    }

    fn check_copies(&mut self, ordinary: &Forest) {
        let eras = [ordinary.era(), self.forest.era()];
        if self.copies.eras != eras {
            self.copies = Copies { eras, ..Copies::default() };
        }
        let entries = self.copies.fine.capacity() + self.copies.ordinary.capacity();
        self.memory.set((entries * (2 * size_of::<Node>() + 1)) as u64);
    }
}

impl Copying<'_> {
    fn refine(&mut self, node: Node) -> Result<Node, CopyFailure> {
        if node.is_empty() {
            return Ok(node);
        } else if let Some(&copy) = self.copies.fine.get(&node) {
            return Ok(copy);
        }
        let copy = if node.is_leaf() {
            self.square_of(&states_of(self.from, node), LEAF_LEVEL, 0, 0)?
        } else {
            let mut quarters = self.from.quarters(node);
            for quarter in &mut quarters {
                *quarter = self.refine(*quarter)?;
            }
            self.to.join(quarters)?
        };
        self.remember(node, copy).map(|()| copy)
    }

    fn coarsen(&mut self, node: Node, level: u32) -> Result<Node, CopyFailure> {
        if node.is_empty() {
            return Ok(node);
        } else if let Some(&copy) = self.copies.ordinary.get(&node) {
            return Ok(copy);
        }
        let copy = if level == LEAF_LEVEL {
            let mut states = LeafStates::default();
            write_square(self.from, node, &mut states, level, 0, 0);
            self.to.leaf(&words_of(states, self.to.forest().planes()))?
        } else {
            let mut quarters = self.from.quarters(node);
            for quarter in &mut quarters {
                *quarter = self.coarsen(*quarter, level - 1)?;
            }
            self.to.join(quarters)?
        };
        self.remember(copy, node).map(|()| copy)
    }

    fn remember(&mut self, ordinary: Node, fine: Node) -> Result<(), CopyFailure> {
        self.copies.fine.insert(ordinary, fine);
        self.copies.ordinary.insert(fine, ordinary);
        if ordinary.is_leaf() && (self.should_pause)() { Err(CopyFailure::Paused) } else { Ok(()) }
    }

    /// Makes the fine node of `level` whose corner is at `x` and `y`.
    fn square_of(&mut self, states: &LeafStates, level: u32, x: usize, y: usize) -> Result<Node, Full> {
        if level < FINE_BLOCK_LEVEL {
            let four = [states[y][x], states[y][x + 1], states[y + 1][x], states[y + 1][x + 1]];
            return self.to.leaf(&Forest::fine_leaf(four));
        }
        let half = 1 << (level - 1);
        let mut quarters = [Node::EMPTY; 4];
        for (index, quarter) in quarters.iter_mut().enumerate() {
            *quarter = self.square_of(states, level - 1, x + index % 2 * half, y + index / 2 * half)?;
        }
        self.to.join(quarters)
    }
}

impl Forest {
    /// Returns the words of a fine leaf with these states.
    #[inline(always)]
    pub fn fine_leaf(states: [u8; 4]) -> FineLeaf {
        [u32::from_le_bytes(states).into(), 0]
    }

    /// Returns the states in a leaf of a fine forest.
    #[inline(always)]
    pub fn fine_states(&self, leaf: Node) -> [u8; 4] {
        (self.first_word(leaf) as u32).to_le_bytes()
    }
}

/// Does the reverse of `square_of`, where `states` are still empty.
fn write_square(fine: &Forest, node: Node, states: &mut LeafStates, level: u32, x: usize, y: usize) {
    if node.is_leaf() {
        [states[y][x], states[y][x + 1], states[y + 1][x], states[y + 1][x + 1]] = fine.fine_states(node);
    } else if !node.is_empty() {
        let half = 1 << (level - 1);
        for (index, quarter) in fine.quarters(node).into_iter().enumerate() {
            write_square(fine, quarter, states, level - 1, x + index % 2 * half, y + index / 2 * half);
        }
    }
}

fn states_of(forest: &Forest, leaf: Node) -> LeafStates {
    let mut pairs = RowPairs::default();
    for plane in 0..forest.planes() {
        for (pair, cells) in pairs.iter_mut().zip(bytemuck::cast::<_, [u64; LEAF_SIDE / 2]>(forest.rows(leaf, plane))) {
            pair[plane] = cells;
        }
    }
    bytemuck::cast(pairs.map(deinterleave))
}

fn words_of(states: LeafStates, planes: usize) -> Vec<u64> {
    let pairs = bytemuck::cast::<_, RowPairs>(states).map(interleave);
    let rows_of = |plane: usize| bytemuck::cast(from_fn::<u64, { LEAF_SIDE / 2 }, _>(|pair| pairs[pair][plane]));
    (0..planes).flat_map(|plane| plane_from_rows(&rows_of(plane))).collect()
}
