//! A swatch that opens a picker, with sliders and a field for the colour's hex code.

use egui::{Popup, PopupCloseBehavior, Rect, Slider, Ui, vec2};
use lifescope_core::colour::Colour;

use super::style;
use super::widgets::{field, tile};

/// Returns whether the colour has changed.
pub(super) fn show(ui: &mut Ui, name: &str, colour: &mut Colour) -> bool {
    let before = *colour;
    let face = |ui: &Ui, rect: Rect| _ = ui.painter().rect_filled(rect, style::RADIUS, style::colour(before));
    let swatch = tile(ui, name, vec2(44.0, style::target(ui, 26.0)), false, face).on_hover_text(name);
    Popup::from_toggle_button_response(&swatch).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        for (part, name) in colour.0.iter_mut().zip(["Red", "Green", "Blue"]) {
            ui.add(Slider::new(part, 0..=255).text(name));
        }
        ui.horizontal(|ui| hex_field(ui, colour));
    });
    *colour != before
}

/// What has been typed stays for as long as nothing else changes the colour, even while it is no colour yet.
fn hex_field(ui: &mut Ui, colour: &mut Colour) {
    let id = ui.scope_id().with("hex code");
    let typed =
        ui.data_mut(|data| data.remove_temp::<(String, [u8; 3])>(id)).filter(|(_, typed_for)| *typed_for == colour.0);
    let mut text = typed.map_or(colour.to_string(), |(text, _)| text);
    field(ui, "Hex code", &mut text, 80.0);
    *colour = text.parse().unwrap_or(*colour);
    ui.data_mut(|data| data.insert_temp(id, (text, colour.0)));
}
