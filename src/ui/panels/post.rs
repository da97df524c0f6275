//! What the pattern says of itself, its labels, and the ways to give it to others.

use egui::{Align, Layout, ScrollArea, TextEdit, Ui, vec2};
use lifescope_core::grid::Rect;
use lifescope_simulator::script::Script;
use lifescope_window::state::{Action, Forms, Navigation, Posting, State};
use lifescope_window::storage::Settings;
use lucide_icons::Icon;

use crate::ui::operations::{
    COPY_EMBED_CODE, COPY_LINK, COPY_POST, HISTORY, OPEN_CLIPBOARD, PLAY_SCRIPT, text_buttons,
};
use crate::ui::widgets::{Emit, field, icon_button, note, primary, section};
use crate::ui::{Actions, style};

/// Longer comments would take too long to lay out in every frame.
const MAX_EDITED_BYTES: usize = 100_000;
const MAX_LISTED_LABELS: usize = 100;

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut Forms, settings: &mut Settings, actions: &mut Actions) {
    section(ui, "Give it to others");
    ui.horizontal_wrapped(|ui| {
        COPY_POST.attach_to(primary(ui, COPY_POST.name), state, actions);
        text_buttons(ui, &[COPY_LINK, COPY_EMBED_CODE, OPEN_CLIPBOARD], state, actions);
    });
    if state.host.page_address.is_none() {
        ui.horizontal(|ui| field(ui, "Links lead to", &mut settings.page_address, f32::INFINITY));
    }

    section(ui, "What it says of itself");
    ui.horizontal(|ui| field(ui, "Name", &mut forms.notes.name, f32::INFINITY));
    ui.horizontal(|ui| field(ui, "Author", &mut forms.notes.author, f32::INFINITY));
    comments(ui, &mut forms.notes.comments);
    if state.document.playback.script.is_some() {
        text_buttons(ui, &[PLAY_SCRIPT], state, actions);
    }
    ui.horizontal(|ui| {
        let entered = field(ui, "Generation", &mut forms.new_generation, 96.0);
        if ui.button("Set").on_hover_text("Gives the present generation this number").clicked() || entered {
            actions.push(Action::Post(Posting::SetGeneration));
        }
    });
    text_buttons(ui, &[HISTORY], state, actions);

    section(ui, "Labels");
    ui.button("Add a label…").emits(actions, Action::ShowWords(true));
    if let Some(script) = &state.document.playback.script {
        labels(ui, script, actions);
    }
}

fn comments(ui: &mut Ui, text: &mut String) {
    let label = ui.label("Comments");
    if text.len() > MAX_EDITED_BYTES {
        return note(ui, "They are too long to edit here, and are kept as they are.");
    }
    ScrollArea::vertical().id_salt("comments").max_height(170.0).show(ui, |ui| {
        let edit =
            TextEdit::multiline(text).desired_rows(4).desired_width(f32::INFINITY).margin(style::field_margin(ui));
        ui.add(edit.hint_text("They may hold a [[ script ]] for LifeViewer.")).labelled_by(label.id);
    });
}

fn labels(ui: &mut Ui, script: &Script, actions: &mut Actions) {
    for (index, label) in script.labels.iter().enumerate().take(MAX_LISTED_LABELS) {
        let text = label.text.replace('\n', " ");
        let cell = script.cell_of(label);
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                icon_button(ui, Icon::X, &format!("Remove {text}"), true, false)
                    .emits(actions, Action::Post(Posting::RemoveLabel(index)));
                let row = egui::Button::new(&text).right_text("").truncate();
                let flight = Action::Navigate(Navigation::FlyTo(Rect::spanning(cell, cell)));
                ui.add_sized(vec2(ui.available_width(), style::target(ui, 26.0)), row)
                    .on_hover_text("Fly there")
                    .emits(actions, flight);
            });
        });
    }
}
