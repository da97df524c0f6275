//! The sidebar, one file to a tab.

mod census;
mod colours;
mod compare;
mod explore;
mod files;
mod grid;
mod kinds;
mod measure;
mod patterns;
mod rule;
mod search;
mod sweep;

use egui::{ScrollArea, Ui};

use super::Actions;
use super::widgets::choice;
use crate::home::{Settings, Tab};
use crate::state::{Forms, State};

const ROWS: [&[(Tab, &str)]; 3] = [
    &[(Tab::Patterns, "Patterns"), (Tab::Grid, "Grid"), (Tab::Rule, "Rule"), (Tab::Colours, "Colours")],
    &[(Tab::Explore, "Explore"), (Tab::Measure, "Measure"), (Tab::Files, "Files"), (Tab::Compare, "Compare")],
    &[(Tab::Census, "Census"), (Tab::Search, "Soup search"), (Tab::Sweep, "Sweep")],
];

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut Forms, settings: &mut Settings, actions: &mut Actions) {
    let tab = settings.tab;
    for row in ROWS {
        settings.tab = choice(ui, tab, row).unwrap_or(settings.tab);
    }
    ui.separator();
    ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| match tab {
        Tab::Patterns => patterns::show(ui, state, forms, actions),
        Tab::Grid => grid::show(ui, state, forms, actions),
        Tab::Rule => rule::show(ui, state, forms, actions),
        Tab::Colours => colours::show(ui, settings),
        Tab::Explore => explore::show(ui, state, forms, actions),
        Tab::Measure => measure::show(ui, state, settings, actions),
        Tab::Files => files::show(ui, state, forms, actions),
        Tab::Compare => compare::show(ui, state, actions),
        Tab::Census => census::show(ui, state, actions),
        Tab::Search => search::show(ui, state, &mut forms.experiments, actions),
        Tab::Sweep => sweep::show(ui, state, &mut forms.experiments, actions),
    });
}
