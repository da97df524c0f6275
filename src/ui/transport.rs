//! Run, step, speed and brush, below the canvas.

use egui::{Align2, FontId, Rect, Shape, Slider, Stroke, Ui, vec2};

use super::widgets::{Emit, tile};
use super::{Actions, style};
use crate::grid::Brush;
use crate::numbers::grouped;
use crate::simulation::Speed;
use crate::state::{Action, Navigation, SPEEDS, State};

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 30.0;
        ui.set_min_height(30.0);
        run_button(ui, state.running, actions);
        ui.button("Step").on_hover_text("One generation (Space)").emits(actions, Action::Step);
        ui.button("Reset").on_hover_text("Back to the start (Ctrl+R)").emits(actions, Action::Reset);
        ui.button("Clear").on_hover_text("Kill every cell").emits(actions, Action::Clear);
        ui.button("Fit").on_hover_text("Show the whole pattern (F)").emits(actions, Action::Navigate(Navigation::Fit));
        ui.spacing_mut().interact_size.y = 20.0;

        let rate = match SPEEDS[state.speed] {
            Speed::PerSecond(rate) => format!("{}/s", grouped(rate)),
            Speed::Unlimited => "max".into(),
        };
        let mut speed = state.speed;
        if labelled_slider(ui, "Speed", Slider::new(&mut speed, 0..=SPEEDS.len() - 1), &rate, 64.0) {
            actions.push(Action::SetSpeed(speed));
        }
        let mut diameter = state.painting.brush.diameter();
        let size = diameter.to_string();
        if labelled_slider(
            ui,
            "Brush",
            Slider::new(&mut diameter, 1..=Brush::MAX_DIAMETER).logarithmic(true),
            &size,
            32.0,
        ) {
            actions.push(Action::SetBrush(diameter));
        }
        ui.spacing_mut().interact_size.y = 30.0;
        ui.button("Keys").on_hover_text("Keys and mouse (?)").emits(actions, Action::ShowHelp(true));
    });
}

/// Keeps its parts together when the row wraps. Returns whether it moved.
fn labelled_slider(ui: &mut Ui, label: &str, slider: Slider, value: &str, value_width: f32) -> bool {
    let size = vec2(186.0 + value_width, 30.0);
    let group = ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add_space(12.0);
        ui.spacing_mut().slider_width = 120.0;
        let label = ui.weak(label);
        let changed = ui.add(slider.show_value(false)).labelled_by(label.id).changed();
        ui.label(value);
        changed
    });
    group.inner
}

fn run_button(ui: &mut Ui, running: bool, actions: &mut Actions) {
    let name = if running { "Pause" } else { "Run" };
    let face = |ui: &Ui, rect: Rect| {
        let (painter, icon) = (ui.painter(), rect.left_center() + vec2(20.0, 0.0));
        painter.rect_filled(rect, style::RADIUS, style::ACCENT);
        if running {
            for x in [-3.5, 3.5] {
                painter.rect_filled(Rect::from_center_size(icon + vec2(x, 0.0), vec2(4.0, 12.0)), 1, style::BASE);
            }
        } else {
            let corners = [vec2(-5.0, -7.0), vec2(7.0, 0.0), vec2(-5.0, 7.0)].map(|corner| icon + corner);
            painter.add(Shape::convex_polygon(corners.into(), style::BASE, Stroke::NONE));
        }
        painter.text(
            icon + vec2(15.0, 0.0),
            Align2::LEFT_CENTER,
            name,
            FontId::proportional(15.0),
            egui::Color32::BLACK,
        );
    };
    tile(ui, name, vec2(90.0, 30.0), false, face)
        .on_hover_text("Run or stop (Enter)")
        .emits(actions, Action::ToggleRun);
}
