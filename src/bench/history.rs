//! Times the checkpoints of a run, which are all that the timeline adds to it.

use std::time::{Duration, Instant};

use crate::engine::{Backend, Cadence, Leg, Universe};
use crate::error::Result;
use crate::grid::{Edges, Soup, Topology};
use crate::rule::Rule;

/// Steps a soup for `time`, in slices as the window does, and says in a line what checkpoints took of it.
pub fn share_for_checkpoints(backend: &Backend, side: u64, time: Duration) -> Result<String> {
    let topology = Topology::new(side, side, Edges::Wrap)?;
    let mut universe = Universe::new(&backend.clone().without_sleep(), topology, &Rule::LIFE)?;
    universe.fill(&Soup::new(topology.extent(), 0.5, super::SEED)?)?;
    universe.warm_up(universe.stride())?;
    let (started, mut cadence, mut stepping, mut count) = (Instant::now(), Cadence::default(), Duration::ZERO, 0);
    // Ending on a checkpoint errs on the costly side.
    loop {
        let slice = Instant::now();
        universe.advance_toward(Leg::new(universe.goal_after(universe.stride() << 16)?, Duration::from_millis(10)))?;
        let slice = slice.elapsed();
        stepping += slice;
        if cadence.after(slice, &mut universe)?.is_some() {
            count += 1;
            if started.elapsed() >= time {
                break;
            }
        }
    }
    let percent = 100.0 * (started.elapsed().div_duration_f64(stepping) - 1.0);
    Ok(format!("{side}x{side} on {}: {percent:.1}% slower, with {count} checkpoints", backend.hardware()))
}
