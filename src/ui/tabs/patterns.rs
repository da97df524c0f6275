//! The gallery of presets, and what the current pattern says of itself.

use std::sync::LazyLock;

use egui::emath::GuiRounding;
use egui::{Align2, FontId, Frame, Label, Mesh, Rect, RichText, Ui, Vec2, vec2};

use crate::grid::Point;
use crate::pattern::{PRESETS, Preset};
use crate::state::{Action, State};
use crate::ui::widgets::{Emit, section, share_of_row, tile};
use crate::ui::{Actions, style};

const COLUMNS: usize = 3;
const CAPTION_HEIGHT: f32 = 20.0;

static GALLERY: LazyLock<Vec<(&Preset, Vec<Point>)>> =
    LazyLock::new(|| PRESETS.iter().map(|preset| (preset, preset.cells().iter().collect())).collect());

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    about(ui, state);
    let size = vec2(share_of_row(ui, COLUMNS), 78.0);
    for kind in GALLERY.chunk_by(|(a, _), (b, _)| a.behaviour.kind() == b.behaviour.kind()) {
        section(ui, kind[0].0.behaviour.kind());
        for row in kind.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                for (preset, cells) in row {
                    let is_loaded = state.setup.about.name.as_deref() == Some(preset.name);
                    tile(ui, preset.name, size, is_loaded, |ui, rect| thumbnail(ui, rect, preset, cells, state))
                        .on_hover_text(format!("{}\n{}", preset.name, preset.description()))
                        .emits(actions, Action::LoadPreset(preset));
                }
            });
        }
    }
}

/// Always the same height, so that the gallery does not move under the pointer.
fn about(ui: &mut Ui, state: &State) {
    let about = &state.setup.about;
    let lines = about.author.iter().chain(&about.comments).map(String::as_str).take(40);
    let (name, text) = match (about.name.as_deref(), Vec::from_iter(lines).join("\n")) {
        (None, text) if text.is_empty() => (
            "Pick a pattern",
            "Or draw your own: drag on the cells to paint, and with the right button to erase.".into(),
        ),
        (name, text) => (name.unwrap_or("Unnamed pattern"), text),
    };
    Frame::new().fill(style::BASE).corner_radius(style::RADIUS).inner_margin(10).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(Label::new(RichText::new(name).size(16.0)).truncate());
        let text = RichText::new(text).size(12.5).color(style::MUTED);
        egui::ScrollArea::vertical()
            .min_scrolled_height(46.0)
            .max_height(46.0)
            .auto_shrink(false)
            .show(ui, |ui| ui.label(text));
    });
}

fn thumbnail(ui: &Ui, rect: Rect, preset: &Preset, cells: &[Point], state: &State) {
    let (painter, pixel) = (ui.painter_at(rect), 1.0 / ui.pixels_per_point());
    let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
    painter.rect_filled(rect, style::RADIUS, style::CONTROL);
    let top_corners = egui::CornerRadius { sw: 0, se: 0, ..style::RADIUS.into() };
    painter.rect_filled(picture, top_corners, style::colour(state.palette.dead));

    let position = |cell: &Point| vec2(cell.x as f32, cell.y as f32);
    let extent = cells.iter().map(position).fold(Vec2::ZERO, Vec2::max) + Vec2::splat(1.0);
    let fitting = ((picture.size() - Vec2::splat(10.0)) / extent).min_elem().min(9.0);
    let side = (fitting / pixel).floor().max(1.0) * pixel;
    let corner = (picture.center() - extent * side / 2.0).round_to_pixels(ui.pixels_per_point());
    let square = Vec2::splat(if side >= 4.0 { side - pixel } else { side });
    let mut mesh = Mesh::default();
    for cell in cells {
        mesh.add_colored_rect(
            Rect::from_min_size(corner + position(cell) * side, square),
            style::colour(state.palette.live),
        );
    }
    painter.add(mesh);
    // The heading above already says that these are spaceships.
    let name =
        preset.name.trim_end_matches(" spaceship").replace(" glider gun", " gun").replace(" bee shuttle", " bee");
    painter.text(caption.center(), Align2::CENTER_CENTER, name, FontId::proportional(11.5), style::TEXT);
}
