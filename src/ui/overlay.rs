//! What is drawn over the cells: the brush, edits in the making, the selection, the ghost and counts.

use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Stroke, vec2};
use lifescope_core::colour::Colour;
use lifescope_core::grid::{Point, Rect};
use lifescope_core::text::grouped;
use lifescope_simulator::edit::{Brush, Edit, Sketch};
use lifescope_simulator::measure::CellForecast;
use lifescope_window::simulation::{Future, Identified};
use lifescope_window::state::{Document, Drag, Freshness, State};
use lifescope_window::storage::{Section, Tool};

use super::placement::Placement;
use super::style;
use super::tab_bar::title_of;

/// With cells smaller than this many points, the brush is shown as a circle and not cell by cell.
const LEAST_OUTLINED_CELL: f32 = 3.0;

/// With cells smaller than this many points, a future is shown as whole cells and not as dots.
const LEAST_DOTTED_CELL: f32 = 5.0;

/// A long code wraps at this many points.
const LABEL_WIDTH: f32 = 320.0;
/// A line of text is this many times as high as the size of its font.
const LINE_PER_FONT_SIZE: f32 = 1.12;

struct Overlay<'a> {
    painter: &'a Painter,
    placement: Placement,
    state: &'a State,
}

pub(super) fn show(painter: &Painter, placement: Placement, state: &State) {
    let overlay = Overlay { painter, placement, state };
    let painting = &state.document.painting;
    if state.document.pictures.view.forecast.is_some() {
        for cell_forecast in &state.document.pictures.cell_forecasts {
            overlay.count(cell_forecast);
        }
    }
    let pending = painting.drag().and_then(|drag| drag.edit(state.brush()));
    for edit in painting.unconfirmed.iter().chain(&pending) {
        overlay.edit(edit);
    }
    if let Some(Drag::Move { from, to, sketch, .. }) = painting.drag() {
        overlay.sketch(sketch, Point::new(to.x - from.x, to.y - from.y));
    }
    if let Some(area) = painting.drag().and_then(Drag::selection).or(painting.selection) {
        overlay.selection(area);
    }
    if state.settings.shows(Section::Census) {
        overlay.visited_object();
    }
    if state.settings.shows(Section::Measure) {
        overlay.cell_periods();
    }
    texts(painter, placement, state, &state.document);
    if let Some(pointed) = state.pointed_object().filter(|_| state.names_what_is_pointed_at()) {
        let corners = overlay.corners(pointed.bounds.grown(1));
        overlay.outline(corners.into());
        overlay.tag(&pointed.text, corners, style::TEXT);
    }
    if let Some(stamp) = state.stamp() {
        overlay.sketch(&stamp.stencil.sketch, stamp.at);
        let Future { sketch, name } =
            state.document.pictures.future.as_ref().unwrap_or(&Future { sketch: None, name: None });
        if let Some(sketch) = sketch {
            overlay.future(sketch);
        }
        let corners = overlay.corners(stamp.area());
        overlay.outline(corners.into());
        if let Some(name) = name {
            overlay.tag(name, corners, style::RARE);
        }
    } else if let Some(text) = &painting.label {
        let cell = painting.pointed_cell(&placement.camera);
        painter.text(placement.middle_of(cell), Align2::CENTER_CENTER, text, FontId::proportional(16.0), style::ACCENT);
    } else if let Some(pixel) = painting.pointer.filter(|_| !matches!(state.settings.tool, Tool::Select | Tool::Pan)) {
        overlay.brush(state.brush(), placement.camera.cell_at(pixel));
    }
}

/// Draws the labels and the caption of a pattern's script.
pub(super) fn texts(painter: &Painter, placement: Placement, state: &State, document: &Document) {
    let Some(script) = &document.playback.script else { return };
    let scale = placement.pixels_per_point;
    let background = state.appearance_of(document).colour_of(&document.setup.rule, 0);
    for text in script.texts(document.script_time(), &placement.camera, scale.into()) {
        let [ink, shadow] =
            text.colours_on(background).map(|colour| style::colour(colour).gamma_multiply(text.opacity as f32));
        // Font sizes are whole numbers, so that a zoom does not fill the font atlas.
        let font = FontId::proportional((text.height as f32 / scale / LINE_PER_FONT_SIZE).round());
        let mut job =
            LayoutJob::simple(text.text.into(), font, Color32::PLACEHOLDER, placement.rect.width().max(LABEL_WIDTH));
        job.halign = Align::Center;
        let lines = painter.layout_job(job);
        let top = placement.rect.min + vec2(text.middle[0] as f32, text.middle[1] as f32) / scale
            - vec2(0.0, lines.size().y / 2.0);
        painter.galley(top + vec2(1.0, 1.0), lines.clone(), shadow);
        painter.galley(top, lines, ink);
    }
}

/// Tells two patterns apart that stand side by side.
pub(super) fn name_plate(painter: &Painter, document: &Document, fill: Color32) {
    let text = format!(
        "{}, {}, generation {}",
        title_of(document),
        document.setup.rule,
        grouped(document.pictures.generation)
    );
    let room = painter.clip_rect().shrink2(vec2(14.0, 10.0));
    let lines = painter.layout(text, FontId::proportional(13.0), style::TEXT, room.width());
    painter.rect_filled(egui::Rect::from_min_size(room.min, lines.size()).expand2(vec2(7.0, 4.0)), style::RADIUS, fill);
    painter.galley(room.min, lines, style::TEXT);
}

/// Returns the colour of the cells that have the `rank`th longest period in an oscillator.
pub(super) fn period_colour(period: u64, rank: usize) -> Color32 {
    const COLOURS: [u32; 7] = [0xff6b6b, 0xffd940, 0x60a5fa, 0xc084fc, 0x6dff7a, 0xff9f43, 0xf472b6];
    if period == 1 { style::MUTED } else { style::colour(Colour::hex(COLOURS[rank % COLOURS.len()])) }
}

impl Overlay<'_> {
    fn corners(&self, area: Rect) -> [Pos2; 4] {
        area.corners().map(|corner| self.placement.position_of(corner))
    }

    /// Draws a shape in light over dark, so that it shows on any colours.
    fn contrasting(&self, shape: impl Fn(Stroke) -> Shape) {
        self.painter.add(shape(Stroke::new(3.0, Color32::from_black_alpha(140))));
        self.painter.add(shape(Stroke::new(1.0, Color32::WHITE)));
    }

    fn outline(&self, corners: Vec<Pos2>) {
        self.contrasting(|stroke| Shape::closed_line(corners.clone(), stroke));
    }

    fn selection(&self, area: Rect) {
        let corners = self.corners(area);
        self.painter.add(Shape::convex_polygon(corners.into(), style::ACCENT.gamma_multiply(0.16), Stroke::NONE));
        self.outline(corners.into());
    }

    fn visited_object(&self) {
        let document = &self.state.document;
        if let Some(visit) =
            document.objects.visit.as_ref().filter(|_| matches!(document.census(), Some((_, Freshness::Current))))
        {
            self.painter
                .add(Shape::closed_line(self.corners(visit.bounds.grown(2)).into(), Stroke::new(2.0, style::RARE)));
        }
    }

    /// Close up, the present cells show around the colours.
    fn cell_periods(&self) {
        let document = &self.state.document;
        let Some((Identified { found, .. }, Freshness::Current)) = document.identified() else { return };
        let has_begun = found.verdict.is_some_and(|verdict| verdict.since <= document.status.generation);
        let Some(cycle) = found.cycle.as_ref().filter(|cycle| has_begun && cycle.volatility().is_some()) else {
            return;
        };
        for (rank, cells) in cycle.cell_periods.iter().rev().enumerate() {
            self.dots(&cells.sketch, 0.6, period_colour(cells.period, rank));
        }
    }

    /// Puts a text above an area, and within the canvas.
    fn tag(&self, text: &str, corners: [Pos2; 4], ink: Color32) {
        let room = self.placement.rect.shrink(10.0);
        let text = self.painter.layout(text.into(), FontId::proportional(14.0), ink, LABEL_WIDTH.min(room.width()));
        let above = egui::Rect::from_points(&corners).center_top() - vec2(0.0, 10.0);
        let corner =
            Align2::CENTER_BOTTOM.anchor_size(above, text.size()).min.min(room.max - text.size()).max(room.min);
        self.painter.rect_filled(
            egui::Rect::from_min_size(corner, text.size()).expand2(vec2(7.0, 4.0)),
            style::RADIUS,
            style::CONTROL,
        );
        self.painter.galley(corner, text, ink);
    }

    fn brush(&self, brush: Brush, centre: Point) {
        let placement = self.placement;
        let mut left_side = Vec::new();
        let mut right_side = Vec::new();
        for (start, length) in brush.rows(centre) {
            for y in [start.y, start.y + 1] {
                left_side.push(placement.position_of(Point::new(start.x, y)));
                right_side.push(placement.position_of(Point::new(start.x + length, y)));
            }
        }
        // The outline runs down the right side and back up the left.
        let mut corners = right_side;
        corners.extend(left_side.into_iter().rev());
        corners.dedup();
        if placement.points_per_cell() >= LEAST_OUTLINED_CELL && !placement.camera.is_hexagonal() {
            return self.outline(corners);
        }
        let radius = (brush.diameter() as f32 * placement.points_per_cell() / 2.0).max(2.5);
        self.contrasting(|stroke| Shape::circle_stroke(egui::Rect::from_points(&corners).center(), radius, stroke));
    }

    fn sketch(&self, sketch: &Sketch, offset: Point) {
        let colour = style::colour(self.state.palette().live).gamma_multiply(0.6);
        self.fill(sketch.0.iter().map(|area| area.moved(offset.x, offset.y)), 1.0, colour);
    }

    fn future(&self, future: &Sketch) {
        self.dots(future, 0.5, style::colour(self.state.palette().heat()).gamma_multiply(0.75));
    }

    /// Close up, each cell is a dot with this share of its width, so that the present shows around it.
    fn dots(&self, sketch: &Sketch, share: f32, colour: Color32) {
        let visible = self.placement.camera.visible();
        let areas = sketch.0.iter().filter_map(|area| area.intersection(visible));
        if self.placement.points_per_cell() < LEAST_DOTTED_CELL {
            return self.fill(areas, 1.0, colour.gamma_multiply(0.75));
        }
        self.fill(areas.flat_map(Rect::points).map(|cell| Rect::spanning(cell, cell)), share, colour);
    }

    /// Fills the middle of each area, to this share of its width.
    fn fill(&self, areas: impl Iterator<Item = Rect>, share: f32, colour: Color32) {
        let mut mesh = Mesh::default();
        for area in areas {
            let first = mesh.vertices.len() as u32;
            let corners = self.corners(area);
            let middle = corners[0].lerp(corners[2], 0.5);
            for corner in corners {
                mesh.colored_vertex(middle.lerp(corner, share), colour);
            }
            // Two triangles make up the area.
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
        self.painter.add(mesh);
    }

    fn edit(&self, edit: &Edit) {
        let (brush, state, path) = match *edit {
            Edit::Stroke { brush, from, to, state } => (brush, state, vec![from, to]),
            Edit::Rectangle { brush, from, to, state } => (brush, state, Rect::path_around(from, to).into()),
            _ => return,
        };
        let colour = style::colour(self.state.appearance().colour_of(&self.state.document.setup.rule, state));
        let width = 0.8 * brush.diameter() as f32 * self.placement.points_per_cell();
        let stroke = Stroke::new(width.max(2.0), colour);
        for request in path.windows(2) {
            self.painter.line_segment([request[0], request[1]].map(|end| self.placement.middle_of(end)), stroke);
        }
    }

    fn count(&self, cell_forecast: &CellForecast) {
        let centre = self.placement.middle_of(cell_forecast.cell);
        let side = self.placement.points_per_cell();
        let (disc, ink) = cell_forecast.fate.colours(self.state.palette());
        if let Some(disc) = disc {
            self.painter.circle_filled(centre, CellForecast::DISC_RADIUS as f32 * side, style::colour(disc));
        }
        // Font sizes are whole numbers, so that a zoom does not fill the font atlas.
        let font = FontId::proportional((0.55 * side).round().min(40.0));
        self.painter.text(centre, Align2::CENTER_CENTER, cell_forecast.neighbours, font, style::colour(ink));
    }
}
