//! Moves and mirrors a root, or copies it to another forest. Each different node is worked on once.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::editing::join_each;
use super::forest::{Forest, Full, Node};
use super::leaf::{LEAF_LEVEL, LEAF_SIDE, LEAF_WORDS, LeafPlane, LeafRows};
use super::node_map::NodeMap;
use super::place::{Centred, ROOT_LEVEL};
use crate::grid::{Mirror, Point, StateMap, set_bits};
use crate::platform::threads::yield_now;

/// Copies a node of `source` to `forest`, which has planes enough for its states or for their `new_states`.
pub(super) fn copied(
    forest: &mut Forest,
    source: &Forest,
    node: Node,
    new_states: Option<&StateMap>,
) -> Result<Node, Full> {
    let mut copy_leaf = |forest: &mut Forest, leaf: Node| {
        yield_now();
        let mut planes = Vec::from_iter((0..source.planes()).map(|plane| source.plane(leaf, plane)));
        if let Some(new_states) = new_states {
            planes = with_states(&planes, new_states).into();
        }
        planes.resize(forest.planes(), [0; LEAF_WORDS]);
        forest.leaf_of_words(planes.as_flattened())
    };
    rebuilt(forest, source, node, [0, 1, 2, 3], &mut copy_leaf, &mut NodeMap::new(source))
}

fn with_states(planes: &[LeafPlane], new_states: &StateMap) -> [LeafPlane; 8] {
    let mut new_planes = [[0; LEAF_WORDS]; 8];
    for word in 0..LEAF_WORDS {
        for cell in set_bits(planes.iter().fold(0, |live, plane| live | plane[word])) {
            let state = planes.iter().rfold(0, |state, plane| state << 1 | plane[word] >> cell & 1);
            for bit in set_bits(new_states[state as usize].into()) {
                new_planes[bit as usize][word] |= 1 << cell;
            }
        }
    }
    new_planes
}

/// Copies a root of `source` to `forest`, mirrored about the root's middle.
pub(super) fn mirrored(forest: &mut Forest, source: &Forest, root: Node, mirror: Mirror) -> Result<Node, Full> {
    let (order, mirror_rows): ([usize; 4], fn(LeafRows) -> LeafRows) = match mirror {
        Mirror::LeftRight => ([1, 0, 3, 2], |rows| rows.map(u32::reverse_bits)),
        Mirror::UpDown => ([2, 3, 0, 1], |rows| from_fn(|y| rows[LEAF_SIDE - 1 - y])),
        Mirror::Diagonal => {
            ([0, 2, 1, 3], |rows| from_fn(|x| rows.iter().rfold(0, |column, row| column << 1 | row >> x & 1)))
        }
    };
    let mut mirror_leaf = |forest: &mut Forest, leaf: Node| {
        forest.leaf((0..source.planes()).map(|plane| mirror_rows(source.rows(leaf, plane))))
    };
    rebuilt(forest, source, root, order, &mut mirror_leaf, &mut NodeMap::new(source))
}

/// Makes a node of `source` again in `forest`, with the quarters of each branch in this order.
fn rebuilt(
    forest: &mut Forest,
    source: &Forest,
    node: Node,
    order: [usize; 4],
    make_leaf: &mut impl FnMut(&mut Forest, Node) -> Result<Node, Full>,
    done: &mut NodeMap,
) -> Result<Node, Full> {
    if node.is_empty() {
        return Ok(node);
    }
    if let Some(made) = done.get(node) {
        return Ok(Node::from_bits(made));
    }
    let made = if node.is_leaf() {
        make_leaf(forest, node)?
    } else {
        let parts = source.quarters(node);
        join_each(forest, |forest, quarter| rebuilt(forest, source, parts[order[quarter]], order, make_leaf, done))?
    };
    done.insert(node, made.into());
    Ok(made)
}

/// Moves a root's cells by less than half of its side. They must stay inside it.
pub(super) fn moved(forest: &mut Forest, root: Node, by: Point) -> Result<Node, Full> {
    let surroundings = Centred::root(root).grown_to(ROOT_LEVEL + 1, forest)?.node;
    let half = 1 << (ROOT_LEVEL - 1);
    let corner = Point::new(half - by.x, half - by.y);
    window(forest, forest.quarters(surroundings), ROOT_LEVEL, corner, &mut FxHashMap::default())
}

/// Cuts a node of `level` out of four such nodes. Its corner within them is `corner`, modulo their side.
fn window(
    forest: &mut Forest,
    four: [Node; 4],
    level: u32,
    corner: Point,
    done: &mut FxHashMap<[Node; 4], Node>,
) -> Result<Node, Full> {
    let [left, top] = [corner.x, corner.y].map(|offset| offset & ((1 << level) - 1));
    if four == [Node::EMPTY; 4] || (left == 0 && top == 0) {
        return Ok(four[0]);
    }
    if let Some(&node) = done.get(&four) {
        return Ok(node);
    }
    let node = if level == LEAF_LEVEL {
        let rows_of_plane =
            |plane: usize| window_rows(four.map(|leaf| forest.rows(leaf, plane)), left as usize, top as usize);
        let planes = Vec::from_iter((0..forest.planes()).map(rows_of_plane));
        forest.leaf(planes)?
    } else {
        let parts = four.map(|branch| forest.quarters(branch));
        let part_at = |x: usize, y: usize| parts[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
        join_each(forest, |forest, quarter| {
            let x = quarter % 2 + (left >> (level - 1)) as usize;
            let y = quarter / 2 + (top >> (level - 1)) as usize;
            let inner = [part_at(x, y), part_at(x + 1, y), part_at(x, y + 1), part_at(x + 1, y + 1)];
            window(forest, inner, level - 1, corner, done)
        })?
    };
    done.insert(four, node);
    Ok(node)
}

fn window_rows(leaves: [LeafRows; 4], left: usize, top: usize) -> LeafRows {
    from_fn(|row| {
        let y = top + row;
        let west = 2 * (y / LEAF_SIDE);
        let both = u64::from(leaves[west][y % LEAF_SIDE]) | u64::from(leaves[west + 1][y % LEAF_SIDE]) << LEAF_SIDE;
        (both >> left) as u32
    })
}
