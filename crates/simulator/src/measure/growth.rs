//! Tells guns, puffers and rakes apart, once the population is known to grow evenly.
//!
//! A census takes away what has been sent out or left behind, and the rest is the **engine**.

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Bits, Point, Rect};
use lifescope_core::sorting::sort_by_key;
use lifescope_engine::Universe;

use super::Behaviour;
use super::live_cells::live_cells;
use super::objects::{objects_within, with_periods_up_to};
use crate::census::{Inventory, Stepper};

/// The engine's period may be this many times that of the population.
const MOST_MULTIPLES: u64 = 16;

/// A gun's own parts may have long periods, so at first only short ones count as objects. But so may a puffer's ash.
const LONGEST_PERIODS: [u64; 2] = [4, 32];

/// What happens until an engine is the same again.
#[derive(Clone, Copy)]
struct Cycle {
    period: u64,
    shift: Point,
    objects_made: u64,
}

impl Cycle {
    /// Returns the cycle that makes up this one if it is repeated, unless something would have to be split.
    fn divided_by(self, repeats: u64) -> Option<Self> {
        let Self { period, shift: Point { x, y }, objects_made } = self;
        let amounts = [period, x.unsigned_abs(), y.unsigned_abs(), objects_made];
        amounts.iter().all(|amount| amount.is_multiple_of(repeats)).then(|| Self {
            period: period / repeats,
            shift: Point::new(x / repeats as i64, y / repeats as i64),
            objects_made: objects_made / repeats,
        })
    }
}

/// Returns what the pattern is, and the period of its engine. Its population grows evenly with the `period` given.
pub(super) fn kind_of_growth(
    universe: &mut Universe,
    period: u64,
    on_progress: ProgressFn,
) -> Result<Option<(Behaviour, u64)>> {
    if Stepper::new(universe.rule()).is_err() || universe.goal_after(period * MOST_MULTIPLES).is_err() {
        return Ok(None);
    }
    for longest_period in LONGEST_PERIODS {
        if let Some(kind) = kind_by_census(universe, period, longest_period, on_progress)? {
            return Ok(Some(kind));
        }
    }
    Ok(None)
}

fn kind_by_census(
    universe: &mut Universe,
    period: u64,
    longest_period: u64,
    on_progress: ProgressFn,
) -> Result<Option<(Behaviour, u64)>> {
    let options = with_periods_up_to(longest_period);
    let before = objects_within(universe, Rect::EVERYTHING, options, on_progress)?;
    let mut later = universe.copied(on_progress)?;
    for multiple in 1..=MOST_MULTIPLES {
        later.advance_with_progress(period, on_progress)?;
        if universe.rule().alternates() && (period * multiple) % 2 == 1 {
            continue;
        }
        let after = objects_within(&mut later, Rect::EVERYTHING, options, on_progress)?;
        for shift in likely_shifts(&before.unsettled, &after.unsettled) {
            if behaviour_of(shift, &before, &after).is_none() || !is_there(&before.unsettled, shift, &mut later)? {
                continue;
            }
            let cells = engine_and_trail(universe, &before.unsettled, shift)?;
            if is_there(&cells, shift, &mut later)? {
                let objects_made = after.total().saturating_sub(before.total());
                let cycle = Cycle { period: period * multiple, shift, objects_made };
                let Cycle { period, shift, .. } = shortest_cycle(universe, &cells, cycle, on_progress)?;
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

/// Parts of an engine may repeat sooner than the whole, so all cells must be compared: those among the `engine`, and
/// those on the way that it has last come.
fn engine_and_trail(universe: &mut Universe, engine: &Bits, shift: Point) -> Result<Bits> {
    let Some(bounds) = engine.bounds() else { return Ok(Bits::default()) };
    live_cells(universe, bounds.union(bounds.moved(-shift.x, -shift.y)))
}

/// Oscillators in the ash lengthen the period of the population. So the engine's `cells` may repeat within a `cycle`.
fn shortest_cycle(universe: &mut Universe, cells: &Bits, cycle: Cycle, on_progress: ProgressFn) -> Result<Cycle> {
    let first = universe.generation();
    let beat = 1 + u64::from(universe.rule().alternates());
    let mut later = universe.copied(on_progress)?;
    let parts = (2..=cycle.period).rev().filter_map(|repeats| cycle.divided_by(repeats));
    for part in parts.filter(|part| part.period.is_multiple_of(beat)) {
        later.advance_with_progress(first + part.period - later.generation(), on_progress)?;
        if is_there(cells, part.shift, &mut later)? {
            return Ok(part);
        }
    }
    Ok(cycle)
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
    sort_by_key(&mut shifts, |shift| shift.x.abs() + shift.y.abs());
    shifts
}

fn resting_objects(inventory: &Inventory) -> u64 {
    inventory.total().saturating_sub(inventory.spaceships.len() as u64)
}
