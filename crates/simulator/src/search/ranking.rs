//! Finds the longest-lived soups. The search tells only by when each had settled, so the likely ones are run again.

use lifescope_core::platform::parallel::Threads;

use super::haul::Haul;
use super::worker::Worker;

/// Moves the workers' candidates into the haul, as far as they belong there.
pub(super) fn rank(threads: &Threads, workers: &mut [Worker], haul: &mut Haul) {
    let mut candidates = Vec::from_iter(workers.iter_mut().flat_map(|worker| worker.candidates.drain(..)));
    candidates.sort_unstable_by_key(|candidate| std::cmp::Reverse(candidate.latest_onset));
    for group in candidates.chunks(workers.len()) {
        if group[0].latest_onset < haul.least_listed_lifespan() {
            break;
        }
        let lifespans = threads.map(workers.iter_mut().zip(group), |(worker, &candidate)| worker.lifespan(candidate));
        for lifespan in lifespans {
            haul.add_lifespan(lifespan);
        }
    }
}
