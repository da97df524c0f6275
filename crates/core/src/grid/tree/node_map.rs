//! Notes a number for each node that a walk through a tree has visited.

use std::sync::PoisonError;

use rustc_hash::FxHashMap;

use super::forest::{Forest, Node};
use crate::memory::Reservation;

/// With more nodes than this, the map changes from hashing to lists.
const MAX_HASHED: usize = 100_000;

/// It takes at most an eighth as much memory as its forest. An engine leaves that much free, so a walk cannot fail.
pub(super) struct NodeMap<'a> {
    forest: &'a Forest,
    hashed: FxHashMap<Node, u32>,
    /// These have a place for every branch and every leaf of the forest. It holds the number plus one, or else 0.
    lists: Option<[Vec<u32>; 2]>,
    memory: Reservation,
}

impl<'a> NodeMap<'a> {
    pub fn new(forest: &'a Forest) -> Self {
        Self { forest, hashed: FxHashMap::default(), lists: None, memory: forest.budget().reservation() }
    }

    #[inline]
    pub fn get(&self, node: Node) -> Option<u32> {
        match &self.lists {
            Some(lists) => lists[usize::from(node.is_leaf())][node.number() as usize].checked_sub(1),
            None => self.hashed.get(&node).copied(),
        }
    }

    /// `number` is less than `u32::MAX`.
    #[inline]
    pub fn insert(&mut self, node: Node, number: u32) {
        if self.hashed.len() == MAX_HASHED {
            self.change_to_lists();
        }
        match &mut self.lists {
            Some(lists) => lists[usize::from(node.is_leaf())][node.number() as usize] = number + 1,
            None => _ = self.hashed.insert(node, number),
        }
    }

    #[cold]
    fn change_to_lists(&mut self) {
        let lengths = [self.forest.branches.capacity(), self.forest.leaves.capacity()];
        let bytes = ((lengths[0] + lengths[1]) * size_of::<u32>()) as u64;
        if bytes > self.memory.room() {
            self.forest.summaries.lock().unwrap_or_else(PoisonError::into_inner).free();
        }
        self.memory.set(bytes);
        self.lists = Some(lengths.map(|length| vec![0; length]));
        for (node, number) in std::mem::take(&mut self.hashed) {
            self.insert(node, number);
        }
    }
}
