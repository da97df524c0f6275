//! The line of figures at the foot of the window.

use egui::{Align, Label, Layout, RichText, Ui, vec2};

use super::style;
use crate::engine::EngineKind;
use crate::numbers::{grouped, metric};
use crate::state::State;

pub(super) fn show(ui: &mut Ui, state: &State) {
    let status = &state.status;
    let camera = &state.viewport.camera;
    let cursor = state.painting.pointer.map(|pixel| camera.cell_at(pixel));
    let zoom = match camera.zoom() {
        zoom if zoom >= 1.0 => format!("{}:1", (10.0 * zoom).round() / 10.0),
        zoom if zoom > 0.01 => format!("1:{}", (10.0 / zoom).round() / 10.0),
        zoom => format!("1:{}", metric(1.0 / zoom)),
    };
    ui.spacing_mut().interact_size.y = 20.0;
    ui.horizontal(|ui| {
        figure(ui, "Generation", &grouped(status.generation), 140.0);
        figure(ui, "Population", &grouped(status.census.exact_population), 150.0);
        figure(ui, "Gen/s", &metric(status.generations_per_second), 92.0);
        figure(ui, "Cells/s", &metric(status.updates_per_second), 104.0);
        figure(ui, "Zoom", &zoom, 90.0);
        figure(ui, "Cursor", &cursor.map_or(String::new(), |cell| format!("{}, {}", cell.x, cell.y)), 130.0);
        if let Some(label) = state.pointed_object() {
            ui.add(Label::new(RichText::new(&label.text).size(13.0).color(style::ACCENT)).truncate());
        }
        let engine = match state.setup.engine {
            EngineKind::Gpu => "GPU engine",
            EngineKind::Cpu => "CPU engine",
            EngineKind::HashLife => "HashLife",
            EngineKind::Reference => "Reference engine",
        };
        let how = if state.setup.is_automatic { "Auto: " } else { "" };
        let text = RichText::new(format!("{how}{engine} on {}", state.setup.hardware)).small().color(style::MUTED);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(Label::new(text).truncate()));
    });
}

/// A figure is at least `width` wide, so that changing digits do not jostle the line.
fn figure(ui: &mut Ui, name: &str, value: &str, width: f32) {
    ui.allocate_ui_with_layout(vec2(width, 20.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(width);
        ui.label(RichText::new(name).small().color(style::MUTED));
        ui.label(RichText::new(value).size(13.0));
    });
}
