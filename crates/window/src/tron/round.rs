//! One round, move by move. The same seed and the same turns always give the same round.

use std::sync::Arc;

use fastrand::Rng;
use lifescope_core::grid::{Picture, Point};
use lifescope_core::sorting::sort_by_key;

use super::bot::{self, Terrain};
use super::garden::{Garden, Threat};
use super::page::Page;
use super::rider::Direction::{Down, Left, Right, Up};
use super::rider::{Direction, Pilot, Rider};
use super::{Arena, Squares};

/// Riders start at these squares and headings. The first six are in pairs that mirror each other.
const STARTS: [(i64, i64, Direction); 7] =
    [(12, 28, Right), (59, 27, Left), (36, 8, Down), (35, 47, Up), (12, 11, Right), (59, 44, Left), (59, 10, Left)];
/// In the Classic arena, a rider scores this for each rival outlived. A square travelled counts one.
const POINTS_PER_RIVAL: u32 = 100;
/// Eating a whole page scores this many points.
const POINTS_PER_PAGE: u64 = 10_000;
/// A Living trail thaws beyond this many squares.
const TRAIL_LENGTH: usize = 30;
/// A round lasts this long in the arenas that have food.
const TIME_LIMIT_SECONDS: f64 = 45.0;
const MOVES_PER_SECOND: f64 = 13.0;
/// The Living arena is slower, because Life needs more looking at.
const LIVING_MOVES_PER_SECOND: f64 = 10.0;

/// A move reports these events so that they can be heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoundEvent {
    /// A player has eaten something. Bots eat in silence.
    Bite,
    Crash,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Ground {
    Bare,
    Page(Page),
    Garden(Garden),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    pub riders: Vec<Rider>,
    pub moves: u32,
    trails: Squares<bool>,
    ground: Ground,
    random: Rng,
}

impl Round {
    /// `pattern` is a picture of the universe, if it has any cells.
    pub(super) fn new(arena: Arena, pilots: &[Pilot], pattern: Option<&Picture>, seed: u64) -> Self {
        let mut starts = STARTS;
        // Two players start on the sides where their keys are.
        if pilots.starts_with(&[Pilot::Player; 2]) {
            starts.swap(0, 1);
        }
        let mut riders = Vec::new();
        for (&pilot, (x, y, heading)) in pilots.iter().zip(starts) {
            riders.push(Rider::new(pilot, Point { x, y }, heading));
        }
        let mut random = Rng::with_seed(seed);
        let ground = match arena {
            Arena::Classic => Ground::Bare,
            Arena::Devour => Ground::Page(Page::new(pattern, &riders, &mut random)),
            Arena::Living => Ground::Garden(Garden::new(pattern, &riders, &mut random)),
        };
        let trails = Squares::from_fn(|square| riders.iter().any(|rider| rider.head == square));
        Self { riders, moves: 0, trails, ground, random }
    }

    pub(crate) fn moves_per_second(&self) -> f64 {
        if matches!(self.ground, Ground::Garden(_)) { LIVING_MOVES_PER_SECOND } else { MOVES_PER_SECOND }
    }

    /// Returns `None` if the round goes on for as long as it takes.
    pub fn seconds_left(&self) -> Option<f64> {
        if matches!(self.ground, Ground::Bare) {
            return None;
        }
        let elapsed = f64::from(self.moves) / self.moves_per_second();
        Some((TIME_LIMIT_SECONDS - elapsed).max(0.0))
    }

    pub fn is_over(&self) -> bool {
        let alive = self.riders.iter().filter(|rider| rider.is_alive()).count();
        match &self.ground {
            Ground::Bare => alive < self.riders.len().min(2),
            Ground::Page(page) if page.is_bare() => true,
            _ => alive == 0 || self.seconds_left() == Some(0.0),
        }
    }

    pub fn score(&self, index: usize) -> u32 {
        let rider = &self.riders[index];
        match &self.ground {
            Ground::Bare => {
                let end = rider.crashed.unwrap_or(u32::MAX);
                let outlived =
                    self.riders.iter().filter(|rival| rival.crashed.is_some_and(|crash| crash < end)).count();
                let travelled = rider.trail.len() as u32 - 1;
                travelled + POINTS_PER_RIVAL * outlived as u32
            }
            Ground::Page(page) => (rider.eaten * POINTS_PER_PAGE / page.total_ink()) as u32,
            Ground::Garden(_) => rider.eaten as u32,
        }
    }

    /// The winner has the highest score, unless that is shared or there are no rivals. In the
    /// Classic arena that is the last one alive.
    pub fn winner(&self) -> Option<usize> {
        let mut ranking = Vec::from_iter(0..self.riders.len());
        sort_by_key(&mut ranking, |&index| self.score(index));
        let [.., second, first] = ranking[..] else { return None };
        (self.score(first) > self.score(second)).then_some(first)
    }

    /// Returns the food as the renderer takes it. Its frame is the whole board.
    pub fn picture(&self) -> Option<Arc<Picture>> {
        match &self.ground {
            Ground::Bare => None,
            Ground::Page(page) => Some(page.picture()),
            Ground::Garden(garden) => Some(Arc::new(garden.picture())),
        }
    }

    pub fn threat_at(&self, square: Point) -> Option<Threat> {
        if let Ground::Garden(garden) = &self.ground { garden.threat_at(square) } else { None }
    }

    /// All riders choose, and then all move at once.
    pub(super) fn advance(&mut self) -> Vec<RoundEvent> {
        let alive = Vec::from_iter((0..self.riders.len()).filter(|&index| self.riders[index].is_alive()));
        for &index in &alive {
            if let Pilot::Bot(skill) = self.riders[index].pilot {
                let mut random = self.random.fork();
                let direction = bot::choose(skill, self, &self.riders, index, &mut random);
                self.riders[index].steer(direction);
            }
        }
        self.moves += 1;
        let mut targets = Vec::new();
        for &index in &alive {
            targets.push(self.riders[index].aim());
        }
        let is_fatal =
            |target: &Point| self.is_deadly(*target) || targets.iter().filter(|&other| other == target).count() > 1;
        let fatal = Vec::from_iter(targets.iter().map(is_fatal));

        let mut events = Vec::new();
        for ((index, target), is_fatal) in alive.into_iter().zip(targets).zip(fatal) {
            if is_fatal {
                self.riders[index].crashed = Some(self.moves);
                events.push(RoundEvent::Crash);
                continue;
            }
            let eaten = self.enter(index, target);
            if eaten > 0 && self.riders[index].pilot == Pilot::Player {
                events.push(RoundEvent::Bite);
            }
        }
        self.thaw_and_live();
        events
    }

    /// Returns how much the rider ate there.
    fn enter(&mut self, index: usize, square: Point) -> u64 {
        let bite = match &mut self.ground {
            Ground::Bare => 0,
            Ground::Page(page) => page.eat(square),
            Ground::Garden(garden) => garden.eat(square),
        };
        let rider = &mut self.riders[index];
        rider.head = square;
        rider.eaten += bite;
        rider.trail.push_back(square);
        self.trails.set(square, true);
        bite
    }

    fn thaw_and_live(&mut self) {
        let Ground::Garden(garden) = &mut self.ground else { return };
        for rider in &mut self.riders {
            let is_thawing = rider.trail.len() > TRAIL_LENGTH || !rider.is_alive();
            if is_thawing && let Some(square) = rider.trail.pop_front() {
                self.trails.set(square, false);
                garden.sow(square);
            }
        }
        garden.follow_move(self.moves, &self.trails, &mut self.random);
    }
}

impl Terrain for Round {
    fn is_deadly(&self, square: Point) -> bool {
        self.trails.get(square).unwrap_or(true) || self.threat_at(square) == Some(Threat::Now)
    }

    fn is_safe(&self, square: Point) -> bool {
        !self.is_deadly(square) && self.threat_at(square).is_none()
    }

    fn has_food_at(&self, square: Point) -> bool {
        match &self.ground {
            Ground::Bare => false,
            Ground::Page(page) => page.has_food_at(square),
            Ground::Garden(garden) => garden.has_food_at(square),
        }
    }

    fn is_won_by_eating(&self) -> bool {
        !matches!(self.ground, Ground::Bare)
    }
}
