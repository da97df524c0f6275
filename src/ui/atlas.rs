//! The rule atlas: a wall of small soups, each under a rule that is one change away from the present one.

use egui::{Align, Label, Layout, Rect, RichText, Ui, UiBuilder, Vec2, vec2};
use lifescope_simulator::measure::AtlasTile;
use lifescope_window::state::{Action, Atlas, AtlasAction, State};
use lucide_icons::Icon;

use super::thumbnail::paint_picture;
use super::widgets::{Emit, icon_button, note, paint_text, primary, tile, tooltip};
use super::{Actions, messages, style};
use crate::ui::widgets::click;

const GAP: f32 = 8.0;
const CAPTION_HEIGHT: f32 = 20.0;
/// A rule without a name of its own is shown off with a soup of this density.
const DENSITY: f64 = 0.45;

pub(super) fn show(ui: &mut Ui, state: &State, atlas: &Atlas, actions: &mut Actions) {
    let whole = ui.available_rect_before_wrap();
    ui.scope_builder(UiBuilder::new().max_rect(whole.shrink(12.0)), |ui| {
        heading(ui, state, atlas, actions);
        let room = ui.available_size();
        let (columns, side) = best_layout(atlas.tiles.len(), room);
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        for row in atlas.tiles.chunks(columns) {
            ui.horizontal(|ui| {
                ui.add_space(((room.x + GAP - columns as f32 * (side + GAP)) / 2.0).max(0.0));
                for variation_tile in row {
                    show_tile(ui, variation_tile, side, state, actions);
                }
            });
        }
    });
    messages::show(ui, whole, state, actions);
}

fn heading(ui: &mut Ui, state: &State, atlas: &Atlas, actions: &mut Actions) {
    let rule = &state.document.setup.rule;
    ui.horizontal(|ui| {
        icon_button(ui, Icon::ArrowLeft, "Back to the last rule", !atlas.trail.is_empty(), false)
            .on_hover_ui(|ui| tooltip(ui, "Back to the last rule", "Backspace", ""))
            .emits(actions, Action::Atlas(AtlasAction::Back));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            icon_button(ui, Icon::X, "Close the atlas", true, false)
                .on_hover_ui(|ui| tooltip(ui, "Close the atlas", "Esc", "The rule stays as it is now."))
                .emits(actions, Action::Atlas(AtlasAction::Close));
            primary(ui, "Run a soup")
                .emits(actions, Action::RunSoup(rule.named().map_or(DENSITY, |named| named.density)));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name = rule.named().map_or(String::new(), |named| format!("{}, ", named.name));
                ui.add(Label::new(RichText::new(format!("{name}{rule}")).heading()).truncate());
            });
        });
    });
    note(ui, format!("Each soup is under a rule one change away. {} one to move there.", click(ui)));
}

/// Returns the number of columns with which `count` pictures are largest, and their side.
fn best_layout(count: usize, room: Vec2) -> (usize, f32) {
    let side_with = |columns: usize| {
        let rows = count.div_ceil(columns).max(1);
        let side = f32::min((room.x + GAP) / columns as f32, (room.y + GAP) / rows as f32 - CAPTION_HEIGHT) - GAP;
        (columns, side.floor().max(1.0))
    };
    (1..=count.max(1)).map(side_with).max_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a column")
}

fn show_tile(ui: &mut Ui, variation_tile: &AtlasTile, side: f32, state: &State, actions: &mut Actions) {
    let variation = &variation_tile.variation;
    let notation = variation.rule.to_string();
    let named = variation.rule.named();
    let face = |ui: &Ui, rect: Rect| {
        let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + side);
        let palette = state.palette();
        ui.painter().rect_filled(rect, style::RADIUS, style::CONTROL);
        ui.painter().rect_filled(picture, style::RADIUS, style::colour(palette.dead));
        paint_picture(ui, &variation_tile.picture, picture.shrink(2.0), style::colour(palette.live));
        let (text, ink) = match named {
            Some(named) => (format!("{}: {}", variation.change, named.name), style::RARE),
            None => (variation.change.clone(), style::TEXT),
        };
        paint_text(ui, &text, caption.shrink2(vec2(6.0, 2.0)), 12.0, ink, 1);
    };
    tile(ui, &notation, vec2(side, side + CAPTION_HEIGHT), variation.rule == state.document.setup.rule, face)
        .on_hover_ui(|ui| tooltip(ui, &notation, "", named.map_or("", |named| named.character)))
        .emits(actions, Action::Atlas(AtlasAction::Visit(variation.rule.clone())));
}
