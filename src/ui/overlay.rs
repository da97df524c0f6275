//! What is drawn over the cells: the brush, edits in the making, the selection, the ghost and counts.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Stroke, vec2};
use lifescope_core::grid::{Point, Rect};
use lifescope_simulator::edit::{Brush, Edit, Sketch};
use lifescope_simulator::measure::CellForecast;
use lifescope_window::state::{Drag, State};
use lifescope_window::storage::{Section, Tool};

use super::placement::Placement;
use super::style;

/// With cells smaller than this many points, the brush is shown as a circle and not cell by cell.
const LEAST_OUTLINED_CELL: f32 = 3.0;

/// With cells smaller than this many points, a future is shown as whole cells and not as dots.
const LEAST_DOTTED_CELL: f32 = 5.0;

/// A long code wraps at this many points.
const LABEL_WIDTH: f32 = 320.0;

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
        overlay.objects();
    }
    if let Some(stamp) = state.stamp() {
        overlay.sketch(&stamp.stencil.sketch, stamp.at);
        if let Some(Some(future)) = &state.document.pictures.future {
            overlay.future(future);
        }
        overlay.outline(overlay.corners(stamp.area()).into());
    } else if let Some(pixel) = painting.pointer.filter(|_| !matches!(state.settings.tool, Tool::Select | Tool::Pan)) {
        overlay.brush(state.brush(), placement.camera.cell_at(pixel));
    }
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

    /// Marks the object that was flown to, and names the one under the pointer.
    fn objects(&self) {
        let objects = &self.state.document.objects;
        let is_current =
            objects.census.as_ref().is_some_and(|census| census.generation == self.state.document.status.generation);
        if let Some(visit) = objects.visit.as_ref().filter(|_| is_current) {
            self.painter
                .add(Shape::closed_line(self.corners(visit.bounds.grown(2)).into(), Stroke::new(2.0, style::RARE)));
        }
        let Some(label) = self.state.pointed_object() else { return };
        let corners = self.corners(label.bounds.grown(1));
        self.outline(corners.into());
        let text = self.painter.layout(label.text.clone(), FontId::proportional(14.0), style::TEXT, LABEL_WIDTH);
        let above = egui::Rect::from_points(&corners).center_top() - vec2(0.0, 10.0);
        let place = Align2::CENTER_BOTTOM.anchor_size(above, text.size());
        self.painter.rect_filled(place.expand2(vec2(7.0, 4.0)), style::RADIUS, style::CONTROL);
        self.painter.galley(place.min, text, style::TEXT);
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
        let colour = style::colour(self.state.settings.palette.live).gamma_multiply(0.6);
        self.fill(sketch.0.iter().map(|area| area.moved(offset.x, offset.y)), 1.0, colour);
    }

    /// Close up, each cell is a dot, so that the present shows around it.
    fn future(&self, future: &Sketch) {
        let colour = style::colour(self.state.settings.palette.heat());
        let visible = self.placement.camera.visible();
        let areas = future.0.iter().filter_map(|area| area.intersection(visible));
        if self.placement.points_per_cell() < LEAST_DOTTED_CELL {
            return self.fill(areas, 1.0, colour.gamma_multiply(0.55));
        }
        let cells = areas.flat_map(Rect::points).map(|cell| Rect::spanning(cell, cell));
        self.fill(cells, 0.5, colour.gamma_multiply(0.75));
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
        let (disc, ink) = cell_forecast.fate.colours(self.state.settings.palette);
        if let Some(disc) = disc {
            self.painter.circle_filled(centre, CellForecast::DISC_RADIUS as f32 * side, style::colour(disc));
        }
        // Font sizes are whole numbers, so that a zoom does not fill the font atlas.
        let font = FontId::proportional((0.55 * side).round().min(40.0));
        self.painter.text(centre, Align2::CENTER_CENTER, cell_forecast.neighbours, font, style::colour(ink));
    }
}
