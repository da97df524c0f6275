//! Finding one's way in space and time.

use egui::Ui;

use crate::numbers::grouped;
use crate::state::{Action, Forms, Navigation, State};
use crate::ui::Actions;
use crate::ui::widgets::{Emit, field, note, section};

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut Forms, actions: &mut Actions) {
    section(ui, "The pattern");
    note(
        ui,
        state.status.census.bounds.map_or("No cell is alive.".into(), |bounds| {
            format!(
                "{} × {} cells, from ({}, {})",
                grouped(bounds.width()),
                grouped(bounds.height()),
                bounds.left,
                bounds.top
            )
        }),
    );
    let fitted = state.viewport.keep_fitted;
    ui.checkbox(&mut fitted.clone(), "Keep it fitted (T)")
        .emits(actions, Action::Navigate(Navigation::KeepFitted(!fitted)));

    section(ui, "Activity");
    ui.checkbox(&mut state.show_activity.clone(), "Dim what has settled (A)")
        .emits(actions, Action::ShowActivity(!state.show_activity));
    ui.button("Fly to the next active region (N)").emits(actions, Action::FindActivity);
    note(ui, "Still lifes and short oscillators count as settled. Spaceships do not.");

    section(ui, "Go to a position");
    let [x, y] = &mut forms.position;
    let entered = ui.horizontal(|ui| field(ui, "x", x, 116.0) | field(ui, "y", y, 116.0)).inner;
    if ui.button("Go there").clicked() || entered {
        actions.push(Action::GoToPosition);
    }

    section(ui, "Go to a generation");
    ui.horizontal(|ui| {
        if field(ui, "Number", &mut forms.generation, 140.0) | ui.button("Go").clicked() {
            actions.push(Action::GoToGeneration);
        }
    });
    note(ui, "Edits on the way there are made again. A new edit replaces what came after it.");
}
