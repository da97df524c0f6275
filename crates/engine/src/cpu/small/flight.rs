//! A spaceship in empty space, which is moved without being stepped.

use lifescope_core::grid::{Bitmap, Point, Rect, Trajectory, bit_span};

use super::chunks::Chunks;
use super::window::{self, PASS, Window};
use crate::Ink;
use crate::cpu::lanes::RowLogic;

/// Nothing wider or higher than this is taken for a spaceship.
pub(super) const LARGEST_SIDE: i64 = 24;

/// Cells that are further apart than this cannot affect each other during a pass, even at the speed of light.
const CLEARANCE: i64 = 2 * PASS;

#[derive(Clone, Copy)]
struct Shape {
    /// The first line begins at the corner of the bounds.
    lines: [u64; LARGEST_SIDE as usize],
    bounds: Rect,
}

impl Shape {
    /// Returns the cells in `area` of a window that has [`CLEARANCE`] around it, if there are some and they are alone.
    #[inline(always)]
    fn alone_in(window: &Window, area: Rect) -> Option<Self> {
        let line = |y: i64| window::line(window, y);
        let inside = bit_span(CLEARANCE, CLEARANCE + area.width());
        let mut columns = 0;
        let mut rows = 0u64;
        for y in CLEARANCE..CLEARANCE + LARGEST_SIDE {
            let cells = if y < CLEARANCE + area.height() { line(y) & inside } else { 0 };
            columns |= cells;
            rows |= u64::from(cells != 0) << y;
        }
        let own = Rect {
            right: i64::from(columns.checked_ilog2()?) + 1,
            bottom: i64::from(rows.checked_ilog2()?) + 1,
            left: columns.trailing_zeros().into(),
            top: rows.trailing_zeros().into(),
        };
        let near = own.grown(CLEARANCE);
        let near_columns = bit_span(near.left, near.right);
        let own_columns = |y: i64| if (own.top..own.bottom).contains(&y) { inside } else { 0 };
        if (near.top..near.bottom).any(|y| line(y) & near_columns & !own_columns(y) != 0) {
            return None;
        }
        let mut shape =
            Self { lines: Default::default(), bounds: own.moved(area.left - CLEARANCE, area.top - CLEARANCE) };
        for (cells, y) in shape.lines.iter_mut().zip(own.top..own.bottom) {
            *cells = (line(y) & inside) >> own.left;
        }
        Some(shape)
    }
}

#[derive(Clone)]
pub(super) struct Flight {
    ship: Shape,
    /// It moves this far in a pass.
    shift: Point,
}

impl Flight {
    /// Returns the flight of the cells in `area`, if the last pass has only moved them and nothing is near them.
    /// The area is made of whole squares, and is no larger than a spaceship.
    #[inline(always)]
    pub fn find<const PARTS: usize>(lanes: impl RowLogic<PARTS>, chunks: &Chunks, area: Rect) -> Option<Self> {
        let corner = area.grown(CLEARANCE).corner();
        let ship = Shape::alone_in(&chunks.window_at(lanes, corner, 0), area)?;
        let earlier = Shape::alone_in(&chunks.window_at(lanes, corner, 1), area)?;
        let shift = Point::new(ship.bounds.left - earlier.bounds.left, ship.bounds.top - earlier.bounds.top);
        let has_moved = (1..=PASS).contains(&shift.x.abs().max(shift.y.abs()));
        (has_moved && ship.lines == earlier.lines).then_some(Self { ship, shift })
    }

    /// Tells whether no cell of `chunks` can affect it during the next pass.
    #[inline(always)]
    pub fn is_clear<const PARTS: usize>(&self, lanes: impl RowLogic<PARTS>, chunks: &Chunks) -> bool {
        let area = self.ship.bounds.grown(CLEARANCE);
        if !chunks.may_have_cells_in(area) {
            return true;
        }
        let top = area.top - area.top.rem_euclid(PASS);
        let window = chunks.window_at(lanes, Point::new(area.left, top), 0);
        let columns = (area.top - top..area.bottom - top).fold(0, |columns, y| columns | window::line(&window, y));
        columns & bit_span(0, area.width()) == 0
    }

    pub fn bitmap(&self) -> Bitmap<'_> {
        let Shape { lines, bounds } = &self.ship;
        Bitmap { corner: bounds.corner(), words_per_row: 1, words: &lines[..bounds.height() as usize] }
    }

    pub fn bounds(&self) -> Rect {
        self.ship.bounds
    }

    /// Puts its cells into `chunks`, or takes them out.
    pub fn paint(&self, chunks: &mut Chunks, ink: Ink) {
        chunks.paint(self.bitmap(), self.ship.bounds, ink);
    }

    /// Tells whether the two may ever meet. With one velocity they never get closer, and they began clear of each other.
    pub fn may_meet(&self, other: &Self) -> bool {
        self.trajectory().encounter(&other.trajectory(), 2).is_some()
    }

    #[inline]
    pub fn advance(&mut self) {
        self.ship.bounds = self.ship.bounds.moved(self.shift.x, self.shift.y);
    }

    fn trajectory(&self) -> Trajectory {
        Trajectory { sweep: self.ship.bounds.grown(PASS), shift: self.shift, period: PASS as u64 }
    }
}
