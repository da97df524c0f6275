//! Plans the views of a film that follows a pattern, from the bounds that a rehearsal has shown.

use lifescope_core::grid::{Point, Rect};
use lifescope_graphics::render::Camera;

/// The view goes by the average over this many frames before and after, which hides the pattern's phases.
const SMOOTHING: usize = 12;
/// A view that is fitted leaves this many cells around the pattern, and then this share of the frame.
const MARGIN_CELLS: f64 = 4.0;
const MARGIN_SHARE: f64 = 0.1;

/// The bounds of a pattern in each frame.
pub(super) struct Track {
    /// Positions count from here, so that they are exact however far out the pattern is.
    origin: Point,
    bounds: Vec<Rect>,
    /// These are the middles of the bounds, smoothed.
    middles: Vec<[f64; 2]>,
}

impl Track {
    /// There is at least one frame.
    pub fn new(bounds: Vec<Rect>) -> Self {
        let origin = bounds[0].corner();
        let bounds = Vec::from_iter(bounds.iter().map(|area| area.moved(-origin.x, -origin.y)));
        let across = smoothed(&Vec::from_iter(bounds.iter().map(|area| area.left as f64 + area.width() as f64 / 2.0)));
        let down = smoothed(&Vec::from_iter(bounds.iter().map(|area| area.top as f64 + area.height() as f64 / 2.0)));
        Self { origin, bounds, middles: across.into_iter().zip(down).map(<[f64; 2]>::from).collect() }
    }

    /// Returns how many columns and rows the pattern has moved by this frame.
    pub fn travel(&self, frame: usize) -> [f64; 2] {
        [0, 1].map(|axis| self.middles[frame][axis] - self.middles[0][axis])
    }

    /// Returns a view for each frame that has the whole pattern in it. `camera` gives their size.
    pub fn fitted_views(&self, mut camera: Camera) -> Vec<Camera> {
        let least_widths = Vec::from_iter((0..self.bounds.len()).map(|frame| self.least_width(frame, &camera)));
        // The average of the greatest nearby is never less than the frame's own.
        let widest_nearby = |frame: usize| {
            let nearby =
                &least_widths[frame.saturating_sub(SMOOTHING)..(frame + SMOOTHING + 1).min(least_widths.len())];
            nearby.iter().copied().fold(0.0, f64::max)
        };
        let widths = smoothed(&Vec::from_iter((0..least_widths.len()).map(widest_nearby)));
        camera.show_across(self.origin, 2);
        let view = |(width, &middle): (f64, &[f64; 2])| {
            let mut view = camera.with_zoom(camera.size()[0] / width);
            view.shift(middle);
            view
        };
        widths.into_iter().zip(&self.middles).map(view).collect()
    }

    /// Returns how many cells wide a view around the smoothed middle must be.
    fn least_width(&self, frame: usize, camera: &Camera) -> f64 {
        let [x, y] = self.middles[frame];
        let [frame_width, frame_height] = camera.size();
        let reach = |corner: Point| {
            let [across, down] = camera.leaning([corner.x as f64 - x, corner.y as f64 - y]).map(f64::abs);
            f64::max(across + MARGIN_CELLS, (down + MARGIN_CELLS) * frame_width / frame_height)
        };
        2.0 * self.bounds[frame].corners().map(reach).into_iter().fold(0.0, f64::max) / (1.0 - MARGIN_SHARE)
    }
}

/// Averages each value with equally many before and after it, so that a steady motion stays as it is.
fn smoothed(values: &[f64]) -> Vec<f64> {
    let average = |index: usize| {
        let reach = SMOOTHING.min(index).min(values.len() - 1 - index);
        values[index - reach..=index + reach].iter().sum::<f64>() / (2 * reach + 1) as f64
    };
    (0..values.len()).map(average).collect()
}
