//! Adds up each cell's sum from the running sums, 64 cells at a time, and finds those that are born or survive.

use super::patch::{Gathered, Patch};
use super::running_sums::{ByteSums, Number, RunningSums};
use crate::engine::cpu::simd::packed;
use crate::grid::Rect;
use crate::rule::{Counts, Sums};

/// Every other cell of a word, from the first.
const EVEN_CELLS: u64 = 0x5555_5555_5555_5555;

/// A tap of the first cell in the row being decided.
struct PlacedTap {
    /// This is where its running sum is in the ring.
    index: usize,
    weight: i64,
}

/// The sums from `first` on that are at most `extent` greater.
struct Interval<N> {
    first: N,
    extent: N,
}

/// Returns the cells of `area` that are born or survive. `cells` has the rule's margin around it.
#[inline(always)]
pub(super) fn decide<N: Number>(
    sums: &Sums,
    byte_sums: &ByteSums<N>,
    cells: &Gathered,
    area: Rect,
    generation: u64,
) -> Patch {
    let births = intervals::<N>(&sums.fate(generation).births);
    let survivals = intervals::<N>(&sums.fate(generation).survivals);
    let margin = sums.margin as usize;
    let mut running = RunningSums::new(sums, byte_sums, cells);
    for y in 0..2 * margin {
        running.add_row(y);
    }
    let alive = cells.alive.bitmap();
    let mut lives = Patch::new(area, (area.width() as usize).div_ceil(64));
    let mut placed = Vec::new();
    for (index, y) in (area.top..area.bottom).enumerate() {
        running.add_row(index + 2 * margin);
        for (parity, taps) in (0..).zip(&sums.taps) {
            placed.clear();
            for tap in taps {
                let row = running.start_of(index + (sums.margin + tap.dy) as usize);
                placed.push(PlacedTap { index: row + (sums.margin + tap.dx) as usize, weight: tap.weight });
            }
            let with_these_taps =
                if sums.taps.len() == 1 { u64::MAX } else { EVEN_CELLS << ((area.left + y + parity) & 1) };
            for (word, lives) in lives.row_mut(index).iter_mut().enumerate() {
                let cell_sums = add_taps(&running.ring[64 * word..], &placed);
                let alive = alive.word_at(area.left + 64 * word as i64, y);
                let decided = (alive & within(&cell_sums, &survivals)) | (!alive & within(&cell_sums, &births));
                *lives |= decided & with_these_taps;
            }
        }
    }
    lives
}

fn intervals<N: Number>(counts: &Counts) -> Vec<Interval<N>> {
    let intervals = counts.intervals().iter();
    intervals
        .map(|sums| Interval { first: N::wrapped(*sums.start()), extent: N::wrapped(sums.end() - sums.start()) })
        .collect()
}

#[inline(always)]
fn add_taps<N: Number>(ring: &[N], taps: &[PlacedTap]) -> [N; 64] {
    let mut sums = [N::default(); 64];
    for tap in taps {
        let numbers = ring[tap.index..].first_chunk::<64>().expect("the ring has room for a last word");
        let pairs = sums.iter_mut().zip(numbers);
        // Few instruction sets can multiply bytes, and most taps need no multiplying.
        match tap.weight {
            1 => pairs.for_each(|(sum, &number)| *sum += number),
            -1 => pairs.for_each(|(sum, &number)| *sum -= number),
            weight => pairs.for_each(|(sum, &number)| *sum += number * N::wrapped(weight)),
        }
    }
    sums
}

/// Returns a bit for each sum that lies in one of the intervals.
#[inline(always)]
fn within<N: Number>(sums: &[N; 64], intervals: &[Interval<N>]) -> u64 {
    let mut cells = 0;
    for interval in intervals {
        let mut masks = [0; 64];
        for (mask, &sum) in masks.iter_mut().zip(sums) {
            *mask = if sum - interval.first <= interval.extent { u8::MAX } else { 0 };
        }
        cells |= packed(masks);
    }
    cells
}
