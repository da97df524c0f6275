//! The whole universe in a corner of the canvas, with the part in view marked.

use egui::{Color32, CursorIcon, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use lifescope_window::state::{Action, MINIMAP_SIDE, Navigation, State};

use super::placement::Placement;
use super::surface::Surface;
use super::{Actions, style};

const MARGIN: f32 = 14.0;

/// Returns where the minimap is, if it is shown.
pub(super) fn show(ui: &mut Ui, canvas: Rect, state: &State, actions: &mut Actions) -> Option<Rect> {
    let camera = state.document.minimap()?;
    // One of its pixels is one point, so it is the same size at any scale.
    let side = Vec2::splat(MINIMAP_SIDE as f32);
    let rect = Rect::from_min_size(canvas.max - side - Vec2::splat(MARGIN), side);
    let placement = Placement { rect, camera, pixels_per_point: 1.0 };
    ui.painter().rect(rect.expand(3.0), 4, style::PANEL, Stroke::new(1.0, style::MUTED), StrokeKind::Outside);
    ui.painter().add(Surface::Minimap.at(rect));

    let view = state.document.viewport.camera;
    let [min, max] = [[0.0; 2], view.size()].map(|corner| placement.position_of(view.cell_at(corner)));
    let marker = Rect::from_min_max(min, max).expand(1.5);
    for stroke in [Stroke::new(3.0, Color32::from_black_alpha(160)), Stroke::new(1.5, Color32::WHITE)] {
        ui.painter_at(rect).rect_stroke(marker, 0, stroke, StrokeKind::Middle);
    }

    let response = ui.allocate_rect(rect, Sense::click_and_drag()).on_hover_cursor(CursorIcon::Crosshair);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Minimap"));
    // On the open plane the map follows the view, so a held button would run away.
    let jumps = response.clicked() || (response.dragged() && state.document.setup.topology.grid().is_some());
    if jumps && let Some(position) = response.interact_pointer_pos() {
        let cell = camera.cell_at(placement.pixel_at(rect.clamp(position)));
        actions.push(Action::Navigate(Navigation::CentreOn(cell)));
    }
    Some(rect)
}
