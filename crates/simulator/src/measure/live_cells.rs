//! Sets the live cells and the walls of a History or Super pattern apart from its trails and marks.

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Bits, Rect, StateMap};
use lifescope_core::rule::Bookkeeping;
use lifescope_engine::{Backend, Universe};

/// Reads the cells of a rule with two states, or the odd states of a History or Super rule.
pub(super) fn live_cells(universe: &mut Universe, area: Rect) -> Result<Bits> {
    let cells = universe.read(area)?;
    Ok(if universe.rule().plain().is_some() { cells.plane(0).into_owned() } else { cells.into_positions() })
}

/// Under any other rule there are none.
pub(super) fn walls(universe: &mut Universe, area: Rect) -> Result<Bits> {
    if universe.rule().plain().is_none() {
        return Ok(Bits::default());
    }
    Ok(universe.read(area)?.only_in_state(Bookkeeping::WALL))
}

/// Lists the bounds of the walls in each block of 64×64 cells, and counts the walls.
pub(super) fn wall_areas(universe: &mut Universe) -> Result<(Vec<Rect>, u64)> {
    let mut areas = Vec::new();
    let mut count = 0;
    if universe.rule().plain().is_some() {
        for piece in universe.pieces()? {
            let walls = piece?.only_in_state(Bookkeeping::WALL);
            areas.extend(walls.bitmaps().filter_map(|block| block.bounds()));
            count += walls.count();
        }
    }
    Ok((areas, count))
}

/// Copies the live cells alone, under the plain rule.
pub(super) fn without_walls(universe: &mut Universe, backend: &Backend, on_progress: ProgressFn) -> Result<Universe> {
    let plain = universe.rule().plain().expect("the rule has bookkeeping");
    let new_states = universe.rule().states_under(&plain);
    universe.translated(backend, &plain, new_states.as_ref(), on_progress)
}

/// Copies the live cells and the walls, under a rule in which they have the same future and leave no trail.
pub(super) fn with_walls(universe: &mut Universe, backend: &Backend, on_progress: ProgressFn) -> Result<Universe> {
    let rule = universe.rule().without_trails().expect("the rule has bookkeeping");
    let new_states: StateMap =
        std::array::from_fn(|state| if state as u8 == Bookkeeping::WALL { Bookkeeping::WALL } else { state as u8 % 2 });
    let mut copy = universe.translated(backend, &rule, Some(&new_states), on_progress)?;
    // Beside a wall, some of Super's dead states prevent a birth. They are gone after one generation.
    let mut original = universe.transferred(backend, universe.topology(), on_progress)?;
    original.advance(1)?;
    let mut stepped_first = original.translated(backend, &rule, Some(&new_states), on_progress)?;
    drop(original);
    let mut stepped_after = copy.copied(on_progress)?;
    stepped_after.advance(1)?;
    Ok(if stepped_first.digest()? == stepped_after.digest()? { copy } else { stepped_first })
}
