//! How the user's pattern is laid over the board.

use super::BOARD;
use crate::grid::{Frame, Picture, Point, Rect};

/// The most samples along a square's side: enough to read a web page.
const MAX_FINENESS: i64 = 24;

/// The finest picture of `area` that a page can hold.
pub(crate) fn page_frame(area: Rect) -> Frame {
    let fits = |frame: &Frame| fineness(frame.samples) <= MAX_FINENESS;
    (0..).map(|level| Frame::covering(area, level)).find(fits).expect("any area is small at some level")
}

/// The samples along a square's side.
pub(super) fn fineness(samples: Rect) -> i64 {
    1 + i64::max((samples.width() - 1) / BOARD.width(), (samples.height() - 1) / BOARD.height())
}

/// The density at `point` of `canvas` with `pattern` in its middle. A small one is repeated all over.
pub(super) fn density_at(pattern: &Picture, canvas: Rect, point: Point) -> u8 {
    const GAP: i64 = 4;
    let samples = pattern.frame.samples;
    let [x, y] = [(point.x, canvas.width(), samples.width()), (point.y, canvas.height(), samples.height())].map(
        |(at, room, side)| {
            let offset = at - (room - side) / 2;
            if 2 * side < room { offset.rem_euclid(side + GAP) } else { offset }
        },
    );
    let is_inside = Rect::new(0, 0, samples.width(), samples.height()).contains(Point { x, y });
    if is_inside { pattern.densities[(y * samples.width() + x) as usize] } else { 0 }
}
