//! Offers the patterns of a zip file that has several.

use egui::{Atom, Button, Context, Frame, Id, Modal, ScrollArea, vec2};
use lifescope_window::simulation::ArchiveChoice;
use lifescope_window::state::Action;

use super::widgets::Emit;
use super::{Actions, style};

const ROW_HEIGHT: f32 = 26.0;

pub(super) fn show(context: &Context, archive: &ArchiveChoice, actions: &mut Actions) {
    let frame = Frame::popup(&context.global_style()).inner_margin(18);
    let modal = Modal::new(Id::unique("archive")).frame(frame).show(context, |ui| {
        ui.set_width(f32::min(460.0, context.content_rect().width() - 60.0));
        ui.heading(format!("This zip file holds {} patterns", archive.patterns.len()));
        let area = ScrollArea::vertical()
            .max_height((context.content_rect().height() - 200.0).max(style::target(ui, ROW_HEIGHT)));
        area.show_rows(ui, style::target(ui, ROW_HEIGHT), archive.patterns.len(), |ui, rows| {
            for name in &archive.patterns[rows] {
                let row = Button::selectable(false, (name, Atom::grow())).truncate();
                ui.add_sized(vec2(ui.available_width(), style::target(ui, ROW_HEIGHT)), row)
                    .emits(actions, Action::OpenEntry(Some(name.clone())));
            }
        });
        ui.button("Cancel").emits(actions, Action::OpenEntry(None));
    });
    if modal.should_close() {
        actions.push(Action::OpenEntry(None));
    }
}
