//! The cells that a round brush covers along a straight stroke.

use lifescope_core::grid::{Cells, Point};

/// A brush is a disc of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brush {
    diameter: i64,
}

impl Brush {
    pub const MAX_DIAMETER: i64 = 256;
    /// A stroke may be this many cells long, which is more than a drag across a 131,072² grid.
    pub const MAX_STROKE: u64 = 1 << 18;

    pub fn new(diameter: i64) -> Self {
        Self { diameter: diameter.clamp(1, Self::MAX_DIAMETER) }
    }

    pub fn diameter(&self) -> i64 {
        self.diameter
    }

    /// Lists the disc around `centre`, as the first cell and the length of each row.
    pub fn rows(&self, centre: Point) -> impl Iterator<Item = (Point, i64)> {
        let side = self.diameter;
        (0..side).map(move |row| {
            let radius = side as f64 / 2.0;
            let dy = row as f64 + 0.5 - radius;
            let half_chord = (radius * radius - dy * dy).sqrt();
            let inset = (radius - half_chord + 0.2).round() as i64;
            let inset = inset.min((side - 1) / 2);
            let start = Point::new(centre.x - side / 2 + inset, centre.y - side / 2 + row);
            (start, side - 2 * inset)
        })
    }

    /// Returns a scattering of the cells that [`stroke`](Self::stroke) gives.
    pub fn spray(&self, from: Point, to: Point, seed: u64) -> Cells {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut cells = Cells::new();
        for (start, word) in self.stroke(from, to).positions().words() {
            // Each random word keeps half of the cells, so one in sixteen is left.
            let mut kept = word;
            for _ in 0..4 {
                kept &= random.u64(..);
            }
            cells.insert_word(start, kept);
        }
        cells
    }

    /// Returns every cell that the brush touches from `from` to `to`, with no gaps.
    pub fn stroke(&self, from: Point, to: Point) -> Cells {
        let dx = to.x - from.x;
        let dy = to.y - from.y;
        let steps = dx.abs().max(dy.abs()).max(1);
        let along = |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps);

        // The swept shape is convex, so each of its rows is a single span.
        let top = from.y.min(to.y) - self.diameter / 2;
        let mut spans = vec![(i64::MAX, i64::MIN); (dy.abs() + self.diameter) as usize];
        let disc: Vec<_> = self.rows(from).collect();
        for step in 0..=steps {
            let x = along(dx, step);
            let y = along(dy, step);
            for &(start, length) in &disc {
                let (left, right) = &mut spans[(start.y + y - top) as usize];
                *left = i64::min(*left, start.x + x);
                *right = i64::max(*right, start.x + x + length);
            }
        }
        let mut cells = Cells::new();
        for (y, (left, right)) in (top..).zip(spans) {
            cells.insert_run(Point::new(left, y), right - left);
        }
        cells
    }
}
