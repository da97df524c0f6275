//! The ways to turn and to mirror the plane that take cells to cells.

use lifescope_core::grid::{Cells, Point};
use lifescope_core::rule::Rule;

#[derive(Clone, Copy)]
pub(crate) struct Orientation {
    /// This is where a step to the right goes.
    right: (i64, i64),
    /// This is where a step down goes.
    down: (i64, i64),
    pub name: &'static str,
}

const OF_SQUARES: [Orientation; 8] = [
    Orientation::new((1, 0), (0, 1), "as it is"),
    Orientation::new((-1, 0), (0, 1), "mirrored left to right"),
    Orientation::new((1, 0), (0, -1), "flipped upside down"),
    Orientation::new((-1, 0), (0, -1), "turned by a half"),
    Orientation::new((0, 1), (-1, 0), "turned to the right"),
    Orientation::new((0, -1), (1, 0), "turned to the left"),
    Orientation::new((0, 1), (1, 0), "mirrored in the diagonal"),
    Orientation::new((0, -1), (-1, 0), "mirrored in the other diagonal"),
];

/// As in Golly, a hexagon's neighbours are those of a square without the north-east and the south-west.
const OF_HEXAGONS: [Orientation; 12] = [
    Orientation::new((1, 0), (0, 1), "as it is"),
    Orientation::new((0, 1), (1, 0), "mirrored"),
    Orientation::new((1, 1), (0, -1), "mirrored"),
    Orientation::new((1, 0), (-1, -1), "mirrored"),
    Orientation::new((0, -1), (-1, 0), "mirrored"),
    Orientation::new((-1, -1), (0, 1), "mirrored"),
    Orientation::new((-1, 0), (1, 1), "mirrored"),
    Orientation::new((-1, 0), (0, -1), "turned by a half"),
    Orientation::new((0, 1), (-1, -1), "turned by a third to the right"),
    Orientation::new((-1, -1), (1, 0), "turned by a third to the left"),
    Orientation::new((1, 1), (-1, 0), "turned by a sixth to the right"),
    Orientation::new((0, -1), (1, 1), "turned by a sixth to the left"),
];

impl Orientation {
    const fn new(right: (i64, i64), down: (i64, i64), name: &'static str) -> Self {
        Self { right, down, name }
    }

    /// Lists those for the shape of the rule's cells. The first changes nothing.
    pub fn all_for(rule: &Rule) -> &'static [Self] {
        if rule.is_hexagonal() { &OF_HEXAGONS } else { &OF_SQUARES }
    }

    pub fn image_of(self, Point { x, y }: Point) -> Point {
        Point::new(x * self.right.0 + y * self.down.0, x * self.right.1 + y * self.down.1)
    }

    pub fn applied_to(self, cells: &Cells) -> Cells {
        cells.iter().map(|cell| (self.image_of(cell), cells.state(cell))).collect()
    }
}
