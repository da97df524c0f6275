//! Chooses how a table's transitions are looked up: by a tree if that is quickly built, and else by masks.

use super::lookup::Lookup;
use super::masks::{Size, TransitionMasks};
use super::matching::tree_entries;
use super::transitions::{MAX_TRANSITIONS, Transitions};
use crate::rule::Parsed;

/// This much work on a tree takes less than a tenth of a second.
const BRIEF_WORK: usize = 1 << 22;
/// This takes a second or two. It is tried only where the masks would be slow to make, and large.
const LONG_WORK: usize = 1 << 27;
const HANDY_MASKS: Size = Size { transitions: 1 << 22, bytes: 128 << 20 };
const LARGEST_MASKS: Size = Size { transitions: 4 * MAX_TRANSITIONS, bytes: 2 << 30 };

pub(super) fn compile(table: &Transitions) -> Parsed<Lookup> {
    let size = TransitionMasks::size_for(table);
    let is_within = |limit: Size| size.transitions <= limit.transitions && size.bytes <= limit.bytes;
    if let Some(entries) = tree_entries(table, if is_within(HANDY_MASKS) { BRIEF_WORK } else { LONG_WORK }) {
        return Lookup::of_tree(table.states, table.inputs(), entries);
    }
    if !is_within(LARGEST_MASKS) {
        let Size { transitions, bytes } = size;
        return Err(format!("it spells out to {transitions} transitions, which would take {} MiB", bytes >> 20));
    }
    Lookup::of_masks(table.states, table.inputs(), TransitionMasks::new(table))
}
