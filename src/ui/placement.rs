//! Places a camera's picture in the window, and converts positions between the two.

use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Ui, vec2};
use lifescope_core::grid::Point;
use lifescope_graphics::render::{Camera, Pixel};
use lifescope_window::state::{Action, Document, Navigation};

use super::Actions;

/// Positions are clamped to this many pixels from the corner, so that an `f32` holds them well.
const FARTHEST_PIXEL: f64 = 1e5;

/// Converts between egui's points and the pixels of a camera shown in `rect`.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub rect: Rect,
    pub camera: Camera,
    pub pixels_per_point: f32,
}

impl Placement {
    pub fn pixel_at(&self, position: Pos2) -> Pixel {
        let offset = (position - self.rect.min) * self.pixels_per_point;
        // The pointer is at a pixel's corner, give or take rounding, and means the whole pixel.
        [offset.x, offset.y].map(|pixels| (f64::from(pixels) + 0.01).floor() + 0.5)
    }

    pub fn position_of(&self, cell: Point) -> Pos2 {
        let [x, y] = self.camera.pixel_of(cell).map(|pixels| pixels.clamp(-FARTHEST_PIXEL, FARTHEST_PIXEL) as f32);
        self.rect.min + vec2(x, y) / self.pixels_per_point
    }

    pub fn middle_of(&self, cell: Point) -> Pos2 {
        self.position_of(cell).lerp(self.position_of(Point::new(cell.x + 1, cell.y + 1)), 0.5)
    }

    pub fn points_per_cell(&self) -> f32 {
        self.camera.zoom() as f32 / self.pixels_per_point
    }
}

/// Fits the camera to the room that is left, if there is any.
pub(super) fn allocate(ui: &Ui, document: &Document, actions: &mut Actions) -> Option<Placement> {
    let pixels_per_point = ui.pixels_per_point();
    let rect = ui.available_rect_before_wrap().round_to_pixels(pixels_per_point);
    let size = [rect.width(), rect.height()].map(|points| f64::from((points * pixels_per_point).round()));
    if size.iter().any(|&side| side < 1.0) {
        return None;
    }
    if size != document.viewport.camera.size() {
        actions.push(Action::InDocument(document.id, Box::new(Action::Navigate(Navigation::Resize(size)))));
    }
    Some(Placement { rect, camera: document.viewport.camera, pixels_per_point })
}
