//! Builds the smallest decision tree for a rule that takes in one cell after another.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::inputs::{Offset, order};
use super::lookup::Lookup;
use crate::platform::threads::yield_now;
use crate::rule::Parsed;

/// Looking up an entry's node is as much work as this.
const WORK_PER_ENTRY: usize = 16;

/// A rule as the builder needs it: what it knows after seeing some of the cells, and what it decides in the end.
pub(super) trait Decider {
    /// Equal knowledge leads to one node, so it should hold no more than still matters.
    type Knowledge: Eq + Hash;

    /// Returns what is known after seeing each state in turn in the cell at `input`.
    fn see(&mut self, known: &Self::Knowledge, input: Offset) -> Vec<Self::Knowledge>;

    /// Returns the lowest state that a neighbour might as well have. Only such states' knowledge is used.
    fn lowest_alike(&self, neighbour_state: usize) -> usize {
        neighbour_state
    }

    fn decide(&self, known: &Self::Knowledge) -> u8;

    /// Returns how many small steps it has taken so far.
    fn work(&self) -> usize {
        0
    }
}

/// Builds a tree that is known to be small.
pub(super) fn build<D: Decider>(decider: D, start: D::Knowledge, states: u16, has_corners: bool) -> Parsed<Lookup> {
    let inputs = order(has_corners);
    Lookup::of_tree(states, inputs, entries_within(usize::MAX, decider, start, inputs).expect("there is no limit"))
}

/// Returns the entries of the tree, unless finding them takes more than `max_work` of [`Decider::work`].
pub(super) fn entries_within<D: Decider>(
    max_work: usize,
    decider: D,
    start: D::Knowledge,
    inputs: &'static [Offset],
) -> Option<Vec<u32>> {
    let levels = inputs.iter().map(|_| Level { by_knowledge: FxHashMap::default(), by_entries: FxHashMap::default() });
    let mut builder = Builder { decider, inputs, levels: levels.collect(), entries: Vec::new(), work: 0, max_work };
    builder.node_for(start, 0)?;
    Some(builder.entries)
}

/// The nodes at one depth.
struct Level<K> {
    by_knowledge: FxHashMap<K, u32>,
    by_entries: FxHashMap<Vec<u32>, u32>,
}

struct Builder<D: Decider> {
    decider: D,
    inputs: &'static [Offset],
    levels: Vec<Level<D::Knowledge>>,
    entries: Vec<u32>,
    work: usize,
    max_work: usize,
}

impl<D: Decider> Builder<D> {
    /// Returns the entry that leads to the node for `known`. A node comes after all that lie below it.
    fn node_for(&mut self, known: D::Knowledge, depth: usize) -> Option<u32> {
        let Some(level) = self.levels.get(depth) else { return Some(self.decider.decide(&known).into()) };
        if let Some(&node) = level.by_knowledge.get(&known) {
            return Some(node);
        }
        yield_now();
        let mut entries = Vec::new();
        let input = self.inputs[depth];
        for (state, next) in self.decider.see(&known, input).into_iter().enumerate() {
            let alike = if input == (0, 0) { state } else { self.decider.lowest_alike(state) };
            let entry = if alike < state { entries[alike] } else { self.node_for(next, depth + 1)? };
            entries.push(entry);
            self.work += if alike < state { 1 } else { WORK_PER_ENTRY };
        }
        if self.work + self.decider.work() > self.max_work {
            return None;
        }
        let level = &mut self.levels[depth];
        let node = *level.by_entries.entry(entries).or_insert_with_key(|entries| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        });
        level.by_knowledge.insert(known, node);
        Some(node)
    }
}
