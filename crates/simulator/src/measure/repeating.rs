//! Finds when each of many small soups begins to repeat, by stepping them together as a batch.

use lifescope_core::error::Result;

use super::leaping::LEAP;
use crate::{Batch, Context};

/// A soup whose population has been the same after this many leaps probably has a longer period than a leap.
const SUSPICIOUS_REPEATS: usize = 3;

/// The generation from which a soup repeats, and its population then.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Onset {
    pub generation: u64,
    pub population: u64,
}

/// One soup on its way.
struct Soup {
    index: usize,
    generation: u64,
    /// These are the cells in that generation, followed by those a leap later.
    pair: Vec<u8>,
    populations: Vec<u64>,
}

/// Returns the onset of each grid in `cells`, of which there are `count`. A grid has none if it has not repeated
/// soon after `limit`, or if its period does not divide a leap.
pub(super) fn onsets(
    batch: &Batch,
    context: &Context,
    cells: &[u8],
    count: usize,
    limit: u64,
) -> Result<Vec<Option<Onset>>> {
    let size = cells.len() / count;
    let mut onsets = Vec::from_iter((0..count).map(|_| None));
    let mut active = Vec::new();
    let later = batch.step(context, cells, LEAP)?;
    for (index, (early, late)) in cells.chunks(size).zip(later.chunks(size)).enumerate() {
        if early == late {
            onsets[index] = Some(Onset { generation: 0, population: population_of(early) });
        } else {
            active.push(Soup { index, generation: 0, pair: [early, late].concat(), populations: Vec::new() });
        }
    }

    let mut repeating = Vec::new();
    while !active.is_empty() {
        let latest = Vec::from_iter(active.iter().map(|soup| &soup.pair[size..])).concat();
        let next = batch.step(context, &latest, LEAP)?;
        for (mut soup, next) in std::mem::take(&mut active).into_iter().zip(next.chunks(size)) {
            if soup.pair[size..] == *next {
                repeating.push(soup);
            } else if soup.leap_to(next) && soup.generation <= limit {
                active.push(soup);
            }
        }
    }

    for (soup, onset) in close_in(batch, context, repeating, size)? {
        onsets[soup] = Some(onset);
    }
    Ok(onsets)
}

impl Soup {
    /// Returns whether further leaps may still find a repetition.
    fn leap_to(&mut self, next: &[u8]) -> bool {
        self.pair.drain(..next.len());
        self.pair.extend(next);
        self.generation += LEAP;
        let population = population_of(next);
        self.populations.push(population);
        self.populations.iter().filter(|&&earlier| earlier == population).count() < SUSPICIOUS_REPEATS
    }
}

/// Each of these pairs differs now, and is equal a leap later. A binary search finds the generation in between.
fn close_in(batch: &Batch, context: &Context, mut soups: Vec<Soup>, size: usize) -> Result<Vec<(usize, Onset)>> {
    let stepped_by = |soups: &[Soup], generations: u64| {
        batch.step(context, &Vec::from_iter(soups.iter().map(|soup| &soup.pair[..])).concat(), generations)
    };
    let differs = |pair: &[u8]| pair[..size] != pair[size..];
    // All soups stay in even generations, which a batch needs under a flashing background.
    for step in (1..=LEAP.ilog2()).rev().map(|exponent| 1 << exponent) {
        let stepped = stepped_by(&soups, step)?;
        for (soup, pair) in soups.iter_mut().zip(stepped.chunks(2 * size)).filter(|(_, pair)| differs(pair)) {
            soup.pair.copy_from_slice(pair);
            soup.generation += step;
        }
    }
    let after_one = stepped_by(&soups, 1)?;
    let after_two = stepped_by(&soups, 2)?;
    let onset_of = |(soup, (one, two)): (&Soup, (&[u8], &[u8]))| {
        let (more, pair) = if differs(one) { (2, two) } else { (1, one) };
        (soup.index, Onset { generation: soup.generation + more, population: population_of(&pair[..size]) })
    };
    Ok(soups.iter().zip(after_one.chunks(2 * size).zip(after_two.chunks(2 * size))).map(onset_of).collect())
}

fn population_of(cells: &[u8]) -> u64 {
    cells.iter().filter(|&&state| state != 0).count() as u64
}
