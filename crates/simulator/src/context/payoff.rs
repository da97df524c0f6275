//! Whether some stepping is enough to pay for opening a graphics card.

use std::time::Duration;

/// Finding and opening a card takes 0.16 s, and compiling its kernel for the first time 0.6 s.
const SECONDS_TO_OPEN: f64 = 0.4;
/// A card takes a microsecond for a generation however small, so it gains little on a quicker one.
const LEAST_SECONDS_PER_GENERATION: f64 = 4e-6;
const BYTES_MOVED_PER_SECOND: f64 = 2e8;
/// This is about what one thread of the CPU engine does.
const UPDATES_PER_THREAD_SECOND: f64 = 1e11;
/// So many cells may well fit on a card and not in the machine's memory.
const HUGE_SOUP: u128 = 1 << 32;

/// For a soup that has yet to be made.
pub(super) fn card_pays_for_soup(cells: u128, generations: u64, cpu_threads: usize) -> bool {
    let seconds_per_generation = cells as f64 / (UPDATES_PER_THREAD_SECOND * cpu_threads as f64);
    cells >= HUGE_SOUP || card_pays(seconds_per_generation, generations, 0)
}

/// For a universe of `bytes` that the CPU has just stepped by `done` generations in `time`.
pub(super) fn card_pays_for_rest(done: u64, time: Duration, remaining: u64, bytes: u64) -> bool {
    card_pays(time.as_secs_f64() / done.max(1) as f64, remaining, bytes)
}

fn card_pays(cpu_seconds_per_generation: f64, generations: u64, bytes_to_move: u64) -> bool {
    let cost = SECONDS_TO_OPEN + bytes_to_move as f64 / BYTES_MOVED_PER_SECOND;
    cpu_seconds_per_generation >= LEAST_SECONDS_PER_GENERATION && cpu_seconds_per_generation * generations as f64 > cost
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_wide_and_long_work_pays_for_a_card() {
        let soup = |side: u128, generations| card_pays_for_soup(side * side, generations, 16);
        assert!(soup(65536, 6000) && soup(16384, 24_000) && soup(4096, 1_000_000));
        assert!(!soup(4096, 1000) && !soup(256, u64::MAX) && !soup(16384, 0));

        let tenth = Duration::from_millis(100);
        assert!(card_pays_for_rest(100, tenth, 10_000, 1 << 20));
        assert!(!card_pays_for_rest(100, tenth, 200, 1 << 20), "it is nearly done");
        assert!(!card_pays_for_rest(100, tenth, 1000, 1 << 30), "moving takes longer");
        assert!(!card_pays_for_rest(1_000_000, tenth, u64::MAX, 1 << 10), "a card is no quicker at a small pattern");
    }
}
