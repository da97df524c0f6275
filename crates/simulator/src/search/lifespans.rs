//! Finds the exact lifespan of a soup, by running it again.

use lifescope_core::grid::SmallBitmaps;
use lifescope_engine::cpu::SmallPlane;

use super::settling::Settler;

/// A soup that has settled.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub soup: u64,
    /// Its lifespan is no longer than this.
    pub latest_onset: u64,
    pub period: u64,
}

/// Returns the first generation from which the population of `soup` repeats.
pub(super) fn lifespan(settler: &mut Settler, soup: &SmallBitmaps, candidate: Candidate) -> u64 {
    /// Several long periods in one soup could have a common one that takes too long to follow.
    const LONGEST_PERIOD: u64 = 1 << 16;
    let Candidate { latest_onset, period, .. } = candidate;
    if period > LONGEST_PERIOD {
        return 0;
    }
    let mut look_back = 256 + latest_onset / 32;
    loop {
        let first = latest_onset.saturating_sub(look_back) / SmallPlane::PASS * SmallPlane::PASS;
        settler.cells.clone_from(soup);
        settler.skip_to(first);
        let populations = settler.count_each_generation(first, latest_onset - first + period);
        match populations.iter().zip(&populations[period as usize..]).rposition(|(now, later)| now != later) {
            Some(last_change) => return first + last_change as u64 + 1,
            None if first == 0 => return 0,
            None => look_back *= 8,
        }
    }
}
