//! How bots steer. They see only what a player sees, and not the turns that others have queued.

use std::collections::VecDeque;

use fastrand::Rng;

use super::{Direction, Round, Skill, Squares};
use crate::grid::Point;

/// An easy bot turns for no reason once in this many moves.
const WHIM: u8 = 12;
/// With this much room a hard bot that can eat stops caring for more.
const ROOM_ENOUGH: i64 = 150;

pub(super) fn choose(skill: Skill, round: &Round, index: usize, random: &mut Rng) -> Direction {
    let rider = &round.riders[index];
    let mut choices = rider.heading.choices();
    random.shuffle(&mut choices[1..]);
    let ahead = |direction: Direction| direction.step_from(rider.head);
    let choice = match skill {
        Skill::Easy => {
            choices.rotate_left((random.u8(..WHIM) == 0).into());
            let safe = choices.into_iter().filter(|&direction| is_open(round, ahead(direction)));
            safe.min_by_key(|&direction| !round.has_food_at(ahead(direction)))
        }
        Skill::Hard => {
            let rivals = round.riders.iter().enumerate().filter(|&(other, rival)| other != index && rival.is_alive());
            let theirs = distances(round, rivals.map(|(_, rival)| rival.head));
            let safe = choices.into_iter().filter(|&direction| !round.is_deadly(ahead(direction)));
            safe.min_by_key(|&direction| -merit(round, ahead(direction), &theirs))
        }
    };
    choice.unwrap_or(rider.heading)
}

fn is_open(round: &Round, square: Point) -> bool {
    !round.is_deadly(square) && round.threat_at(square).is_none()
}

/// The moves from the nearest of `starts` to each square, or `u16::MAX` where there is no way.
fn distances(round: &Round, starts: impl Iterator<Item = Point>) -> Squares<u16> {
    let mut distances = Squares::from_fn(|_| u16::MAX);
    let mut frontier = VecDeque::from_iter(starts.map(|start| (start, 0)));
    frontier.iter().for_each(|&(start, _)| distances.set(start, 0));
    while let Some((square, distance)) = frontier.pop_front() {
        for next in Direction::ALL.map(|direction| direction.step_from(square)) {
            if distances.get(next) == Some(u16::MAX) && is_open(round, next) {
                distances.set(next, distance + 1);
                frontier.push_back((next, distance + 1));
            }
        }
    }
    distances
}

/// Chiefly the squares that the bot would reach from `square` before any rival does.
fn merit(round: &Round, square: Point, theirs: &Squares<u16>) -> i64 {
    let ours = distances(round, [square].into_iter());
    let reached = super::BOARD.points().zip(ours.0.iter().zip(&theirs.0));
    let territory = Vec::from_iter(reached.filter(|&(_, (&ours, &theirs))| ours.saturating_add(1) < theirs));
    let meals = territory.iter().filter(|&&(square, _)| round.has_food_at(square));
    let (room, nearest_meal) = (territory.len() as i64, meals.map(|&(_, (&distance, _))| i64::from(distance)).min());
    // Riding along walls wastes the least of the room that it has.
    let walls =
        Direction::ALL.into_iter().filter(|direction| round.is_deadly(direction.step_from(square))).count() as i64;
    let head_on = i64::from(theirs.get(square) == Some(1));
    let promise = match round.seconds_left() {
        Some(_) => 8 * room.min(ROOM_ENOUGH) - 2 * nearest_meal.unwrap_or(ROOM_ENOUGH).min(ROOM_ENOUGH),
        None => 4 * room + walls,
    };
    promise - 100_000 * head_on
}
