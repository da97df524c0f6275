//! Neighbour counts, the population graph, and telling what a pattern does.

use egui::Ui;
use lifescope_simulator::measure::Fate;
use lifescope_window::state::{Action, State};
use lifescope_window::storage::Settings;

use crate::ui::widgets::{Emit, legend_entry, note, primary, section};
use crate::ui::{Actions, style};

pub(super) fn show(ui: &mut Ui, state: &State, settings: &mut Settings, actions: &mut Actions) {
    section(ui, "Neighbours");
    ui.checkbox(&mut state.show_counts.clone(), "Show neighbour counts (C)")
        .emits(actions, Action::ShowCounts(!state.show_counts));
    legend_entry(ui, style::colour(Fate::BIRTH_COLOUR), "Is born in the next generation");
    legend_entry(ui, style::colour(Fate::DEATH_COLOUR), "Dies in the next generation");
    if state.show_counts && state.document.pictures.view.forecast.is_none() {
        note(ui, "Zoom in to see them.");
    }

    section(ui, "Population");
    ui.checkbox(&mut settings.show_graph, "Show the graph (G)");
    note(ui, "While it shows, a run pauses for every sample, and so starts more slowly.");

    section(ui, "What does it do?");
    let subject = if state.document.painting.selection.is_some() { "selection" } else { "pattern" };
    primary(ui, &format!("Identify the {subject} (I)")).emits(actions, Action::Identify);
    note(ui, "Follows a copy, and tells whether it dies, settles, oscillates, flies or is a gun, a puffer or a rake.");
    ui.button("Run until it settles").emits(actions, Action::Settle);
    note(ui, "Stops at the generation from which it repeats, and graphs the way there.");
}
