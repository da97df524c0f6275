//! Times batches of small tori, from bytes to bytes.

use std::time::Duration;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Edges, Topology};
use lifescope_core::rule::Rule;
use lifescope_core::sorting::sort_by_key;
use lifescope_engine::{Backend, BatchOutput, Frames, Grids, step_batch};
use web_time::Instant;

use super::{Rung, SAMPLES};

pub(super) const SIDES: [u64; 2] = [25, 64];
pub(super) const GENERATIONS: u64 = 256;

/// A card needs more grids than the CPU to be full.
const GRIDS_ON_THE_CPU: usize = 1024;
const GRIDS_ON_A_CARD: usize = 32 * 1024;
/// So many grids are checked against universes on the reference engine.
const CHECKED_GRIDS: usize = 2;

/// The rate is cell updates a second.
#[derive(Clone, Debug, PartialEq)]
pub struct BatchRate {
    pub rung: Rung,
    pub side: u64,
    pub grids: usize,
    pub rate: f64,
}

/// Fails if the cells are wrong.
pub(super) fn measure(rung: Rung, backend: &Backend, is_card: bool, side: u64) -> Result<BatchRate> {
    let count = if is_card { GRIDS_ON_A_CARD } else { GRIDS_ON_THE_CPU };
    let size = (side * side) as usize;
    let mut random = fastrand::Rng::with_seed(super::SEED);
    let cells = Vec::from_iter((0..count * size).map(|_| u8::from(random.bool())));
    let grids = Grids { topology: Topology::new(side, side, Edges::Wrap)?, rules: &[Rule::LIFE], generation: 0 };
    let frames = Frames { first: GENERATIONS, interval: 0, count: 1 };
    let time = |backend: &Backend, cells: &[u8], stepped: &mut [u8]| -> Result<Duration> {
        let started = Instant::now();
        step_batch(backend, grids, cells, frames, BatchOutput::Cells(stepped), &mut |_| Ok(()))?;
        Ok(started.elapsed())
    };
    let mut stepped = vec![0; cells.len()];
    let mut times = (0..SAMPLES).map(|_| time(backend, &cells, &mut stepped)).collect::<Result<Vec<_>>>()?;
    sort_by_key(&mut times, |&time| time);

    let mut expected = vec![0; CHECKED_GRIDS * size];
    time(&Backend::reference(), &cells[cells.len() - expected.len()..], &mut expected)?;
    if !stepped.ends_with(&expected) {
        return Err(invalid!("in a batch of {side}x{side} grids, {} disagrees with the reference", rung.key()));
    }
    Ok(BatchRate {
        rung,
        side,
        grids: count,
        rate: (cells.len() as u64 * GENERATIONS) as f64 / times[SAMPLES / 2].as_secs_f64(),
    })
}
