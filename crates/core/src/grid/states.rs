//! Turns cells into a byte for each, row by row, and back.

use super::{Cells, Point, Rect, Run};
use crate::error::{Error, Result, invalid};

/// The most cells in an area that has a byte for each.
const MAX_CELLS: u128 = 1 << 32;

impl Cells {
    /// The cells of `area` that have these `states`, row by row.
    pub fn from_states(area: Rect, states: &[u8]) -> Result<Self> {
        if area.width() < 0 || area.height() < 0 || states.len() as u128 != area.area() {
            return Err(invalid!("{} states do not fill {}x{} cells", states.len(), area.width(), area.height()));
        }
        let mut cells = Self::new();
        for (y, row) in (area.top..).zip(states.chunks(area.width().max(1) as usize)) {
            let mut x = area.left;
            for run in row.chunk_by(u8::eq) {
                if run[0] != 0 {
                    cells.set(Run { start: Point::new(x, y), length: run.len() as i64, state: run[0] });
                }
                x += run.len() as i64;
            }
        }
        Ok(cells)
    }

    /// The state of every cell in `area`, row by row. The area has at most 2^32 cells.
    pub fn states_within(&self, area: Rect) -> Result<Vec<u8>> {
        let too_many = |_| Error::TooLarge(format!("there is no memory for {}x{} cells", area.width(), area.height()));
        let mut states = bytemuck::try_zeroed_vec(area.count_bytes()?).map_err(too_many)?;
        for Run { start, length, state } in self.cropped(area).runs() {
            let index = ((start.y - area.top) * area.width() + start.x - area.left) as usize;
            states[index..][..length as usize].fill(state);
        }
        Ok(states)
    }
}

/// Cells in state 0 are left out. If a cell is listed twice, its last other state counts.
impl FromIterator<(Point, u8)> for Cells {
    fn from_iter<I: IntoIterator<Item = (Point, u8)>>(cells: I) -> Self {
        let live = cells.into_iter().filter(|&(_, state)| state != 0);
        Self::from_runs(live.map(|(start, state)| Run { start, length: 1, state }))
    }
}

#[doc(hidden)]
impl Rect {
    /// Fails unless it holds a cell, and all of its cells can be addressed.
    pub fn check_is_region(self) -> Result<()> {
        if self.left < self.right && self.top < self.bottom && Self::EVERYTHING.encloses(self) {
            return Ok(());
        }
        Err(invalid!("a region must hold a cell, and lie within 2^60 of the origin"))
    }

    /// Returns the number of its cells, unless they are too many to have a byte each.
    pub fn count_bytes(self) -> Result<usize> {
        self.check_is_region()?;
        let cells = usize::try_from(self.area()).ok().filter(|_| self.area() <= MAX_CELLS);
        cells.ok_or_else(|| Error::TooLarge(format!("{}x{} cells are more than 2^32", self.width(), self.height())))
    }
}
