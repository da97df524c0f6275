//! A spaceship in empty space, which is moved without being stepped.

use lifescope_core::grid::{Bitmap, Point, Rect, Trajectory};

use super::tile::{self, PASS, Rows, TileCells};

/// A few cells that may be a spaceship.
pub(super) struct Suspect {
    corner: Point,
    rows: Rows,
    bounds: Rect,
}

impl Suspect {
    /// The tile at `corner` has some `cells`, which lie within 16×16.
    pub fn new(corner: Point, cells: &TileCells) -> Self {
        let rows = tile::to_rows(cells);
        let bounds = Bitmap { corner, words_per_row: 1, words: &rows }.bounds().expect("there are cells");
        Self { corner, rows, bounds }
    }

    /// Returns a tile with the cells in its middle, from where none can leave it within a pass.
    pub fn centred(&self) -> TileCells {
        tile::from_bitmap(self.bitmap(), self.centred_corner())
    }

    /// Returns the flight, if the centred cells a pass `later` are the same but elsewhere.
    pub fn into_flight(self, later: &TileCells) -> Option<Flight> {
        let rows = tile::to_rows(later);
        let later = Bitmap { corner: self.centred_corner(), words_per_row: 1, words: &rows };
        let from = self.bounds;
        let to = later.bounds()?;
        let shift = Point::new(to.left - from.left, to.top - from.top);
        let has_moved = shift != Point::default() && to == from.moved(shift.x, shift.y);
        let is_the_same = |y: i64| self.bitmap().word_at(from.left, y) == later.word_at(to.left, y + shift.y);
        (has_moved && (from.top..from.bottom).all(is_the_same)).then_some(Flight { ship: self, shift })
    }

    fn centred_corner(&self) -> Point {
        self.bounds.grown(16).corner()
    }

    fn bitmap(&self) -> Bitmap<'_> {
        Bitmap { corner: self.corner, words_per_row: 1, words: &self.rows }
    }
}

pub(super) struct Flight {
    ship: Suspect,
    /// It moves this far in a pass.
    shift: Point,
}

impl Flight {
    /// Nothing outside this area can meet what is within `bounds` during the next pass, even at the speed of light.
    #[inline]
    pub(crate) fn clearance_of(bounds: Rect) -> Rect {
        bounds.grown(2 * PASS as i64)
    }

    #[inline]
    pub(crate) fn clearance(&self) -> Rect {
        Self::clearance_of(self.ship.bounds)
    }

    pub fn bitmap(&self) -> Bitmap<'_> {
        self.ship.bitmap()
    }

    /// Tells whether the two may ever meet. With one velocity they never get closer, and they began clear of each other.
    pub(crate) fn may_meet(&self, other: &Self) -> bool {
        self.trajectory().encounter(&other.trajectory(), 2).is_some()
    }

    #[inline]
    pub fn advance(&mut self) {
        let Point { x, y } = self.shift;
        self.ship.corner = Point::new(self.ship.corner.x + x, self.ship.corner.y + y);
        self.ship.bounds = self.ship.bounds.moved(x, y);
    }

    fn trajectory(&self) -> Trajectory {
        Trajectory { sweep: self.ship.bounds.grown(PASS as i64), shift: self.shift, period: PASS }
    }
}
