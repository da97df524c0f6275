//! How bots steer. They see only what a player sees, and not the turns that others have queued.

use std::collections::VecDeque;

use fastrand::Rng;
use lifescope_core::grid::Point;

use super::rider::{Direction, Rider};
use super::{BOARD, Skill, Squares};

/// An easy bot turns for no reason once in this many moves.
const MOVES_PER_RANDOM_TURN: u8 = 12;
/// With this much room a hard bot that can eat stops caring for more.
const ROOM_ENOUGH: i64 = 150;
/// The risk of meeting a rival head on outweighs any gain.
const HEAD_ON_PENALTY: i64 = 100_000;
/// This distance marks a square to which there is no way.
const UNREACHABLE: u16 = u16::MAX;

/// A bot can ask these questions about the board.
pub(super) trait Terrain {
    /// A square is deadly if a rider that entered it now would crash.
    fn is_deadly(&self, square: Point) -> bool;
    /// A square is safe if it is neither deadly nor about to be.
    fn is_safe(&self, square: Point) -> bool;
    fn has_food_at(&self, square: Point) -> bool;
    fn is_won_by_eating(&self) -> bool;
}

/// Returns the way that the rider at `index` should go next.
pub(super) fn choose(
    skill: Skill,
    terrain: &impl Terrain,
    riders: &[Rider],
    index: usize,
    random: &mut Rng,
) -> Direction {
    let rider = &riders[index];
    // A tie goes to the first choice, which is straight on. Left and right follow in random order.
    let mut choices = rider.heading.choices();
    random.shuffle(&mut choices[1..]);
    let ahead = |direction: Direction| direction.step_from(rider.head);
    let choice = match skill {
        Skill::Easy => {
            if random.u8(..MOVES_PER_RANDOM_TURN) == 0 {
                choices.rotate_left(1);
            }
            let safe = choices.into_iter().filter(|&direction| terrain.is_safe(ahead(direction)));
            safe.min_by_key(|&direction| !terrain.has_food_at(ahead(direction)))
        }
        Skill::Hard => {
            let rivals = riders.iter().enumerate().filter(|&(other, rival)| other != index && rival.is_alive());
            let rival_distances = distances(terrain, rivals.map(|(_, rival)| rival.head));
            let survivable = choices.into_iter().filter(|&direction| !terrain.is_deadly(ahead(direction)));
            survivable.min_by_key(|&direction| -merit(terrain, ahead(direction), &rival_distances))
        }
    };
    choice.unwrap_or(rider.heading)
}

/// Counts the moves from the nearest of `starts` to each square.
fn distances(terrain: &impl Terrain, starts: impl IntoIterator<Item = Point>) -> Squares<u16> {
    let mut distances = Squares::from_fn(|_| UNREACHABLE);
    let mut frontier = VecDeque::new();
    for start in starts {
        distances.set(start, 0);
        frontier.push_back((start, 0));
    }
    while let Some((square, distance)) = frontier.pop_front() {
        for next in Direction::ALL.map(|direction| direction.step_from(square)) {
            if distances.get(next) == Some(UNREACHABLE) && terrain.is_safe(next) {
                distances.set(next, distance + 1);
                frontier.push_back((next, distance + 1));
            }
        }
    }
    distances
}

/// Rates a move to `square`, chiefly by its room: the squares that the bot would reach before any rival.
fn merit(terrain: &impl Terrain, square: Point, rival_distances: &Squares<u16>) -> i64 {
    let own_distances = distances(terrain, [square]);
    let mut room = 0;
    let mut distance_to_food = ROOM_ENOUGH;
    for (other, (&ours, &theirs)) in BOARD.points().zip(own_distances.0.iter().zip(&rival_distances.0)) {
        // The move to `square` itself takes one more.
        if ours.saturating_add(1) < theirs {
            room += 1;
            if terrain.has_food_at(other) {
                distance_to_food = distance_to_food.min(ours.into());
            }
        }
    }
    let gain = if terrain.is_won_by_eating() {
        8 * i64::min(room, ROOM_ENOUGH) - 2 * distance_to_food
    } else {
        // Riding along walls wastes the least of the room that it has.
        let walls = Direction::ALL.into_iter().filter(|direction| terrain.is_deadly(direction.step_from(square)));
        4 * room + walls.count() as i64
    };
    let risks_head_on = rival_distances.get(square) == Some(1);
    if risks_head_on { gain - HEAD_ON_PENALTY } else { gain }
}
