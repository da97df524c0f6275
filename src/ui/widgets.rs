//! Small pieces that several panels use.

use egui::{
    Align, Align2, Button, Color32, FontId, Id, Key, Layout, ProgressBar, Rect, Response, RichText, Role, Sense,
    Slider, Stroke, StrokeKind, TextEdit, Ui, Vec2, WidgetInfo, vec2,
};
use lifescope_core::platform::machine::is_from_apple;
use lifescope_core::text::grouped;
use lifescope_window::state::{Action, Experiment, Experimenting, Freshness, State};
use lucide_icons::Icon;

use super::screen_kind::is_a_phone;
use super::{Actions, style};

/// A button that is only an icon has this side.
const ICON_BUTTON_SIDE: f32 = 30.0;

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
    ui.label(RichText::new(title.to_uppercase()).size(11.0).extra_letter_spacing(1.0).color(style::MUTED));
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
    let mut chosen = None;
    egui::Frame::new().fill(style::BASE).corner_radius(style::RADIUS).inner_margin(2).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let size = vec2(share_of_row(ui, options.len()), style::target(ui, 26.0));
        ui.horizontal(|ui| {
            for &(value, label) in options {
                if ui.add_sized(size, Button::selectable(value == current, label)).clicked() && value != current {
                    chosen = Some(value);
                }
            }
        });
    });
    chosen
}

/// Shows the button for what a panel is mainly for.
pub(super) fn primary(ui: &mut Ui, text: &str) -> Response {
    ui.add(
        Button::new(RichText::new(text).color(Color32::WHITE))
            .fill(style::SELECTED)
            .stroke(Stroke::new(1.0, style::ACCENT)),
    )
}

pub(super) fn icon_button(ui: &mut Ui, icon: Icon, name: &str, is_enabled: bool, is_on: bool) -> Response {
    let face = |ui: &Ui, rect: Rect, ink: Color32| paint_icon(ui, icon, rect.center(), 17.0, ink);
    flat_button(ui, name, Vec2::splat(style::target(ui, ICON_BUTTON_SIDE)), is_enabled, is_on, face)
}

/// Shows a button that has no frame until it is pointed at or switched on. `face` is given the colour to paint in.
pub(super) fn flat_button(
    ui: &mut Ui,
    name: &str,
    size: Vec2,
    is_enabled: bool,
    is_on: bool,
    face: impl FnOnce(&Ui, Rect, Color32),
) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, if is_enabled { Sense::click() } else { Sense::hover() });
    response.widget_info(|| WidgetInfo::selected(Role::Button, is_enabled, is_on, name));
    let (fill, ink) = match (is_enabled, is_on, response.hovered() || response.has_focus()) {
        (false, ..) => (Color32::TRANSPARENT, style::DISABLED),
        (_, true, _) => (style::SELECTED, Color32::WHITE),
        (_, _, true) => (style::HOVERED, Color32::WHITE),
        _ => (Color32::TRANSPARENT, style::TEXT.lerp_to_gamma(style::MUTED, 0.4)),
    };
    if ui.is_rect_visible(rect) {
        ui.painter().rect_filled(rect, style::RADIUS, fill);
        face(ui, rect, ink);
    }
    response
}

pub(super) fn paint_icon(ui: &Ui, icon: Icon, centre: egui::Pos2, size: f32, colour: Color32) {
    ui.painter().text(centre, Align2::CENTER_CENTER, icon.unicode(), style::icon_font(size), colour);
}

/// Paints text from the top left of `room`, and cuts it short after so many rows.
pub(super) fn paint_text(ui: &Ui, text: &str, room: Rect, size: f32, colour: Color32, max_rows: usize) {
    let mut job = egui::text::LayoutJob::simple(text.into(), FontId::proportional(size), colour, room.width());
    job.wrap.max_rows = max_rows;
    job.wrap.break_anywhere = max_rows == 1;
    ui.painter().galley(room.min, ui.painter().layout_job(job), colour);
}

pub(super) fn tooltip(ui: &mut Ui, name: &str, key: &str, help: &str) {
    // These speak of keys and buttons.
    let (key, help) = if style::is_for_fingers(ui.ctx()) { ("", "") } else { (key, help) };
    ui.set_max_width(280.0);
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().item_spacing = vec2(10.0, 3.0);
    ui.horizontal(|ui| {
        ui.label(name);
        if !key.is_empty() {
            ui.label(RichText::new(key).monospace().color(style::ACCENT));
        }
    });
    if !help.is_empty() {
        note(ui, help);
    }
}

/// Separates two groups of buttons in a bar.
pub(super) fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(13.0, 20.0), Sense::hover());
    ui.painter().vline(rect.center().x, rect.y_range(), Stroke::new(1.0, style::HOVERED));
}

/// Shows a labelled text field. Returns whether Enter was pressed in it.
pub(super) fn field(ui: &mut Ui, label: &str, text: &mut String, width: f32) -> bool {
    let label = ui.label(label);
    let response =
        ui.add(TextEdit::singleline(text).desired_width(width).margin(style::field_margin(ui))).labelled_by(label.id);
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

/// Shows a slider and its value, which stay together when a row wraps. The value has room for `digits` characters.
pub(super) fn bar_slider(ui: &mut Ui, name: &str, slider: Slider, width: f32, value: &str, digits: usize) -> Response {
    let size = vec2(width + 14.0 + 7.3 * digits as f32, style::target(ui, ICON_BUTTON_SIDE));
    let group = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.x = 8.0;
        let response = slim_slider(ui, name, slider, width);
        ui.label(RichText::new(value).font(FontId::monospace(12.0)));
        response
    });
    group.inner
}

pub(super) fn slim_slider(ui: &mut Ui, name: &str, slider: Slider, width: f32) -> Response {
    ui.spacing_mut().slider_width = width;
    ui.spacing_mut().interact_size.y = style::target(ui, 16.0);
    ui.visuals_mut().selection.bg_fill = style::ACCENT;
    let response = ui.add(slider.show_value(false).clamping(egui::SliderClamping::Edits));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// Shows the button that starts an experiment, or while it runs, one that stops it and its progress.
pub(super) fn start_or_stop(ui: &mut Ui, state: &State, experiment: Experiment, name: &str, actions: &mut Actions) {
    ui.horizontal(|ui| match state.experiments.progress(experiment) {
        Some(share) => {
            ui.button(format!("Stop {name}")).emits(actions, Action::Experiment(Experimenting::Stop(experiment)));
            // Work with no end has no share to show.
            if share > 1e-9 {
                ui.add(ProgressBar::new(share as f32).show_percentage());
            }
        }
        None => {
            primary(ui, &format!("Start {name}")).emits(actions, Action::Experiment(Experimenting::Start(experiment)))
        }
    });
}

/// Begins a chart that cannot be dragged or zoomed.
pub(super) fn still_plot<'a>(name: &str) -> egui_plot::Plot<'a> {
    let plot = egui_plot::Plot::new(name).sense(Sense::hover()).grid_color(style::CONTROL);
    plot.allow_scroll(false).allow_zoom(false).show_x(false).show_y(false)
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
    if is_from_apple() { text.replace("Ctrl", "Cmd").replace("Backspace", "Delete") } else { text.into() }
}

/// Says so if a result of this generation no longer tells of the cells on the screen.
pub(super) fn out_of_date(ui: &mut Ui, freshness: Freshness, generation: u64, actions: &mut Actions) {
    match freshness {
        Freshness::Current => {}
        Freshness::Outdated => _ = ui.colored_label(style::RARE, "The pattern has been changed since."),
        Freshness::OfAnotherGeneration => {
            ui.colored_label(style::RARE, "The pattern is in another generation now.");
            ui.button(format!("Go to generation {}", grouped(generation))).emits(actions, Action::Scrub(generation));
        }
    }
}

/// Returns the word for what a finger or a mouse does to a button.
pub(super) fn click(ui: &Ui) -> &'static str {
    if style::is_for_fingers(ui.ctx()) { "Tap" } else { "Click" }
}

/// Adds its key to the name of a button, unless there is no keyboard.
pub(super) fn with_key(ui: &Ui, name: &str, key: &str) -> String {
    if style::is_for_fingers(ui.ctx()) { name.into() } else { format!("{name} ({key})") }
}

/// A phone shows little of a panel, so it scrolls to here whenever `result` is a new one.
pub(super) fn reveal_result(ui: &Ui, name: &str, result: u64) {
    let last =
        ui.data_mut(|data| data.get_temp_mut_or_default::<Option<u64>>(Id::unique(("result", name))).replace(result));
    if last != Some(result) && is_a_phone(ui.ctx()) {
        ui.scroll_to_cursor_animation(Some(Align::TOP), egui::style::ScrollAnimation::none());
    }
}

/// Makes what is typed next replace the text of a dialog's main field.
pub(super) fn select_unless_another_has_the_focus(ui: &Ui, mut edit: egui::text_edit::TextEditOutput) {
    if ui.memory(|memory| memory.focused().is_none()) {
        edit.response.request_focus();
        edit.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&edit.galley)));
        edit.state.store(ui.ctx(), edit.response.id);
    }
}
