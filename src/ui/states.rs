//! Under a rule with many states or its own colours, a row above the canvas chooses the state to paint, and its colour.

use egui::{Align2, Color32, FontId, Rect, ScrollArea, Ui, Vec2};
use lifescope_core::colour::Colour;
use lifescope_core::rule::Rule;
use lifescope_window::state::{Forms, State};
use lifescope_window::storage::{Settings, StateColour};

use super::screen_kind::is_a_phone;
use super::widgets::{paint_text, tile};
use super::{colour_button, style};

const SWATCH_SIDE: f32 = 26.0;
/// The name of a state takes this much room, so that the canvas stays where it is.
const NAME_WIDTH: f32 = 200.0;
const MOST_ROWS: f32 = 3.5;

pub(super) fn is_needed(rule: &Rule) -> bool {
    rule.states() > 2 || rule.as_table().is_some()
}

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut Forms, settings: &mut Settings) {
    let rule = &state.document.setup.rule;
    let appearance = state.appearance();
    let painted = forms.painted_state;
    let side = style::target(ui, SWATCH_SIDE);
    let mut row = |ui: &mut Ui| {
        for number in (0..rule.states()).map(|number| number as u8) {
            let name = name_of(rule, number);
            let face = |ui: &Ui, rect: Rect| swatch(ui, rect, number, appearance.colour_of(rule, number));
            if tile(ui, &name, Vec2::splat(side), number == painted, face).on_hover_text(&name).clicked() {
                forms.painted_state = number;
            }
        }
        ui.add_space(8.0);
        colour_editor(ui, rule, painted, appearance.colour_of(rule, painted), &mut settings.state_colours);
        let (room, _) = ui.allocate_exact_size(egui::vec2(NAME_WIDTH, SWATCH_SIDE), egui::Sense::hover());
        paint_text(ui, &name_of(rule, painted), room.shrink(5.0), 14.0, style::TEXT, 1);
    };
    ui.spacing_mut().item_spacing = Vec2::splat(3.0);
    // A rule may have 256 states, which must not take the canvas.
    if is_a_phone(ui.ctx()) {
        ScrollArea::horizontal().show(ui, |ui| ui.horizontal(&mut row));
    } else {
        let height = MOST_ROWS * (side + 3.0);
        let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        area.auto_shrink([false, true]).show(ui, |ui| ui.horizontal_wrapped(&mut row));
    }
}

fn name_of(rule: &Rule, state: u8) -> String {
    let name = match (rule.as_table(), state) {
        (Some(table), _) => table.legend.name(state),
        (None, 0) => Some("dead"),
        (None, 1) => Some("alive"),
        (None, _) => Some("dying"),
    };
    name.map_or_else(|| format!("State {state}"), |name| format!("State {state}: {name}"))
}

fn swatch(ui: &Ui, rect: Rect, state: u8, colour: Colour) {
    let ink = if colour.is_light() { Color32::BLACK } else { Color32::WHITE };
    ui.painter().rect_filled(rect, style::RADIUS, style::colour(colour));
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, state, FontId::proportional(11.0), ink);
}

fn colour_editor(ui: &mut Ui, rule: &Rule, state: u8, mut colour: Colour, chosen: &mut Vec<StateColour>) {
    let rule = rule.to_string();
    if colour_button::show(ui, "Colour of this state", &mut colour) {
        chosen.retain(|old| old.rule != rule || old.state != state);
        chosen.push(StateColour { rule: rule.clone(), state, colour });
    }
    let has_choices = chosen.iter().any(|old| old.rule == rule);
    if ui
        .add_enabled(has_choices, egui::Button::new("Own colours").wrap_mode(egui::TextWrapMode::Extend))
        .on_hover_text("Goes back to the rule's own colours")
        .clicked()
    {
        chosen.retain(|old| old.rule != rule);
    }
}
