//! A few rectangles that show a pattern well enough for a thumbnail, or to follow the pointer.

use super::{Cells, Frame, Picture, Rect, Tally};

/// A larger pattern is sketched by squares of several cells.
const MAX_RUNS: usize = 20_000;
const COARSE_SIDE: u64 = 160;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sketch(pub Vec<Rect>);

impl Sketch {
    pub fn of_cells(cells: &Cells) -> Self {
        let runs = cells.runs().take(MAX_RUNS).map(|run| Rect::new(run.start.x, run.start.y, run.length, 1));
        let exact = Self(runs.collect());
        let Some(bounds) = cells.bounds().filter(|_| exact.0.len() == MAX_RUNS) else { return exact };
        let level = (bounds.width().max(bounds.height()) as u64).div_ceil(COARSE_SIDE).next_power_of_two().ilog2();
        let mut tally = Tally::new(Frame::covering(bounds, level));
        cells.positions().bitmaps().for_each(|bitmap| tally.add(bitmap));
        Self::of_picture(&tally.finish(), bounds)
    }

    /// Of the part within `area`, or as much of its top as can be drawn with ease.
    pub fn of_picture(picture: &Picture, area: Rect) -> Self {
        let Frame { level, samples } = picture.frame;
        let rows = (samples.top..).zip(picture.densities.chunks(samples.width() as usize));
        let runs = rows.flat_map(|(y, row)| {
            let mut x = samples.left;
            row.chunk_by(|a, b| (*a == 0) == (*b == 0)).filter_map(move |run| {
                x += run.len() as i64;
                let samples = Rect::new(x - run.len() as i64, y, run.len() as i64, 1);
                Frame { level, samples }.cells().intersection(area).filter(|_| run[0] != 0)
            })
        });
        Self(runs.take(MAX_RUNS).collect())
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.0.iter().copied().reduce(Rect::union)
    }
}
