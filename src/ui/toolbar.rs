//! Files, undo, the drawing tools and the game, above the canvas.

use egui::{Button, Slider, Ui};

use super::Actions;
use super::widgets::{Emit, labelled_slider, with_key_names};
use crate::grid::Brush;
use crate::home::{Settings, Tool};
use crate::state::{Action, Choosing, Editing, Playing, Purpose, State};

/// Each tool is listed with its name, the key that picks it, and what it does.
pub(super) const TOOLS: [(Tool, &str, &str, &str); 6] = [
    (Tool::Brush, "Brush", "B", "Click to toggle, drag to paint, and right-drag to erase"),
    (Tool::Spray, "Spray", "S", "Scatters cells, or with the right button gaps"),
    (Tool::Line, "Line", "L", "Drag from end to end; the right button erases"),
    (Tool::Rectangle, "Rectangle", "O", "Drag from corner to corner; the right button erases"),
    (Tool::Select, "Select", "M", "Drag to select, and drag the selection to move it"),
    (Tool::Pan, "Pan", "H", "Drag the view, as the middle button always does"),
];

pub(super) fn show(ui: &mut Ui, state: &State, settings: &mut Settings, actions: &mut Actions) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 8.0;
        commands(ui, state, actions);
        ui.add_space(10.0);
        tools(ui, state, settings, actions);
        ui.button("Play Tron")
            .on_hover_text("Light cycles on the grid. The pattern is left as it is.")
            .emits(actions, Action::Play(Playing::Begin { seed: fastrand::u64(..) }));
    });
}

fn commands(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let span = state.status.span;
    ui.button("Open")
        .on_hover_text(with_key_names("Ctrl+O"))
        .emits(actions, Action::Choose(Choosing::Begin(Purpose::Open)));
    ui.button("Save").on_hover_text(with_key_names("Ctrl+S")).emits(actions, Action::Save);
    ui.add_space(10.0);
    ui.add_enabled(span.can_undo, Button::new("Undo"))
        .on_hover_text(with_key_names("Ctrl+Z"))
        .emits(actions, Action::Undo);
    ui.add_enabled(span.can_redo, Button::new("Redo"))
        .on_hover_text(with_key_names("Ctrl+Y"))
        .emits(actions, Action::Redo);
    ui.button("Copy")
        .on_hover_text(with_key_names("The selection, or else everything, as RLE (Ctrl+C)"))
        .emits(actions, Action::Edit(Editing::Copy));
    ui.button("Paste").on_hover_text(with_key_names("Ctrl+V")).emits(actions, Action::Edit(Editing::ReadClipboard));
}

fn tools(ui: &mut Ui, state: &State, settings: &mut Settings, actions: &mut Actions) {
    for (tool, name, key, help) in TOOLS {
        ui.add(Button::new(name).selected(tool == settings.tool && state.painting.ghost.is_none()))
            .on_hover_text(format!("{help} ({key})"))
            .emits(actions, Action::SetTool(tool));
    }
    let size = state.brush().diameter().to_string();
    let slider = Slider::new(&mut settings.brush, 1..=Brush::MAX_DIAMETER as u16).logarithmic(true);
    labelled_slider(ui, "Size", slider.clamping(egui::SliderClamping::Edits), &size, 18.0);
}
