//! Draws a small picture of a pattern.

use egui::emath::GuiRounding;
use egui::{Color32, Mesh, Rect, Vec2, vec2};

use crate::grid::{self, Sketch};

/// A cell in a thumbnail is at most this many points wide.
const LARGEST_CELL: f32 = 9.0;
/// Cells in a thumbnail have gaps between them if they are at least this many points wide.
const LEAST_SEPARATE_CELL: f32 = 4.0;

/// Fits a sketch into the middle of `picture`.
pub(super) fn sketch_mesh(sketch: &Sketch, picture: Rect, colour: Color32, pixels_per_point: f32) -> Mesh {
    let pixel = 1.0 / pixels_per_point;
    let extent = sketch.bounds().map_or(Vec2::ZERO, |bounds| vec2(bounds.right as f32, bounds.bottom as f32));
    let room = picture.size() - Vec2::splat(10.0);
    let fitting = (room / extent).min_elem().min(LARGEST_CELL);
    // A cell is a whole number of pixels wide where it can be, so that all cells look alike.
    let side = if fitting < pixel { fitting } else { (fitting / pixel).floor() * pixel };
    let corner = (picture.center() - extent * side / 2.0).round_to_pixels(pixels_per_point);
    let mut mesh = Mesh::default();
    let mut add = |area: grid::Rect, gap: f32| {
        let min = corner + vec2(area.left as f32, area.top as f32) * side;
        let size = vec2(area.width() as f32, area.height() as f32) * side - Vec2::splat(gap);
        mesh.add_colored_rect(Rect::from_min_size(min, size.max(Vec2::splat(pixel))), colour);
    };
    for &area in &sketch.0 {
        if side >= LEAST_SEPARATE_CELL {
            for cell in area.points() {
                add(grid::Rect::spanning(cell, cell), pixel);
            }
        } else {
            add(area, 0.0);
        }
    }
    mesh
}
