//! Makes a picture of a tree. It stops at the nodes that are as large as a sample, so the cost goes by the samples.
//!
//! Samples begin one row above the nodes. So a sample has the last row of the node above, in place of its own node's.

use super::expanding::block_rows;
use super::forest::{Forest, Node};
use super::leaf::{LEAF_LEVEL, LEAF_SIDE, last_row_of};
use super::measuring::Summariser;
use super::place::{BLOCK_LEVEL, Place, ROW_OFFSET};
use crate::grid::{Bitmap, Frame, Picture, Point, Tally};

pub(super) fn picture_of(forest: &Forest, root: Node, frame: Frame) -> Picture {
    if frame.level < LEAF_LEVEL {
        picture_from_cells(forest, root, frame)
    } else {
        picture_from_counts(forest, root, frame)
    }
}

fn picture_from_cells(forest: &Forest, root: Node, frame: Frame) -> Picture {
    let mut tally = Tally::new(frame);
    let live_rows = |block: Node| block_rows(forest, block, |leaf| forest.live_plane(leaf));
    visit_squares(forest, root, frame, BLOCK_LEVEL, &mut |[above, block], corner| {
        let mut rows = live_rows(block);
        rows.rotate_right(1);
        let [_, _, west, east] = forest.quarters(above);
        let last_row = |leaf: Node| u64::from(last_row_of(&forest.live_plane(leaf)));
        rows[0] = last_row(west) | last_row(east) << LEAF_SIDE;
        tally.add(Bitmap { corner, words_per_row: 1, words: &rows });
    });
    tally.finish()
}

fn picture_from_counts(forest: &Forest, root: Node, frame: Frame) -> Picture {
    let level = frame.level;
    let mut densities = vec![0; frame.samples.area() as usize];
    let mut summariser = Summariser::new(forest, root);
    visit_squares(forest, root, frame, level, &mut |nodes, corner| {
        let [above, own] = nodes.map(|node| summariser.summary(node, level));
        let count = own.population - u128::from(own.last_row_population) + u128::from(above.last_row_population);
        let x = corner.x >> level;
        // Rounding up keeps a lone cell from vanishing in a large sample.
        let density = (255 * count + (1 << (2 * level)) - 1) >> (2 * level);
        densities[frame.indices(corner.y >> level, x..x + 1).start] = density as u8;
    });
    Picture { frame, densities }
}

/// Calls `visit` for each square of `level` in the frame that may have a live cell. It gets the node above, the
/// square's own node, and the square's corner.
fn visit_squares(forest: &Forest, root: Node, frame: Frame, level: u32, visit: &mut impl FnMut([Node; 2], Point)) {
    let area = frame.cells();
    let corner = Point::new(Place::ROOT.corner.x, Place::ROOT.corner.y - ROW_OFFSET);
    let mut waiting = vec![([Node::EMPTY, root], Place { corner, ..Place::ROOT })];
    while let Some(([above, node], square)) = waiting.pop() {
        let [_, _, above_west, above_east] = forest.quarters(above);
        let [nw, ne, sw, se] = forest.quarters(node);
        let pairs = [[above_west, nw], [above_east, ne], [nw, sw], [ne, se]];
        for (pair, place) in pairs.into_iter().zip(square.quarters()) {
            if pair == [Node::EMPTY; 2] || place.area().intersection(area).is_none() {
                continue;
            }
            if place.level == level {
                visit(pair, place.corner);
            } else {
                waiting.push((pair, place));
            }
        }
    }
}
