//! The arena: the canvas's shader draws the ground, and the riders go over it.

use std::f32::consts::{FRAC_PI_2, PI};

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};

use super::riders::{colour_of, name_of};
use crate::grid::Point;
use crate::state::State;
use crate::tron::{Arena, BOARD, Direction, Game, Phase, Rider, Threat};
use crate::ui::board_camera::board_camera;
use crate::ui::placement::{Placement, allocate};
use crate::ui::surface::Surface;
use crate::ui::{Actions, messages, overlay, style};

/// The rim of each jaw is drawn as this many straight pieces.
const JAW_SEGMENTS: u8 = 12;
/// A rider's head has this radius, in squares.
const HEAD_RADIUS: f32 = 0.85;
/// The burst of a crash lasts this many moves.
const BURST_MOVES: f32 = 6.0;

struct Board {
    painter: Painter,
    rect: Rect,
    /// A square is this many points wide.
    side: f32,
}

pub(super) fn show(ui: &mut Ui, state: &State, game: &Game, actions: &mut Actions) {
    let Some(placement) = allocate(ui, state, actions) else { return };
    let (camera, extent) = board_camera(state, game);
    let placement = Placement { camera, ..placement };
    let [corner, _, opposite, _] = extent.corners().map(|corner| placement.position_of(corner));
    let rect = Rect::from_min_max(corner, opposite);
    let board = Board { painter: ui.painter_at(placement.rect), rect, side: rect.width() / BOARD.width() as f32 };
    board.painter.add(Surface::Canvas.at(placement.rect));
    board.painter.rect_stroke(rect, 0, Stroke::new(2.0, style::MUTED), egui::StrokeKind::Outside);
    board.threats(game);

    let palette = state.settings.palette;
    // All trails are drawn first, so that none covers a head.
    for (index, rider) in game.round.riders.iter().enumerate() {
        board.trail(game, rider, colour_of(index, palette));
    }
    for (index, rider) in game.round.riders.iter().enumerate() {
        board.head(game, rider, colour_of(index, palette));
    }
    board.announce(game);
    messages::show(ui, placement.rect, state, actions);
}

impl Board {
    fn middle_of(&self, square: Point) -> Pos2 {
        self.rect.min + self.side * vec2(square.x as f32 + 0.5, square.y as f32 + 0.5)
    }

    fn threats(&self, game: &Game) {
        for square in BOARD.points() {
            let Some(threat) = game.round.threat_at(square) else { continue };
            let middle = self.middle_of(square);
            match threat {
                // A threat has another shape than food, in case the user's cells are red too.
                Threat::Now => {
                    let corners = Direction::ALL.map(|way| middle + 0.62 * self.side * Vec2::angled(angle_of(way)));
                    self.painter.add(Shape::convex_polygon(corners.into(), overlay::DIES, Stroke::NONE))
                }
                Threat::Soon => self.painter.circle_stroke(middle, 0.3 * self.side, Stroke::new(1.5, overlay::DIES)),
            };
        }
    }

    /// A moving rider is drawn between its last square and its present one.
    fn position_of(&self, game: &Game, rider: &Rider) -> Pos2 {
        let behind = if rider.is_alive() { 1.0 - game.progress() as f32 } else { 0.0 };
        self.middle_of(rider.head) - behind * self.side * Vec2::angled(angle_of(rider.heading))
    }

    /// Draws a trail as straight stretches, with a disc at each corner to round it.
    fn trail(&self, game: &Game, rider: &Rider, colour: Color32) {
        let squares = &rider.trail;
        if squares.is_empty() {
            return;
        }
        let is_corner =
            |&at: &usize| at == 0 || (squares[at - 1].x != squares[at + 1].x && squares[at - 1].y != squares[at + 1].y);
        let corners = (0..squares.len().saturating_sub(1)).filter(is_corner).map(|at| self.middle_of(squares[at]));
        let path = Vec::from_iter(corners.chain([self.position_of(game, rider)]));
        let colour = if rider.is_alive() { colour } else { colour.lerp_to_gamma(Color32::GRAY, 0.5) };
        let layers: &[_] = match game.lineup.arena {
            Arena::Devour => &[(1.0, Color32::BLACK), (0.16, colour)],
            _ => &[(0.62, colour)],
        };
        for &(width, colour) in layers {
            let stroke = Stroke::new(width * self.side, colour);
            for leg in path.windows(2) {
                self.painter.line_segment([leg[0], leg[1]], stroke);
            }
            for &corner in &path {
                self.painter.circle_filled(corner, stroke.width / 2.0, colour);
            }
        }
    }

    fn head(&self, game: &Game, rider: &Rider, colour: Color32) {
        let centre = self.position_of(game, rider);
        let radius = HEAD_RADIUS * self.side;
        let progress = game.progress() as f32;
        let time = game.round.moves as f32 + progress;
        if let Some(crash) = rider.crashed {
            let age = if game.phase() == Phase::Over { 1.0 } else { (time - crash as f32) / BURST_MOVES };
            return self.burst(centre, age.min(1.0), colour);
        }
        // The face swings round in the first half of the move after a turn.
        let swing = (angle_of(rider.heading) - angle_of(rider.last_heading) + PI).rem_euclid(2.0 * PI) - PI;
        let facing = angle_of(rider.heading) - swing * (1.0 - 2.0 * progress).max(0.0);
        let gape = 0.08 + 0.75 * (time * PI / 3.0).sin().abs();
        // The head is drawn as two jaws, because egui fills only convex shapes.
        for side in [-1.0, 1.0] {
            let rim = (0..=JAW_SEGMENTS).map(|step| {
                let share = f32::from(step) / f32::from(JAW_SEGMENTS);
                let angle = facing + side * egui::lerp(gape..=PI + 0.05, share);
                centre + radius * Vec2::angled(angle)
            });
            self.painter.add(Shape::convex_polygon([centre].into_iter().chain(rim).collect(), colour, Stroke::NONE));
        }
        let upward = if rider.heading == Direction::Left { 1.0 } else { -1.0 };
        let eye = centre + 0.55 * radius * Vec2::angled(facing + upward * 1.5);
        self.painter.circle_filled(eye, 0.16 * radius, Color32::BLACK);
    }

    /// `age` runs from 0 to 1.
    fn burst(&self, centre: Pos2, age: f32, colour: Color32) {
        for ray in (0..8).map(|ray| self.side * Vec2::angled(ray as f32 * PI / 4.0)) {
            let inner = centre + (0.3 + 0.5 * age) * ray;
            let outer = centre + (0.7 + 0.7 * age) * ray;
            self.painter.line_segment([inner, outer], Stroke::new(2.0, colour));
        }
    }

    fn announce(&self, game: &Game) {
        let (headline, hint) = match (game.phase(), game.round.winner()) {
            (Phase::Riding, _) => return,
            (Phase::Countdown(count), _) => (count.to_string(), ""),
            (Phase::Paused, _) => ("Paused".into(), "Space goes on"),
            (Phase::Over, winner) => (outcome(game, winner), "Space starts the next round"),
        };
        if game.round.moves == 0 {
            for (index, rider) in game.round.riders.iter().enumerate().take(game.players()) {
                self.label(self.middle_of(rider.head) - vec2(0.0, self.side + 16.0), &name_of(index, game), 15.0);
            }
        }
        self.label(self.rect.center() - vec2(0.0, 60.0), &headline, 44.0);
        if !hint.is_empty() {
            self.label(self.rect.center() - vec2(0.0, 8.0), hint, 15.0);
        }
    }

    fn label(&self, centre: Pos2, text: &str, size: f32) {
        let text = self.painter.layout_no_wrap(text.into(), FontId::proportional(size), style::TEXT);
        let rect = Align2::CENTER_CENTER.anchor_size(centre, text.size());
        let padding = vec2(0.45 * size, 0.12 * size);
        self.painter.rect_filled(rect.expand2(padding), style::RADIUS, style::BASE.gamma_multiply(0.88));
        self.painter.galley(rect.min, text, style::TEXT);
    }
}

fn outcome(game: &Game, winner: Option<usize>) -> String {
    match winner {
        Some(0) if game.players() == 1 => "You win".into(),
        Some(index) => format!("{} wins", name_of(index, game)),
        None if game.round.riders.len() == 1 => format!("{} points", game.players_score()),
        None => "A draw".into(),
    }
}

/// Angles on the screen run clockwise from the right.
fn angle_of(direction: Direction) -> f32 {
    (direction as u8 as f32 - 1.0) * FRAC_PI_2
}
