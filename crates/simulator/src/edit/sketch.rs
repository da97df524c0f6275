//! A few rectangles that show a pattern well enough for a thumbnail, or to follow the pointer.

use lifescope_core::grid::{CellData, Cells, Frame, Picture, Rect, Tally};

/// A pattern with this many runs or more is sketched by squares of several cells.
const MAX_RUNS: usize = 20_000;
/// A coarse sketch is about this many squares across, at most.
const COARSE_SIDE: u64 = 160;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sketch(pub Vec<Rect>);

impl Sketch {
    pub fn of(contents: &CellData) -> Self {
        match contents {
            CellData::Blocks(cells) => Self::of_cells(cells),
            CellData::Tree(tree) => match tree.bounds() {
                Some(bounds) => Self::of_picture(&tree.picture(Frame::fitting(bounds, COARSE_SIDE)), bounds),
                None => Self::default(),
            },
        }
    }

    pub fn of_cells(cells: &Cells) -> Self {
        let runs = cells.runs().take(MAX_RUNS).map(|run| Rect::new(run.start.x, run.start.y, run.length, 1));
        let exact = Self(runs.collect());
        if exact.0.len() < MAX_RUNS {
            return exact;
        }
        let Some(bounds) = cells.bounds() else { return exact };
        Self::of_picture(&Tally::of(cells, Frame::fitting(bounds, COARSE_SIDE)).finish(), bounds)
    }

    /// Sketches the part of a picture within `area`, or as much of its top as can be drawn with ease.
    pub fn of_picture(picture: &Picture, area: Rect) -> Self {
        let Frame { level, samples } = picture.frame;
        let rows = (samples.top..).zip(picture.densities.chunks(samples.width() as usize));
        let mut rects = Vec::new();
        for (y, row) in rows {
            let mut x = samples.left;
            for run in row.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
                let length = run.len() as i64;
                let frame = Frame { level, samples: Rect::new(x, y, length, 1) };
                x += length;
                if run[0] != 0
                    && let Some(rect) = frame.cells().intersection(area)
                {
                    rects.push(rect);
                }
                if rects.len() == MAX_RUNS {
                    return Self(rects);
                }
            }
        }
        Self(rects)
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.0.iter().copied().reduce(Rect::union)
    }
}

#[cfg(test)]
mod tests {
    use lifescope_core::grid::Soup;
    use lifescope_testing::{GLIDER, cells_at};

    use super::*;

    #[test]
    fn a_sketch_is_exact_for_a_small_pattern_and_covers_a_large_one() {
        let glider = cells_at(GLIDER, 0, 0);
        assert_eq!(Sketch::of_cells(&glider).0, [Rect::new(1, 0, 1, 1), Rect::new(2, 1, 1, 1), Rect::new(0, 2, 3, 1)]);
        let large = Soup::new(Rect::new(0, 0, 3000, 1000), 0.3, 3).unwrap().cells_within(Rect::EVERYTHING);
        let sketch = Sketch::of_cells(&large);
        assert!(sketch.0.len() < 200 && sketch.bounds() == large.bounds());
    }
}
