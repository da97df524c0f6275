//! Reads a `@TREE`: three sizes, and then a node on each line.

use super::inputs::Offset;
use super::lookup::Lookup;
use super::{Fault, RuleLine};
use crate::rule::Rule;

/// A tree asks for the cells in this order. One with four neighbours leaves out the corners.
const ORDER: [Offset; 9] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

struct TreeLine {
    depth: u32,
    /// These are states at depth 1, and the numbers of earlier nodes above.
    entries: Vec<u32>,
}

pub(super) fn compile(lines: &[RuleLine]) -> Result<Lookup, Fault> {
    let size_count = lines.iter().take_while(|line| line.text.contains('=')).count();
    let (sizes, node_lines) = lines.split_at(size_count);
    let states = size(sizes, "num_states", "from 2 to 256", |states| (2..=Rule::MAX_STATES.into()).contains(&states))?;
    let neighbours = size(sizes, "num_neighbors", "4 or 8", |neighbours| neighbours == 4 || neighbours == 8)?;
    let expected_nodes = size(sizes, "num_nodes", "at least 1", |count| count > 0)?;

    let mut nodes = Vec::new();
    for line in node_lines {
        nodes.push(parse_node(line.text, states, &nodes).map_err(|cause| line.fault(cause))?);
    }
    let last_line = &lines[lines.len() - 1];
    if nodes.len() != expected_nodes as usize {
        return Err(last_line.fault(format!("the tree has {} nodes, but num_nodes is {expected_nodes}", nodes.len())));
    }
    if nodes[nodes.len() - 1].depth != neighbours + 1 {
        return Err(last_line.fault(format!("the last node is the root, so its depth must be {}", neighbours + 1)));
    }
    let order = &ORDER[8 - neighbours as usize..];
    let mut entries = Vec::new();
    for node in nodes {
        let scale = if node.depth == 1 { 1 } else { states };
        entries.extend(node.entries.iter().map(|entry| entry * scale));
    }
    Ok(Lookup::of_tree(states as u16, order, entries)?)
}

fn size(lines: &[RuleLine], name: &str, allowed: &str, is_allowed: impl Fn(u32) -> bool) -> Result<u32, Fault> {
    let line = lines.iter().find(|line| line.text.starts_with(name));
    let line = line.ok_or_else(|| format!("the tree must begin with its sizes, and {name} is missing"))?;
    let value = line.text.split_once('=').and_then(|(_, value)| value.trim().parse().ok());
    value.filter(|&value| is_allowed(value)).ok_or_else(|| line.fault(format!("{name} must be {allowed}")))
}

fn parse_node(text: &str, states: u32, earlier: &[TreeLine]) -> Result<TreeLine, String> {
    let numbers: Result<Vec<u32>, _> = text.split_whitespace().map(str::parse).collect();
    let Ok([depth @ 1..=9, entries @ ..]) = numbers.as_deref() else {
        return Err("a node is a depth from 1 to 9, and then a number for each state".into());
    };
    if entries.len() != states as usize {
        return Err(format!("the node has {} entries, and needs one for each of {states} states", entries.len()));
    }
    for &entry in entries {
        if *depth == 1 && entry >= states {
            return Err(format!("{entry} is not one of the {states} states"));
        }
        if *depth > 1 && earlier.get(entry as usize).is_none_or(|node| node.depth != depth - 1) {
            return Err(format!("{entry} is not an earlier node of depth {}", depth - 1));
        }
    }
    Ok(TreeLine { depth: *depth, entries: entries.to_vec() })
}
