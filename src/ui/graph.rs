//! The population over time, below the canvas.

use egui::{Align, Layout, Ui};
use egui_plot::{Line, Plot, VLine};
use lifescope_core::text::{grouped, metric};
use lifescope_window::state::{Action, Choosing, Purpose, State};
use lifescope_window::storage::Settings;

use super::screen_kind::is_a_phone;
use super::widgets::{Emit, note};
use super::{Actions, style};
use crate::ui::widgets::click;

pub(super) fn show(ui: &mut Ui, state: &State, settings: &mut Settings, actions: &mut Actions) {
    ui.horizontal(|ui| {
        let advice = format!("Population by generation. {} to go there.", click(ui));
        note(ui, if is_a_phone(ui.ctx()) { "Population" } else { &advice });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Hide").clicked() {
                settings.show_graph = false;
            }
            ui.button("Export CSV").emits(actions, Action::Choose(Choosing::Begin(Purpose::Curve)));
        });
    });
    let points =
        Vec::from_iter(state.document.curve.iter().map(|sample| [sample.generation as f64, sample.population as f64]));
    let label = |value: f64| match value {
        _ if value < 0.0 || value.fract() != 0.0 => String::new(),
        ..1e6 => grouped(value as u64),
        _ => metric(value),
    };
    let span = state.document.status.span;
    let plot = Plot::new("population")
        .height(f32::min(130.0, ui.ctx().content_rect().height() / 4.0))
        .grid_color(style::CONTROL)
        .allow_scroll(false)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false)
        .include_y(0.0)
        .include_x(span.first as f64 + 10.0)
        .set_margin_fraction(egui::vec2(0.02, 0.08))
        .y_axis_min_width(52.0)
        .x_axis_formatter(|mark, _| label(mark.value))
        .y_axis_formatter(|mark, _| label(mark.value))
        .show(ui, |plot| {
            plot.line(Line::new("Population", points).color(style::ACCENT).width(1.5));
            plot.vline(VLine::new("Now", state.document.status.generation as f64).color(style::MUTED));
            plot.pointer_coordinate()
        });
    if plot.response.clicked()
        && let Some(point) = plot.inner
    {
        let generation = (point.x.round() as u64).clamp(span.first, span.last);
        actions.push(Action::Scrub(generation));
    }
}
