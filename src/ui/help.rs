//! The list of keys and gestures.

use egui::{Context, Frame, Grid, Id, Modal, RichText};

use super::{Actions, keys, style};
use crate::state::Action;

const GESTURES: [(&str, &str); 5] = [
    ("Click", "Toggle a cell"),
    ("Left drag", "Paint"),
    ("Right drag", "Erase"),
    ("Middle drag", "Pan"),
    ("Wheel, pinch", "Zoom at the pointer"),
];

pub(super) fn show(context: &Context, actions: &mut Actions) {
    let frame = Frame::popup(&context.global_style()).inner_margin(20);
    let modal = Modal::new(Id::unique("help")).frame(frame).show(context, |ui| {
        ui.heading("Keys and mouse");
        Grid::new("shortcuts").spacing([28.0, 2.0]).min_row_height(22.0).show(ui, |ui| {
            for (input, meaning) in
                keys::shortcuts().into_iter().chain(GESTURES.map(|(input, meaning)| (input, meaning.into())))
            {
                ui.label(RichText::new(input).monospace().color(style::ACCENT));
                ui.label(meaning);
                ui.end_row();
            }
        });
        ui.button("Close").clicked()
    });
    if modal.inner || modal.should_close() {
        actions.push(Action::ShowHelp(false));
    }
}
