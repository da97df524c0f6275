//! The one bar of a page that is embedded in another.

use egui::{Align, Layout, Ui, vec2};
use lifescope_core::text::grouped;
use lifescope_window::state::{Action, State};
use lucide_icons::Icon;

use super::Actions;
use super::operations::{BACK, FIT, RESET, STEP, buttons};
use super::status::figure;
use super::toolbar::{run_button, speed};
use super::widgets::{Emit, icon_button};

/// A bar that is narrower than this has no room for the speed, and one narrower than the second none for the generation.
const WIDTH_FOR_SPEED: f32 = 560.0;
const WIDTH_FOR_GENERATION: f32 = 380.0;
/// One that is narrower than this has none for stepping.
const WIDTH_FOR_STEPS: f32 = 250.0;

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    // The five icons are larger for fingers.
    let width = ui.available_width() - 5.0 * (super::style::target(ui, 30.0) - 30.0);
    ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
    ui.spacing_mut().interact_size.y = super::style::target(ui, 30.0);
    ui.horizontal(|ui| {
        run_button(ui, state, actions);
        let steps: &[_] = if width >= WIDTH_FOR_STEPS { &[RESET, BACK, STEP] } else { &[RESET] };
        buttons(ui, steps, state, actions);
        if width >= WIDTH_FOR_SPEED {
            speed(ui, state, 88.0, actions);
        }
        if width >= WIDTH_FOR_GENERATION {
            figure(ui, "Gen", &grouped(state.document.status.generation), 7);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let name = "Open in Lifescope";
            icon_button(ui, Icon::ExternalLink, name, true, false)
                .on_hover_text(name)
                .emits(actions, Action::OpenWholePage);
            if ui.available_width() >= super::style::target(ui, 30.0) {
                FIT.button(ui, state, actions);
            }
        });
    });
}
