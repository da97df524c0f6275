//! The command palette, which finds any action, preset or rule by typing.

mod entries;

use egui::{Align2, Color32, Context, FontId, Frame, Id, Key, Modal, Modifiers, Rect, ScrollArea, TextEdit, Ui, vec2};
use entries::{Entry, matches};
use lifescope_core::rule::Rule;
use lifescope_window::state::{Action, CommandSearchForm, State};

use super::operations::HELP;
use super::panels::rule_fault;
use super::screen_kind::is_a_phone;
use super::widgets::{flat_button, note, paint_icon, paint_text};
use super::{Actions, style};

const ROW_HEIGHT: f32 = 32.0;
const MAX_WIDTH: f32 = 560.0;

pub(super) fn show(context: &Context, state: &State, form: &mut CommandSearchForm, actions: &mut Actions) {
    let id = Id::unique("palette");
    let screen = context.content_rect();
    let area = Modal::default_area(id)
        .anchor(Align2::CENTER_TOP, vec2(0.0, if is_a_phone(context) { 8.0 } else { 56.0 }))
        .fade_in(false);
    let frame = Frame::popup(&context.global_style()).inner_margin(8);
    let modal = Modal::new(id).area(area).frame(frame).show(context, |ui| {
        ui.set_width(MAX_WIDTH.min(screen.width() - 40.0));
        // These are taken before the text field would use them.
        let [ups, downs, enters] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let has_typed = query_field(ui, &mut form.query);
        // Any word could be the name of a rule file, so only one with a digit is offered as that.
        let has_a_digit = form.query.contains(|letter: char| letter.is_ascii_digit());
        let is_a_rule = rule_fault(ui, &form.query).is_none() && (has_a_digit || is_built_in(ui, &form.query));
        let mut found = matches(state, &form.query, is_a_rule);
        if style::is_for_fingers(context) {
            found.retain(|entry| entry.name != HELP.name);
            found.iter_mut().for_each(|entry| entry.detail.clear());
        }
        if found.is_empty() {
            note(ui, "Nothing matches.");
            return None;
        }
        form.row = (if has_typed { 0 } else { form.row } + downs).saturating_sub(ups).min(found.len() - 1);
        let height =
            (screen.height() - 180.0).clamp(style::target(ui, ROW_HEIGHT), 10.5 * style::target(ui, ROW_HEIGHT));
        let clicked = list(ui, &found, form.row, has_typed || ups + downs > 0, height);
        clicked.or((enters > 0).then_some(form.row)).map(|row| found.swap_remove(row).actions)
    });
    if modal.inner.is_some() || modal.should_close() {
        actions.push(Action::ShowCommandSearch(false));
        // The keyboard goes back to the canvas at once.
        context.memory_mut(|memory| memory.stop_text_input());
    }
    actions.extend(modal.inner.into_iter().flatten());
}

/// Tells whether `name` is a rule that is not among those listed by name.
fn is_built_in(ui: &Ui, name: &str) -> bool {
    // Some rules take too long to compile for that to be done in each frame.
    let check = || name.parse::<Rule>().is_ok_and(|rule| rule.named().is_none());
    ui.data_mut(|data| *data.get_temp_mut_or_insert_with(Id::unique(("is a rule", name)), check))
}

/// Returns whether the text has changed.
fn query_field(ui: &mut Ui, query: &mut String) -> bool {
    let id = Id::unique("palette query");
    // It takes the keyboard before it is laid out, so that it misses nothing that is typed.
    ui.memory_mut(|memory| memory.request_focus(id));
    let field = TextEdit::singleline(query)
        .id(id)
        .hint_text("Type an action, a preset or a rule")
        .font(FontId::proportional(16.0));
    ui.add(field.desired_width(f32::INFINITY).margin(vec2(10.0, 8.0))).changed()
}

/// Returns the row that was clicked.
fn list(ui: &mut Ui, entries: &[Entry], current: usize, reveals_current: bool, height: f32) -> Option<usize> {
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).animated(false).show(ui, |ui| {
        for (row, entry) in entries.iter().enumerate() {
            let size = vec2(ui.available_width(), style::target(ui, ROW_HEIGHT));
            let response = flat_button(ui, &entry.name, size, true, row == current, |ui, rect, ink| {
                paint_entry(ui, rect, entry, ink)
            });
            if row == current && reveals_current {
                response.scroll_to_me(None);
            }
            if response.clicked() {
                clicked = Some(row);
            }
        }
    });
    clicked
}

fn paint_entry(ui: &Ui, rect: Rect, entry: &Entry, ink: Color32) {
    let painter = ui.painter();
    paint_icon(ui, entry.icon, rect.left_center() + vec2(18.0, 0.0), 16.0, ink);
    let name = painter.text(
        rect.left_center() + vec2(38.0, 0.0),
        Align2::LEFT_CENTER,
        &entry.name,
        FontId::proportional(14.0),
        ink,
    );
    let key = painter.text(
        rect.right_center() - vec2(12.0, 0.0),
        Align2::RIGHT_CENTER,
        if style::is_for_fingers(ui.ctx()) { "" } else { &entry.key },
        FontId::monospace(12.0),
        style::ACCENT,
    );
    let between = Rect::from_x_y_ranges(name.right() + 12.0..=key.left() - 12.0, name.top() + 2.0..=name.bottom());
    if between.width() > 40.0 {
        paint_text(ui, &entry.detail, between, 12.0, style::MUTED, 1);
    }
}
