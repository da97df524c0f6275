//! The objects on the canvas, kind by kind.

use egui::Ui;
use lifescope_core::grid::Rect;
use lifescope_core::text::{counted, grouped};
use lifescope_window::state::{Action, Counting, Freshness, KindList, KindRow, Navigation, State};

use super::kinds;
use crate::ui::widgets::{Emit, click, note, out_of_date, primary, section};
use crate::ui::{Actions, style};

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    section(ui, "What is there?");
    ui.horizontal(|ui| {
        primary(ui, "Take census").emits(actions, Action::Count(Counting::TakeCensus));
        ui.button("Settle, then count").emits(actions, Action::Count(Counting::SettleFirst));
    });
    let Some((census, freshness)) = state.document.census() else {
        let pointing = if style::is_for_fingers(ui.ctx()) { "" } else { " Point at an object to see its name." };
        return note(ui, format!("Separates the cells into objects, and counts each kind.{pointing}"));
    };
    let total: u64 = census.kinds.iter().map(|kind| kind.count).sum();
    let generation = grouped(census.moment.generation);
    out_of_date(ui, freshness, census.moment.generation, actions);
    if freshness != Freshness::Current {
        ui.multiply_opacity(0.55);
    }
    note(
        ui,
        format!(
            "Generation {generation} has {}. {} a kind to fly to one, and again for the next.",
            counted(total, "object"),
            click(ui)
        ),
    );
    for remark in &census.remarks {
        note(ui, remark);
    }
    if let Some(cell) = census.first_unsettled {
        ui.button("Show the unsettled").emits(actions, Action::Navigate(Navigation::FlyTo(Rect::spanning(cell, cell))));
    }
    let remark_on = |row: &KindRow| {
        let visit = state.document.objects.visit.as_ref().filter(|visit| visit.apgcode == row.apgcode)?;
        let places = census.kinds.iter().find(|kind| kind.apgcode == row.apgcode)?.places.len();
        let which = if (places as u64) < row.count { "the first " } else { "" };
        Some(format!("{} of {which}{}", grouped(visit.index + 1), grouped(places)))
    };
    if let Some(row) = kinds::show(ui, state, KindList::Census, &remark_on, actions) {
        actions.push(Action::Count(Counting::Visit(row.apgcode)));
    }
}
