//! HashLife for the squares that are smaller than a leaf, under a rule table.
//!
//! Circuits step a whole block sooner than its parts could be looked up. A table is far slower, and patterns under
//! tables are made of few different parts. So there it pays to remember successors all the way down.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use crate::grid::tree::{LEAF_LEVEL, LEAF_SIDE};
use crate::rule::DecisionTree;

/// With more squares and successors than this, which take about 150 MiB, all are forgotten.
const MAX_REMEMBERED: usize = 3_500_000;

/// A square of 2×2 cells is their four states. A larger one is a number among those of its level, and 0 if it is empty.
pub(super) type Square = u32;
/// These are the north-west, north-east, south-west and south-east quarter of a square.
pub(super) type Quarters = [Square; 4];
pub(super) type LeafStates = [[u8; LEAF_SIDE]; LEAF_SIDE];

/// Quarters are hashed and compared as two words.
type Key = (u64, u64);

/// What is known of the squares of one size.
struct Level {
    quarters: Vec<Quarters>,
    numbers: FxHashMap<Key, Square>,
    /// These give the square in the middle of four, after 0, 1, 2, 4 or 8 generations.
    successors: [FxHashMap<Key, Square>; LEAF_LEVEL as usize],
}

/// A square of level n is 2^n cells on a side. Those of levels 0 and 1 need no remembering.
#[derive(Default)]
pub(in crate::engine::cpu) struct SmallSquares {
    levels: [Level; LEAF_LEVEL as usize],
    remembered: usize,
}

impl Default for Level {
    fn default() -> Self {
        Self { quarters: vec![[0; 4]], numbers: FxHashMap::from_iter([((0, 0), 0)]), successors: Default::default() }
    }
}

impl SmallSquares {
    pub(super) fn is_full(&self) -> bool {
        self.remembered > MAX_REMEMBERED
    }

    /// Takes the quarters of four squares of `level`. Returns those of the square in their middle, some `generations`
    /// later. That is 0 or a power of two, and at most half of a square's side.
    pub(super) fn step(
        &mut self,
        tree: &DecisionTree,
        level: u32,
        four: [Quarters; 4],
        generations: usize,
    ) -> Quarters {
        let mut grid: [[Square; 4]; 4] = from_fn(|y| from_fn(|x| four[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2]));
        let first_half = generations.min(1 << (level - 2));
        for (side, generations) in [(3, first_half), (2, generations - first_half)] {
            for y in 0..side {
                for x in 0..side {
                    let four = [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]];
                    grid[y][x] = self.successor(tree, level - 1, four, generations);
                }
            }
        }
        [grid[0][0], grid[0][1], grid[1][0], grid[1][1]]
    }

    #[inline(always)]
    fn successor(&mut self, tree: &DecisionTree, level: u32, four: [Square; 4], generations: usize) -> Square {
        let key = key_of(four);
        if key == (0, 0) {
            return 0;
        }
        if level == 1 {
            return step_cells(tree, four, generations);
        }
        let duration = (usize::BITS - generations.leading_zeros()) as usize;
        let known = &self.levels[level as usize];
        if let Some(&successor) = known.successors[duration].get(&key) {
            return successor;
        }
        let middle = self.step(tree, level, four.map(|square| known.quarters[square as usize]), generations);
        let successor = self.join(level, middle);
        self.levels[level as usize].successors[duration].insert(key, successor);
        self.remembered += 1;
        successor
    }

    fn join(&mut self, level: u32, quarters: Quarters) -> Square {
        let known = &mut self.levels[level as usize];
        *known.numbers.entry(key_of(quarters)).or_insert_with(|| {
            self.remembered += 1;
            known.quarters.push(quarters);
            known.quarters.len() as Square - 1
        })
    }

    /// Returns the quarters of the square of `level` whose corner is at `x` and `y`.
    pub(super) fn read(&mut self, states: &LeafStates, level: u32, x: usize, y: usize) -> Quarters {
        let half = 1 << (level - 1);
        from_fn(|quarter| {
            let x = x + quarter % 2 * half;
            let y = y + quarter / 2 * half;
            if level == 2 {
                return Square::from_le_bytes([states[y][x], states[y][x + 1], states[y + 1][x], states[y + 1][x + 1]]);
            }
            let quarters = self.read(states, level - 1, x, y);
            self.join(level - 1, quarters)
        })
    }

    /// Does the reverse of [`read`](Self::read), where `states` are still empty.
    pub(super) fn write(&self, quarters: Quarters, states: &mut LeafStates, level: u32, x: usize, y: usize) {
        let half = 1 << (level - 1);
        for (quarter, square) in quarters.into_iter().enumerate().filter(|&(_, square)| square != 0) {
            let x = x + quarter % 2 * half;
            let y = y + quarter / 2 * half;
            if level == 2 {
                let cells = square.to_le_bytes();
                states[y][x..x + 2].copy_from_slice(&cells[..2]);
                states[y + 1][x..x + 2].copy_from_slice(&cells[2..]);
            } else {
                self.write(self.levels[level as usize - 1].quarters[square as usize], states, level - 1, x, y);
            }
        }
    }
}

#[inline(always)]
fn key_of(four: [Square; 4]) -> Key {
    let [north, south] = bytemuck::cast(four);
    (north, south)
}

/// Returns the middle of 4×4 cells, as it is or one generation later.
fn step_cells(tree: &DecisionTree, four: [Square; 4], generations: usize) -> Square {
    let state = |x: i64, y: i64| four[(y / 2 * 2 + x / 2) as usize & 3].to_le_bytes()[(y % 2 * 2 + x % 2) as usize & 3];
    let next = |(x, y)| if generations == 0 { state(x, y) } else { tree.next_state(|dx, dy| state(x + dx, y + dy)) };
    Square::from_le_bytes([(1, 1), (2, 1), (1, 2), (2, 2)].map(next))
}
