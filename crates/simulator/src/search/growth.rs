//! Gives Catagolue's `yl` codes to what grows by the same amount for ever, such as a switch engine.

use lifescope_core::grid::{Bits, Rect, SmallBitmaps};
use md5::{Digest, Md5};

use crate::census::{LooseCells, merge_nearby};

const LONGEST_PERIOD: usize = 1200;

/// An engine is followed together with the cells this near it, which it may yet use.
const SURROUNDINGS: i64 = 64;
/// Whatever the edge of the surroundings has cut through gets this long to settle.
const WARM_UP: usize = 2048;

/// A soup has at most as many engines as a square has symmetries, unless it is exploding.
const MAX_ENGINES: usize = 8;

/// Returns a code for each group of the `unsettled` cells of a soup, if they all grow linearly. `follow` steps some
/// cells by so many generations, and gives the population in each.
pub(super) fn growth_codes(
    soup: &LooseCells,
    unsettled: &Bits,
    mut follow: impl FnMut(SmallBitmaps, u64) -> Vec<u64>,
) -> Option<Vec<String>> {
    let engines = merge_nearby(unsettled.bitmaps().filter_map(|block| block.bounds()), SURROUNDINGS);
    let is_compact = |side: i64| side <= 4 * SURROUNDINGS;
    if engines.len() > MAX_ENGINES || !engines.iter().all(|area| is_compact(area.width().max(area.height()))) {
        return None;
    }
    let code_of = |area: &Rect| {
        let cells = SmallBitmaps::of_bits(&soup.cells.cropped(area.grown(SURROUNDINGS)));
        let populations = follow(cells, (WARM_UP + 3 * LONGEST_PERIOD) as u64);
        code_of_populations(&populations[WARM_UP..])
    };
    engines.iter().map(code_of).collect()
}

/// The code has the period of the growth, that of the growth over a period, and a hash of the changes of population.
fn code_of_populations(populations: &[u64]) -> Option<String> {
    let change = |start: usize, length: usize| populations[start + length] as i64 - populations[start] as i64;
    let repeats =
        |period: usize, lag: usize| (0..LONGEST_PERIOD).all(|at| change(at, period) == change(at + lag, period));
    let period = (1..LONGEST_PERIOD).find(|&period| repeats(period, period))?;
    let lag = (1..=period).find(|&lag| repeats(period, lag))?;
    let moment = |power: u32| (0..period).map(|at| i128::from(change(at, lag)).pow(power)).sum::<i128>();
    let hash = Md5::digest(format!("{}#{}", moment(2), moment(3)));
    (moment(1) > 0).then(|| format!("yl{period}_{lag}_{}_{:032x}", moment(1), u128::from_be_bytes(hash.into())))
}
