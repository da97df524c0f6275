//! Tells guns, puffers and rakes apart, once the population is known to grow evenly.
//!
//! A census takes away what has been sent out or left behind, and the rest is the **engine**.

use super::Behaviour;
use super::live_cells::live_cells;
use super::objects::{objects_within, with_periods_up_to};
use crate::census::{Inventory, Stepper};
use crate::engine::Universe;
use crate::error::{Result, Watch};
use crate::grid::{Bits, Point, Rect};

/// The engine's period may be this many times that of the population.
const MOST_MULTIPLES: u64 = 16;

/// A gun's own parts may have long periods, so at first only short ones count as objects. But so may a puffer's ash.
const LONGEST_PERIODS: [u64; 2] = [4, 32];

/// Returns what the pattern is, and the period of its engine. Its population grows evenly with the `period` given.
pub(super) fn kind_of_growth(universe: &mut Universe, period: u64, watch: Watch) -> Result<Option<(Behaviour, u64)>> {
    if Stepper::new(universe.rule()).is_err() || universe.goal_after(period * MOST_MULTIPLES).is_err() {
        return Ok(None);
    }
    for longest_period in LONGEST_PERIODS {
        if let Some(kind) = kind_by_census(universe, period, longest_period, watch)? {
            return Ok(Some(kind));
        }
    }
    Ok(None)
}

fn kind_by_census(
    universe: &mut Universe,
    period: u64,
    longest_period: u64,
    watch: Watch,
) -> Result<Option<(Behaviour, u64)>> {
    let options = with_periods_up_to(longest_period);
    let before = objects_within(universe, Rect::EVERYTHING, options, watch)?;
    let mut later = universe.copied(watch)?;
    for multiple in 1..=MOST_MULTIPLES {
        later.advance_watched(period, watch)?;
        if universe.rule().alternates() && (period * multiple) % 2 == 1 {
            continue;
        }
        let after = objects_within(&mut later, Rect::EVERYTHING, options, watch)?;
        for shift in likely_shifts(&before.unsettled, &after.unsettled) {
            if behaviour_of(shift, &before, &after).is_some() && is_there(&before.unsettled, shift, &mut later)? {
                let (period, shift) = least_period(universe, &before.unsettled, period * multiple, shift, watch)?;
                return Ok(behaviour_of(shift, &before, &after).map(|behaviour| (behaviour, period)));
            }
        }
    }
    Ok(None)
}

/// Goes by what has been added between two censuses. What stays in place and sends nothing out has no name here.
fn behaviour_of(Point { x: dx, y: dy }: Point, before: &Inventory, after: &Inventory) -> Option<Behaviour> {
    let leaves_ash =
        resting_objects(after) > resting_objects(before) || after.unsettled.count() > before.unsettled.count();
    let sends_only_spaceships = after.spaceships.len() > before.spaceships.len() && !leaves_ash;
    match (dx, dy) {
        (0, 0) => sends_only_spaceships.then_some(Behaviour::Gun),
        _ if sends_only_spaceships => Some(Behaviour::Rake { dx, dy }),
        _ => Some(Behaviour::Puffer { dx, dy }),
    }
}

/// Oscillators in the ash lengthen the period of the population. So the `engine`, which moves by `shift` in `multiple`
/// generations, may repeat sooner.
fn least_period(
    universe: &mut Universe,
    engine: &Bits,
    multiple: u64,
    shift: Point,
    watch: Watch,
) -> Result<(u64, Point)> {
    let first = universe.generation();
    let beat = 1 + u64::from(universe.rule().alternates());
    let mut later = universe.copied(watch)?;
    for period in (1..multiple).filter(|&period| multiple.is_multiple_of(period) && period.is_multiple_of(beat)) {
        let repeats = (multiple / period) as i64;
        let part = Point::new(shift.x / repeats, shift.y / repeats);
        later.advance_watched(first + period - later.generation(), watch)?;
        if shift.x % repeats == 0 && shift.y % repeats == 0 && is_there(engine, part, &mut later)? {
            return Ok((period, part));
        }
    }
    Ok((multiple, shift))
}

fn is_there(engine: &Bits, shift: Point, universe: &mut Universe) -> Result<bool> {
    let moved = engine.moved(shift.x, shift.y);
    let Some(area) = moved.bounds() else { return Ok(false) };
    Ok(moved.without(&live_cells(universe, area)?).block_count() == 0)
}

/// Lists how far `engine` may have moved, shortest first. The later engine may include more of a dense trail, so only
/// one side of its bounds need have moved with it.
fn likely_shifts(engine: &Bits, later_engine: &Bits) -> Vec<Point> {
    let Some((from, to)) = engine.bounds().zip(later_engine.bounds()) else { return Vec::new() };
    let across = [to.left - from.left, to.right - from.right];
    let down = [to.top - from.top, to.bottom - from.bottom];
    let mut shifts = Vec::from_iter(across.into_iter().flat_map(|x| down.map(|y| Point::new(x, y))));
    shifts.sort_by_key(|shift| shift.x.abs() + shift.y.abs());
    shifts
}

fn resting_objects(inventory: &Inventory) -> u64 {
    inventory.total().saturating_sub(inventory.spaceships.len() as u64)
}
