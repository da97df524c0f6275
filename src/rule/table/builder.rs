//! Builds the smallest decision tree for a rule that takes in one cell after another.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::tree::{DecisionTree, MAX_ENTRIES, Offset};
use crate::platform::threads::take_turns;
use crate::rule::Parsed;

/// The cells come in this order. The centre is first, since it rules out the most. Then they go round, since tables
/// mostly ask about neighbours that lie together.
const WITH_CORNERS: [Offset; 9] = [(0, 0), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)];
const WITHOUT_CORNERS: [Offset; 5] = [(0, 0), (-1, 0), (0, -1), (1, 0), (0, 1)];
/// Building gives up after this much [`Decider::work`], which takes a second or two.
const MAX_WORK: usize = 1 << 27;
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

pub(super) fn order(has_corners: bool) -> &'static [Offset] {
    if has_corners { &WITH_CORNERS } else { &WITHOUT_CORNERS }
}

pub(super) fn build<D: Decider>(
    decider: D,
    start: D::Knowledge,
    states: u16,
    has_corners: bool,
) -> Parsed<DecisionTree> {
    let inputs = order(has_corners);
    let levels = inputs.iter().map(|_| Level { by_knowledge: FxHashMap::default(), by_entries: FxHashMap::default() });
    let mut builder = Builder { decider, inputs, levels: levels.collect(), entries: Vec::new(), work: 0 };
    builder.node_for(start, 0)?;
    DecisionTree::new(states, inputs, builder.entries)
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
}

impl<D: Decider> Builder<D> {
    /// Returns the entry that leads to the node for `known`. A node comes after all that lie below it.
    fn node_for(&mut self, known: D::Knowledge, depth: usize) -> Parsed<u32> {
        let Some(level) = self.levels.get(depth) else { return Ok(self.decider.decide(&known).into()) };
        if let Some(&node) = level.by_knowledge.get(&known) {
            return Ok(node);
        }
        take_turns();
        let mut entries = Vec::new();
        let input = self.inputs[depth];
        for (state, next) in self.decider.see(&known, input).into_iter().enumerate() {
            let alike = if input == (0, 0) { state } else { self.decider.lowest_alike(state) };
            let entry = if alike < state { entries[alike] } else { self.node_for(next, depth + 1)? };
            entries.push(entry);
            self.work += if alike < state { 1 } else { WORK_PER_ENTRY };
        }
        if self.work + self.decider.work() > MAX_WORK || self.entries.len() > MAX_ENTRIES {
            return Err(format!(
                "it is too intricate: a decision tree may have {MAX_ENTRIES} entries, and take {MAX_WORK} steps to build"
            ));
        }
        let level = &mut self.levels[depth];
        let node = *level.by_entries.entry(entries).or_insert_with_key(|entries| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        });
        level.by_knowledge.insert(known, node);
        Ok(node)
    }
}
