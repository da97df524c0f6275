//! Finding one's way in space and time, and watching the rule at work.

use egui::Ui;
use lifescope_core::text::grouped;
use lifescope_simulator::measure::Fate;
use lifescope_window::state::{Action, Forms, Navigation, State};
use lifescope_window::storage::Settings;

use crate::ui::widgets::{Emit, field, field_pair, legend_entry, note, section};
use crate::ui::{Actions, style};

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut Forms, settings: &mut Settings, actions: &mut Actions) {
    section(ui, "The pattern");
    if let Some(bounds) = state.document.status.census.bounds {
        let size = format!("{} × {}", grouped(bounds.width()), grouped(bounds.height()));
        note(ui, format!("{size} cells, from ({}, {})", bounds.left, bounds.top));
    } else {
        note(ui, "No cell is alive.");
    }
    let fitted = state.document.viewport.keep_fitted;
    ui.checkbox(&mut fitted.clone(), "Keep it fitted")
        .emits(actions, Action::Navigate(Navigation::KeepFitted(!fitted)));

    section(ui, "Activity");
    ui.checkbox(&mut state.show_activity.clone(), "Dim what has settled")
        .emits(actions, Action::ShowActivity(!state.show_activity));
    ui.button("Fly to the next active region").emits(actions, Action::FindActivity);
    note(ui, "Still lifes and short oscillators count as settled. Spaceships do not.");

    section(ui, "Go to a position");
    let [x, y] = &mut forms.position;
    let entered = field_pair(ui, ("x", x), ("y", y), 116.0);
    if ui.button("Go there").clicked() || entered {
        actions.push(Action::GoToPosition);
    }

    section(ui, "Go to a generation");
    ui.horizontal(|ui| {
        let entered = field(ui, "Number", &mut forms.generation, 140.0);
        if ui.button("Go").clicked() || entered {
            actions.push(Action::GoToGeneration);
        }
    });
    note(ui, "Edits on the way there are made again. A new edit replaces what came after it.");

    section(ui, "Neighbours and population");
    ui.checkbox(&mut state.show_counts.clone(), "Show neighbour counts")
        .emits(actions, Action::ShowCounts(!state.show_counts));
    legend_entry(ui, style::colour(Fate::BIRTH_COLOUR), "Is born in the next generation");
    legend_entry(ui, style::colour(Fate::DEATH_COLOUR), "Dies in the next generation");
    if state.show_counts && state.document.pictures.view.forecast.is_none() {
        note(ui, "Zoom in to see them.");
    }
    ui.checkbox(&mut settings.show_graph, "Show the graph");
    note(ui, "While it shows, a run pauses for every sample, and so starts more slowly.");
}
