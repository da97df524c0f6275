//! The mapping between cells and the pixels of the canvas.

use lifescope_core::grid::{Frame, MAX_COORDINATE, Point, Rect};
use lifescope_core::presentation::ViewRect;

/// A position in physical pixels from the canvas's top-left corner, or a size in pixels.
pub type Pixel = [f64; 2];

/// A zoom is in pixels per cell. The least one fits the whole addressable plane on a screen.
const MIN_ZOOM: f64 = 1.0 / (1u64 << 52) as f64;
const MAX_ZOOM: f64 = 128.0;
/// A small pattern is fitted no closer than this, to leave room around it.
const MAX_FITTED_ZOOM: f64 = 24.0;

/// Rows of hexagons that are 1 wide lie this far apart.
const HEXAGON_PITCH: f64 = 0.866_025_403_784_438_6;
/// A picture for hexagons is larger than the canvas, and is made coarser before it passes this.
const MAX_LEANING_SAMPLES: f64 = 8000.0;

/// Makes a motion start and end gently. Both shares run from 0 to 1.
pub fn eased(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}

/// The camera says where the canvas looks. Its position is a whole cell plus a fraction, which is as
/// exact far out on the plane as at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// This cell lies under the canvas's top-left corner.
    cell: [i64; 2],
    /// The canvas's corner is this far into its cell, from 0 to 1.
    fraction: [f64; 2],
    zoom: f64,
    size: Pixel,
    /// In a hexagonal view, each row lies half a cell left of the one above.
    hexagonal: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { cell: [0; 2], fraction: [0.0; 2], zoom: 3.0, size: [0.0; 2], hexagonal: false }
    }
}

impl Camera {
    /// Returns the pixels per cell.
    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    pub fn size(&self) -> Pixel {
        self.size
    }

    pub fn is_hexagonal(&self) -> bool {
        self.hexagonal
    }

    /// Switches between squares and hexagons, and keeps the middle of the view where it is.
    pub fn set_hexagonal(&mut self, hexagonal: bool) {
        if hexagonal != self.hexagonal {
            self.pan(self.size.map(|side| -side / 2.0));
            self.hexagonal = hexagonal;
            self.pan(self.size.map(|side| side / 2.0));
            self.align_to_pixels();
        }
    }

    /// Takes the canvas's new size, and keeps the middle of the view where it is.
    pub fn resize(&mut self, size: Pixel) {
        self.pan([0, 1].map(|axis| (size[axis] / 2.0).floor() - (self.size[axis] / 2.0).floor()));
        self.size = size;
    }

    /// Drags the cells by this many pixels.
    pub fn pan(&mut self, pixels: Pixel) {
        for (axis, pixels) in self.upright(pixels).into_iter().enumerate() {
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

    /// Returns `zoom` times `factor`, nudged to whole pixels per cell where that makes cells look even.
    pub fn settled_zoom(zoom: f64, factor: f64) -> f64 {
        let wanted = (zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
        let rounding_keeps_direction = (wanted.round() - zoom) * (factor - 1.0) > 0.0;
        let is_a_step = rounding_keeps_direction && factor.ln().abs() > 0.1;
        if wanted > 0.9 && is_a_step { wanted.round() } else { wanted }
    }

    pub fn centre_on(&mut self, cell: Point) {
        self.cell = [cell.x, cell.y];
        self.fraction = [0.0; 2];
        let diagonal = self.leaning([self.zoom; 2]);
        self.pan([0, 1].map(|axis| ((self.size[axis] - diagonal[axis]) / 2.0).round()));
    }

    /// Puts `centre` in the middle, with exactly `width` cells across.
    pub fn show_across(&mut self, centre: Point, width: u64) {
        self.zoom = self.size[0] / width as f64;
        self.cell = [centre.x, centre.y];
        // An odd width needs the middle of the cell, for whole cells to end at both sides.
        self.fraction = [(width % 2) as f64 / 2.0; 2];
        self.pan(self.size.map(|side| side / 2.0));
    }

    pub fn view_rect(&self) -> ViewRect {
        ViewRect { middle: self.middle(), span: self.size.map(|side| ((side / self.zoom).round() as u64).max(1)) }
    }

    /// Shows all of `view_rect`, and on a canvas of another shape more.
    pub fn show(&mut self, ViewRect { middle, span }: ViewRect) {
        let zoom = f64::min(self.size[0] / span[0] as f64, self.size[1] / span[1] as f64);
        // The span has been rounded, so a zoom that is nearly whole was meant to be.
        let is_nearly_whole = (zoom.round() / zoom - 1.0).abs() < 0.03;
        self.zoom = if is_nearly_whole { zoom.round() } else { zoom }.clamp(MIN_ZOOM, MAX_ZOOM);
        self.centre_on(middle);
    }

    /// Moves the view by this many columns and rows.
    pub fn shift(&mut self, cells: [f64; 2]) {
        self.pan(self.leaning(cells.map(|cells| -cells * self.zoom)));
    }

    /// Returns the view that is `share` of the way to `other`. The zoom changes at a steady ratio, and the view
    /// moves as it widens, so that the cells seem to stream from one point.
    pub fn toward(&self, other: &Self, share: f64) -> Self {
        if share <= 0.0 || share >= 1.0 {
            return if share <= 0.0 { *self } else { *other };
        }
        // Counting from the closer view keeps that one exact, however far away the other is.
        if other.zoom > self.zoom {
            return other.toward(self, 1.0 - share);
        }
        let ratio = self.zoom / other.zoom;
        let widening = ratio.powf(share);
        let travelled = if ratio < 1.001 { share } else { (widening - 1.0) / (ratio - 1.0) };
        let mut between = self.with_zoom(self.zoom / widening);
        between.shift(self.middle_to(other).map(|cells| cells * travelled));
        between
    }

    /// Returns a view with the middles of both views in it, unless one of the two is as wide already.
    pub fn overview_with(&self, other: &Self) -> Option<Self> {
        let offset = self.middle_to(other);
        let [across, down] = self.leaning(offset).map(f64::abs);
        let zoom = 0.7 * f64::min(self.size[0] / across, self.size[1] / down);
        if zoom >= 0.5 * self.zoom.min(other.zoom) {
            return None;
        }
        let mut overview = self.with_zoom(zoom.max(MIN_ZOOM));
        overview.shift(offset.map(|cells| cells / 2.0));
        Some(overview)
    }

    /// Returns the view with the same middle and another zoom.
    pub fn with_zoom(&self, zoom: f64) -> Self {
        let mut zoomed = *self;
        zoomed.pan(self.size.map(|side| -side / 2.0));
        zoomed.zoom = zoom;
        zoomed.pan(self.size.map(|side| side / 2.0));
        zoomed
    }

    /// Returns the cell in the middle of the view.
    pub fn middle(&self) -> Point {
        self.cell_at(self.size.map(|side| (side / 2.0).floor()))
    }

    /// Puts the point that is so many columns and rows from the corner of a cell in the middle.
    pub fn centre_at(&mut self, cell: Point, offset: [f64; 2]) {
        self.cell = [cell.x, cell.y];
        self.fraction = [0.0; 2];
        self.pan(self.size.map(|side| (side / 2.0).floor()));
        self.shift(offset);
    }

    /// Returns how many columns and rows the middle of the view is from the corner of a cell.
    pub fn middle_from(&self, cell: Point) -> [f64; 2] {
        let to_cell = self.cells_to(cell);
        let to_middle = self.upright(self.size.map(|side| (side / 2.0).floor() / self.zoom));
        [0, 1].map(|axis| to_middle[axis] - to_cell[axis])
    }

    /// Returns how many columns and rows the middle of `other` is from the middle of this view.
    fn middle_to(&self, other: &Self) -> [f64; 2] {
        let corner = self.cells_to(Point::new(other.cell[0], other.cell[1]));
        let [own, others] = [self, other].map(|view| view.upright(view.size.map(|side| side / 2.0 / view.zoom)));
        [0, 1].map(|axis| corner[axis] + other.fraction[axis] + others[axis] - own[axis])
    }

    /// Moves by less than a pixel so that the borders of cells fall between pixels.
    pub fn align_to_pixels(&mut self) {
        if self.zoom >= 1.0 {
            self.fraction = self.fraction.map(|fraction| (fraction * self.zoom).round() / self.zoom);
        }
    }

    /// Shows all of `area`, centred, with a whole number of pixels per cell where that wastes little.
    pub fn fit(&mut self, area: Rect) {
        self.fit_within(area, 0.96, MAX_FITTED_ZOOM);
    }

    /// Shows all of `area`, centred, with no room around it.
    pub fn fill_with(&mut self, area: Rect) {
        self.fit_within(area, 1.0, MAX_ZOOM);
    }

    fn fit_within(&mut self, area: Rect, share: f64, max_zoom: f64) {
        let sides = [area.width() as f64, area.height() as f64];
        let [across, down] = self.leaning([sides[0], -sides[1]]).map(f64::abs);
        let zoom = share * f64::min(self.size[0] / across, self.size[1] / down);
        let zoom = if zoom >= 1.0 && zoom.floor() > 0.75 * zoom { zoom.floor() } else { zoom };
        self.zoom = zoom.clamp(MIN_ZOOM, max_zoom);
        self.cell = [area.left, area.top];
        self.fraction = [0.0; 2];
        let diagonal = self.leaning(sides);
        self.pan([0, 1].map(|axis| ((self.size[axis] - diagonal[axis] * self.zoom) / 2.0).round()));
    }

    pub fn cell_at(&self, pixel: Pixel) -> Point {
        let offset = self.upright(pixel);
        let exact = [0, 1].map(|axis| self.fraction[axis] + offset[axis] / self.zoom);
        let cells = if self.hexagonal { self.nearest_hexagon(exact) } else { exact.map(f64::floor) };
        let [x, y] = [0, 1].map(|axis| {
            let coordinate = self.cell[axis].saturating_add(cells[axis] as i64);
            coordinate.clamp(-MAX_COORDINATE, MAX_COORDINATE - 1)
        });
        Point { x, y }
    }

    /// Finds the top-left corner of a cell, or of the rhombus that a hexagon stands for.
    pub fn pixel_of(&self, point: Point) -> Pixel {
        self.leaning(self.cells_to(point).map(|cells| cells * self.zoom))
    }

    /// Returns how many columns and rows from the canvas's corner the corner of a cell is.
    pub(crate) fn cells_to(&self, point: Point) -> [f64; 2] {
        let point = [point.x, point.y];
        [0, 1].map(|axis| (point[axis] - self.cell[axis]) as f64 - self.fraction[axis])
    }

    /// Returns a rectangle that holds every cell in view.
    pub fn visible(&self) -> Rect {
        let first = self.cell_at([0.0; 2]);
        let last = self.cell_at(self.size);
        Rect { left: first.x, top: first.y, right: last.x + 1, bottom: last.y + 1 }
    }

    /// Returns whether all of `area` is in view, give or take a pixel.
    pub fn shows(&self, area: Rect) -> bool {
        let is_in_view = |pixel: Pixel| (0..2).all(|axis| (-1.0..=self.size[axis] + 1.0).contains(&pixel[axis]));
        area.corners().into_iter().all(|corner| is_in_view(self.pixel_of(corner)))
    }

    /// Returns the samples needed to draw the part of `extent` in view, each at least a pixel wide.
    pub fn frame(&self, extent: Rect) -> Option<Frame> {
        /// This many samples lie beyond the canvas, so that a pan has something to show before the next picture.
        const MARGIN: i64 = 32;
        let [across, down] = self.upright(self.size);
        let excess = if self.hexagonal { (across.max(down) / MAX_LEANING_SAMPLES).max(1.0) } else { 1.0 };
        let level = ((excess / self.zoom).log2() - 1e-9).ceil().max(0.0) as u32;
        let cells = self.visible().grown(MARGIN << level).intersection(extent)?;
        Some(Frame::covering(cells, level))
    }

    /// Converts a distance along rows and columns to one on the canvas.
    pub fn leaning(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.hexagonal { [x - y / 2.0, y * HEXAGON_PITCH] } else { [x, y] }
    }

    /// Converts a distance on the canvas to one along rows and columns.
    fn upright(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.hexagonal { [x + y / HEXAGON_PITCH / 2.0, y / HEXAGON_PITCH] } else { [x, y] }
    }

    /// Finds the cell whose middle is nearest to a position in cells.
    fn nearest_hexagon(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let distance = |[column, row]: &[f64; 2]| {
            let [across, down] = self.leaning([column + 0.5 - x, row + 0.5 - y]);
            across.hypot(down)
        };
        let offsets = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]];
        let around = offsets.map(|[dx, dy]| [x + dx, y + dy].map(f64::floor));
        around.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("there are four")
    }
}
