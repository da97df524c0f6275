//! The light-cycle game. It uses no engine, and is told how much time has passed.
//!
//! The game has its own copy of the cells, so a collision waits for nothing and the universe is untouched.

mod bot;
mod game;
mod garden;
mod layout;
mod page;
mod rider;
mod round;
#[cfg(test)]
mod tests;

pub use game::{Game, Phase};
pub use garden::Threat;
pub use layout::page_frame;
use lifescope_core::grid::{Point, Rect};
pub use rider::{Direction, Pilot, Rider};
pub use round::RoundEvent;
use serde::{Deserialize, Serialize};

/// Riders move on the squares of this board.
pub const BOARD: Rect = Rect::new(0, 0, 72, 56);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arena {
    /// Empty; the last rider alive wins
    Classic,
    /// The pattern or picture is eaten
    Devour,
    /// Life runs under the riders
    Living,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Skill {
    /// Wanders, and turns away from walls
    Easy,
    /// Fights for space
    Hard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lineup {
    pub arena: Arena,
    pub players: u8,
    pub bots: u8,
    pub skill: Skill,
}

impl Default for Lineup {
    fn default() -> Self {
        Self { arena: Arena::Classic, players: 1, bots: 1, skill: Skill::Easy }
    }
}

impl Lineup {
    pub const MAX_PLAYERS: u8 = 2;
    pub const MAX_BOTS: u8 = 5;

    /// Lists who steers each rider, with the players first.
    fn pilots(&self) -> Vec<Pilot> {
        let players = self.players.clamp(1, Self::MAX_PLAYERS);
        let bots = self.bots.min(Self::MAX_BOTS);
        let mut pilots = vec![Pilot::Player; players.into()];
        pilots.extend(vec![Pilot::Bot(self.skill); bots.into()]);
        pilots
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct BestScores {
    best_classic: u32,
    best_devour: u32,
    best_living: u32,
}

impl BestScores {
    pub fn of(mut self, arena: Arena) -> u32 {
        *self.entry(arena)
    }

    pub fn record(&mut self, arena: Arena, score: u32) {
        *self.entry(arena) = self.of(arena).max(score);
    }

    fn entry(&mut self, arena: Arena) -> &mut u32 {
        match arena {
            Arena::Classic => &mut self.best_classic,
            Arena::Devour => &mut self.best_devour,
            Arena::Living => &mut self.best_living,
        }
    }
}

/// Holds a value for each square of the board.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Squares<T>(Vec<T>);

impl<T: Copy> Squares<T> {
    fn from_fn(value: impl FnMut(Point) -> T) -> Self {
        Self(BOARD.points().map(value).collect())
    }

    /// Returns `None` beyond the walls.
    fn get(&self, square: Point) -> Option<T> {
        BOARD.contains(square).then(|| self.0[Self::index(square)])
    }

    fn set(&mut self, square: Point, value: T) {
        self.0[Self::index(square)] = value;
    }

    fn index(square: Point) -> usize {
        (square.y * BOARD.width() + square.x) as usize
    }
}
