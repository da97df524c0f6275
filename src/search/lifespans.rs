//! Finds the longest-lived soups. The search tells only by when each had settled, so the likely ones are run again.

use rayon::prelude::*;

use super::haul::{Haul, Lifespan};
use super::settling::Settler;
use super::worker::Worker;
use crate::engine::cpu::SoupPlane;
use crate::grid::Scraps;

/// A soup that has settled.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub soup: u64,
    /// Its lifespan is no longer than this.
    pub latest_onset: u64,
    pub period: u64,
}

/// Moves the workers' candidates into the haul, as far as they belong there.
pub(super) fn rank(workers: &mut [Worker], haul: &mut Haul) {
    let mut candidates = Vec::from_iter(workers.iter_mut().flat_map(|worker| worker.candidates.drain(..)));
    candidates.sort_unstable_by_key(|candidate| std::cmp::Reverse(candidate.latest_onset));
    for group in candidates.chunks(workers.len()) {
        if group[0].latest_onset < haul.least_listed_lifespan() {
            break;
        }
        let lifespans: Vec<Lifespan> =
            workers.par_iter_mut().zip(group).map(|(worker, &candidate)| worker.lifespan(candidate)).collect();
        for lifespan in lifespans {
            haul.add_lifespan(lifespan);
        }
    }
}

/// Returns the first generation from which the population of `soup` repeats.
pub(super) fn lifespan(settler: &mut Settler, soup: &Scraps, candidate: Candidate) -> u64 {
    /// Several long periods in one soup could have a common one that takes too long to follow.
    const LONGEST_PERIOD: u64 = 1 << 16;
    let Candidate { latest_onset, period, .. } = candidate;
    if period > LONGEST_PERIOD {
        return 0;
    }
    let mut look_back = 256 + latest_onset / 32;
    loop {
        let first = latest_onset.saturating_sub(look_back) / SoupPlane::PASS * SoupPlane::PASS;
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
