//! Asks for words, which become cells to stamp or a label on the plane.

use egui::{Context, Frame, Id, Modal, TextEdit};
use lifescope_window::state::{Action, Editing, Forms, Posting};

use super::widgets::{Emit, field, note, primary, select_unless_another_has_the_focus};
use super::{Actions, style};

pub(super) fn show(context: &Context, forms: &mut Forms, actions: &mut Actions) {
    let frame = Frame::popup(&context.global_style()).inner_margin(14);
    let modal = Modal::new(Id::unique("words")).frame(frame).show(context, |ui| {
        ui.set_width(f32::min(380.0, context.content_rect().width() - 50.0));
        let label = ui.heading("Words");
        let edit = TextEdit::multiline(&mut forms.words)
            .desired_rows(2)
            .desired_width(f32::INFINITY)
            .margin(style::field_margin(ui))
            .show(ui);
        edit.response.response.clone().labelled_by(label.id);
        select_unless_another_has_the_focus(ui, edit);
        ui.horizontal(|ui| field(ui, "Cells high", &mut forms.word_height, 48.0));
        note(ui, "Cells live and die like any others. A label only shows, and is kept in the comments.");
        ui.horizontal_wrapped(|ui| {
            primary(ui, "Stamp as cells").emits(actions, Action::Edit(Editing::PickUpWords));
            ui.button("Put as a label").emits(actions, Action::Post(Posting::HoldLabel));
            ui.button("Cancel").emits(actions, Action::ShowWords(false));
        });
    });
    if modal.should_close() {
        actions.push(Action::ShowWords(false));
    }
}
