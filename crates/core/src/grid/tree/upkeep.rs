//! Frees the nodes that are no longer used, and makes room for new ones.
//!
//! This work can be paused at any moment. Meanwhile the nodes in use can be read, but none can be made.

use std::sync::PoisonError;

use super::forest::{Builder, Forest, Full, Marking, Memo, Node, new_era, words_of};
use super::leaf::LeafRows;

/// This many branches are marked between two chances to pause.
const BRANCHES_PER_TURN: usize = 1024;

impl Forest {
    /// Finds or makes a branch, and grows if need be.
    pub fn join(&mut self, quarters: [Node; 4]) -> Result<Node, Full> {
        self.build(|builder| builder.join(quarters))
    }

    /// Finds or makes a leaf from the rows of each plane, and grows if need be.
    pub fn leaf(&mut self, planes: impl IntoIterator<Item = LeafRows>) -> Result<Node, Full> {
        self.leaf_of_words(&words_of(planes))
    }

    pub(super) fn leaf_of_words(&mut self, words: &[u64]) -> Result<Node, Full> {
        self.build(|builder| builder.leaf(words))
    }

    /// Begins to free all nodes but `roots` and their parts. With `follows_memos`, the node in a kept
    /// branch's memo is kept too. Without, such a memo is wiped unless its node is kept anyway.
    pub fn begin_collection(&mut self, roots: impl IntoIterator<Item = Node>, follows_memos: bool) {
        self.finish_upkeep();
        let mut marking = Marking {
            branches: self.branches.blank_marks(),
            leaves: self.leaves.blank_marks(),
            waiting: Vec::new(),
            follows_memos,
        };
        for root in roots {
            mark(&mut marking, root);
        }
        self.marking = Some(marking);
        self.era = new_era();
    }

    /// Goes on with any collection. Returns whether it is done, which leaves the indexes to be made.
    pub fn collect(&mut self, should_pause: impl Fn() -> bool) -> bool {
        while let Some(marking) = self.marking.take() {
            self.mark_for_a_turn(marking);
            if should_pause() {
                break;
            }
        }
        self.marking.is_none()
    }

    /// Goes on with any index that is being made. Many threads can share this work.
    pub fn index(&self, should_pause: impl Fn() -> bool) {
        while !self.is_indexed() {
            if self.leaves.is_indexed() {
                self.branches.index_for_a_turn(|number| self.wipe_memo_if_freed(Node::branch(number)));
            } else {
                self.leaves.index_for_a_turn(drop);
            }
            if should_pause() {
                break;
            }
        }
    }

    pub fn is_indexed(&self) -> bool {
        self.branches.is_indexed() && self.leaves.is_indexed()
    }

    pub fn finish_upkeep(&mut self) {
        self.collect(|| false);
        self.index(|| false);
    }

    /// Returns the share of the room for one kind of node that is taken.
    pub fn fullness(&self, kind: Full) -> f64 {
        match kind {
            Full::Branches => self.branches.len() as f64 / self.branches.capacity() as f64,
            Full::Leaves => self.leaves.len() as f64 / self.leaves.capacity() as f64,
        }
    }

    /// Wipes every memo.
    pub fn forget_memos(&mut self) {
        self.finish_upkeep();
        for number in 0..self.branches.capacity() as u32 {
            self.set_memo(Node::branch(number), Memo::default());
        }
    }

    fn build(&mut self, make: impl Fn(&mut Builder) -> Result<Node, Full>) -> Result<Node, Full> {
        loop {
            self.finish_upkeep();
            let made = make(&mut self.builder());
            match made {
                Err(kind) if self.grow(kind, u64::MAX) => {}
                made => return made,
            }
        }
    }

    fn mark_for_a_turn(&mut self, mut marking: Marking) {
        for _ in 0..BRANCHES_PER_TURN {
            let Some(branch) = marking.waiting.pop() else { return self.free_unmarked(marking) };
            for quarter in self.quarters(branch) {
                mark(&mut marking, quarter);
            }
            if marking.follows_memos {
                mark(&mut marking, self.memo(branch).node);
            }
        }
        self.marking = Some(marking);
    }

    fn free_unmarked(&mut self, marking: Marking) {
        self.branches.keep_only(marking.branches);
        self.leaves.keep_only(marking.leaves);
        let summaries = self.summaries.get_mut().unwrap_or_else(PoisonError::into_inner);
        summaries.keep_only(|branch| self.branches.is_occupied(branch));
    }

    #[inline]
    fn wipe_memo_if_freed(&self, branch: Node) {
        let noted = self.memo(branch).node;
        let is_kept = if noted.is_leaf() {
            self.leaves.is_occupied(noted.number())
        } else {
            self.branches.is_occupied(noted.number())
        };
        if !is_kept {
            self.set_memo(branch, Memo::default());
        }
    }
}

fn mark(marking: &mut Marking, node: Node) {
    let marks = if node.is_leaf() { &mut marking.leaves } else { &mut marking.branches };
    let word = &mut marks[node.number() as usize / 64];
    let bit = 1 << (node.number() % 64);
    if *word & bit == 0 && !node.is_leaf() {
        marking.waiting.push(node);
    }
    *word |= bit;
}
