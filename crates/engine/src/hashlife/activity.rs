//! Finds the cells that have not settled, by stepping ahead and comparing the two roots.

use lifescope_core::error::Result;
use lifescope_core::grid::tree::{Keep, Node, Tree};
use lifescope_core::grid::{Point, Rect};
use lifescope_core::platform::threads::yield_now;

use super::HashLife;
use crate::StepRequest;

/// Still lifes, and oscillators of the periods 2 and 3, are the same this many generations later.
const GENERATIONS_AHEAD: u64 = 6;
/// Activity is visited in squares of this side.
const SIDE: i64 = 512;

impl HashLife {
    /// Calls `look` with a tree of the cells that will differ a few generations from now.
    pub(super) fn with_activity<T>(&mut self, look: impl FnOnce(&mut Tree) -> Result<T>) -> Result<T> {
        let counters = self.counters.clone();
        let step = self.step.take();
        self.tree.pinned = self.tree.root;
        let goal = counters.generation.saturating_add(GENERATIONS_AHEAD);
        let differences = self.step_all_the_way_to(goal).and_then(|()| self.tree.keep_differences_from_pinned());
        let seen = differences.and_then(|()| look(&mut self.tree));
        self.tree.root = std::mem::replace(&mut self.tree.pinned, Node::EMPTY);
        self.counters = counters;
        self.step = step;
        seen
    }

    fn step_all_the_way_to(&mut self, goal: u64) -> Result<()> {
        while self.counters.generation < goal {
            yield_now();
            self.step_toward(StepRequest::new(goal, StepRequest::SLICE))?;
        }
        Ok(())
    }
}

/// Returns the bounds of the cells in the next square that has any, in reading order after the square of `after`.
pub(super) fn next_square(tree: &mut Tree, after: Option<Point>) -> Result<Option<Rect>> {
    let plane = Rect::EVERYTHING;
    if let Some(after) = after {
        let last = square_at(after);
        let rest_of_row = Rect { left: last.right, right: plane.right, ..last };
        if let Some(found) = first_in_row(tree, rest_of_row)? {
            return Ok(Some(found));
        }
        let below = Rect { top: last.bottom, ..plane };
        if tree.with_only(below, Tree::bounds)?.is_some() {
            tree.crop(below, Keep::Inside)?;
        }
    }
    let Some(bounds) = tree.bounds() else { return Ok(None) };
    first_in_row(tree, Rect { left: plane.left, right: plane.right, ..square_at(bounds.corner()) })
}

fn first_in_row(tree: &mut Tree, row: Rect) -> Result<Option<Rect>> {
    let Some(bounds) = tree.with_only(row, Tree::bounds)? else { return Ok(None) };
    tree.with_only(square_at(bounds.corner()), Tree::bounds)
}

fn square_at(cell: Point) -> Rect {
    Rect::new(cell.x.div_euclid(SIDE) * SIDE, cell.y.div_euclid(SIDE) * SIDE, SIDE, SIDE)
}
