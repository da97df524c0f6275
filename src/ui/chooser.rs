//! The file chooser for a host that has no dialog of its own. In a browser it only asks for the name of a download.

use std::path::Path;

use egui::{Button, Context, Frame, Id, Label, Modal, ScrollArea, TextEdit, Ui, vec2};
use lifescope_window::state::{Action, Chooser, Choosing, Purpose, State, with_extension};
use lifescope_window::storage::Entry;

use super::widgets::{Emit, is_entered, note, select_unless_another_has_the_focus};
use super::{Actions, style};

const ROW_HEIGHT: f32 = 22.0;

pub(super) fn show(context: &Context, state: &State, chooser: &Chooser, name: &mut String, actions: &mut Actions) {
    let verb = match chooser.purpose {
        Purpose::Open | Purpose::OpenSearch => "Open file",
        Purpose::Save | Purpose::SaveSearch => "Save file",
        Purpose::Curve | Purpose::Picture | Purpose::Kinds(_) | Purpose::Sweep => "Export",
        Purpose::Film => "Record",
    };
    let frame = Frame::popup(&context.global_style()).inner_margin(18);
    let modal = Modal::new(Id::unique("chooser")).frame(frame).show(context, |ui| {
        ui.set_width(f32::min(560.0, context.content_rect().width() - 60.0));
        ui.heading(chooser.purpose.title());
        if let Some(path) = &chooser.replacing {
            ui.label(format!("{} exists already.", path.display()));
            ui.horizontal(|ui| {
                ui.button("Replace it").emits(actions, Action::Choose(Choosing::Replace));
                ui.button("Keep it").emits(actions, Action::Choose(Choosing::Close));
            });
            return;
        }
        let has_folders = state.host.has_folders();
        if has_folders {
            ui.horizontal(|ui| {
                ui.button("Up").emits(actions, pick(".."));
                ui.button("Home").emits(actions, pick("~"));
                ui.add(Label::new(state.folder.display().to_string()).truncate());
            });
            listing(ui, chooser, name, actions);
        }
        let entered = name_field(ui, name, if has_folders { "or a whole path" } else { "" });
        if let Some(error) = &chooser.error {
            ui.colored_label(style::ERROR, error);
        }
        ui.horizontal_wrapped(|ui| {
            if (ui.button(verb).clicked() || entered) && !name.trim().is_empty() {
                actions.push(pick(name.trim()));
            }
            ui.button("Cancel").emits(actions, Action::Choose(Choosing::Close));
            // Only ffmpeg makes an MP4, and a browser cannot run it.
            let on_offer = chooser.purpose.extensions().iter().filter(|&&extension| has_folders || extension != "mp4");
            formats(ui, &Vec::from_iter(on_offer.copied()), name);
        });
    });
    if modal.should_close() {
        actions.push(Action::Choose(Choosing::Close));
    }
}

fn pick(path: impl AsRef<Path>) -> Action {
    Action::Choose(Choosing::Pick(path.as_ref().into()))
}

/// When opening, what has been typed narrows the list.
fn listing(ui: &mut Ui, chooser: &Chooser, name: &mut String, actions: &mut Actions) {
    let filter = if chooser.purpose.opens() && !name.contains(std::path::is_separator) {
        name.to_lowercase()
    } else {
        String::new()
    };
    let matches = |entry: &&Entry| filter.is_empty() || entry.name.to_string_lossy().to_lowercase().contains(&filter);
    let entries = Vec::from_iter(chooser.entries.iter().filter(matches));
    let height = (ui.ctx().content_rect().height() - 260.0).clamp(50.0, 320.0);
    Frame::new().fill(style::BASE).corner_radius(style::RADIUS).inner_margin(6).show(ui, |ui| {
        let row_height = style::target(ui, ROW_HEIGHT);
        let spacing = ui.spacing_mut();
        spacing.item_spacing.y = 0.0;
        spacing.interact_size.y = row_height;
        spacing.button_padding.y = 0.0;
        let area = ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink(false);
        area.show_rows(ui, row_height, entries.len(), |ui, rows| {
            for entry in &entries[rows] {
                entry_row(ui, entry, chooser.purpose, name, actions);
            }
        });
    });
}

/// A click enters a folder or opens a file. When writing a file, it only fills in the name.
fn entry_row(ui: &mut Ui, entry: &Entry, purpose: Purpose, name: &mut String, actions: &mut Actions) {
    let text = entry.name.to_string_lossy();
    let label = if entry.is_folder {
        egui::RichText::new(format!("{text}/")).color(style::ACCENT)
    } else {
        text.as_ref().into()
    };
    let row = Button::selectable(false, label).right_text("").truncate();
    if !ui.add_sized(vec2(ui.available_width(), style::target(ui, ROW_HEIGHT)), row).clicked() {
        return;
    }
    if entry.is_folder || purpose.opens() {
        actions.push(pick(Path::new(".").join(&entry.name)));
    } else {
        *name = text.into();
    }
}

/// The field always has the keyboard, and comes up with its text selected. Returns whether Enter was pressed.
fn name_field(ui: &mut Ui, name: &mut String, hint: &str) -> bool {
    let row = ui.horizontal(|ui| {
        let label = ui.label("Name");
        let edit =
            TextEdit::singleline(name).hint_text(hint).desired_width(f32::INFINITY).margin(style::field_margin(ui));
        let edit = edit.show(ui);
        let response = edit.response.response.clone().labelled_by(label.id);
        let entered = is_entered(ui, &response);
        select_unless_another_has_the_focus(ui, edit);
        entered
    });
    row.inner
}

fn formats(ui: &mut Ui, extensions: &[&str], name: &mut String) {
    if extensions.len() > 1 {
        ui.add_space(8.0);
        note(ui, "Format");
        ui.spacing_mut().button_padding.x = 6.0;
        for extension in extensions {
            let renamed = with_extension(name, extension);
            if ui.add(Button::new(format!(".{extension}")).selected(renamed == *name)).clicked() {
                *name = renamed;
            }
        }
    }
}
