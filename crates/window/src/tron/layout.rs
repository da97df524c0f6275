//! How the user's pattern is laid over the board.

use lifescope_core::grid::{Frame, Picture, Point, Rect};

use super::BOARD;

/// A square has at most this many samples along its side, which is enough to read a web page.
const MAX_FINENESS: i64 = 24;
/// Copies of a repeated pattern are this many samples apart.
const GAP: i64 = 4;

/// Returns the frame of the finest picture of `area` that a page can hold.
pub fn page_frame(area: Rect) -> Frame {
    let fits = |frame: &Frame| fineness(frame.samples) <= MAX_FINENESS;
    (0..).map(|level| Frame::covering(area, level)).find(fits).expect("any area is small at some level")
}

/// Returns how many samples a square needs along its side for all `samples` to fit on the board.
pub(super) fn fineness(samples: Rect) -> i64 {
    1 + i64::max((samples.width() - 1) / BOARD.width(), (samples.height() - 1) / BOARD.height())
}

/// Returns the density at `point` of `canvas` with `pattern` in its middle. A small one is repeated all over.
pub(super) fn density_at(pattern: &Picture, canvas: Rect, point: Point) -> u8 {
    let samples = pattern.frame.samples;
    let x = offset_in_pattern(point.x, canvas.width(), samples.width());
    let y = offset_in_pattern(point.y, canvas.height(), samples.height());
    let is_inside = Rect::new(0, 0, samples.width(), samples.height()).contains(Point { x, y });
    if is_inside { pattern.densities[(y * samples.width() + x) as usize] } else { 0 }
}

/// Converts a position along one axis of the canvas to a position along the pattern.
fn offset_in_pattern(position: i64, canvas_side: i64, pattern_side: i64) -> i64 {
    let offset = position - (canvas_side - pattern_side) / 2;
    let is_repeated = 2 * pattern_side < canvas_side;
    if is_repeated { offset.rem_euclid(pattern_side + GAP) } else { offset }
}
