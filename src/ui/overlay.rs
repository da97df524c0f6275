//! What is drawn over the cells: the brush, edits in the making, the selection, the ghost and counts.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Stroke};

use super::placement::Placement;
use super::style;
use crate::engine::Ink;
use crate::grid::{Brush, Point, Rect, Sketch};
use crate::home::Tool;
use crate::measure::{Fate, Outlook};
use crate::simulation::Edit;
use crate::state::{Drag, Painting, State};

pub(super) const BORN: Color32 = Color32::from_rgb(0xff, 0xd9, 0x40);
pub(super) const DIES: Color32 = Color32::from_rgb(0xe6, 0x33, 0x40);

struct Overlay<'a> {
    painter: &'a Painter,
    placement: Placement,
    state: &'a State,
}

pub(super) fn show(painter: &Painter, placement: Placement, state: &State) {
    let (overlay, painting) = (Overlay { painter, placement, state }, &state.painting);
    if state.pictures.view.forecast.is_some() {
        state.pictures.outlooks.iter().for_each(|outlook| overlay.count(outlook));
    }
    let pending = painting.drag().and_then(|drag| drag.edit(state.brush()));
    painting.unconfirmed.iter().chain(&pending).for_each(|edit| overlay.edit(edit));
    match (painting.drag(), painting.selection) {
        (Some(&Drag::Select { from, to }), _) => overlay.selection(Rect::spanning(from, to)),
        (Some(Drag::Move { from, to, area, sketch }), _) => {
            overlay.sketch(sketch, Point::new(to.x - from.x, to.y - from.y));
            overlay.selection(area.moved(to.x - from.x, to.y - from.y));
        }
        (_, selection) => selection.into_iter().for_each(|area| overlay.selection(area)),
    }
    let cell = painting.pointer.map(|pixel| placement.camera.cell_at(pixel));
    match (&painting.ghost, cell) {
        // With the pointer elsewhere, as on a button that turns it, the ghost waits in the middle.
        (Some(ghost), _) => {
            let middle = placement.camera.cell_at(placement.camera.size().map(|side| side / 2.0));
            let corner = Painting::corner_of(ghost, cell.unwrap_or(middle));
            overlay.sketch(&ghost.sketch, corner);
            overlay.outline(overlay.corners(ghost.clip.area_at(corner)).into());
        }
        (None, Some(cell)) if !matches!(state.settings.tool, Tool::Select | Tool::Pan) => {
            overlay.brush(state.brush(), cell)
        }
        _ => {}
    }
}

impl Overlay<'_> {
    fn corners(&self, area: Rect) -> [Pos2; 4] {
        area.corners().map(|corner| self.placement.position_of(corner))
    }

    /// Dark under light, to show on any colours.
    fn contrasting(&self, shape: impl Fn(Stroke) -> Shape) {
        self.painter
            .extend([Stroke::new(3.0, Color32::from_black_alpha(140)), Stroke::new(1.0, Color32::WHITE)].map(shape));
    }

    fn outline(&self, corners: Vec<Pos2>) {
        self.contrasting(|stroke| Shape::closed_line(corners.clone(), stroke));
    }

    fn selection(&self, area: Rect) {
        let corners = self.corners(area);
        self.painter.add(Shape::convex_polygon(corners.into(), style::ACCENT.gamma_multiply(0.16), Stroke::NONE));
        self.outline(corners.into());
    }

    fn brush(&self, brush: Brush, centre: Point) {
        let (placement, rows) = (self.placement, Vec::from_iter(brush.rows(centre)));
        let edge = |&(start, length): &(Point, i64), right: bool| {
            [0, 1].map(|dy| placement.position_of(Point::new(start.x + if right { length } else { 0 }, start.y + dy)))
        };
        let mut corners = Vec::from_iter(rows.iter().flat_map(|row| edge(row, true)));
        corners.extend(rows.iter().flat_map(|row| edge(row, false)).rev());
        corners.dedup();
        if placement.points_per_cell() >= 3.0 && !placement.camera.is_hexagonal() {
            return self.outline(corners);
        }
        let radius = (brush.diameter() as f32 * placement.points_per_cell() / 2.0).max(2.5);
        self.contrasting(|stroke| Shape::circle_stroke(egui::Rect::from_points(&corners).center(), radius, stroke));
    }

    fn sketch(&self, sketch: &Sketch, offset: Point) {
        let (mut mesh, colour) = (Mesh::default(), style::colour(self.state.settings.palette.live).gamma_multiply(0.6));
        for area in &sketch.0 {
            let first = mesh.vertices.len() as u32;
            self.corners(area.moved(offset.x, offset.y))
                .into_iter()
                .for_each(|corner| mesh.colored_vertex(corner, colour));
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
        self.painter.add(mesh);
    }

    fn edit(&self, edit: &Edit) {
        let (brush, ink, path) = match *edit {
            Edit::Stroke { brush, from, to, ink } => (brush, ink, vec![from, to]),
            Edit::Rectangle { brush, from, to, ink } => (brush, ink, Rect::path_around(from, to).into()),
            _ => return,
        };
        let palette = self.state.settings.palette;
        let colour = style::colour(if ink == Ink::Live { palette.live } else { palette.dead });
        let stroke = Stroke::new((0.8 * brush.diameter() as f32 * self.placement.points_per_cell()).max(2.0), colour);
        for leg in path.windows(2) {
            self.painter.line_segment([leg[0], leg[1]].map(|end| self.placement.middle_of(end)), stroke);
        }
    }

    fn count(&self, outlook: &Outlook) {
        let (centre, side) = (self.placement.middle_of(outlook.cell), self.placement.points_per_cell());
        let palette = self.state.settings.palette;
        let (disc, ink) = match outlook.fate {
            Fate::StaysDead => (Color32::TRANSPARENT, style::colour(palette.live).gamma_multiply(0.55)),
            Fate::Survives => (Color32::TRANSPARENT, style::colour(palette.dead)),
            Fate::IsBorn => (BORN, Color32::BLACK),
            Fate::Dies => (DIES, Color32::WHITE),
        };
        self.painter.circle_filled(centre, 0.38 * side, disc);
        // Whole sizes, so that a zoom does not fill the font atlas.
        let font = FontId::proportional((0.55 * side).round().min(40.0));
        self.painter.text(centre, Align2::CENTER_CENTER, outlook.neighbours, font, ink);
    }
}
