//! What the pattern does if it is left alone, with the figures of one period.

use egui::{Grid, Label, RichText, Ui};
use lifescope_core::text::{counted, grouped};
use lifescope_simulator::measure::{Cycle, Identification};
use lifescope_window::state::{Action, Freshness, IDENTIFY_LIMITS, State};

use crate::ui::overlay::period_colour;
use crate::ui::widgets::{Emit, legend_entry, note, out_of_date, primary, reveal_result, section};
use crate::ui::{Actions, style};

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    section(ui, "What does it do?");
    let subject = if state.document.painting.selection.is_some() { "selection" } else { "pattern" };
    ui.horizontal_wrapped(|ui| {
        primary(ui, &format!("Identify the {subject}")).emits(actions, Action::Identify(IDENTIFY_LIMITS[0]));
        let settle = ui.button("Run until it settles");
        settle
            .on_hover_text("Stops where it begins to repeat, and graphs the way there")
            .emits(actions, Action::Settle);
    });
    let Some((identified, freshness)) = state.document.identified() else {
        return note(
            ui,
            "Follows a copy, and tells whether it dies, settles, oscillates, flies or is a gun, a puffer or a rake.",
        );
    };
    let found = &identified.found;
    reveal_result(ui, "identified", std::ptr::from_ref(identified).addr() as u64);
    let subject = if identified.is_of_selection { "The selection" } else { "The pattern" };
    section(ui, &format!("{subject} of generation {}", grouped(identified.moment.generation)));
    out_of_date(ui, freshness, identified.moment.generation, actions);
    ui.scope(|ui| {
        if freshness != Freshness::Current {
            ui.multiply_opacity(0.55);
        }
        ui.label(found.sentence());
        figures(ui, found);
    });
    if found.verdict.is_none() && found.reached - identified.moment.generation < IDENTIFY_LIMITS[1] {
        let further = format!("Look {} generations ahead", grouped(IDENTIFY_LIMITS[1]));
        ui.button(further).emits(actions, Action::Identify(IDENTIFY_LIMITS[1]));
    }
    ui.button("Copy the figures").emits(actions, Action::CopyText(found.to_string()));
    if let Some(cycle) = found.cycle.as_ref().filter(|cycle| cycle.volatility().is_some()) {
        legend(ui, cycle);
    }
}

/// The periods of the cells have their legend.
fn figures(ui: &mut Ui, found: &Identification) {
    /// A code can have thousands of letters, which are all copied.
    const MOST_LETTERS: usize = 120;
    ui.spacing_mut().interact_size.y = 18.0;
    let width = ui.available_width();
    Grid::new("figures").num_columns(2).max_col_width(width - 90.0).spacing([10.0, 4.0]).show(ui, |ui| {
        for (label, mut value) in found.lines().into_iter().filter(|&(label, _)| label != "cells") {
            if let Some((end, _)) = value.char_indices().nth(MOST_LETTERS) {
                value.replace_range(end.., "…");
            }
            note(ui, label);
            ui.add(Label::new(RichText::new(value).size(13.0).color(style::TEXT)).wrap());
            ui.end_row();
        }
    });
}

fn legend(ui: &mut Ui, cycle: &Cycle) {
    section(ui, "The period of each cell");
    for (rank, cells) in cycle.cell_periods.iter().rev().enumerate() {
        let meaning = format!("Period {}: {}", grouped(cells.period), counted(cells.count, "cell"));
        legend_entry(ui, period_colour(cells.period, rank), &meaning);
    }
}
