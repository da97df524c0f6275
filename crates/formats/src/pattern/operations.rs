//! Makes new patterns by moving, cutting and combining others.

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::grid::{CellData, Cells, MAX_COORDINATE, PasteMode, Point, Rect, Turn, check_can_be_held};

use super::Pattern;

impl Pattern {
    /// The same pattern, `dx` cells further right and `dy` further down.
    pub fn moved(&self, dx: i64, dy: i64) -> Result<Self> {
        let stays_on_the_plane = |bounds: Rect| Rect::EVERYTHING.encloses(bounds.moved(dx, dy));
        if !Rect::EVERYTHING.contains(Point::new(dx, dy)) || !self.cells.bounds().is_none_or(stays_on_the_plane) {
            return Err(off_the_plane());
        }
        Ok(self.holding(self.cells.moved(dx, dy)))
    }

    /// The same pattern, turned or flipped. The top-left corner of its bounds stays where it is.
    pub fn turned(&self, turn: Turn) -> Result<Self> {
        let Some(bounds) = self.cells.bounds() else { return Ok(self.clone()) };
        let turned = CellData::from(self.cells.clone()).turned(turn, bounds, Point::default())?;
        self.holding(turned.into_cells()?).moved(bounds.left, bounds.top)
    }

    /// This pattern with `other` pasted where that lies, as `mode` says. With [`PasteMode::And`], only what both have
    /// is left. It fails if `other` has a state that this one's rule lacks.
    pub fn combined(&self, other: &Self, mode: PasteMode) -> Result<Self> {
        if !other.cells.fits_states(self.rule.states()) {
            return Err(invalid!("some of the cells are in a state that the rule {} does not have", self.rule));
        }
        if mode != PasteMode::Copy {
            return Ok(self.holding(mode.blend(&self.cells, &other.cells)));
        }
        let covered = other.cells.bounds().map(|bounds| self.cells.cropped(bounds)).unwrap_or_default();
        let uncovered = self.cells.without(covered.positions());
        Ok(self.holding(PasteMode::Or.blend(&uncovered, &other.cells)))
    }

    /// This pattern without the cells at which `other` has one, in whatever state.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        self.holding(self.cells.without(other.cells.positions()))
    }

    /// The cells within `area`, where they lie.
    #[must_use]
    pub fn cropped(&self, area: Rect) -> Self {
        self.holding(self.cells.cropped(area))
    }

    /// So many columns and rows of copies, the first of which stays in place. `spacing` leads from a copy to its
    /// neighbours on the right and below. Where copies overlap, the later one counts.
    pub fn tiled(&self, [columns, rows]: [u64; 2], spacing: Point) -> Result<Self> {
        let Some(bounds) = self.cells.bounds().filter(|_| columns > 0 && rows > 0) else {
            return Ok(self.holding(Cells::new()));
        };
        let furthest = |count: u64, spacing: i64| {
            let distance = i64::try_from(i128::from(count - 1) * i128::from(spacing)).ok();
            distance.filter(|distance| distance.unsigned_abs() < MAX_COORDINATE as u64).ok_or_else(off_the_plane)
        };
        let last = self.moved(furthest(columns, spacing.x)?, furthest(rows, spacing.y)?)?;
        let all = last.cells.bounds().map_or(bounds, |last| last.union(bounds));

        // Along each axis, the copies touch no more blocks than lie under all of them together.
        let spread =
            |count: u64, side: i64, whole: i64| (count as f32).min(whole as f32 / side.max(64) as f32).max(1.0);
        let copies = spread(columns, bounds.width(), all.width()) * spread(rows, bounds.height(), all.height());
        let if_apart = columns as f32 * rows as f32 * self.cells.block_count() as f32;
        check_can_be_held(if_apart.min(copies * bounds.in_units_of(64, 64).area() as f32))?;

        let row = repeated(&self.cells, columns, Point::new(spacing.x, 0));
        Ok(self.holding(repeated(&row, rows, Point::new(0, spacing.y))))
    }
}

/// The copies double, so that many which overlap take little time.
fn repeated(cells: &Cells, count: u64, step: Point) -> Cells {
    if count == 1 {
        return cells.clone();
    }
    let moved = |cells: &Cells, steps: u64| cells.moved(step.x * steps as i64, step.y * steps as i64);
    let mut all = repeated(cells, count / 2, step);
    all.absorb(moved(&all, count / 2));
    if count % 2 == 1 {
        all.absorb(moved(cells, count - 1));
    }
    all
}

fn off_the_plane() -> Error {
    invalid!("cells must lie within 2^60 of the origin")
}
