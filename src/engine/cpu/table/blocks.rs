//! Steps HashLife's blocks under a rule table, by turning their leaves into [`SmallSquares`] and back.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::sheet::{MAX_PLANES, Planes};
use super::small_squares::{LeafStates, Quarters, SmallSquares};
use crate::grid::tree::{Builder, Forest, Full, LEAF_LEVEL, LEAF_SIDE, LeafRows, Node, plane_from_rows};
use crate::grid::{deinterleave, interleave};
use crate::rule::DecisionTree;

/// The leaves that one thread has met in one descent. After that a collection may give their numbers to others.
#[derive(Default)]
pub(in crate::engine::cpu) struct MetLeaves {
    quarters: FxHashMap<Node, Quarters>,
    leaves: FxHashMap<Quarters, Node>,
}

/// All that stepping a block takes.
pub(in crate::engine::cpu) struct TableBlocks<'a, 'forest> {
    pub tree: &'a DecisionTree,
    pub forest: &'a Forest,
    pub builder: &'a mut Builder<'forest>,
    pub squares: &'a mut SmallSquares,
    pub met: &'a mut MetLeaves,
}

impl TableBlocks<'_, '_> {
    /// Returns the leaf in the middle of these four, up to 16 `generations` later.
    pub fn step(&mut self, leaves: [Node; 4], generations: usize) -> Result<Node, Full> {
        if self.squares.is_full() {
            *self.squares = SmallSquares::default();
            *self.met = MetLeaves::default();
        }
        let four = leaves.map(|leaf| self.quarters_of(leaf));
        let middle = self.squares.step(self.tree, LEAF_LEVEL, four, generations);
        self.leaf_with(middle)
    }

    fn quarters_of(&mut self, leaf: Node) -> Quarters {
        *self
            .met
            .quarters
            .entry(leaf)
            .or_insert_with(|| self.squares.read(&states_of(self.forest, leaf), LEAF_LEVEL, 0, 0))
    }

    fn leaf_with(&mut self, quarters: Quarters) -> Result<Node, Full> {
        if let Some(&leaf) = self.met.leaves.get(&quarters) {
            return Ok(leaf);
        }
        let mut states = [[0; LEAF_SIDE]; LEAF_SIDE];
        self.squares.write(quarters, &mut states, LEAF_LEVEL, 0, 0);
        let words = Vec::from_iter(planes_of(states)[..self.forest.planes()].iter().flat_map(plane_from_rows));
        let mut made = Vec::new();
        self.builder.leaves(&words, &mut made)?;
        self.met.leaves.insert(quarters, made[0]);
        self.met.quarters.insert(made[0], quarters);
        Ok(made[0])
    }
}

/// Two rows of a leaf are 64 cells, which change between bits and bytes in one go.
type RowPairs = [Planes; LEAF_SIDE / 2];

fn states_of(forest: &Forest, leaf: Node) -> LeafStates {
    let mut pairs: RowPairs = [[0; MAX_PLANES]; _];
    for plane in 0..forest.planes() {
        for (pair, cells) in pairs.iter_mut().zip(bytemuck::cast::<_, [u64; LEAF_SIDE / 2]>(forest.rows(leaf, plane))) {
            pair[plane] = cells;
        }
    }
    bytemuck::cast(pairs.map(deinterleave))
}

fn planes_of(states: LeafStates) -> [LeafRows; MAX_PLANES] {
    let pairs = bytemuck::cast::<_, RowPairs>(states).map(interleave);
    from_fn(|plane| bytemuck::cast(from_fn::<u64, { LEAF_SIDE / 2 }, _>(|pair| pairs[pair][plane])))
}
