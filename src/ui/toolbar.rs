//! The bar along the top: running first, then the drawing tools, and then everything else.

use egui::{Align, Align2, Color32, FontId, Layout, Rect, Shape, Slider, Stroke, Ui, vec2};
use lifescope_core::presentation::Speed;
use lifescope_core::text::grouped;
use lifescope_simulator::edit::Brush;
use lifescope_window::state::{Action, SPEED_COUNT, State};
use lifescope_window::storage::Settings;

use super::operations::{
    BACK, BRUSH, CLEAR, COPY, COPY_LINK, HELP, LINE, NEW_TAB, OPEN, PALETTE, PAN, PASTE, RECTANGLE, REDO, RESET, RUN,
    SAVE, SELECT, SPRAY, STEP, TRON, UNDO, WORDS, buttons,
};
use super::widgets::{bar_slider, divider, flat_button, paint_icon, tooltip};
use super::{Actions, style};
use crate::ui::operations::COPY_EMBED_CODE;

/// A bar that is narrower than this has no room for a field that opens the palette, and may wrap.
const FULL_WIDTH: f32 = 1262.0;

pub(super) fn show(ui: &mut Ui, state: &State, settings: &mut Settings, actions: &mut Actions) {
    let width = ui.available_width();
    ui.spacing_mut().item_spacing = vec2(2.0, 4.0);
    ui.spacing_mut().interact_size.y = style::target(ui, 30.0);
    ui.horizontal_wrapped(|ui| {
        run_button(ui, state, actions);
        ui.add_space(4.0);
        buttons(ui, &[RESET, BACK, STEP], state, actions);
        speed(ui, state, 78.0, actions);
        divider(ui);
        buttons(ui, &[BRUSH, SPRAY, LINE, RECTANGLE, SELECT, PAN, WORDS], state, actions);
        brush_size(ui, state, 52.0, settings);
        divider(ui);
        buttons(ui, &[UNDO, REDO, COPY, PASTE, CLEAR], state, actions);
        divider(ui);
        buttons(ui, &[NEW_TAB, OPEN, SAVE, COPY_LINK, COPY_EMBED_CODE], state, actions);
        if style::is_for_fingers(ui.ctx()) {
            return buttons(ui, &[PALETTE, TRON], state, actions);
        } else if width < FULL_WIDTH {
            return buttons(ui, &[PALETTE, TRON, HELP], state, actions);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui, &[HELP, TRON], state, actions);
            palette_field(ui, state, actions);
        });
    });
}

pub(super) fn run_button(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let name = if state.document.running { "Pause" } else { "Run" };
    let face = |ui: &Ui, rect: Rect, _: Color32| {
        let painter = ui.painter();
        let icon = rect.left_center() + vec2(20.0, 0.0);
        let lightness = if ui.rect_contains_pointer(rect) { 0.2 } else { 0.0 };
        painter.rect_filled(rect, style::RADIUS, style::ACCENT.lerp_to_gamma(Color32::WHITE, lightness));
        if state.document.running {
            for x in [-3.5, 3.5] {
                painter.rect_filled(Rect::from_center_size(icon + vec2(x, 0.0), vec2(4.0, 12.0)), 1, style::BASE);
            }
        } else {
            let corners = [vec2(-5.0, -7.0), vec2(7.0, 0.0), vec2(-5.0, 7.0)].map(|corner| icon + corner);
            painter.add(Shape::convex_polygon(corners.into(), style::BASE, Stroke::NONE));
        }
        painter.text(icon + vec2(15.0, 0.0), Align2::LEFT_CENTER, name, FontId::proportional(15.0), Color32::BLACK);
    };
    RUN.attach_to(flat_button(ui, name, vec2(88.0, style::target(ui, 30.0)), true, false, face), state, actions);
}

pub(super) fn speed(ui: &mut Ui, state: &State, width: f32, actions: &mut Actions) {
    let mut speed = state.speed_index();
    let rate = match state.speed() {
        Speed::PerSecond(rate) if rate > 2 && rate.is_power_of_two() => format!("2^{}/s", rate.ilog2()),
        Speed::PerSecond(rate @ 10_000..) => format!("{}k/s", rate / 1000),
        Speed::PerSecond(rate) => format!("{}/s", grouped(rate)),
        Speed::Unlimited => "max".into(),
        Speed::Accelerating => "rising".into(),
    };
    let response = bar_slider(ui, "Speed", Slider::new(&mut speed, 0..=SPEED_COUNT - 1), width, &rate, 7);
    if response.on_hover_ui(|ui| tooltip(ui, "Speed", "+ -", "Generations a second")).changed() {
        actions.push(Action::SetSpeed(speed));
    }
}

pub(super) fn brush_size(ui: &mut Ui, state: &State, width: f32, settings: &mut Settings) {
    let size = state.brush().diameter().to_string();
    let slider = Slider::new(&mut settings.brush, 1..=Brush::MAX_DIAMETER as u16).logarithmic(true);
    bar_slider(ui, "Brush size", slider, width, &size, 3).on_hover_text("Brush size");
}

/// It looks like a text field, and opens the palette.
fn palette_field(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let face = |ui: &Ui, rect: Rect, _: Color32| {
        let painter = ui.painter();
        painter.rect_filled(rect.shrink(1.0), style::RADIUS, style::BASE);
        paint_icon(ui, PALETTE.icon, rect.left_center() + vec2(16.0, 0.0), 15.0, style::MUTED);
        painter.text(
            rect.left_center() + vec2(31.0, 0.0),
            Align2::LEFT_CENTER,
            PALETTE.name,
            FontId::proportional(13.0),
            style::MUTED,
        );
        painter.text(
            rect.right_center() - vec2(9.0, 0.0),
            Align2::RIGHT_CENTER,
            PALETTE.key_name(),
            FontId::monospace(11.0),
            style::MUTED,
        );
    };
    ui.add_space(4.0);
    PALETTE.attach_to(flat_button(ui, PALETTE.name, vec2(168.0, 30.0), true, false, face), state, actions);
}
