//! Small pieces that several panels use.

use egui::{
    Align, Button, Color32, Key, Layout, ProgressBar, Rect, Response, RichText, Role, Sense, Slider, Stroke,
    StrokeKind, TextEdit, Ui, Vec2, WidgetInfo, vec2,
};

use super::{Actions, style};
use crate::state::{Action, Experiment, Experimenting, State};

/// Lets a panel say what a click does on the line that makes the widget.
pub(super) trait Emit {
    fn emits(self, actions: &mut Actions, action: Action);
}

impl Emit for Response {
    fn emits(self, actions: &mut Actions, action: Action) {
        if self.clicked() {
            actions.push(action);
        }
    }
}

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title.to_uppercase()).size(11.5).extra_letter_spacing(1.0).color(style::ACCENT));
}

pub(super) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(12.5).color(style::MUTED));
}

/// Returns the width of each of `count` equal things across what is left of the row.
pub(super) fn share_of_row(ui: &Ui, count: usize) -> f32 {
    let gaps = ui.spacing().item_spacing.x * (count - 1) as f32;
    ((ui.available_width() - gaps) / count as f32).floor()
}

/// Shows a row of equal buttons, one of which may be current. Returns another if it was clicked.
pub(super) fn choice<T: Copy + PartialEq>(ui: &mut Ui, current: T, options: &[(T, &str)]) -> Option<T> {
    let size = vec2(share_of_row(ui, options.len()), 28.0);
    let mut chosen = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        for &(value, label) in options {
            if ui.add_sized(size, Button::new(label).selected(value == current)).clicked() && value != current {
                chosen = Some(value);
            }
        }
    });
    chosen
}

/// Shows a labelled text field. Returns whether Enter was pressed in it.
pub(super) fn field(ui: &mut Ui, label: &str, text: &mut String, width: f32) -> bool {
    let label = ui.label(label);
    let response = ui.add(TextEdit::singleline(text).desired_width(width).margin(vec2(6.0, 5.0))).labelled_by(label.id);
    is_entered(ui, &response)
}

/// Shows two labelled text fields in a row. Returns whether Enter was pressed in either.
pub(super) fn field_pair(ui: &mut Ui, left: (&str, &mut String), right: (&str, &mut String), width: f32) -> bool {
    let mut entered = false;
    ui.horizontal(|ui| {
        for (label, text) in [left, right] {
            entered |= field(ui, label, text, width);
        }
    });
    entered
}

pub(super) fn is_entered(ui: &Ui, field: &Response) -> bool {
    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}

/// Shows a button whose face the caller paints.
pub(super) fn tile(ui: &mut Ui, name: &str, size: Vec2, selected: bool, face: impl FnOnce(&Ui, Rect)) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name));
    if ui.is_rect_visible(rect) {
        face(ui, rect);
        let stroke = match (selected, response.hovered() || response.has_focus()) {
            (true, _) => Stroke::new(2.0, style::ACCENT),
            (false, true) => Stroke::new(1.5, style::MUTED),
            (false, false) => Stroke::new(1.0, style::CONTROL),
        };
        ui.painter().rect_stroke(rect, style::RADIUS, stroke, StrokeKind::Inside);
    }
    response
}

/// Shows a label, a slider and its value, which stay together when a row wraps. Returns whether it moved.
pub(super) fn labelled_slider(ui: &mut Ui, label: &str, slider: Slider, value: &str, value_width: f32) -> bool {
    let size = vec2(156.0 + value_width, ui.spacing().interact_size.y);
    let group = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add_space(8.0);
        ui.spacing_mut().slider_width = 96.0;
        ui.spacing_mut().interact_size.y = 20.0;
        let label = ui.weak(label);
        let changed = ui.add(slider.show_value(false)).labelled_by(label.id).changed();
        ui.label(value);
        changed
    });
    group.inner
}

/// Shows the button that starts an experiment, or while it runs, one that stops it and its progress.
pub(super) fn start_or_stop(ui: &mut Ui, state: &State, experiment: Experiment, name: &str, actions: &mut Actions) {
    ui.horizontal(|ui| match state.experiments.progress(experiment) {
        Some(share) => {
            ui.button(format!("Stop {name}")).emits(actions, Action::Experiment(Experimenting::Stop(experiment)));
            ui.add(ProgressBar::new(share as f32).show_percentage());
        }
        None => ui.button(format!("Start {name}")).emits(actions, Action::Experiment(Experimenting::Start(experiment))),
    });
}

pub(super) fn dot(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(10.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 4.5, colour);
}

pub(super) fn legend_entry(ui: &mut Ui, colour: Color32, meaning: &str) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal(|ui| {
            dot(ui, colour);
            note(ui, meaning);
        });
    });
}

/// Converts a share to a percentage, rounded to four decimal places.
pub(super) fn percent(share: f64) -> f64 {
    (1e6 * share).round() / 1e4
}

/// Returns `text` with keys called as this system's keyboards call them.
pub(super) fn with_key_names(text: &str) -> String {
    if cfg!(target_os = "macos") { text.replace("Ctrl", "Cmd").replace("Backspace", "Delete") } else { text.into() }
}
