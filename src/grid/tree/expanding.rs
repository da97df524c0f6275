//! Visits every block of a tree, however often it repeats. The cost goes by the cells, so callers check the size first.

use rustc_hash::FxHashMap;

use super::forest::{Forest, Node};
use super::leaf::{LEAF_SIDE, LeafPlane, rows_of};
use super::measuring::distinct_parts;
use super::square::{BLOCK_LEVEL, Square, TILE_LEVEL};
use crate::grid::{Bitmap, Bits, Cells, Point, Rect, digest_term};

/// The digest remembers the words of this many different blocks.
const REMEMBERED_BLOCKS: usize = 1 << 12;

/// Returns one bit of each cell in a block, as plain rows. `bits_of` gives that bit for a leaf.
pub(super) fn block_rows(forest: &Forest, block: Node, bits_of: impl Fn(Node) -> LeafPlane) -> [u64; 2 * LEAF_SIDE] {
    let mut rows = [0; 2 * LEAF_SIDE];
    for (quarter, leaf) in forest.quarters(block).into_iter().enumerate().filter(|(_, leaf)| !leaf.is_empty()) {
        let top = LEAF_SIDE * (quarter / 2);
        let left = LEAF_SIDE * (quarter % 2);
        for (row, cells) in rows[top..].iter_mut().zip(rows_of(bits_of(leaf))) {
            *row |= u64::from(cells) << left;
        }
    }
    rows
}

pub(super) fn cells_within(forest: &Forest, root: Node, area: Rect) -> Cells {
    let mut planes = vec![Bits::default(); forest.planes()];
    visit_blocks(forest, root, Square::ROOT, area, &mut |block, corner| {
        for (plane, bits) in planes.iter_mut().enumerate() {
            let rows = block_rows(forest, block, |leaf| forest.plane(leaf, plane));
            bits.insert_bitmap(Bitmap { corner, words_per_row: 1, words: &rows }, area);
        }
    });
    Cells::from_planes(planes)
}

/// Lists the rows of tiles that have a live cell, from top to bottom.
pub(super) fn strips_of(forest: &Forest, root: Node) -> Vec<Rect> {
    fn add_strips(forest: &Forest, row: &[Node], top: i64, level: u32, strips: &mut Vec<Rect>) {
        if row.is_empty() {
            return;
        }
        if level == TILE_LEVEL {
            return strips.push(Rect { top, bottom: top + (1 << level), ..Square::ROOT.area() });
        }
        add_strips(forest, &distinct_parts(forest, row, [0, 1]), top, level - 1, strips);
        add_strips(forest, &distinct_parts(forest, row, [2, 3]), top + (1 << (level - 1)), level - 1, strips);
    }
    let mut strips = Vec::new();
    add_strips(forest, &[root], Square::ROOT.corner.y, Square::ROOT.level, &mut strips);
    strips
}

pub(super) fn digest_of(forest: &Forest, root: Node) -> u64 {
    let mut digest: u64 = 0;
    let mut remembered: FxHashMap<Node, Vec<MaskWord>> = FxHashMap::default();
    visit_blocks(forest, root, Square::ROOT, Square::ROOT.area(), &mut |block, corner| {
        if remembered.len() > REMEMBERED_BLOCKS {
            remembered.clear();
        }
        for word in remembered.entry(block).or_insert_with(|| mask_words(forest, block)) {
            let start = Point::new(corner.x, corner.y + word.row);
            digest = digest.wrapping_add(digest_term(word.mask, start, word.cells));
        }
    });
    digest
}

/// One row of a block, in one of the digest's masks.
struct MaskWord {
    mask: usize,
    row: i64,
    cells: u64,
}

/// Lists the words of a block that add to the digest.
fn mask_words(forest: &Forest, block: Node) -> Vec<MaskWord> {
    let bits_of = |leaf: Node, mask: usize| match mask {
        0 => forest.live_plane(leaf),
        1 => {
            let live = forest.live_plane(leaf);
            let odd = forest.plane(leaf, 0);
            std::array::from_fn(|word| live[word] & !odd[word])
        }
        _ => forest.plane(leaf, mask - 1),
    };
    let mut words = Vec::new();
    for mask in 0..=forest.planes() {
        let rows = (0..).zip(block_rows(forest, block, |leaf| bits_of(leaf, mask)));
        words.extend(rows.filter(|&(_, cells)| cells != 0).map(|(row, cells)| MaskWord { mask, row, cells }));
    }
    words
}

/// Calls `visit` with each block that is not empty and touches `area`, and with its corner.
fn visit_blocks(forest: &Forest, node: Node, square: Square, area: Rect, visit: &mut impl FnMut(Node, Point)) {
    if square.area().intersection(area).is_none() {
        return;
    }
    if square.level == BLOCK_LEVEL {
        return visit(node, square.corner);
    }
    for (quarter, place) in forest.quarters(node).into_iter().zip(square.quarters()) {
        if !quarter.is_empty() {
            visit_blocks(forest, quarter, place, area, visit);
        }
    }
}
