//! The sidebar, one file to a tab.

mod compare;
mod explore;
mod grid;
mod look;
mod patterns;
mod rule;

use egui::{ScrollArea, Ui};

use super::Actions;
use super::widgets::choice;
use crate::state::{Action, State, Tab};

const ROWS: [[(Tab, &str); 3]; 2] = [
    [(Tab::Patterns, "Patterns"), (Tab::Grid, "Grid"), (Tab::Rule, "Rule")],
    [(Tab::Look, "Colours"), (Tab::Explore, "Explore"), (Tab::Compare, "Compare")],
];

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    for row in &ROWS {
        actions.extend(choice(ui, state.tab, row).map(Action::ShowTab));
    }
    ui.separator();
    // Tabs edit a copy of the forms, which goes back as one action ahead of any that uses it.
    let (mut forms, first) = (state.forms.clone(), actions.len());
    ScrollArea::vertical().id_salt(state.tab as u8).auto_shrink(false).show(ui, |ui| match state.tab {
        Tab::Patterns => patterns::show(ui, state, actions),
        Tab::Grid => grid::show(ui, state, &mut forms, actions),
        Tab::Rule => rule::show(ui, state, &mut forms, actions),
        Tab::Look => look::show(ui, state, actions),
        Tab::Explore => explore::show(ui, state, &mut forms, actions),
        Tab::Compare => compare::show(ui, state, actions),
    });
    if forms != state.forms {
        actions.insert(first, Action::EditForms(forms));
    }
}
