//! The list of keys and gestures.

use egui::{Context, Frame, Id, Modal, Rect, ScrollArea, Sense, Ui, vec2};
use lifescope_window::state::Action;

use super::operations::GROUPS;
use super::widgets::{paint_text, section, with_key_names};
use super::{Actions, style};

const COLUMN_WIDTH: f32 = 290.0;

const GESTURES: [(&str, &str); 7] = [
    ("Click", "Toggle a cell, or stamp"),
    ("Left, right drag", "Paint, erase"),
    ("Wheel, pinch", "Zoom"),
    ("Middle drag", "Pan"),
    ("Arrows", "Nudge what is held, or pan"),
    ("Shift+arrows", "Nudge by eight"),
    ("Ctrl+arrows", "Pan"),
];

type Rows = Vec<(String, &'static str)>;

pub(super) fn show(context: &Context, actions: &mut Actions) {
    let room = context.content_rect().size() - vec2(60.0, 140.0);
    let columns = ((room.x / COLUMN_WIDTH) as usize).clamp(1, 4);
    let frame = Frame::popup(&context.global_style()).inner_margin(20);
    let modal = Modal::new(Id::unique("help")).frame(frame).show(context, |ui| {
        ui.set_width(columns as f32 * COLUMN_WIDTH);
        ui.heading("Keys and mouse");
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            ui.columns(columns, |columns| {
                for (title, rows) in groups() {
                    let shortest = columns.iter_mut().min_by_key(|column| column.min_rect().height() as u32);
                    group(shortest.expect("there is a column"), title, &rows);
                }
            });
        });
        ui.button("Close").clicked()
    });
    if modal.inner || modal.should_close() {
        actions.push(Action::ShowHelp(false));
    }
}

fn groups() -> impl Iterator<Item = (&'static str, Rows)> {
    let gestures = ("Mouse and arrows", GESTURES.map(|(input, meaning)| (with_key_names(input), meaning)).into());
    std::iter::once(gestures).chain(GROUPS.into_iter().map(|(title, operations)| {
        let bound = operations.iter().filter(|operation| !operation.bindings.is_empty());
        (title, bound.map(|operation| (operation.key_name(), operation.name)).collect())
    }))
}

fn group(ui: &mut Ui, title: &str, rows: &Rows) {
    ui.spacing_mut().item_spacing.y = 3.0;
    section(ui, title);
    for (input, meaning) in rows {
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 17.0), Sense::hover());
        let (left, right): (Rect, Rect) = row.split_left_right_at_x(row.left() + 104.0);
        paint_text(ui, input, left, 13.0, style::ACCENT, 1);
        paint_text(ui, meaning, right, 13.0, style::TEXT, 1);
    }
}
