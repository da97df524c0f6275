//! Steps the four leaves of a tree's block, and gives the leaf in their middle. This is HashLife's smallest step.
//!
//! The cells are [folded](super::folded). Wrong cells reach the middle only after 16 generations.

use std::array::from_fn;
use std::sync::Arc;

use lifescope_core::grid::tree::{
    BLOCK_LEVEL, Builder, FIELDS, FINE_BLOCK_LEVEL, FIRST_FIELD, FineLeaf, Forest, Full, LEAF_SIDE, LEAF_WORDS, Node,
};
use lifescope_core::rule::{Effort, Family, Lookup, Rule, TableRule};

use super::folded::{FOLDED_ROWS, HALO_ROWS, ROWS, TURN, step_life, step_planes};
use super::kernel::Kernel;
use super::lanes::{RowLogic, VectorCode};
use super::plane::{Plane, SCRATCH_ROWS};
use super::row::{Row, Shift};
use super::simd::Isa;

/// The most generations that a block can be stepped by.
const MAX_GENERATIONS: usize = LEAF_SIDE / 2;

/// A plane of a leaf is two rows of the kernel.
type LeafRows = [Row; 2];

pub struct BlockStepper(Method);

enum Method {
    Circuits(Box<Kernel>),
    Table(Arc<TableRule>),
}

/// The memory in which one thread steps blocks.
pub struct BlockScratch {
    planes: Vec<Plane>,
    middles: Vec<LeafRows>,
    fine_middles: Vec<FineLeaf>,
}

impl BlockStepper {
    /// The rule is none of Larger than Life.
    pub fn new(isa: Isa, rule: &Rule, effort: Effort) -> Self {
        Self(match (rule.as_circuits(), rule.family()) {
            (Some(rule), _) => Method::Circuits(Box::new(Kernel::new(isa, &rule, effort, TURN))),
            (None, Family::Table(rule)) => Method::Table(rule.clone()),
            (None, _) => unreachable!("HashLife refuses such a rule"),
        })
    }

    /// Returns the level of the blocks that it steps. Under a rule table they are those of a fine forest.
    pub fn level(&self) -> u32 {
        if matches!(self.0, Method::Table(_)) { FINE_BLOCK_LEVEL } else { BLOCK_LEVEL }
    }

    /// Takes better circuits if they have been found, and returns whether it did.
    pub fn improve(&mut self) -> bool {
        if let Method::Circuits(kernel) = &mut self.0 { kernel.improve() } else { false }
    }

    pub fn scratch(&self, planes: usize) -> BlockScratch {
        // Life is stepped in registers.
        let stepped_planes = if matches!(&self.0, Method::Circuits(kernel) if !kernel.is_life()) { planes } else { 0 };
        BlockScratch {
            planes: vec![[Row::EMPTY; SCRATCH_ROWS]; stepped_planes],
            middles: Vec::new(),
            fine_middles: Vec::new(),
        }
    }

    /// Puts in `made` the middle leaf of each block, up to 16 `generations` after the generation `first`.
    #[inline]
    pub fn step_all(
        &self,
        builder: &mut Builder,
        blocks: &[[Node; 4]],
        first: u64,
        generations: usize,
        scratch: &mut BlockScratch,
        made: &mut Vec<Node>,
    ) -> Result<(), Full> {
        let forest = builder.forest();
        match &self.0 {
            Method::Circuits(kernel) => {
                scratch.middles.clear();
                for &leaves in blocks {
                    if leaves == [Node::EMPTY; 4] {
                        scratch.middles.extend(std::iter::repeat_n([Row::EMPTY; 2], forest.planes()));
                    } else {
                        kernel.isa.run(StepBlock { kernel, forest, leaves, first, generations, scratch });
                    }
                }
                builder.leaves(bytemuck::cast_slice(&scratch.middles), made)
            }
            Method::Table(rule) => {
                scratch.fine_middles.clear();
                scratch
                    .fine_middles
                    .extend(blocks.iter().map(|&block| step_cells(&rule.lookup, forest, block, generations)));
                builder.leaves(scratch.fine_middles.as_flattened(), made)
            }
        }
    }
}

/// Returns the middle of 4×4 cells in a fine forest, as it is or one generation later.
fn step_cells(lookup: &Lookup, forest: &Forest, leaves: [Node; 4], generations: usize) -> FineLeaf {
    let [nw, ne, sw, se] = leaves.map(|leaf| forest.fine_states(leaf));
    let rows = [
        [nw[0], nw[1], ne[0], ne[1]],
        [nw[2], nw[3], ne[2], ne[3]],
        [sw[0], sw[1], se[0], se[1]],
        [sw[2], sw[3], se[2], se[3]],
    ];
    let state = |x: i64, y: i64| rows[y as usize][x as usize];
    let next = |(x, y)| if generations == 0 { state(x, y) } else { lookup.next_state(|dx, dy| state(x + dx, y + dy)) };
    Forest::fine_leaf([(1, 1), (2, 1), (1, 2), (2, 2)].map(next))
}

struct StepBlock<'a> {
    kernel: &'a Kernel,
    forest: &'a Forest,
    leaves: [Node; 4],
    first: u64,
    generations: usize,
    scratch: &'a mut BlockScratch,
}

impl VectorCode for StepBlock<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) {
        let Self { kernel, forest, leaves, first, generations, scratch } = self;
        if kernel.is_life() {
            let mut rows = [Row::EMPTY; FOLDED_ROWS];
            fold(lanes, forest, leaves, 0, &mut rows);
            for _ in 0..generations {
                step_life(lanes, &mut rows);
            }
            scratch.middles.push(middle_of(lanes, &rows, generations));
            return;
        }
        for (index, plane) in scratch.planes.iter_mut().enumerate() {
            fold(lanes, forest, leaves, index, &mut plane[HALO_ROWS..ROWS]);
        }
        for generation in first..first + generations as u64 {
            step_planes(lanes, kernel, &mut scratch.planes, generation);
        }
        for plane in &scratch.planes {
            scratch.middles.push(middle_of(lanes, &plane[HALO_ROWS..ROWS], generations));
        }
    }
}

/// Each leaf goes to one field of every word, and each of its own fields to one row.
#[inline(always)]
fn fold<const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    forest: &Forest,
    leaves: [Node; 4],
    plane: usize,
    rows: &mut [Row],
) {
    rows.fill(Row::EMPTY);
    for (leaf, leaf_field) in leaves.into_iter().zip(FIELDS) {
        let halves: LeafRows = bytemuck::cast::<[u64; LEAF_WORDS], _>(forest.plane(leaf, plane));
        for (index, row) in rows.iter_mut().enumerate() {
            *row = lanes.either(*row, moved_field(lanes, halves[index / 4], FIELDS[index % 4], leaf_field));
        }
    }
}

#[inline(always)]
fn middle_of<const PARTS: usize>(lanes: impl RowLogic<PARTS>, rows: &[Row], generations: usize) -> LeafRows {
    let mut middle = [Row::EMPTY; 2];
    // The kernel drifts, so the middle has moved to the left and down.
    let left = MAX_GENERATIONS - generations;
    let top = MAX_GENERATIONS + generations;
    let shifted: [Row; FOLDED_ROWS] = if generations == MAX_GENERATIONS {
        from_fn(|index| rows[index].starting_at::<{ 64 * 4 }>())
    } else {
        from_fn(|index| {
            let y = top + index;
            Shift::new((64 * (y / FOLDED_ROWS) + left) as i64).apply(&rows[y % FOLDED_ROWS])
        })
    };
    for (index, row) in shifted.into_iter().enumerate() {
        middle[index / 4] = lanes.either(middle[index / 4], moved_field(lanes, row, 0, FIELDS[index % 4]));
    }
    middle
}

/// Moves one field of every word to another, and clears the rest.
#[inline(always)]
fn moved_field<const PARTS: usize>(lanes: impl RowLogic<PARTS>, mut row: Row, from: u32, to: u32) -> Row {
    for word in &mut row.0 {
        *word = *word >> from << to;
    }
    lanes.both(row, Row([FIRST_FIELD << to; 8]))
}
