//! What the present pattern says of itself, above the lists from which another is chosen.

use egui::{Frame, Label, RichText, ScrollArea, Ui};
use lifescope_window::state::State;

use crate::ui::style;
use crate::ui::widgets::choice;

/// The box shows at most this many of the pattern's comments.
const MAX_LINES: usize = 200;

/// The box is always the same height, so that the list does not move under the pointer.
pub(super) fn show(ui: &mut Ui, state: &State, stamping: &mut bool) {
    let metadata = &state.document.setup.metadata;
    let lines = metadata.author.iter().chain(&metadata.comments).map(String::as_str).take(MAX_LINES);
    let (name, text) =
        match (metadata.name.clone().or(state.document.setup.file_name()), Vec::from_iter(lines).join("\n")) {
            (None, text) if text.is_empty() => {
                ("Pick a pattern".into(), "Or draw your own: drag on the cells to paint.".into())
            }
            (name, text) => (name.unwrap_or("Unnamed pattern".into()), text),
        };
    let height = (ui.available_height() / 8.0).clamp(46.0, 110.0);
    Frame::new().fill(style::BASE).corner_radius(style::RADIUS).inner_margin(10).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(Label::new(RichText::new(name).size(16.0)).truncate());
        let text = RichText::new(text).size(12.5).color(style::MUTED);
        ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height)
            .auto_shrink(false)
            .show(ui, |ui| ui.label(text));
    });
    *stamping = choice(ui, *stamping, &[(false, "Open it"), (true, "Stamp it")]).unwrap_or(*stamping);
}
