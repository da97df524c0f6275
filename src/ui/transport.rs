//! Run, step, speed and the timeline, below the canvas.

use egui::{Align2, Button, FontId, Rect, Shape, Slider, Stroke, Ui, vec2};

use super::widgets::{Emit, labelled_slider, tile, with_key_names};
use super::{Actions, style};
use crate::numbers::grouped;
use crate::simulation::Speed;
use crate::state::{Action, Navigation, SPEED_COUNT, State};

/// The timeline takes at least this width, with its label and the button after it.
const TIMELINE_WIDTH: f32 = 220.0;

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 30.0;
        ui.set_min_height(30.0);
        run_button(ui, state.running, actions);
        ui.add_enabled(state.status.generation > state.status.span.first, Button::new("Back"))
            .on_hover_text("One generation backwards (Backspace)")
            .emits(actions, Action::StepBack);
        ui.button("Step").on_hover_text("One generation (Space)").emits(actions, Action::Step);
        ui.button("Reset").on_hover_text(with_key_names("Back to the start (Ctrl+R)")).emits(actions, Action::Reset);
        ui.button("Clear").on_hover_text("Kill every cell").emits(actions, Action::Clear);
        ui.button("Fit").on_hover_text("Show the whole pattern (F)").emits(actions, Action::Navigate(Navigation::Fit));

        let mut speed = state.speed_index();
        let rate = match state.speed() {
            Speed::PerSecond(rate) if rate > 2 && rate.is_power_of_two() => format!("2^{}/s", rate.ilog2()),
            Speed::PerSecond(rate) => format!("{}/s", grouped(rate)),
            Speed::Unlimited => "max".into(),
            Speed::Accelerating => "rising".into(),
        };
        if labelled_slider(ui, "Speed", Slider::new(&mut speed, 0..=SPEED_COUNT - 1), &rate, 64.0) {
            actions.push(Action::SetSpeed(speed));
        }
        timeline(ui, state, actions);
    });
}

fn timeline(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let span = state.status.span;
    let mut generation = state.status.generation;
    let room = ui.available_size_before_wrap().x;
    let size = vec2(if room < TIMELINE_WIDTH { ui.max_rect().width() } else { room }, 30.0);
    ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), |ui| {
        ui.button("Keys").on_hover_text("Keys and mouse (?)").emits(actions, Action::ShowHelp(true));
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            let label = ui.weak("Time");
            ui.spacing_mut().slider_width = ui.available_width() - 8.0;
            ui.spacing_mut().interact_size.y = 20.0;
            // A slider needs two different ends, even while the timeline has one generation.
            let last = span.last.max(span.first.saturating_add(1));
            let slider = Slider::new(&mut generation, span.first..=last)
                .show_value(false)
                .smart_aim(false)
                .clamping(egui::SliderClamping::Edits);
            let help = format!("Generations {} to {}", grouped(span.first), grouped(span.last));
            let response = ui.add_enabled(span.last > span.first, slider).labelled_by(label.id).on_hover_text(help);
            if response.changed() {
                actions.push(Action::Scrub(generation));
            }
        });
    });
}

fn run_button(ui: &mut Ui, running: bool, actions: &mut Actions) {
    let name = if running { "Pause" } else { "Run" };
    let face = |ui: &Ui, rect: Rect| {
        let painter = ui.painter();
        let icon = rect.left_center() + vec2(20.0, 0.0);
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
