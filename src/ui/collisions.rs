//! The collision finder: what a paste would make in every lane and phase nearby.

use egui::{Align, Layout, Rect, RichText, ScrollArea, Ui, UiBuilder, Vec2, vec2};
use lifescope_core::text::{counted, grouped};
use lifescope_simulator::measure::{Collision, Collisions};
use lifescope_window::state::{Action, Editing, Forms, State};
use lucide_icons::Icon;

use super::operations::{FLIP, MIRROR, TURN_LEFT, TURN_RIGHT, buttons};
use super::thumbnail::sketch_mesh;
use super::widgets::{Emit, field, icon_button, note, paint_text, tile};
use super::{Actions, messages, style};
use crate::ui::widgets::click;

const GAP: f32 = 6.0;
const LEAST_WIDTH: f32 = 128.0;
const PICTURE_HEIGHT: f32 = 84.0;
const CAPTION_HEIGHT: f32 = 36.0;

pub(super) fn show(ui: &mut Ui, state: &State, forms: &mut Forms, actions: &mut Actions) {
    let whole = ui.available_rect_before_wrap();
    ui.scope_builder(UiBuilder::new().max_rect(whole.shrink(10.0)), |ui| {
        heading(ui, state, forms, actions);
        match &state.document.pictures.collisions {
            None => note(ui, "Trying every lane and phase…"),
            Some((_, Err(cause))) => _ = ui.colored_label(style::ERROR, format!("Nothing can be tried: {cause}.")),
            Some((_, Ok(found))) => outcomes(ui, state, found, forms, actions),
        }
    });
    messages::show(ui, whole, state, actions);
}

fn heading(ui: &mut Ui, state: &State, forms: &mut Forms, actions: &mut Actions) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("Collisions").heading());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let name = "Close the collisions";
            icon_button(ui, Icon::X, name, true, false)
                .on_hover_text(name)
                .emits(actions, Action::Edit(Editing::FindCollisions(false)));
            buttons(ui, &[FLIP, MIRROR, TURN_RIGHT, TURN_LEFT], state, actions);
        });
    });
    ui.horizontal_wrapped(|ui| {
        field(ui, "Outcome", &mut forms.collision_filter, 150.0);
        ui.checkbox(&mut forms.shows_every_collision, "Every way to each");
    });
}

fn outcomes(ui: &mut Ui, state: &State, found: &Collisions, forms: &Forms, actions: &mut Actions) {
    let wanted = forms.collision_filter.trim().to_lowercase();
    let matching = found
        .hits
        .chunk_by(|a, b| a.outcome.name == b.outcome.name)
        .filter(|ways| ways[0].outcome.name.to_lowercase().contains(&wanted));
    let shown = Vec::from_iter(matching.flat_map(|ways| if forms.shows_every_collision { ways } else { &ways[..1] }));
    let advice = if shown.is_empty() {
        "Turn the paste, or move it, to try others.".into()
    } else {
        format!("{} one to stamp the paste there.", click(ui))
    };
    note(ui, format!("{} tried, and {} hit. {advice}", counted(found.tried, "place"), grouped(found.hits.len())));

    ui.spacing_mut().item_spacing = Vec2::splat(GAP);
    let room = ui.available_width() - 10.0;
    let columns = ((room / (LEAST_WIDTH + GAP)) as usize).max(1);
    let size = vec2((room / columns as f32 - GAP).floor(), PICTURE_HEIGHT + CAPTION_HEIGHT);
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, size.y, shown.len().div_ceil(columns), |ui, rows| {
        for row in shown.chunks(columns).skip(rows.start).take(rows.len()) {
            ui.horizontal(|ui| row.iter().for_each(|collision| thumbnail(ui, state, collision, size, actions)));
        }
    });
}

fn thumbnail(ui: &mut Ui, state: &State, Collision { stamp, outcome }: &Collision, size: Vec2, actions: &mut Actions) {
    let palette = state.palette();
    let face = |ui: &Ui, rect: Rect| {
        let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + PICTURE_HEIGHT);
        ui.painter().rect_filled(rect, style::RADIUS, style::CONTROL);
        ui.painter().rect_filled(picture, style::RADIUS, style::colour(palette.dead));
        ui.painter().add(sketch_mesh(&outcome.sketch, picture, style::colour(palette.live), ui.pixels_per_point()));
        paint_text(ui, &outcome.name, caption.shrink2(vec2(6.0, 3.0)), 12.0, style::TEXT, 2);
    };
    tile(ui, &outcome.name, size, false, face)
        .on_hover_text(format!("{}\nWith the paste at {}, {}", outcome.name, stamp.at.x, stamp.at.y))
        .emits(actions, Action::Edit(Editing::TakeCollision(stamp.clone())));
}
