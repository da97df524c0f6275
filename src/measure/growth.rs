//! Tells guns, puffers and rakes apart, once the population is known to grow evenly.
//!
//! A census takes away what has been sent out or left behind, and the rest is the **engine**.

use super::Behaviour;
use super::objects::objects_within;
use crate::census::{Inventory, Stepper};
use crate::engine::Universe;
use crate::error::{Result, Watch};
use crate::grid::{Bits, Point, Rect};

/// The engine's period may be this many times that of the population.
const MOST_MULTIPLES: u64 = 16;

/// A gun's own parts may have long periods, so only short ones count as objects.
const LONGEST_PERIOD: u64 = 4;

/// Returns what the pattern is, and its period, which is a multiple of the one given.
pub(super) fn kind_of_growth(universe: &mut Universe, period: u64, watch: Watch) -> Result<Option<(Behaviour, u64)>> {
    if Stepper::new(universe.rule()).is_err() || universe.goal_after(period * MOST_MULTIPLES).is_err() {
        return Ok(None);
    }
    let before = objects_within(universe, Rect::EVERYTHING, LONGEST_PERIOD, watch)?;
    let mut later = universe.copied(watch)?;
    for multiple in 1..=MOST_MULTIPLES {
        later.advance_watched(period, watch)?;
        let after = objects_within(&mut later, Rect::EVERYTHING, LONGEST_PERIOD, watch)?;
        let cells = later.read(Rect::EVERYTHING)?.into_positions();
        let is_flashing = universe.rule().alternates() && (period * multiple) % 2 == 1;
        let Some(Point { x: dx, y: dy }) =
            shift_of(&before.unsettled, &after.unsettled, &cells).filter(|_| !is_flashing)
        else {
            continue;
        };
        let behaviour = match (dx, dy) {
            (0, 0) => Behaviour::Gun,
            _ if resting_objects(&after) <= resting_objects(&before) && after.total() > before.total() => {
                Behaviour::Rake { dx, dy }
            }
            _ => Behaviour::Puffer { dx, dy },
        };
        return Ok(Some((behaviour, period * multiple)));
    }
    Ok(None)
}

/// Finds how far `engine` has moved, if it is whole among the later `cells`. The later engine may include more of a
/// dense trail, so only one side of its bounds need have moved with it.
fn shift_of(engine: &Bits, later_engine: &Bits, cells: &Bits) -> Option<Point> {
    let from = engine.bounds()?;
    let to = later_engine.bounds()?;
    let across = [to.left - from.left, to.right - from.right];
    let down = [to.top - from.top, to.bottom - from.bottom];
    let mut shifts = Vec::from_iter(across.into_iter().flat_map(|x| down.map(|y| Point::new(x, y))));
    shifts.sort_by_key(|shift| shift.x.abs() + shift.y.abs());
    shifts.into_iter().find(|shift| engine.moved(shift.x, shift.y).without(cells).block_count() == 0)
}

fn resting_objects(inventory: &Inventory) -> u64 {
    inventory.total().saturating_sub(inventory.spaceships.len() as u64)
}
