//! One light cycle, whoever steers it.

use std::collections::VecDeque;

use lifescope_core::grid::Point;

use super::Skill;

/// Two queued turns are enough for a U-turn. More would only carry out what the player has already regretted.
const MAX_QUEUED_TURNS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub(crate) fn step_from(self, square: Point) -> Point {
        let (dx, dy) = match self {
            Self::Up => (0, -1),
            Self::Right => (1, 0),
            Self::Down => (0, 1),
            Self::Left => (-1, 0),
        };
        Point::new(square.x + dx, square.y + dy)
    }

    /// Lists the ways that a rider can go next: straight on, left and right.
    pub(super) fn choices(self) -> [Self; 3] {
        [0, 3, 1].map(|quarters| Self::ALL[(self as usize + quarters) % 4])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pilot {
    Player,
    Bot(Skill),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rider {
    pub pilot: Pilot,
    /// The rider still blocks these squares, oldest first. While it lives, the last is its head.
    pub trail: VecDeque<Point>,
    pub head: Point,
    /// The rider came into its square going this way.
    pub heading: Direction,
    /// The rider came into the square before going this way.
    pub last_heading: Direction,
    /// If the rider has crashed, this is the number of that move.
    pub crashed: Option<u32>,
    pub(super) eaten: u64,
    turns: VecDeque<Direction>,
}

impl Rider {
    pub(super) fn new(pilot: Pilot, head: Point, heading: Direction) -> Self {
        Self {
            pilot,
            trail: [head].into(),
            head,
            heading,
            last_heading: heading,
            crashed: None,
            eaten: 0,
            turns: VecDeque::new(),
        }
    }

    pub fn is_alive(&self) -> bool {
        self.crashed.is_none()
    }

    /// Turns are taken one a move. Straight on and straight back are no turns.
    pub(super) fn steer(&mut self, direction: Direction) {
        let heading_by_then = self.turns.back().copied().unwrap_or(self.heading);
        let [_, left, right] = heading_by_then.choices();
        let is_turn = direction == left || direction == right;
        if is_turn && self.turns.len() < MAX_QUEUED_TURNS {
            self.turns.push_back(direction);
        }
    }

    /// Takes the next turn, if there is one, and returns the square ahead.
    pub(super) fn aim(&mut self) -> Point {
        self.last_heading = self.heading;
        self.heading = self.turns.pop_front().unwrap_or(self.heading);
        self.heading.step_from(self.head)
    }
}
