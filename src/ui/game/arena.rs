//! The arena: the canvas's shader draws the ground, and the riders go over it.

use egui::{Rect, Stroke, Ui};
use lifescope_window::state::State;
use lifescope_window::tron::{BOARD, Game};

use super::board::Board;
use super::riders::colour_of;
use super::{announcements, swipes};
use crate::ui::board_camera::board_camera;
use crate::ui::placement::{Placement, allocate};
use crate::ui::surface::Surface;
use crate::ui::{Actions, messages, style};

pub(super) fn show(ui: &mut Ui, state: &State, game: &Game, actions: &mut Actions) {
    let Some(placement) = allocate(ui, &state.document, actions) else { return };
    swipes::read(ui, placement.rect, game, actions);
    let (camera, extent) = board_camera(state, game);
    let placement = Placement { camera, ..placement };
    let [corner, _, opposite, _] = extent.corners().map(|corner| placement.position_of(corner));
    let rect = Rect::from_min_max(corner, opposite);
    let board = Board { painter: ui.painter_at(placement.rect), rect, side: rect.width() / BOARD.width() as f32 };
    board.painter.add(Surface::Canvas.at(placement.rect));
    board.painter.rect_stroke(rect, 0, Stroke::new(2.0, style::MUTED), egui::StrokeKind::Outside);
    board.threats(game);

    let palette = state.palette();
    let riders = &game.round.riders;
    // All trails are drawn first, so that none covers a head.
    for (index, rider) in riders.iter().enumerate() {
        board.trail(game, rider, colour_of(index, palette), index < game.players());
    }
    for index in game.players()..riders.len() {
        board.rider(game, index, colour_of(index, palette));
    }
    announcements::dim(&board, game);
    for index in 0..game.players() {
        board.rider(game, index, colour_of(index, palette));
    }
    announcements::show(ui, &board, state, game, actions);
    messages::show(ui, placement.rect, state, actions);
}
