//! Finds the parts of a pattern: the places of another within it, and its groups of cells.

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Bits, Cells, Point, Rect, check_can_be_held};
use lifescope_core::progress::Progress;

use super::Pattern;

/// The work for a cell grows with the square of a distance, so none may be larger than this.
const MAX_DISTANCE: u64 = 64;
/// Progress is reported after so many cells.
const CELLS_PER_REPORT: usize = 256;

impl Pattern {
    /// Lists, row by row, each offset by which `other` can be moved to lie within this pattern in the same states.
    /// No further cell may be within `margin` of its cells, across and down.
    pub fn find(&self, other: &Self, margin: u64, progress: &Progress) -> Result<Vec<Point>> {
        let margin = checked(margin)?;
        let wanted = Vec::from_iter(other.cells.iter().map(|cell| (cell, other.cells.state(cell))));
        let &(first, _) = wanted.first().ok_or_else(|| invalid!("the pattern to find has no cells"))?;
        let around = grown(other.cells.positions(), margin).without(other.cells.positions());
        let around = Vec::from_iter(Cells::from(around).iter());

        let population = self.cells.population() as f64;
        let mut offsets = Vec::new();
        for (index, candidate) in self.cells.iter().enumerate() {
            if index.is_multiple_of(CELLS_PER_REPORT) {
                progress.report(index as f64 / population)?;
            }
            let offset = Point::new(candidate.x - first.x, candidate.y - first.y);
            let moved = |cell: Point| Point::new(cell.x + offset.x, cell.y + offset.y);
            if wanted.iter().all(|&(cell, state)| self.cells.state(moved(cell)) == state)
                && !around.iter().any(|&cell| self.cells.contains(moved(cell)))
            {
                offsets.push(offset);
            }
        }
        Ok(offsets)
    }

    /// Splits it into groups, in the order of their first cells. Cells are in one group if they are at most `distance`
    /// apart, across and down. The edges of a grid join nothing.
    pub fn components(&self, distance: u64, progress: &Progress) -> Result<Vec<Self>> {
        let distance = checked(distance)?;
        let population = self.cells.population() as f64;
        let mut taken = Bits::default();
        let mut components = Vec::new();
        let (mut cells_done, mut blocks): (usize, usize) = (0, 0);
        for first in self.cells.iter() {
            if taken.insert_run(first, 1) {
                continue;
            }
            let mut group = vec![first];
            let mut next = 0;
            while let Some(&cell) = group.get(next) {
                if cells_done.is_multiple_of(CELLS_PER_REPORT) {
                    progress.report(cells_done as f64 / population)?;
                }
                let near = Rect::spanning(cell, cell).grown(distance).points();
                group.extend(near.filter(|&near| self.cells.contains(near) && !taken.insert_run(near, 1)));
                next += 1;
                cells_done += 1;
            }
            let cells = Cells::from_iter(group.into_iter().map(|cell| (cell, self.cells.state(cell))));
            blocks += cells.block_count();
            check_can_be_held(blocks as f32)?;
            components.push(self.holding(cells));
        }
        Ok(components)
    }
}

fn checked(distance: u64) -> Result<i64> {
    if distance > MAX_DISTANCE {
        return Err(invalid!("a distance or a margin can be at most {MAX_DISTANCE}, and not {distance}"));
    }
    Ok(distance as i64)
}

/// Adds all cells that are within `margin` of one of `cells`.
fn grown(cells: &Bits, margin: i64) -> Bits {
    let mut wide = Bits::default();
    let mut all = Bits::default();
    for dx in -margin..=margin {
        wide.add(&cells.moved(dx, 0));
    }
    for dy in -margin..=margin {
        all.add(&wide.moved(0, dy));
    }
    all
}
