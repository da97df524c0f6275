//! Works out the future of a paste, together with its surroundings.

use std::time::Duration;

use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{Edges, Rect, Topology};
use lifescope_engine::Universe;

use super::excerpt::empty_like;
use super::{Edit, Sketch, Stamp};

/// A future that takes longer than this is given up, since the universe waits meanwhile.
const PATIENCE: Duration = Duration::from_millis(400);
/// No future is worked out that depends on more cells than this.
const MAX_CELLS_READ: u128 = 1 << 25;

/// Asks what a paste and its surroundings would be this many generations on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preview {
    pub stamp: Stamp,
    pub generations: u64,
}

/// Sketches all that the paste can have touched by then. It fails if that is too much work, or the paste is refused.
pub(crate) fn future_of(preview: &Preview, universe: &mut Universe) -> Result<Sketch> {
    let clock = universe.clock();
    let started = clock.now();
    let topology = universe.topology();
    let spread = preview.generations as i64 * universe.rule().reach();
    let shown = preview.stamp.area().grown(spread);
    // What is shown depends in turn on all that can reach it.
    let needed = areas_that_reach(shown, spread, topology);
    if needed.iter().map(Rect::area).sum::<u128>() > MAX_CELLS_READ {
        return Err(Error::Cancelled);
    }
    let mut copy = empty_like(universe, topology)?;
    for area in needed {
        copy.insert(&universe.read(area)?)?;
    }
    Edit::Stamp(preview.stamp.clone()).apply(&mut copy)?;
    let in_time = &mut |_| if clock.since(started) < PATIENCE { Ok(()) } else { Err(Error::Cancelled) };
    copy.advance_with_progress(preview.generations, in_time)?;
    let cells = copy.read(shown)?;
    // Trails and walls would hide what has come of the paste.
    let live_states = copy.rule().plain().and_then(|plain| copy.rule().states_under(&plain));
    Ok(Sketch::of_cells(&live_states.map(|states| cells.with_states(&states)).unwrap_or(cells)))
}

/// Lists areas that hold every cell within `distance` of `area`, by way of joined edges too.
fn areas_that_reach(area: Rect, distance: i64, topology: Topology) -> Vec<Rect> {
    let extent = topology.extent();
    let near = area.grown(distance);
    let mut areas = vec![near];
    if !matches!(topology.edges(), Edges::Dead | Edges::Open) && !extent.encloses(near) {
        // An edge may be joined to any other, and a way across it can lead anywhere along that one.
        let depth = 2 * distance;
        let [width, height] = topology.sides();
        let Rect { left, right, .. } = if width.is_some() { extent } else { near };
        let Rect { top, bottom, .. } = if height.is_some() { extent } else { near };
        let whole = Rect { left, top, right, bottom };
        areas.push(Rect { right: left + depth, ..whole });
        areas.push(Rect { left: right - depth, ..whole });
        areas.push(Rect { bottom: top + depth, ..whole });
        areas.push(Rect { top: bottom - depth, ..whole });
    }
    areas.into_iter().filter_map(|area| area.intersection(extent)).collect()
}
