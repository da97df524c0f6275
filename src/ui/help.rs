//! The list of keys and gestures.

use egui::{Context, Frame, Grid, Id, Modal, RichText, ScrollArea, Ui};

use super::widgets::with_key_names;
use super::{Actions, style};
use crate::state::{Action, BIG_STEP};

const EDITING: [(&str, &str); 13] = [
    ("Click", "Toggle a cell, or stamp"),
    ("Left, right drag", "Paint, erase"),
    ("B  S  L  O", "Brush, spray, line, rectangle"),
    ("M  H", "Select, pan"),
    ("Ctrl+A", "Select everything"),
    ("Ctrl+X  C  V", "Cut, copy, paste"),
    ("Delete", "Erase the selection"),
    ("R  <  >", "Turn"),
    ("X  Y", "Mirror, flip"),
    ("Ctrl+Z  Y", "Undo, redo"),
    ("Ctrl+O  S", "Open, save"),
    ("Esc", "Cancel, let go or close"),
    ("?", "This list"),
];

pub(super) fn show(context: &Context, actions: &mut Actions) {
    let steps = format!("Step 1 generation, or {BIG_STEP}");
    let watching = [
        ("Enter", "Run or stop"),
        ("Space  Tab", &steps),
        ("Backspace", "Step backwards"),
        ("+  -", "Faster, slower"),
        ("Ctrl+R", "Reset"),
        ("Wheel  [  ]", "Zoom"),
        ("Arrows, middle drag", "Pan"),
        ("F  T", "Fit the pattern, keep it fitted"),
        ("A", "Activity view"),
        ("N", "Fly to the next active region"),
        ("C", "Neighbour counts"),
        ("G", "Population graph"),
        ("I", "Identify"),
    ];
    let frame = Frame::popup(&context.global_style()).inner_margin(20);
    let modal = Modal::new(Id::unique("help")).frame(frame).show(context, |ui| {
        ui.heading("Keys and mouse");
        let room = context.content_rect().size() - egui::vec2(60.0, 140.0);
        ScrollArea::both()
            .max_width(room.x)
            .max_height(room.y)
            .min_scrolled_width(room.x.min(700.0))
            .min_scrolled_height(room.y.min(320.0))
            .show(ui, |ui| {
                Grid::new("shortcuts").spacing([22.0, 2.0]).min_row_height(22.0).show(ui, |ui| {
                    for (left, right) in watching.into_iter().zip(EDITING) {
                        entry(ui, left);
                        entry(ui, right);
                        ui.end_row();
                    }
                });
            });
        ui.button("Close").clicked()
    });
    if modal.inner || modal.should_close() {
        actions.push(Action::ShowHelp(false));
    }
}

fn entry(ui: &mut Ui, (input, meaning): (&str, &str)) {
    ui.label(RichText::new(with_key_names(input)).monospace().color(style::ACCENT));
    ui.label(meaning);
}
