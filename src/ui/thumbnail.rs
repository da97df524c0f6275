//! Draws a small picture of a pattern.

use std::sync::{Arc, OnceLock};

use egui::cache::{ComputerMut, FrameCache};
use egui::emath::GuiRounding;
use egui::{Color32, ColorImage, Mesh, Rect, TextureFilter, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2};
use lifescope_core::grid::{self, Picture};
use lifescope_simulator::edit::Sketch;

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

/// Fits a picture into the middle of `room`.
pub(super) fn paint_picture(ui: &Ui, picture: &Arc<Picture>, room: Rect, colour: Color32) {
    let address = Arc::as_ptr(picture).addr();
    let slot =
        ui.memory_mut(|memory| memory.caches.cache::<FrameCache<TextureSlot, EmptySlots>>().get(address).clone());
    let options = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
    let (_, texture) =
        slot.get_or_init(|| (picture.clone(), ui.ctx().load_texture("picture", mask_of(picture), options)));
    let samples = texture.resolution_vec2();
    let side = (room.size() / samples).min_elem().min(LARGEST_CELL);
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter().image(texture.id(), Rect::from_center_size(room.center(), samples * side), whole, colour);
}

/// A texture lives for as long as it is painted in every frame. It holds on to its picture, whose address is its key.
type TextureSlot = Arc<OnceLock<(Arc<Picture>, TextureHandle)>>;

#[derive(Default)]
struct EmptySlots;

impl ComputerMut<usize, TextureSlot> for EmptySlots {
    fn compute(&mut self, _: usize) -> TextureSlot {
        TextureSlot::default()
    }
}

/// The mask is white, and takes its colour when it is painted.
fn mask_of(picture: &Picture) -> ColorImage {
    const FAINTEST: f32 = 110.0;
    let densest = f32::from(picture.densities.iter().copied().max().unwrap_or(0));
    let opacity = |&density: &u8| match density {
        0 | 255 => density,
        // A single cell is less than full if it is in a higher state.
        _ if picture.frame.level == 0 => FAINTEST as u8,
        _ => egui::lerp(FAINTEST..=255.0, f32::from(density) / densest) as u8,
    };
    let samples = picture.frame.samples;
    let pixels = picture
        .densities
        .iter()
        .map(opacity)
        .map(|opacity| Color32::from_rgba_premultiplied(opacity, opacity, opacity, opacity));
    ColorImage::new([samples.width() as usize, samples.height() as usize], pixels.collect())
}
