//! The nodes of quadtrees, in which equal squares are one node.

use std::array::from_fn;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::leaf::{LEAF_WORDS, LeafPlane, LeafRows, plane_from_rows, rows_of};
use super::summaries::Summaries;
use super::table::{Advice, Claim, Table, hash};
use crate::grid::set_bits;
use crate::memory::{MemoryBudget, Reservation};

/// A branch's key is its four quarters, two to a word.
const BRANCH_WORDS: usize = 2;
const LEAF_FLAG: u32 = 1 << 31;

/// A square of cells, 2^level on a side: a leaf, or a branch of four quarters. Whoever holds a node knows
/// its level. The quarters are always listed as north-west, north-east, south-west, south-east.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(u32);

impl From<Node> for u32 {
    fn from(node: Node) -> Self {
        node.0
    }
}

impl Node {
    /// This stands for an empty square of any level.
    pub const EMPTY: Self = Self(0);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Undoes `u32::from`.
    pub(super) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    pub fn is_leaf(self) -> bool {
        self.0 & LEAF_FLAG != 0
    }

    /// Returns the number of its record among the leaves or among the branches.
    #[inline(always)]
    pub(super) fn number(self) -> u32 {
        self.0 & !LEAF_FLAG
    }

    pub(super) fn branch(number: u32) -> Self {
        Self(number)
    }
}

/// What an engine has noted about a branch: another node, and a tag that says what it is. A new branch has tag 0.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Memo {
    pub node: Node,
    pub tag: u32,
}

impl Memo {
    #[inline(always)]
    fn word(self) -> u64 {
        u64::from(self.node.0) | u64::from(self.tag) << 32
    }
}

/// There was no room for another node of this kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Full {
    Branches,
    Leaves,
}

/// A collection that has begun to find the nodes in use.
pub(super) struct Marking {
    pub branches: Vec<u64>,
    pub leaves: Vec<u64>,
    /// These branches are marked, and their parts are not yet.
    pub waiting: Vec<Node>,
    pub follows_memos: bool,
}

pub struct Forest {
    pub(super) branches: Table<1>,
    pub(super) leaves: Table<0>,
    pub(super) memory: Reservation,
    pub(super) summaries: Mutex<Summaries>,
    pub(super) marking: Option<Marking>,
    pub(super) era: u64,
}

/// No two forests have the same era, and each collection begins a new one.
pub(super) fn new_era() -> u64 {
    static ERAS: AtomicU64 = AtomicU64::new(1);
    ERAS.fetch_add(1, Relaxed)
}

impl Forest {
    /// A cell's state has a bit in each of `planes`.
    pub fn new(planes: usize, memory: Reservation) -> Self {
        Self::with_advice(planes, memory, drop)
    }

    /// Makes one that tells the system how its memory will be read.
    pub fn with_advice(planes: usize, memory: Reservation, advise: Advice) -> Self {
        Self::with_leaves_of(planes * LEAF_WORDS, memory, advise)
    }

    pub(super) fn with_leaves_of(words: usize, memory: Reservation, advise: Advice) -> Self {
        Self {
            branches: Table::new(BRANCH_WORDS, advise),
            leaves: Table::new(words, advise),
            summaries: Mutex::new(Summaries::new(memory.budget())),
            memory,
            marking: None,
            era: new_era(),
        }
    }

    /// A node stands for the same cells for as long as this stays the same.
    pub(super) fn era(&self) -> u64 {
        self.era
    }

    pub fn planes(&self) -> usize {
        self.leaves.key_words() / LEAF_WORDS
    }

    pub fn budget(&self) -> &MemoryBudget {
        self.memory.budget()
    }

    /// From now on, it does not grow into the last `bytes` of the budget.
    pub fn leave(&mut self, bytes: u64) {
        self.memory.leave(bytes);
    }

    /// Returns the memory that it has taken.
    pub fn bytes(&self) -> u64 {
        self.branches.bytes_for(self.branches.capacity()) + self.leaves.bytes_for(self.leaves.capacity())
    }

    #[inline(always)]
    pub fn quarters(&self, branch: Node) -> [Node; 4] {
        let record = self.branches.record(branch.0, BRANCH_WORDS);
        let [north, south] = [record[0].load(Relaxed), record[1].load(Relaxed)];
        [north, north >> 32, south, south >> 32].map(|half| Node(half as u32))
    }

    #[inline(always)]
    pub fn plane(&self, leaf: Node, plane: usize) -> LeafPlane {
        let words = &self.leaves.record(leaf.number(), self.leaves.key_words())[plane * LEAF_WORDS..][..LEAF_WORDS];
        from_fn(|index| words[index].load(Relaxed))
    }

    #[inline(always)]
    pub(super) fn first_word(&self, leaf: Node) -> u64 {
        self.leaves.record(leaf.number(), self.leaves.key_words())[0].load(Relaxed)
    }

    /// Asks for a leaf that will soon be read, without waiting for it.
    #[inline(always)]
    pub fn prefetch_leaf(&self, leaf: Node) {
        self.leaves.prefetch_record(leaf.number(), self.leaves.key_words());
    }

    /// Does the same for a branch.
    #[inline(always)]
    pub fn prefetch_branch(&self, branch: Node) {
        self.branches.prefetch_record(branch.0, BRANCH_WORDS);
    }

    /// Returns the cells of a leaf that are in any state but 0.
    pub(super) fn live_plane(&self, leaf: Node) -> LeafPlane {
        let mut live = self.plane(leaf, 0);
        for plane in 1..self.planes() {
            for (live, word) in live.iter_mut().zip(self.plane(leaf, plane)) {
                *live |= word;
            }
        }
        live
    }

    #[inline]
    pub fn rows(&self, leaf: Node, plane: usize) -> LeafRows {
        rows_of(self.plane(leaf, plane))
    }

    #[inline(always)]
    pub fn memo(&self, branch: Node) -> Memo {
        let word = self.memo_word(branch).load(Acquire);
        Memo { node: Node(word as u32), tag: (word >> 32) as u32 }
    }

    #[inline(always)]
    pub fn set_memo(&self, branch: Node, memo: Memo) {
        self.memo_word(branch).store(memo.word(), Release);
    }

    /// Sets a memo unless another thread has changed it from `old`, and returns whether it did.
    #[inline(always)]
    pub fn exchange_memo(&self, branch: Node, old: Memo, new: Memo) -> bool {
        self.memo_word(branch).compare_exchange(old.word(), new.word(), Relaxed, Relaxed).is_ok()
    }

    /// Each thread that makes nodes needs one. There must be no upkeep left to do.
    pub fn builder(&self) -> Builder<'_> {
        debug_assert!(self.marking.is_none() && self.is_indexed());

        Builder { forest: self, branches: Claim::default(), leaves: Claim::default(), hashes: Vec::new() }
    }

    /// Makes room for more nodes of a kind, without taking more than `most_bytes` in all. Returns whether
    /// it could. This may leave upkeep to do.
    pub fn grow(&mut self, kind: Full, most_bytes: u64) -> bool {
        let spare = most_bytes.min(self.memory.room()).saturating_sub(self.bytes());
        let has_grown = match kind {
            Full::Branches => self.branches.grow(self.branches.bytes_for(self.branches.capacity()) + spare),
            Full::Leaves => self.leaves.grow(self.leaves.bytes_for(self.leaves.capacity()) + spare),
        };
        self.memory.set(self.bytes());
        has_grown
    }

    #[inline(always)]
    fn memo_word(&self, branch: Node) -> &AtomicU64 {
        &self.branches.record(branch.0, BRANCH_WORDS)[BRANCH_WORDS]
    }
}

/// Makes nodes in the room that a forest has.
pub struct Builder<'a> {
    forest: &'a Forest,
    branches: Claim,
    leaves: Claim,
    /// These are of the nodes that are being looked for.
    hashes: Vec<u64>,
}

impl<'a> Builder<'a> {
    pub fn forest(&self) -> &'a Forest {
        self.forest
    }

    #[inline(always)]
    pub fn join(&mut self, quarters: [Node; 4]) -> Result<Node, Full> {
        let key = key_of(quarters);
        if key == [0; BRANCH_WORDS] {
            return Ok(Node::EMPTY);
        }
        self.forest.branches.find_or_add(&key, hash(&key), &mut self.branches).map(Node).ok_or(Full::Branches)
    }

    /// Makes a branch of each four. Most exist already. Those are found without a jump that could be mispredicted, and
    /// in stages, so that the processor waits for many of them at once.
    pub fn join_all(&mut self, fours: &[[Node; 4]], branches: &mut Vec<Node>) -> Result<(), Full> {
        const WORD: usize = u64::BITS as usize;
        let table = &self.forest.branches;
        let hashes = &mut self.hashes;
        hashes.resize(hashes.len().max(fours.len()), 0);
        branches.resize(fours.len(), Node::EMPTY);
        for (hashed, &four) in hashes.iter_mut().zip(fours) {
            *hashed = hash(&key_of(four));
            table.prefetch_bucket(*hashed);
        }
        for (branch, &hash) in branches.iter_mut().zip(&*hashes) {
            *branch = Node(table.candidate(hash, BRANCH_WORDS));
        }
        for first in (0..fours.len()).step_by(WORD) {
            let mut unfound: u64 = 0;
            for (index, (&four, branch)) in fours[first..].iter().zip(&branches[first..]).take(WORD).enumerate() {
                unfound |= u64::from(!table.has_key(branch.0, &key_of(four))) << index;
            }
            for index in set_bits(unfound).map(|index| first + index as usize) {
                branches[index] = self.join(fours[index])?;
            }
        }
        Ok(())
    }

    /// Makes a leaf of each run of words.
    pub fn leaves(&mut self, words: &[u64], leaves: &mut Vec<Node>) -> Result<(), Full> {
        let table = &self.forest.leaves;
        let keys = words.chunks_exact(table.key_words());
        self.hashes.clear();
        self.hashes.extend(keys.clone().map(hash).inspect(|&hash| table.prefetch_bucket(hash)));
        for &hash in &self.hashes {
            table.candidate(hash, table.key_words());
        }
        leaves.clear();
        for (index, key) in keys.enumerate() {
            leaves.push(self.leaf_with_hash(key, self.hashes[index])?);
        }
        Ok(())
    }

    /// `words` are the planes, one after the other.
    #[inline]
    pub fn leaf(&mut self, words: &[u64]) -> Result<Node, Full> {
        self.leaf_with_hash(words, hash(words))
    }

    #[inline(always)]
    fn leaf_with_hash(&mut self, words: &[u64], hash: u64) -> Result<Node, Full> {
        if words.iter().fold(0, |all, word| all | word) == 0 {
            return Ok(Node::EMPTY);
        }
        let number = self.forest.leaves.find_or_add(words, hash, &mut self.leaves).ok_or(Full::Leaves)?;
        Ok(Node(number | LEAF_FLAG))
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        self.forest.branches.release(&self.branches);
        self.forest.leaves.release(&self.leaves);
    }
}

#[inline(always)]
fn key_of(quarters: [Node; 4]) -> [u64; BRANCH_WORDS] {
    let [nw, ne, sw, se] = quarters.map(|quarter| u64::from(quarter.0));
    [nw | ne << 32, sw | se << 32]
}

/// Lays out plain rows as [`Builder::leaf`] takes them.
pub(super) fn words_of(planes: impl IntoIterator<Item = LeafRows>) -> Vec<u64> {
    Vec::from_iter(planes.into_iter().map(|rows| plane_from_rows(&rows))).into_flattened()
}
