//! Makes roots from cells and from other roots. Each different node is worked on once.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::forest::{Forest, Full, Node};
use super::leaf::{LEAF_LEVEL, LEAF_SIDE, LeafRows, plane_from_rows};
use super::place::{BLOCK_LEVEL, Centred, Place, ROOT_LEVEL};
use crate::grid::{Bits, Cells, Point, Rect, bit_span};
use crate::platform::threads::yield_now;

/// What to make of the cells of two roots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blend {
    /// The second's cells are added, and their states win.
    Add,
    /// The first's cells die wherever the second has one.
    Remove,
    /// A cell is alive where the two differ.
    Differ,
}

/// Which cells of a root are kept, of those inside and those outside an area.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Inside,
    Outside,
}

/// The forest must have planes enough for the states of `cells`.
pub(super) fn root_of_cells(forest: &mut Forest, cells: &Cells) -> Result<Node, Full> {
    let planes = Vec::from_iter((0..forest.planes()).map(|plane| cells.plane(plane)));
    // The nodes of one level are listed by their column and row, counted in nodes.
    let mut nodes: FxHashMap<Point, Node> = FxHashMap::default();
    for bitmap in cells.positions().bitmaps() {
        yield_now();
        let Point { x, y } = bitmap.corner;
        // A block's first row belongs to the node above its other rows.
        for top in [y - 64, y] {
            let key = Point::new(x >> BLOCK_LEVEL, top >> BLOCK_LEVEL);
            let is_touched = top == y || bitmap.words[0] != 0;
            if is_touched && !nodes.contains_key(&key) {
                let rows = Vec::from_iter(planes.iter().map(|bits| rows_below(bits, Point::new(x, top))));
                nodes.insert(key, block_of_rows(forest, &rows)?);
            }
        }
    }
    let mut level = BLOCK_LEVEL;
    while !nodes.keys().all(|&key| Rect::centred(2, 2).contains(key)) {
        let mut parents: FxHashMap<Point, [Node; 4]> = FxHashMap::default();
        for (Point { x, y }, node) in nodes.drain() {
            let quarter = 2 * (y & 1) + (x & 1);
            parents.entry(Point::new(x >> 1, y >> 1)).or_default()[quarter as usize] = node;
        }
        for (key, quarters) in parents {
            nodes.insert(key, forest.join(quarters)?);
        }
        level += 1;
    }
    let keys = [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(|(x, y)| Point::new(x, y));
    let node = forest.join(keys.map(|key| nodes.get(&key).copied().unwrap_or_default()))?;
    Ok(Centred { node, level: level + 1 }.grown_to(ROOT_LEVEL, forest)?.node)
}

/// Returns the 64 rows that begin one below the corner of a block.
fn rows_below(bits: &Bits, corner: Point) -> [u64; 64] {
    let mut rows = bits.block_at(corner);
    rows[0] = bits.word_at(Point::new(corner.x, corner.y + 64));
    rows.rotate_left(1);
    rows
}

fn block_of_rows(forest: &mut Forest, planes: &[[u64; 64]]) -> Result<Node, Full> {
    join_each(forest, |forest, quarter| {
        let top = LEAF_SIDE * (quarter / 2);
        let left = LEAF_SIDE * (quarter % 2);
        forest.leaf(planes.iter().map(|rows| from_fn(|y| (rows[top + y] >> left) as u32)))
    })
}

/// Makes a branch of what `make` gives for each quarter.
pub(super) fn join_each(
    forest: &mut Forest,
    mut make: impl FnMut(&mut Forest, usize) -> Result<Node, Full>,
) -> Result<Node, Full> {
    let mut quarters = [Node::EMPTY; 4];
    for (index, quarter) in quarters.iter_mut().enumerate() {
        *quarter = make(forest, index)?;
    }
    forest.join(quarters)
}

pub(super) fn blended(forest: &mut Forest, first: Node, second: Node, blend: Blend) -> Result<Node, Full> {
    blend_nodes(forest, [first, second], blend, &mut FxHashMap::default())
}

fn blend_nodes(
    forest: &mut Forest,
    pair: [Node; 2],
    blend: Blend,
    done: &mut FxHashMap<[Node; 2], Node>,
) -> Result<Node, Full> {
    let [first, second] = pair;
    if second.is_empty() {
        return Ok(first);
    }
    if first.is_empty() {
        return Ok(if blend == Blend::Remove { Node::EMPTY } else { second });
    }
    if first == second {
        return Ok(if blend == Blend::Add { first } else { Node::EMPTY });
    }
    if first.is_leaf() {
        return blend_leaves(forest, pair, blend);
    }
    if let Some(&node) = done.get(&pair) {
        return Ok(node);
    }
    let parts = pair.map(|branch| forest.quarters(branch));
    let node =
        join_each(forest, |forest, quarter| blend_nodes(forest, parts.map(|parts| parts[quarter]), blend, done))?;
    done.insert(pair, node);
    Ok(node)
}

fn blend_leaves(forest: &mut Forest, [first, second]: [Node; 2], blend: Blend) -> Result<Node, Full> {
    let covered = forest.live_plane(second);
    let mut words = Vec::new();
    for plane in 0..forest.planes() {
        let pairs = forest.plane(first, plane).into_iter().zip(forest.plane(second, plane));
        words.extend(pairs.zip(covered).map(|((first, second), covered)| match blend {
            Blend::Add => first & !covered | second,
            Blend::Remove => first & !covered,
            Blend::Differ => first ^ second,
        }));
    }
    forest.leaf_of_words(&words)
}

pub(super) fn cropped(forest: &mut Forest, root: Node, area: Rect, keep: Keep) -> Result<Node, Full> {
    Cropping { area, keep, done: FxHashMap::default() }.crop(forest, root, Place::ROOT)
}

struct Cropping {
    area: Rect,
    keep: Keep,
    /// The key holds a node and the sides of the area within it, which are the same all along an edge.
    done: FxHashMap<(Node, [i64; 4]), Node>,
}

impl Cropping {
    fn crop(&mut self, forest: &mut Forest, node: Node, square: Place) -> Result<Node, Full> {
        let kept_if = |keep: Keep| if self.keep == keep { node } else { Node::EMPTY };
        let Some(inside) = square.area().intersection(self.area) else { return Ok(kept_if(Keep::Outside)) };
        if node.is_empty() || inside == square.area() {
            return Ok(kept_if(Keep::Inside));
        }
        let inside = inside.moved(-square.corner.x, -square.corner.y);
        let key = (node, [inside.left, inside.top, inside.right, inside.bottom]);
        if let Some(&cropped) = self.done.get(&key) {
            return Ok(cropped);
        }
        let cropped = if square.level == LEAF_LEVEL {
            self.crop_leaf(forest, node, inside)?
        } else {
            let parts = forest.quarters(node);
            let places = square.quarters();
            join_each(forest, |forest, quarter| self.crop(forest, parts[quarter], places[quarter]))?
        };
        self.done.insert(key, cropped);
        Ok(cropped)
    }

    fn crop_leaf(&self, forest: &mut Forest, leaf: Node, inside: Rect) -> Result<Node, Full> {
        let mut rows: LeafRows = [0; LEAF_SIDE];
        rows[inside.top as usize..inside.bottom as usize].fill(bit_span(inside.left, inside.right) as u32);
        let mask = plane_from_rows(&if self.keep == Keep::Inside { rows } else { rows.map(|row| !row) });
        let planes = (0..forest.planes()).map(|plane| forest.plane(leaf, plane));
        let words =
            Vec::from_iter(planes.flat_map(|words| words.into_iter().zip(mask).map(|(word, mask)| word & mask)));
        forest.leaf_of_words(&words)
    }
}
