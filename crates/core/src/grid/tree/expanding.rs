//! Visits every block of a tree, however often it repeats. The cost goes by the cells, so callers check the size first.

use rustc_hash::FxHashMap;

use super::forest::{Forest, Node};
use super::leaf::{LEAF_SIDE, LeafPlane, rows_of};
use super::measuring::Summariser;
use super::place::{BLOCK_LEVEL, Place, TILE_LEVEL};
use crate::grid::{BYTES_PER_BLOCK, Bitmap, Bits, Cells, Point, Rect, Strip, digest_term};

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
    visit_blocks(forest, root, Place::ROOT, area, &mut |block, corner| {
        for (plane, bits) in planes.iter_mut().enumerate() {
            let rows = block_rows(forest, block, |leaf| forest.plane(leaf, plane));
            bits.insert_bitmap(Bitmap { corner, words_per_row: 1, words: &rows }, area);
        }
    });
    Cells::from_planes(planes)
}

/// Cuts the rows that have a live cell into strips, from top to bottom.
pub(super) fn strips_of(forest: &Forest, root: Node) -> Vec<Strip> {
    let mut cutter = StripCutter { forest, summariser: Summariser::new(forest, root), strips: Vec::new() };
    cutter.cut(&FxHashMap::from_iter([(root, 1.0)]), Place::ROOT.corner.y, Place::ROOT.level);
    cutter.strips
}

struct StripCutter<'a> {
    forest: &'a Forest,
    summariser: Summariser<'a>,
    strips: Vec<Strip>,
}

impl StripCutter<'_> {
    /// `row` has the different nodes that lie side by side from `top` on, and how often each does.
    fn cut(&mut self, row: &FxHashMap<Node, f32>, top: i64, level: u32) {
        let blocks: f32 = row.iter().map(|(&node, count)| count * self.summariser.summary(node, level).blocks).sum();
        let bytes = (blocks as u64).saturating_mul(self.forest.planes() as u64 * BYTES_PER_BLOCK);
        if bytes == 0 {
            return;
        }
        // Reading a strip passes every large node along it, so scattered cells need tall strips.
        if level == TILE_LEVEL || bytes <= Strip::HANDY_BYTES {
            return self
                .strips
                .push(Strip { area: Rect { top, bottom: top + (1 << level), ..Place::ROOT.area() }, bytes });
        }
        for half in 0..2 {
            let mut parts = FxHashMap::default();
            for (&branch, count) in row {
                for &part in self.forest.quarters(branch)[2 * half..][..2].iter().filter(|part| !part.is_empty()) {
                    *parts.entry(part).or_default() += count;
                }
            }
            self.cut(&parts, top + ((half as i64) << (level - 1)), level - 1);
        }
    }
}

pub(super) fn digest_of(forest: &Forest, root: Node) -> u64 {
    let mut digest: u64 = 0;
    let mut remembered: FxHashMap<Node, Vec<MaskWord>> = FxHashMap::default();
    visit_blocks(forest, root, Place::ROOT, Place::ROOT.area(), &mut |block, corner| {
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
fn visit_blocks(forest: &Forest, node: Node, square: Place, area: Rect, visit: &mut impl FnMut(Node, Point)) {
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
