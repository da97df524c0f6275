//! Steps HashLife's blocks under a rule table, by turning their leaves into [`SmallSquares`] and back.

use std::array::from_fn;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use lifescope_core::grid::tree::{Builder, Forest, Full, LEAF_LEVEL, LEAF_SIDE, LeafRows, Node, plane_from_rows};
use lifescope_core::grid::{deinterleave, interleave};
use lifescope_core::memory::{MemoryBudget, Reservation};
use lifescope_core::rule::TableRule;

use super::sheet::{MAX_PLANES, Planes};
use super::small_squares::{KEY_WORDS, LeafStates, NoRoom, Records, SmallSquare, SmallSquares};
use crate::cpu::advise_large_pages;

/// The records may take a quarter of the budget, but within these limits. One block needs far less than the first.
const RECORD_BYTES: [u64; 2] = [1 << 20, 1 << 29];
/// These tags are for the notes that turn a leaf into a square, and a square into a leaf.
const SQUARE_OF_LEAF: u32 = u32::MAX;
const LEAF_OF_SQUARE: u32 = u32::MAX - 1;

pub(in crate::cpu) struct TableBlocks {
    rule: Arc<TableRule>,
    /// Threads add records side by side. The lock is only taken for writing to make room.
    records: RwLock<Records>,
    memory: Mutex<Reservation>,
}

enum Shortage {
    Records,
    Nodes(Full),
}

impl From<NoRoom> for Shortage {
    fn from(_: NoRoom) -> Self {
        Self::Records
    }
}

impl TableBlocks {
    pub fn new(rule: Arc<TableRule>, budget: &MemoryBudget) -> Self {
        let records = RwLock::new(Records::new(KEY_WORDS, advise_large_pages));
        let memory = budget.reservation().at_most(RECORD_BYTES[1].min(budget.limit() / 4));
        Self { rule, records, memory: Mutex::new(memory) }
    }

    /// Puts in `made` the leaf in the middle of each four, up to 16 `generations` later.
    pub fn step_all(
        &self,
        builder: &mut Builder,
        blocks: &[[Node; 4]],
        generations: u32,
        made: &mut Vec<Node>,
    ) -> Result<(), Full> {
        made.clear();
        loop {
            let records = self.records.read().unwrap_or_else(PoisonError::into_inner);
            let mut squares = SmallSquares::new(&self.rule.lookup, &records);
            let stepped = blocks[made.len()..].iter().try_for_each(|&leaves| {
                made.push(step_block(&mut squares, builder, leaves, generations)?);
                Ok(())
            });
            let capacity = records.capacity();
            drop(squares);
            drop(records);
            match stepped {
                Ok(()) => return Ok(()),
                Err(Shortage::Nodes(kind)) => return Err(kind),
                Err(Shortage::Records) => self.make_room(capacity),
            }
        }
    }

    /// At the limit, all records are forgotten.
    #[cold]
    fn make_room(&self, full_capacity: usize) {
        let mut records = self.records.write().unwrap_or_else(PoisonError::into_inner);
        let has_another_thread_made_room = records.capacity() != full_capacity;
        let mut memory = self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        if !has_another_thread_made_room && !records.grow(memory.room().max(RECORD_BYTES[0])) {
            *records = Records::new(KEY_WORDS, advise_large_pages);
        }
        memory.set(records.bytes_for(records.capacity()));
        while !records.is_indexed() {
            records.index_for_a_turn(drop);
        }
    }
}

fn step_block(
    squares: &mut SmallSquares,
    builder: &mut Builder,
    leaves: [Node; 4],
    generations: u32,
) -> Result<Node, Shortage> {
    let forest = builder.forest();
    // Leaves are known by their numbers only within an era, so that is a part of these keys.
    let key_of = |number: u32, tag: u32| [u64::from(tag) << 32 | u64::from(number), forest.era()];
    let mut four = [0; 4];
    for (square, leaf) in four.iter_mut().zip(leaves).filter(|(_, leaf)| !leaf.is_empty()) {
        let read = |squares: &mut SmallSquares| squares.read(&states_of(forest, leaf), LEAF_LEVEL, 0, 0);
        *square = squares.noted(key_of(leaf.into(), SQUARE_OF_LEAF), SQUARE_OF_LEAF, read)?;
    }
    let middle = squares.step(LEAF_LEVEL, four, generations)?;
    let leaf = squares.noted(key_of(middle, LEAF_OF_SQUARE), LEAF_OF_SQUARE, |squares| {
        let leaf = leaf_of(squares, builder, middle).map_err(Shortage::Nodes)?;
        // The leaf will soon be a part of another block.
        squares.noted::<Shortage>(key_of(leaf.into(), SQUARE_OF_LEAF), SQUARE_OF_LEAF, |_| Ok(middle))?;
        Ok::<_, Shortage>(leaf.into())
    })?;
    Ok(Node::from_bits(leaf))
}

fn leaf_of(squares: &SmallSquares, builder: &mut Builder, square: SmallSquare) -> Result<Node, Full> {
    let mut states = [[0; LEAF_SIDE]; LEAF_SIDE];
    squares.write(square, &mut states, LEAF_LEVEL, 0, 0);
    let planes = planes_of(states);
    builder.leaf(&Vec::from_iter(planes[..builder.forest().planes()].iter().flat_map(plane_from_rows)))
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
