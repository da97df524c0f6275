//! Browses folders of patterns, with a thumbnail and the comments of each file.

use std::path::Path;

use egui::{Color32, Label, Rect, RichText, ScrollArea, Ui, vec2};
use lifescope_simulator::source::SourceKind;
use lifescope_window::state::{Action, Browser, Browsing, Editing, State};
use lifescope_window::storage::{Entry, FileSummary, Listing};
use lucide_icons::Icon;

use crate::ui::thumbnail::paint_picture;
use crate::ui::widgets::{Emit, flat_button, icon_button, note, paint_icon, paint_text, tooltip};
use crate::ui::{Actions, style};

const FOLDER_HEIGHT: f32 = 30.0;
const FILE_HEIGHT: f32 = 66.0;
/// A tooltip shows at most this many lines of a file's comments. All of them show once it is open.
const MAX_TOOLTIP_LINES: usize = 14;

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let Some(browser) = &state.browser else { return actions.push(Action::Browse(Browsing::Enter(None))) };
    let listing = &browser.listing;
    places(ui, listing, &state.folder, actions);
    if listing.entries.is_empty() {
        note(ui, "There are no patterns here.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let (folders, files) = listing.entries.split_at(listing.entries.partition_point(|entry| entry.is_folder));
    ScrollArea::vertical().id_salt(&listing.folder).auto_shrink(false).show(ui, |ui| {
        visible_rows(ui, folders, FOLDER_HEIGHT, |ui, entry| folder_row(ui, listing, entry, actions));
        visible_rows(ui, files, FILE_HEIGHT, |ui, entry| file_row(ui, state, browser, entry, actions));
    });
}

fn enter(folder: &Path) -> Action {
    Action::Browse(Browsing::Enter(Some(folder.into())))
}

/// `last_used` is the folder of the last file that was opened or saved.
fn places(ui: &mut Ui, listing: &Listing, last_used: &Path, actions: &mut Actions) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let last_used = Path::new(".").join(last_used);
        let places = [
            (Icon::ArrowUp, "Up", listing.folder.parent()),
            (Icon::Library, "Golly's collection", listing.gollys_patterns.as_deref()),
            (Icon::House, "The folder last used", Some(last_used.as_path())),
        ];
        for (icon, name, folder) in places {
            let button = icon_button(ui, icon, name, folder.is_some(), false).on_hover_text(name);
            button.emits(actions, enter(folder.unwrap_or(&listing.folder)));
        }
        ui.add_space(4.0);
        let name = listing.folder.file_name().unwrap_or(listing.folder.as_os_str()).to_string_lossy();
        ui.add(Label::new(RichText::new(name).size(15.0)).truncate())
            .on_hover_text(listing.folder.display().to_string());
    });
}

/// Leaves room for the rows that are out of view, so that a huge folder costs no more than a small one.
fn visible_rows(ui: &mut Ui, entries: &[Entry], height: f32, mut row: impl FnMut(&mut Ui, &Entry)) {
    let top = ui.cursor().top();
    let index_at = |y: f32| (((y - top) / height) as usize).min(entries.len());
    let visible = index_at(ui.clip_rect().top())..index_at(ui.clip_rect().bottom() + height);
    ui.add_space(visible.start as f32 * height);
    for entry in &entries[visible.clone()] {
        ui.push_id(&entry.name, |ui| row(ui, entry));
    }
    ui.add_space((entries.len() - visible.end) as f32 * height);
}

fn folder_row(ui: &mut Ui, listing: &Listing, entry: &Entry, actions: &mut Actions) {
    let name = entry.name.to_string_lossy();
    let face = |ui: &Ui, rect: Rect, ink: Color32| {
        paint_icon(ui, Icon::Folder, rect.left_center() + vec2(15.0, 0.0), 16.0, style::ACCENT);
        paint_text(ui, &name, rect.shrink2(vec2(0.0, 7.0)).with_min_x(rect.left() + 32.0), 14.0, ink, 1);
    };
    flat_button(ui, &name, vec2(ui.available_width(), FOLDER_HEIGHT), true, false, face)
        .emits(actions, enter(&listing.folder.join(&entry.name)));
}

fn file_row(ui: &mut Ui, state: &State, browser: &Browser, entry: &Entry, actions: &mut Actions) {
    let name = entry.name.to_string_lossy();
    let path = browser.listing.folder.join(&entry.name);
    let summary = browser.summaries.get(&path);
    if summary.is_none() && !browser.is_waiting {
        actions.push(Action::Browse(Browsing::SumUp(path.clone())));
    }
    let lines = summary.map_or(&[][..], |summary| &summary.lines[..summary.lines.len().min(MAX_TOOLTIP_LINES)]);
    let face = |ui: &Ui, rect: Rect, ink: Color32| {
        let (picture, words) = rect.shrink(4.0).split_left_right_at_x(rect.left() + FILE_HEIGHT);
        thumbnail(ui, picture, summary, state);
        let words = words.with_min_x(words.left() + 8.0);
        paint_text(ui, &name, words, 13.5, ink, 1);
        paint_text(ui, &lines.join(" "), words.with_min_y(words.top() + 18.0), 11.5, style::MUTED, 3);
    };
    let is_open = state.document.setup.opened_file.as_ref() == Some(&path);
    let response = flat_button(ui, &name, vec2(ui.available_width(), FILE_HEIGHT), true, is_open, face);
    let action =
        if state.forms.stamping { Action::Edit(Editing::PickUp(SourceKind::File(path))) } else { Action::Open(path) };
    response.on_hover_ui(|ui| tooltip(ui, &name, "", &lines.join("\n"))).emits(actions, action);
}

fn thumbnail(ui: &Ui, rect: Rect, summary: Option<&FileSummary>, state: &State) {
    let palette = state.palette();
    ui.painter().rect_filled(rect, style::RADIUS, style::colour(palette.dead));
    match summary.map(|summary| &summary.thumbnail) {
        Some(Some(picture)) => paint_picture(ui, picture, rect.shrink(4.0), style::colour(palette.live)),
        Some(None) => paint_icon(ui, Icon::File, rect.center(), 20.0, style::DISABLED),
        None => {}
    }
}
