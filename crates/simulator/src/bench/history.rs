//! Times the checkpoints of a run, which are all that the timeline adds to it.

use std::time::{Duration, Instant};

use lifescope_core::error::Result;
use lifescope_core::grid::{Edges, Soup, Topology};
use lifescope_core::rule::Rule;
use lifescope_engine::{CheckpointSchedule, StepRequest, Universe};

use crate::Context;

/// The window steps for this long between looks at its commands.
const SLICE: Duration = Duration::from_millis(10);
/// Each slice aims this many strides ahead, so that time ends it and not its goal.
const STRIDES_TO_GOAL: u64 = 1 << 16;

/// Steps a soup for `time`, in slices as the window does, and says in a line what checkpoints took of it.
pub fn share_for_checkpoints(context: &Context, side: u64, time: Duration) -> Result<String> {
    let backend = context.first_backend(None)?;
    let topology = Topology::new(side, side, Edges::Wrap)?;
    let mut universe = Universe::new(&backend.clone().without_sleep(), topology, &Rule::LIFE)?;
    universe.fill(&Soup::new(topology.extent(), 0.5, super::SEED)?)?;
    universe.warm_up(universe.stride())?;
    let started = Instant::now();
    let mut checkpoint_schedule = CheckpointSchedule::default();
    let mut stepping = Duration::ZERO;
    let mut count = 0;
    // Ending on a checkpoint errs on the costly side.
    loop {
        let slice_started = Instant::now();
        let goal = universe.goal_after(universe.stride() * STRIDES_TO_GOAL)?;
        universe.advance_toward(StepRequest::new(goal, SLICE))?;
        let slice = slice_started.elapsed();
        stepping += slice;
        let took_checkpoint =
            checkpoint_schedule.is_due_after(slice, &universe) && checkpoint_schedule.take(&mut universe)?.is_some();
        if took_checkpoint {
            count += 1;
            if started.elapsed() >= time {
                break;
            }
        }
    }
    let percent = 100.0 * (started.elapsed().div_duration_f64(stepping) - 1.0);
    Ok(format!("{side}x{side} on {}: {percent:.1}% slower, with {count} checkpoints", backend.hardware()))
}
