//! The cells of a snapshot of version 2: the different nodes of a tree, each after its parts.

use std::io::{self, Read, Write};

use lifescope_core::grid::tree::{
    BLOCK_LEVEL, Centred, Forest, LEAF_LEVEL, LEAF_SIDE, LeafRows, Node, NodeWriter, ROOT_LEVEL, Tree,
};

use super::{MAX_PLANES, check_at_end, damaged, read_bytes};
use crate::canvas::Canvas;
use crate::fault::{Parsed, malformed};

/// A record begins with its node's level. A leaf goes on with its planes, and a branch with four records' numbers.
pub(super) fn read(input: &mut dyn Read, canvas: &mut Canvas) -> Parsed<()> {
    let mut forest = canvas.new_forest();
    // Record 0 is an empty square of any level.
    let mut records = vec![Centred { node: Node::EMPTY, level: BLOCK_LEVEL }];
    loop {
        let [level] = read_bytes(input)?.map(u32::from);
        let node = match level {
            0 => break,
            LEAF_LEVEL => read_leaf(input, &mut forest)?,
            BLOCK_LEVEL..=ROOT_LEVEL => forest.join(read_quarters(input, &records, level - 1)?)?,
            _ => return Err(damaged("a node has no such level")),
        };
        canvas.add_to_list(&mut records, Centred { node, level })?;
    }
    check_at_end(input)?;
    let root = records[records.len() - 1];
    drop(records);
    if root.level == LEAF_LEVEL { Err(damaged("the last node is a leaf")) } else { canvas.add_tree(forest, root) }
}

fn read_leaf(input: &mut dyn Read, forest: &mut Forest) -> Parsed<Node> {
    let [count @ 1..=MAX_PLANES] = read_bytes(input)? else {
        return Err(damaged("a leaf has no such number of planes"));
    };
    let mut planes = vec![[0; LEAF_SIDE]; forest.planes()];
    for index in 0..count.into() {
        let rows = bytemuck::cast::<[u8; 4 * LEAF_SIDE], LeafRows>(read_bytes(input)?).map(u32::from_le);
        match planes.get_mut(index) {
            Some(plane) => *plane = rows,
            None if rows == [0; LEAF_SIDE] => {}
            None => return Err(malformed!("some cells are in a state that the rule does not have")),
        }
    }
    Ok(forest.leaf(planes)?)
}

fn read_quarters(input: &mut dyn Read, records: &[Centred], level: u32) -> Parsed<[Node; 4]> {
    let mut quarters = [Node::EMPTY; 4];
    for quarter in &mut quarters {
        let number = u32::from_le_bytes(read_bytes(input)?) as usize;
        let record = records.get(number).filter(|record| number == 0 || record.level == level);
        *quarter = record.ok_or_else(|| damaged("a branch names a node that does not fit"))?.node;
    }
    Ok(quarters)
}

pub(super) fn write(out: &mut impl Write, tree: &Tree) -> io::Result<()> {
    tree.write_nodes(&mut Records { out, count: 0 })
}

struct Records<'a> {
    out: &'a mut dyn Write,
    count: u64,
}

impl NodeWriter for Records<'_> {
    fn leaf(&mut self, planes: &[LeafRows]) -> io::Result<u64> {
        self.out.write_all(&[LEAF_LEVEL as u8, planes.len() as u8])?;
        for rows in planes {
            self.out.write_all(rows.map(u32::to_le_bytes).as_flattened())?;
        }
        self.count += 1;
        Ok(self.count)
    }

    fn branch(&mut self, level: u32, quarters: [u64; 4]) -> io::Result<u64> {
        self.out.write_all(&[level as u8])?;
        self.out.write_all(quarters.map(|number| (number as u32).to_le_bytes()).as_flattened())?;
        self.count += 1;
        Ok(self.count)
    }
}
