//! Draws what is on the board: threats, trails, riders and crashes.

use std::f32::consts::{FRAC_PI_2, PI};

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use lifescope_core::grid::Point;
use lifescope_simulator::measure::Fate;
use lifescope_window::tron::{Arena, BOARD, Direction, Game, Rider, Threat};

use crate::ui::style;

/// The rim of each jaw is drawn as this many straight pieces.
const JAW_SEGMENTS: u8 = 12;
/// A rider's head has this radius, in squares.
const HEAD_RADIUS: f32 = 0.85;
/// A burst throws this many sparks, at most this many squares.
const SPARKS: u8 = 48;
const BURST_RADIUS: f32 = 11.0;

pub(super) struct Board {
    pub painter: Painter,
    pub rect: Rect,
    /// A square is this many points wide.
    pub side: f32,
}

impl Board {
    fn middle_of(&self, square: Point) -> Pos2 {
        self.rect.min + self.side * vec2(square.x as f32 + 0.5, square.y as f32 + 0.5)
    }

    pub fn threats(&self, game: &Game) {
        let danger = style::colour(Fate::DEATH_COLOUR);
        for square in BOARD.points() {
            let Some(threat) = game.round.threat_at(square) else { continue };
            let middle = self.middle_of(square);
            match threat {
                // A threat has another shape than food, in case the user's cells are red too.
                Threat::Now => {
                    let corners = Direction::ALL.map(|way| middle + 0.62 * self.side * Vec2::angled(angle_of(way)));
                    self.painter.add(Shape::convex_polygon(corners.into(), danger, Stroke::NONE))
                }
                Threat::Soon => self.painter.circle_stroke(middle, 0.3 * self.side, Stroke::new(1.5, danger)),
            };
        }
    }

    /// A moving rider is drawn between its last square and its present one.
    pub fn position_of(&self, game: &Game, rider: &Rider) -> Pos2 {
        let behind = if rider.is_alive() { 1.0 - game.progress() as f32 } else { 0.0 };
        self.middle_of(rider.head) - behind * self.side * Vec2::angled(angle_of(rider.heading))
    }

    /// Draws a trail as straight stretches, with a disc at each corner to round it. A player's has a white core.
    pub fn trail(&self, game: &Game, rider: &Rider, colour: Color32, is_player: bool) {
        let squares = &rider.trail;
        if squares.is_empty() {
            return;
        }
        let is_corner =
            |&at: &usize| at == 0 || (squares[at - 1].x != squares[at + 1].x && squares[at - 1].y != squares[at + 1].y);
        let corners = (0..squares.len().saturating_sub(1)).filter(is_corner).map(|at| self.middle_of(squares[at]));
        let path = Vec::from_iter(corners.chain([self.position_of(game, rider)]));
        let colour = if rider.is_alive() { colour } else { colour.lerp_to_gamma(Color32::GRAY, 0.5) };
        if rider.is_alive() {
            self.glow_along(&path, colour);
        }
        let core = if is_player { colour.lerp_to_gamma(Color32::WHITE, 0.85) } else { colour };
        let layers: &[_] = match game.lineup.arena {
            Arena::Devour => &[(1.0, Color32::BLACK), (0.36, colour.lerp_to_gamma(Color32::BLACK, 0.6)), (0.16, core)],
            _ => &[(0.62, colour), (0.2, core)],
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

    /// Each layer is one line, so that it is no brighter at the corners.
    fn glow_along(&self, path: &[Pos2], colour: Color32) {
        let mut path = path.to_vec();
        path.dedup_by(|a, b| a.distance(*b) < 1.0);
        for width in [2.6, 1.9, 1.3] {
            self.painter.add(Shape::line(path.clone(), Stroke::new(width * self.side, colour.gamma_multiply(0.09))));
        }
    }

    /// A player's head sits in a white ring, which nothing else has.
    pub fn rider(&self, game: &Game, index: usize, colour: Color32) {
        let rider = &game.round.riders[index];
        let centre = self.position_of(game, rider);
        if let Some(share) = game.burst(index) {
            return self.burst(centre, share as f32, colour);
        }
        if index < game.players() {
            for radius in [3.0, 2.5, 2.0] {
                self.painter.circle_filled(centre, radius * self.side, Color32::WHITE.gamma_multiply(0.08));
            }
            self.painter.circle(centre, 1.35 * self.side, Color32::BLACK, Stroke::new(2.5, Color32::WHITE));
        }
        self.head(game, rider, colour);
    }

    fn head(&self, game: &Game, rider: &Rider, colour: Color32) {
        let centre = self.position_of(game, rider);
        let radius = HEAD_RADIUS * self.side;
        let progress = game.progress() as f32;
        let time = game.round.moves as f32 + progress;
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

    /// `share` runs from 0 to 1, and then only a cross is left.
    fn burst(&self, centre: Pos2, share: f32, colour: Color32) {
        for arm in [vec2(0.7, 0.7), vec2(0.7, -0.7)] {
            self.painter.line_segment([centre - arm * self.side, centre + arm * self.side], Stroke::new(2.5, colour));
        }
        if share >= 1.0 {
            return;
        }
        let strength = 1.0 - share;
        let reach = BURST_RADIUS * self.side * (1.0 - strength.powi(3));
        self.painter.circle_filled(centre, 0.4 * reach, Color32::WHITE.gamma_multiply(strength.powi(4)));
        self.painter.circle_stroke(centre, 0.7 * reach, Stroke::new(5.0 * strength, colour.gamma_multiply(strength)));
        // The same seed gives each spark the same course in every frame.
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..SPARKS {
            let flight = reach * (0.3 + 0.7 * random.f32()) * Vec2::angled(2.0 * PI * random.f32());
            let ink = colour.lerp_to_gamma(Color32::WHITE, random.f32() * strength).gamma_multiply(strength.sqrt());
            self.painter
                .line_segment([centre + (1.0 - 0.25 * strength) * flight, centre + flight], Stroke::new(2.5, ink));
        }
    }
}

/// Angles on the screen run clockwise from the right.
pub(super) fn angle_of(direction: Direction) -> f32 {
    (direction as u8 as f32 - 1.0) * FRAC_PI_2
}
