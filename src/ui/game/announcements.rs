//! What is said over the arena: the countdown, which points out each player's rider, and the result of a round.

use std::cmp::Reverse;

use egui::{
    Align2, Area, Color32, FontId, Frame, Grid, Id, Order, Painter, Pos2, Rect, RichText, Shape, Stroke, Ui, Vec2, vec2,
};
use lifescope_core::sorting::sort_by_key;
use lifescope_core::text::grouped;
use lifescope_window::state::{Action, Playing, State};
use lifescope_window::tron::{Game, Phase};

use super::board::{Board, angle_of};
use super::riders::{colour_of, name_of};
use crate::ui::widgets::{Emit, dot, note, primary, with_key};
use crate::ui::{Actions, style};

/// In the countdown, a ring closes in on each player from this far away.
const FIRST_RING_RADIUS: f32 = 150.0;
/// A player's name is this far from the rider.
const NAME_DISTANCE: f32 = 62.0;

/// Dims the arena while nobody rides. The players' heads are drawn after this, so they stand out.
pub(super) fn dim(board: &Board, game: &Game) {
    if matches!(game.phase(), Phase::Countdown(_) | Phase::Paused) {
        board.painter.rect_filled(board.rect, 0, Color32::from_black_alpha(130));
    }
}

pub(super) fn show(ui: &Ui, board: &Board, state: &State, game: &Game, actions: &mut Actions) {
    match game.phase() {
        Phase::Riding => {}
        Phase::Countdown(count) => point_out_players(board, game, Some(count)),
        Phase::Paused => {
            point_out_players(board, game, None);
            let place = place_away_from_players(board, game);
            label(&board.painter, place - vec2(0.0, 20.0), "Paused", 44.0);
            label(
                &board.painter,
                place + vec2(0.0, 26.0),
                if is_touched(&board.painter) { "A tap goes on" } else { "Space goes on" },
                15.0,
            );
        }
        Phase::Over if game.has_a_burst() => {}
        Phase::Over => result(ui, board.rect, state, game, actions),
    }
}

/// Each player has a label of their own, which must not be covered.
fn place_away_from_players(board: &Board, game: &Game) -> Pos2 {
    let players = || game.round.riders.iter().take(game.players()).map(|rider| board.position_of(game, rider));
    let clearance = |place: &Pos2| players().map(|player| player.distance(*place)).fold(f32::MAX, f32::min) as u32;
    [0.15, 0.85, 0.5]
        .map(|share| board.rect.lerp_inside([0.5, share]))
        .into_iter()
        .max_by_key(clearance)
        .unwrap_or_default()
}

fn point_out_players(board: &Board, game: &Game, count: Option<u32>) {
    let painter = &board.painter;
    for (index, rider) in
        game.round.riders.iter().enumerate().take(game.players()).filter(|(_, rider)| rider.is_alive())
    {
        let centre = board.position_of(game, rider);
        let left = if count.is_some() { game.left_of_count() as f32 } else { 0.0 };
        let radius = egui::lerp(2.6 * board.side..=FIRST_RING_RADIUS, left * left);
        painter.circle_stroke(centre, radius, Stroke::new(3.0, Color32::WHITE.gamma_multiply(1.0 - 0.8 * left)));

        // An arrow shows the way that the rider will go.
        let way = Vec2::angled(angle_of(rider.heading));
        let base = centre + 3.6 * board.side * way;
        painter.add(Shape::convex_polygon(
            vec![base + 16.0 * way, base - 10.0 * way.rot90(), base + 10.0 * way.rot90()],
            Color32::WHITE,
            Stroke::NONE,
        ));

        let keys = match index {
            0 if is_touched(painter) => "swipe",
            0 => "arrows",
            _ => "WASD",
        };
        let name = format!("{}: {keys}", name_of(index, game));
        let is_above =
            if way.y.abs() > 0.5 { way.y > 0.0 } else { centre.y > painter.clip_rect().top() + 2.5 * NAME_DISTANCE };
        let away = vec2(0.0, if is_above { -1.0 } else { 1.0 });
        let room = painter.clip_rect().shrink2(vec2(70.0, 34.0).min(board.rect.size() / 2.0));
        label(painter, room.clamp(centre + NAME_DISTANCE * away), &name, 17.0);
        if let Some(count) = count {
            label(painter, room.clamp(centre + (NAME_DISTANCE + 52.0) * away), &count.to_string(), 52.0);
        }
    }
}

fn is_touched(painter: &Painter) -> bool {
    style::is_for_fingers(painter.ctx()) || painter.ctx().input(|input| input.has_touch_screen())
}

fn label(painter: &Painter, centre: Pos2, text: &str, size: f32) {
    let text = painter.layout_no_wrap(text.into(), FontId::proportional(size), Color32::WHITE);
    let rect = Align2::CENTER_CENTER.anchor_size(centre, text.size());
    painter.rect_filled(rect.expand2(vec2(0.45 * size, 0.08 * size)), style::RADIUS, style::BASE.gamma_multiply(0.88));
    painter.galley(rect.min, text, Color32::WHITE);
}

fn result(ui: &Ui, board: Rect, state: &State, game: &Game, actions: &mut Actions) {
    let card = Area::new(Id::unique("result")).order(Order::Foreground).pivot(Align2::CENTER_CENTER);
    card.fixed_pos(board.center()).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(14).show(ui, |ui| {
            ui.set_width(270.0);
            let winner = game.round.winner();
            let colour = winner.map_or(style::TEXT, |index| colour_of(index, state.palette()));
            ui.label(RichText::new(outcome(game, winner)).size(34.0).color(colour.lerp_to_gamma(Color32::WHITE, 0.3)));
            ui.label(challenge(game.players_score(), state.settings.best.of(game.lineup.arena)));
            let room = ui.ctx().content_rect().height() - 190.0;
            egui::ScrollArea::vertical()
                .max_height(room)
                .min_scrolled_height(room)
                .show(ui, |ui| standings(ui, state, game));
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                primary(ui, &with_key(ui, &format!("Play round {}", game.number + 1), "Space"))
                    .emits(actions, Action::Play(Playing::Proceed));
                ui.button(with_key(ui, "Leave", "Esc")).emits(actions, Action::Play(Playing::Leave));
            });
        });
    });
}

fn outcome(game: &Game, winner: Option<usize>) -> String {
    match winner {
        Some(0) if game.players() == 1 => "You win".into(),
        Some(index) => format!("{} wins", name_of(index, game)),
        None if game.round.riders.len() == 1 => format!("{} points", grouped(game.players_score())),
        None => "A draw".into(),
    }
}

/// The best score includes this round's.
fn challenge(score: u32, best: u32) -> String {
    if score >= best {
        format!("{} is your best here. Can you top it?", grouped(score))
    } else {
        format!("{} more, and you would have beaten your best.", grouped(best - score + 1))
    }
}

fn standings(ui: &mut Ui, state: &State, game: &Game) {
    let mut order = Vec::from_iter(0..game.round.riders.len());
    sort_by_key(&mut order, |&index| (game.round.winner() != Some(index), Reverse(game.round.score(index))));
    scores(ui, state, game, &order);
}

/// Lists the riders in this order.
pub(super) fn scores(ui: &mut Ui, state: &State, game: &Game, order: &[usize]) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        Grid::new("scores").min_col_width(84.0).spacing([6.0, 4.0]).show(ui, |ui| {
            for heading in ["Rider", "Score", "Rounds won"] {
                note(ui, heading);
            }
            ui.end_row();
            for &index in order {
                ui.horizontal(|ui| {
                    dot(ui, colour_of(index, state.palette()));
                    let name = RichText::new(name_of(index, game));
                    ui.label(if game.round.riders[index].is_alive() { name } else { name.strikethrough().weak() });
                });
                ui.label(grouped(game.round.score(index)));
                ui.label(game.wins[index].to_string());
                ui.end_row();
            }
        });
    });
}
