//! The panels. Each reads the state and emits actions; none changes anything itself.
//!
//! May import `state`, `render` and the layers below them. Knows nothing of winit or the simulation thread.

mod canvas;
mod help;
mod keys;
mod minimap;
mod painters;
mod status;
mod style;
mod tabs;
#[cfg(test)]
mod tests;
mod transport;
mod widgets;

use egui::{CentralPanel, Frame, Margin, Panel, Ui};
pub(crate) use keys::take_shortcuts;
pub(crate) use painters::Painters;
pub(crate) use style::install_style;

use crate::state::{Action, State};

type Actions = Vec<Action>;

const SIDEBAR_WIDTH: f32 = 312.0;

pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let frame = |fill, x, y| Frame::new().fill(fill).inner_margin(Margin::symmetric(x, y));
    Panel::bottom("status").frame(frame(style::BASE, 12, 4)).show(ui, |ui| status::show(ui, state));
    let sidebar = Panel::left("sidebar").resizable(false).exact_size(SIDEBAR_WIDTH);
    sidebar.frame(frame(style::PANEL, 14, 12)).show(ui, |ui| tabs::show(ui, state, actions));
    Panel::bottom("transport").frame(frame(style::PANEL, 12, 8)).show(ui, |ui| transport::show(ui, state, actions));
    CentralPanel::no_frame().show(ui, |ui| canvas::show(ui, state, actions));
    if state.show_help {
        help::show(ui.ctx(), actions);
    }
}

pub(crate) fn title(state: &State) -> String {
    let name = state.setup.about.name.as_ref().map(|name| name.chars().take(80).collect::<String>());
    name.map_or("Lifescope".into(), |name| format!("{name} - Lifescope"))
}
