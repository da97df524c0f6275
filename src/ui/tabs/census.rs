//! The objects on the canvas, kind by kind.

use egui::Ui;
use lifescope_core::grid::Rect;
use lifescope_core::text::grouped;
use lifescope_simulator::census::KindCount;
use lifescope_window::state::{Action, Counting, Navigation, State};

use super::kinds::{self, Kind};
use crate::ui::Actions;
use crate::ui::widgets::{Emit, note, primary, section};

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    section(ui, "What is there?");
    ui.horizontal(|ui| {
        primary(ui, "Take census").emits(actions, Action::Count(Counting::TakeCensus));
        ui.button("Settle, then count").emits(actions, Action::Count(Counting::SettleFirst));
    });
    let Some(census) = &state.document.objects.census else {
        return note(ui, "Separates the cells into objects, and counts each kind. Point at an object to see its name.");
    };
    let total: u64 = census.kinds.iter().map(|kind| kind.count).sum();
    let generation = grouped(census.generation);
    note(
        ui,
        format!(
            "Generation {generation} has {} objects. Click a kind to fly to one, and again for the next.",
            grouped(total)
        ),
    );
    for remark in &census.remarks {
        note(ui, remark);
    }
    if let Some(cell) = census.first_unsettled {
        ui.button("Show the unsettled").emits(actions, Action::Navigate(Navigation::FlyTo(Rect::spanning(cell, cell))));
    }
    let remark_on = |kind: &KindCount| {
        let visit = state.document.objects.visit.as_ref().filter(|visit| visit.apgcode == kind.apgcode)?;
        let which = if (kind.places.len() as u64) < kind.count { "the first " } else { "" };
        Some(format!("{} of {which}{}", grouped(visit.index + 1), grouped(kind.places.len())))
    };
    let list = Vec::from_iter(census.kinds.iter().map(|kind| Kind {
        apgcode: &kind.apgcode,
        count: kind.count,
        remark: remark_on(kind),
    }));
    if let Some(index) = kinds::show(ui, state, &list, &census.rule, actions) {
        actions.push(Action::Count(Counting::Visit(list[index].apgcode.into())));
    }
}
