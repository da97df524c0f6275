//! A spaceship in empty space, which is moved without being stepped.

use super::tile::{self, PASS, SIDE, TileCells};
use crate::grid::{Bitmap, Course, Point, Rect};

pub(super) struct Flight {
    corner: Point,
    rows: [u64; SIDE as usize],
    bounds: Rect,
    /// It moves this far in a pass.
    shift: Point,
}

impl Flight {
    /// Returns the flight of the cells `now` in the tile at `corner`, if a pass `later` they are the same but elsewhere.
    pub fn of(corner: Point, now: &TileCells, later: &TileCells) -> Option<Self> {
        let rows = tile::to_rows(now);
        let later_rows = tile::to_rows(later);
        let now = Bitmap { corner, words_per_row: 1, words: &rows };
        let later = Bitmap { words: &later_rows, ..now };
        let bounds = now.bounds()?;
        let later_bounds = later.bounds()?;
        let shift = Point::new(later_bounds.left - bounds.left, later_bounds.top - bounds.top);
        let has_moved = shift != Point::default() && later_bounds == bounds.moved(shift.x, shift.y);
        let is_the_same = |y: i64| now.word_at(bounds.left, y) == later.word_at(later_bounds.left, y + shift.y);
        (has_moved && (bounds.top..bounds.bottom).all(is_the_same)).then_some(Self { corner, rows, bounds, shift })
    }

    pub fn bitmap(&self) -> Bitmap<'_> {
        Bitmap { corner: self.corner, words_per_row: 1, words: &self.rows }
    }

    /// Nothing outside this area can meet it during the next pass, even if both spread at the speed of light.
    #[inline]
    pub fn clearance(&self) -> Rect {
        self.bounds.grown(2 * PASS as i64)
    }

    /// Tells whether the two may ever meet. With one velocity they never get closer, and each was clear when it took off.
    pub fn may_meet(&self, other: &Self) -> bool {
        self.course().encounter(&other.course(), 2).is_some()
    }

    #[inline]
    pub fn advance(&mut self) {
        self.corner = Point::new(self.corner.x + self.shift.x, self.corner.y + self.shift.y);
        self.bounds = self.bounds.moved(self.shift.x, self.shift.y);
    }

    fn course(&self) -> Course {
        Course { sweep: self.bounds.grown(PASS as i64), shift: self.shift, period: PASS }
    }
}
