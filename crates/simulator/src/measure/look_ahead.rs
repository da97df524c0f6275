//! Tries a judgement on the far future: does the population go on as it has, once everything has had time to collide?

use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_core::grid::{MAX_COORDINATE, Topology};
use lifescope_engine::{Checkpoint, StepRequest, Universe};

/// A dense engine looks ahead for as long as a spaceship this slow takes to cross the pattern or the grid.
const DENSE_GENERATIONS_PER_CELL: u64 = 32;
const MAX_DENSE_GENERATIONS: u64 = 1 << 24;
/// HashLife's time goes by the logarithm of the generations, so it can wait for far slower ones.
const HASHLIFE_GENERATIONS_PER_CELL: u64 = 1024;
const LEAST_HASHLIFE_GENERATIONS: u64 = 1 << 20;
/// A step that takes this many cell updates, and this many times those before it, has run into turmoil.
const TURMOIL_UPDATES: u128 = 1 << 33;
const TURMOIL_FACTOR: u128 = 64;

pub(super) enum Future {
    /// The population was as expected at each look, of which the last was in this generation.
    AsExpected(u64),
    /// It changes its course soon after the generation of this copy.
    Changes(Box<Universe>),
    /// It would take too long or too much memory to tell.
    OutOfReach,
}

/// `universe` has an endless axis, and has been gaining `growth` cells in each `period`.
pub(super) fn look_ahead(
    universe: &mut Universe,
    period: u64,
    growth: u128,
    on_progress: ProgressFn,
) -> Result<Future> {
    match try_to_look_ahead(universe, period, growth, on_progress) {
        Err(Error::TooLarge(_)) => Ok(Future::OutOfReach),
        other => other,
    }
}

fn try_to_look_ahead(universe: &mut Universe, period: u64, growth: u128, on_progress: ProgressFn) -> Result<Future> {
    let first = universe.generation();
    let topology = universe.topology();
    let census = universe.census()?;
    let extents = census.bounds.into_iter().flat_map(|bounds| [bounds.width() as u64, bounds.height() as u64]);
    let size = extents.chain(topology.sides().into_iter().flatten()).max().unwrap_or(1);
    let suits_hashlife = topology == Topology::OPEN && universe.rule().as_range().is_none();
    let (backend, wanted, most) = if suits_hashlife {
        let wanted = size.saturating_mul(HASHLIFE_GENERATIONS_PER_CELL).max(LEAST_HASHLIFE_GENERATIONS);
        (universe.backend().as_hashlife(), wanted, MAX_COORDINATE as u64 / 4)
    } else {
        (universe.backend().pinned(), size.saturating_mul(DENSE_GENERATIONS_PER_CELL), MAX_DENSE_GENERATIONS)
    };
    let mut copy = universe.transferred(&backend, topology, on_progress)?;
    let least_step = period * copy.stride();
    if wanted > most || copy.goal_after(2 * wanted + least_step).is_err() {
        return Ok(Future::OutOfReach);
    }
    // The steps double until one ends in a surprise, and then they halve to find where that begins.
    let mut step = least_step;
    let mut has_been_surprised = false;
    while copy.generation() - first < wanted {
        let Some(before) = Checkpoint::take(&mut copy)? else { return Ok(Future::OutOfReach) };
        let periods = (copy.generation() - first + step) / period;
        let expected = census.population + u128::from(periods) * growth;
        if advance_unless_in_turmoil(&mut copy, step, on_progress)? && copy.census()?.population == expected {
            step = if has_been_surprised { step } else { 2 * step };
            continue;
        }
        before.restore_over(&mut copy, on_progress)?;
        if step == least_step {
            return Ok(Future::Changes(Box::new(copy)));
        }
        step /= 2;
        has_been_surprised = true;
    }
    Ok(Future::AsExpected(copy.generation()))
}

/// Returns whether it got there.
fn advance_unless_in_turmoil(universe: &mut Universe, generations: u64, on_progress: ProgressFn) -> Result<bool> {
    let goal = universe.goal_after(generations)?;
    let most_updates = TURMOIL_UPDATES + TURMOIL_FACTOR * universe.updates();
    while universe.generation() < goal && universe.updates() < most_updates {
        on_progress(0.0)?;
        universe.advance_toward(StepRequest::new(goal, StepRequest::SLICE))?;
    }
    Ok(universe.generation() == goal)
}
