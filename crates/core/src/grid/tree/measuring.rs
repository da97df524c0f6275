//! Counts a tree's cells and finds their bounds, at a cost that goes by its nodes and not by its cells.

use std::sync::{MutexGuard, PoisonError};

use super::forest::{Forest, Node};
use super::leaf::{LEAF_LEVEL, LEAF_WORDS, LeafRows, last_row_of, rows_of};
use super::node_map::NodeMap;
use super::place::{BLOCK_LEVEL, Place, ROOT_LEVEL, TILE_LEVEL};
use super::summaries::{Summaries, Summary};
use crate::grid::Rect;

/// A lone object hangs from a long chain of branches with one quarter each, of which few need a summary.
const LINKS_PER_SUMMARY: u32 = 4;

/// Gives the summaries of a root's nodes, and works out those that are missing.
pub(super) struct Summariser<'a> {
    forest: &'a Forest,
    known: MutexGuard<'a, Summaries>,
    visits: u64,
}

impl<'a> Summariser<'a> {
    pub fn new(forest: &'a Forest, root: Node) -> Self {
        let known = forest.summaries.lock().unwrap_or_else(PoisonError::into_inner);
        let mut summariser = Self { forest, known, visits: 0 };
        if summariser.known.drop_if_outgrown() {
            summariser.summary(root, ROOT_LEVEL);
            summariser.known.allow_as_many_more();
        }
        summariser
    }

    pub fn summary(&mut self, node: Node, level: u32) -> Summary {
        if node.is_empty() {
            return Summary::default();
        }
        self.visits += 1;
        if level == LEAF_LEVEL {
            let live = self.forest.live_plane(node);
            let population: u32 = live.iter().map(|word| word.count_ones()).sum();
            let last_row_population = last_row_of(&live).count_ones().into();
            return Summary { population: population.into(), last_row_population, ..Summary::default() };
        }
        if let Some(summary) = self.known.get(node.number()) {
            return summary;
        }
        let visits_before = self.visits;
        let parts = self.forest.quarters(node).map(|quarter| self.summary(quarter, level - 1));
        let [_, _, south_west, south_east] = parts;
        let summary = Summary {
            population: parts.iter().map(|part| part.population).sum(),
            last_row_population: south_west.last_row_population + south_east.last_row_population,
            blocks: if level == BLOCK_LEVEL { 1.0 } else { parts.iter().map(|part| part.blocks).sum() },
            tiles: if level == TILE_LEVEL { 1.0 } else { parts.iter().map(|part| part.tiles).sum() },
        };
        let is_link = parts.iter().filter(|part| part.population > 0).count() == 1;
        if !is_link || level.is_multiple_of(LINKS_PER_SUMMARY) {
            self.known.offer(node.number(), summary, self.visits - visits_before);
        }
        summary
    }
}

pub(super) fn summary_of(forest: &Forest, root: Node) -> Summary {
    Summariser::new(forest, root).summary(root, ROOT_LEVEL)
}

/// Tells whether any cell in `node` has a state of `states` or more. `cleared` lists the nodes that have none.
pub(super) fn has_state_from(states: u16, forest: &Forest, node: Node, cleared: &mut NodeMap) -> bool {
    if node.is_empty() || cleared.get(node).is_some() {
        return false;
    }
    cleared.insert(node, 0);
    if !node.is_leaf() {
        return forest.quarters(node).into_iter().any(|quarter| has_state_from(states, forest, quarter, cleared));
    }
    // The states are compared with the limit a bit at a time, from the lowest up.
    let mut is_less = [0; LEAF_WORDS];
    for bit in 0..forest.planes() {
        for (is_less, word) in is_less.iter_mut().zip(forest.plane(node, bit)) {
            *is_less = if states >> bit & 1 == 1 { *is_less | !word } else { *is_less & !word };
        }
    }
    is_less != [u64::MAX; LEAF_WORDS]
}

pub(super) fn bounds_of(forest: &Forest, root: Node) -> Option<Rect> {
    if root.is_empty() {
        return None;
    }
    let columns = |rows: &LeafRows| rows.iter().fold(0, |all, row| all | row);
    let is_empty = |row: &&u32| **row == 0;
    let area = Place::ROOT.area();
    Some(Rect {
        left: area.left + margin(forest, root, [0, 2], |rows| columns(rows).trailing_zeros()),
        top: area.top + margin(forest, root, [0, 1], |rows| rows.iter().take_while(is_empty).count() as u32),
        right: area.right - margin(forest, root, [1, 3], |rows| columns(rows).leading_zeros()),
        bottom: area.bottom
            - margin(forest, root, [2, 3], |rows| rows.iter().rev().take_while(is_empty).count() as u32),
    })
}

/// Returns the distance from one side of a root to its nearest live cell. `near` are the two quarters on that side.
fn margin(forest: &Forest, root: Node, near: [usize; 2], margin_of_leaf: impl Fn(&LeafRows) -> u32) -> i64 {
    let far = near.map(|quarter| 3 - quarter);
    let mut margin = 0;
    // These are the different nodes in the nearest row or column that has any.
    let mut nearest = vec![root];
    for level in (LEAF_LEVEL..ROOT_LEVEL).rev() {
        let mut parts = distinct_parts(forest, &nearest, near);
        if parts.is_empty() {
            margin += 1 << level;
            parts = distinct_parts(forest, &nearest, far);
        }
        nearest = parts;
    }
    let margins = nearest.iter().map(|&leaf| margin_of_leaf(&rows_of(forest.live_plane(leaf))));
    margin + i64::from(margins.min().unwrap_or(0))
}

/// Lists the different nodes that are these two quarters of any of `branches`, and are not empty.
fn distinct_parts(forest: &Forest, branches: &[Node], quarters: [usize; 2]) -> Vec<Node> {
    let parts = branches.iter().flat_map(|&branch| quarters.map(|quarter| forest.quarters(branch)[quarter]));
    let mut parts = Vec::from_iter(parts.filter(|part| !part.is_empty()));
    parts.sort_unstable();
    parts.dedup();
    parts
}
