//! The foot of the window: the timeline with the buttons for the view, and a line of figures.

use egui::{Align, FontId, Label, Layout, RichText, Slider, Ui, vec2};
use lifescope_core::grid::Rect;
use lifescope_core::text::{grouped, metric};
use lifescope_window::state::{Action, Drag, State};

use super::operations::{ACTIVITY, FIT, FULL_SCREEN, GRAPH, HIDE_PANELS, KEEP_FITTED, buttons};
use super::widgets::slim_slider;
use super::{Actions, narration, style};

const FIGURE_SIZE: f32 = 12.0;
const LINE_HEIGHT: f32 = 18.0;
/// A foot that is narrower than this has only the most needed figures, and one narrower than the second only two buttons.
const FULL_WIDTH: f32 = 760.0;
const WIDTH_FOR_BUTTONS: f32 = 560.0;

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let is_wide = ui.available_width() >= FULL_WIDTH;
    let has_all_buttons = ui.available_width() >= WIDTH_FOR_BUTTONS;
    ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
    ui.spacing_mut().interact_size.y = style::target(ui, 30.0);
    ui.horizontal(|ui| {
        figure(ui, "Generation", &grouped(state.document.status.generation), if is_wide { 11 } else { 7 });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if has_all_buttons {
                buttons(ui, &[FULL_SCREEN, HIDE_PANELS, GRAPH, ACTIVITY, KEEP_FITTED, FIT], state, actions);
            } else {
                buttons(ui, &[HIDE_PANELS, FIT], state, actions);
            }
            if is_wide {
                figure(ui, "Zoom", &zoom_of(state), 8);
            }
            ui.add_space(12.0);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| timeline(ui, state, actions));
        });
    });
    ui.spacing_mut().interact_size.y = LINE_HEIGHT;
    ui.horizontal(|ui| figures(ui, state, is_wide));
}

pub(super) fn timeline(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let span = state.document.status.span;
    let mut generation = state.document.status.generation;
    // A slider needs two different ends, even while the timeline has one generation.
    let last = span.last.max(span.first.saturating_add(1));
    let slider = Slider::new(&mut generation, span.first..=last).smart_aim(false);
    if span.last == span.first {
        ui.disable();
    }
    let help = format!("Generations {} to {}", grouped(span.first), grouped(span.last));
    if slim_slider(ui, "Time", slider, ui.available_width().max(0.0)).on_hover_text(help).changed() {
        actions.push(Action::Scrub(generation));
    }
}

fn figures(ui: &mut Ui, state: &State, is_wide: bool) {
    let status = &state.document.status;
    figure(ui, "Population", &grouped(status.census.population), if is_wide { 11 } else { 7 });
    if is_wide {
        figure(ui, "Gen/s", &metric(status.generations_per_second), 6);
        figure(ui, "Cells/s", &metric(status.updates_per_second), 6);
        let pointed = state.document.painting.pointer.map(|pixel| state.document.viewport.camera.cell_at(pixel));
        figure(ui, "Pointer", &pointed.map_or(String::new(), |cell| format!("{}, {}", cell.x, cell.y)), 12);
    }
    if let Some((name, area)) = held_area(state) {
        figure(ui, name, &format!("{}×{} at {}, {}", area.width(), area.height(), area.left, area.top), 20);
    } else if let Some(label) = state.pointed_object() {
        ui.add(Label::new(RichText::new(&label.text).size(13.0).color(style::ACCENT)).truncate());
    }
    let text = RichText::new(narration::engine(state)).small().color(style::MUTED);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(Label::new(text).truncate()));
}

/// Returns the paste, or else the selection as it is being dragged or as it lies.
fn held_area(state: &State) -> Option<(&'static str, Rect)> {
    let selection = || state.document.painting.drag().and_then(Drag::selection).or(state.document.painting.selection);
    state.stamp().map(|stamp| ("Paste", stamp.area())).or_else(|| Some(("Selection", selection()?)))
}

fn zoom_of(state: &State) -> String {
    match state.document.viewport.camera.zoom() {
        zoom if zoom >= 1.0 => format!("{}:1", (10.0 * zoom).round() / 10.0),
        zoom if zoom > 0.01 => format!("1:{}", (10.0 / zoom).round() / 10.0),
        zoom => format!("1:{}", metric(1.0 / zoom)),
    }
}

/// A figure has room for at least `digits` characters, and gains more only in fours, so that the line does not jitter.
pub(super) fn figure(ui: &mut Ui, name: &str, value: &str, digits: usize) {
    let digits = digits + value.chars().count().saturating_sub(digits).next_multiple_of(4);
    let font = FontId::monospace(FIGURE_SIZE);
    let digit_width = ui.painter().layout_no_wrap("0".into(), font.clone(), style::TEXT).size().x;
    let name = ui.painter().layout_no_wrap(name.into(), FontId::proportional(FIGURE_SIZE), style::MUTED);
    let size = vec2(name.size().x + digit_width * (digits + 2) as f32, LINE_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.spacing_mut().item_spacing.x = digit_width;
        ui.label(name);
        ui.add(Label::new(RichText::new(value).font(font)).extend());
    });
}
