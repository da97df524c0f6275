//! Lists a tree's different nodes, each after its parts, as files hold them.

use std::io;

use super::forest::{Forest, Node};
use super::leaf::LeafRows;
use super::node_map::NodeMap;
use super::place::Centred;

/// Writes nodes, and returns for each the number by which later ones refer to it. An empty node is number 0.
pub trait NodeWriter {
    fn leaf(&mut self, planes: &[LeafRows]) -> io::Result<u64>;

    fn branch(&mut self, level: u32, quarters: [u64; 4]) -> io::Result<u64>;
}

/// The last node is the smallest branch around the plane's middle that holds all cells. An empty tree has no nodes.
pub(super) fn write_nodes(forest: &Forest, root: Node, writer: &mut dyn NodeWriter) -> io::Result<()> {
    if !root.is_empty() {
        let (quarters, level) = Centred::root(root).shrunk_quarters(forest);
        Listing { forest, writer, numbers: NodeMap::new(forest) }.write_branch(quarters, level)?;
    }
    Ok(())
}

struct Listing<'a> {
    forest: &'a Forest,
    writer: &'a mut dyn NodeWriter,
    numbers: NodeMap<'a>,
}

impl Listing<'_> {
    fn write_branch(&mut self, quarters: [Node; 4], level: u32) -> io::Result<u64> {
        let mut numbers = [0; 4];
        for (number, quarter) in numbers.iter_mut().zip(quarters).filter(|(_, quarter)| !quarter.is_empty()) {
            *number = self.number_of(quarter, level - 1)?;
        }
        self.writer.branch(level, numbers)
    }

    fn number_of(&mut self, node: Node, level: u32) -> io::Result<u64> {
        if let Some(number) = self.numbers.get(node) {
            return Ok(number.into());
        }
        let number = if node.is_leaf() {
            let planes = Vec::from_iter((0..self.forest.planes()).map(|plane| self.forest.rows(node, plane)));
            self.writer.leaf(&planes)?
        } else {
            self.write_branch(self.forest.quarters(node), level)?
        };
        if number >= u32::MAX.into() {
            return Err(io::Error::other("the tree has more nodes than a file can number"));
        }
        self.numbers.insert(node, number as u32);
        Ok(number)
    }
}
