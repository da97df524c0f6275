//! The panels. Each reads the state and emits actions; none changes anything itself.
//!
//! They know nothing of winit, and reach the simulation thread only through actions.

mod archive;
mod atlas;
mod board_camera;
mod canvas;
mod chooser;
mod collisions;
mod colour_button;
mod command_search;
mod embedded_bar;
mod fingers;
mod game;
mod graph;
mod help;
mod keys;
mod messages;
mod minimap;
pub(crate) mod narration;
mod operations;
mod overlay;
mod painters;
mod panels;
mod phone;
mod placement;
mod screen_kind;
mod selection;
mod states;
mod status;
mod style;
mod surface;
mod tab_bar;
#[cfg(test)]
mod tests;
mod thumbnail;
mod toolbar;
mod widgets;
mod words;

use egui::{CentralPanel, Frame, Margin, Panel, Ui};
pub(crate) use keys::{take_events_for_next_frame, take_shortcuts};
use lifescope_window::state::{Action, Forms, State};
use lifescope_window::storage::Settings;
pub(crate) use painters::Painters;
#[cfg(target_family = "wasm")]
pub(crate) use screen_kind::ScreenKind;
use screen_kind::is_a_phone;
pub(crate) use style::{BACKGROUND, fit_fingers, install_style};

type Actions = Vec<Action>;

const SIDEBAR_WIDTH: f32 = 304.0;

pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    if state.document.viewport.scale != f64::from(ui.pixels_per_point()) {
        actions.push(Action::SetScale(ui.pixels_per_point().into()));
    }
    if let Some(game) = &state.game {
        return game::show(ui, state, game, actions);
    }
    canvas::note_what_a_tap_would_close(ui);
    // Panels edit copies of these, which go back as actions ahead of any that uses them.
    let mut forms = state.forms.clone();
    let shown_settings = state.shown_settings();
    let mut settings = shown_settings.clone();
    let first = actions.len();
    if state.host.is_embedded {
        Panel::bottom("embedded bar").frame(frame(6, 4)).show(ui, |ui| embedded_bar::show(ui, state, actions));
    } else if !state.hides_panels {
        around_the_canvas(ui, state, &mut forms, &mut settings, actions);
    }
    CentralPanel::no_frame().show(ui, |ui| match &state.atlas {
        Some(atlas) => atlas::show(ui, state, atlas, actions),
        None if state.document.finds_collisions => collisions::show(ui, state, &mut forms, actions),
        None => canvas::show(ui, state, &mut settings, actions),
    });
    if state.show_words {
        words::show(ui.ctx(), &mut forms, actions);
    }
    if state.show_command_search {
        command_search::show(ui.ctx(), state, &mut forms.command_search, actions);
    }
    if state.show_help {
        help::show(ui.ctx(), actions);
    }
    if let Some(chooser) = &state.chooser {
        chooser::show(ui.ctx(), state, chooser, &mut forms.file_name, actions);
    }
    if let Some(archive) = &state.archive {
        archive::show(ui.ctx(), archive, actions);
    }
    let mut edits = Vec::new();
    if forms != state.forms {
        edits.push(Action::EditForms(Box::new(forms)));
    }
    if settings != shown_settings {
        edits.push(Action::Adjust(settings));
    }
    actions.splice(first..first, edits);
    if is_a_phone(ui.ctx()) && actions[first..].iter().any(|action| phone::needs_the_room(action, state)) {
        actions.push(Action::ClosePanel);
    }
}

fn around_the_canvas(ui: &mut Ui, state: &State, forms: &mut Forms, settings: &mut Settings, actions: &mut Actions) {
    let is_a_phone = is_a_phone(ui.ctx());
    let has_a_sheet = is_a_phone && state.settings.show_sidebar;
    if is_a_phone {
        phone::bars(ui, state, forms, settings, actions);
    } else {
        Panel::top("toolbar").frame(frame(8, 6)).show(ui, |ui| toolbar::show(ui, state, settings, actions));
        Panel::bottom("status").frame(frame(10, 2)).show(ui, |ui| status::show(ui, state, actions));
        panels::rail(ui, state, settings);
    }
    if has_a_sheet {
        // What is left is for the cells alone.
        return phone::sheet(ui, state, forms, settings, actions);
    } else if state.settings.show_sidebar {
        sidebar(ui, |ui| panels::show(ui, state, forms, settings, actions));
    }
    if state.last_shown().is_some() {
        Panel::top("tabs").frame(frame(4, 2)).show(ui, |ui| tab_bar::show(ui, state, actions));
    }
    if states::is_needed(&state.document.setup.rule) && state.atlas.is_none() {
        Panel::top("states").frame(frame(12, 5)).show(ui, |ui| states::show(ui, state, forms, settings));
    }
    if state.settings.show_graph {
        Panel::bottom("graph").frame(frame(12, 6)).show(ui, |ui| graph::show(ui, state, settings, actions));
    }
}

fn frame(across: i8, down: i8) -> Frame {
    Frame::new().inner_margin(Margin::symmetric(across, down))
}

fn sidebar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Panel::left("sidebar").exact_size(SIDEBAR_WIDTH).resizable(false).frame(frame(10, 10)).show(ui, contents);
}

/// Returns the window's title, in which a star marks edits that have not been saved.
pub(crate) fn title(state: &State) -> String {
    let star = if state.document.status.span.has_unsaved_edits { "*" } else { "" };
    state.document.name().map_or(format!("{star}Lifescope"), |name| format!("{star}{name} - Lifescope"))
}
