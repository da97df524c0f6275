//! The mapping between cells and the pixels of the canvas.

use super::{Frame, MAX_COORDINATE, Point, Rect};

/// A position in physical pixels from the canvas's top-left corner, or a size in pixels.
pub(crate) type Pixel = [f64; 2];

/// Pixels per cell. The least fits the whole addressable plane on a screen.
const MIN_ZOOM: f64 = 1.0 / (1u64 << 52) as f64;
const MAX_ZOOM: f64 = 128.0;
/// A small pattern is fitted no closer than this, to leave room around it.
const MAX_FITTED_ZOOM: f64 = 24.0;

/// Where the canvas looks. The position is a whole cell plus a fraction, which is as exact far
/// out on the plane as at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    /// The cell under the canvas's top-left corner.
    cell: [i64; 2],
    /// How far into that cell the corner is, from 0 to 1.
    fraction: [f64; 2],
    zoom: f64,
    size: Pixel,
}

impl Default for Camera {
    fn default() -> Self {
        Self { cell: [0; 2], fraction: [0.0; 2], zoom: 3.0, size: [0.0; 2] }
    }
}

impl Camera {
    /// Pixels per cell.
    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    pub fn size(&self) -> Pixel {
        self.size
    }

    /// Keeps the middle of the view where it is.
    pub fn resize(&mut self, size: Pixel) {
        self.pan([0, 1].map(|axis| (size[axis] / 2.0).floor() - (self.size[axis] / 2.0).floor()));
        self.size = size;
    }

    /// Drags the cells by this many pixels.
    pub fn pan(&mut self, pixels: Pixel) {
        for (axis, pixels) in pixels.into_iter().enumerate() {
            let cells = self.fraction[axis] - pixels / self.zoom;
            let cell = self.cell[axis].saturating_add(cells.floor() as i64);
            self.cell[axis] = cell.clamp(-2 * MAX_COORDINATE, 2 * MAX_COORDINATE);
            self.fraction[axis] = cells - cells.floor();
        }
    }

    /// Changes the zoom, keeping what is under `anchor` there.
    pub fn zoom_to(&mut self, zoom: f64, anchor: Pixel) {
        self.pan(anchor.map(|pixels| -pixels));
        self.zoom = zoom.clamp(MIN_ZOOM, MAX_ZOOM);
        self.pan(anchor);
    }

    /// `zoom` times `factor`, nudged to whole pixels per cell where that makes cells look even.
    pub fn settled_zoom(zoom: f64, factor: f64) -> f64 {
        let wanted = (zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
        let is_a_step = (wanted.round() - zoom) * (factor - 1.0) > 0.0 && factor.ln().abs() > 0.1;
        if wanted > 0.9 && is_a_step { wanted.round() } else { wanted }
    }

    pub fn centre_on(&mut self, cell: Point) {
        (self.cell, self.fraction) = ([cell.x, cell.y], [0.0; 2]);
        self.pan(self.size.map(|side| ((side - self.zoom) / 2.0).round()));
    }

    /// Moves by less than a pixel so that the borders of cells fall between pixels.
    pub fn align_to_pixels(&mut self) {
        if self.zoom >= 1.0 {
            self.fraction = self.fraction.map(|fraction| (fraction * self.zoom).round() / self.zoom);
        }
    }

    /// Shows all of `area`, centred, with a whole number of pixels per cell where that wastes little.
    pub fn fit(&mut self, area: Rect) {
        let sides = [area.width() as f64, area.height() as f64];
        let zoom = 0.96 * f64::min(self.size[0] / sides[0], self.size[1] / sides[1]);
        let zoom = if zoom >= 1.0 && zoom.floor() > 0.75 * zoom { zoom.floor() } else { zoom };
        self.zoom = zoom.clamp(MIN_ZOOM, MAX_FITTED_ZOOM);
        (self.cell, self.fraction) = ([area.left, area.top], [0.0; 2]);
        self.pan([0, 1].map(|axis| ((self.size[axis] - sides[axis] * self.zoom) / 2.0).round()));
    }

    pub fn cell_at(&self, pixel: Pixel) -> Point {
        let [x, y] = [0, 1].map(|axis| {
            let cells = (self.fraction[axis] + pixel[axis] / self.zoom).floor() as i64;
            self.cell[axis].saturating_add(cells).clamp(-MAX_COORDINATE, MAX_COORDINATE - 1)
        });
        Point { x, y }
    }

    /// Where the top-left corner of a cell is.
    pub fn pixel_of(&self, point: Point) -> Pixel {
        let point = [point.x, point.y];
        [0, 1].map(|axis| ((point[axis] - self.cell[axis]) as f64 - self.fraction[axis]) * self.zoom)
    }

    pub fn visible(&self) -> Rect {
        let (first, last) = (self.cell_at([0.0; 2]), self.cell_at(self.size));
        Rect { left: first.x, top: first.y, right: last.x + 1, bottom: last.y + 1 }
    }

    /// The samples needed to draw the part of `extent` in view, each at least a pixel wide.
    pub fn frame(&self, extent: Rect) -> Option<Frame> {
        /// Samples beyond the canvas, so that a pan has something to show before the next picture.
        const MARGIN: i64 = 32;
        let level = (-self.zoom.log2() - 1e-9).ceil().max(0.0) as u32;
        let cells = self.visible().grown(MARGIN << level).intersection(extent)?;
        Some(Frame::covering(cells, level))
    }
}
