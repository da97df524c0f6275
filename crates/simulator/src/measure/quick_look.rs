//! Recognises a small still life, oscillator or spaceship at once, which the general search takes milliseconds for.

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Rect, Topology};
use lifescope_engine::{Backend, Sample, Universe};

use super::{Behaviour, Identified, Verdict};

const LONGEST_PERIOD: u64 = 64;
const MOST_CELLS: u128 = 512;
/// Even counting the cells takes a while in a universe that is larger than this.
const MOST_BYTES: u64 = 1 << 16;

/// Finds out whether the present cells come again, in any place, within a short period and the `horizon`.
pub(super) fn quick_repetition(
    start: &mut Universe,
    backend: &Backend,
    horizon: u64,
    on_progress: ProgressFn,
) -> Result<Option<Identified>> {
    if start.topology() != Topology::OPEN || start.packed_size() > MOST_BYTES {
        return Ok(None);
    }
    let census = start.census()?;
    let Some(bounds) = census.bounds.filter(|_| census.population <= MOST_CELLS) else { return Ok(None) };
    let first = start.read(Rect::EVERYTHING)?;
    let mut copy = start.transferred(backend, Topology::OPEN, on_progress)?;
    let mut samples = vec![Sample::new(start.generation(), census.population)];
    for period in 1..=LONGEST_PERIOD.min(horizon) {
        copy.advance(1)?;
        let now = copy.census()?;
        samples.push(Sample::new(copy.generation(), now.population));
        let Some(later) = now.bounds.filter(|_| now.population <= 2 * MOST_CELLS) else { break };
        let (dx, dy) = (later.left - bounds.left, later.top - bounds.top);
        let may_be_the_same = now.population == census.population && copy.phase() == start.phase();
        if may_be_the_same && copy.read(Rect::EVERYTHING)? == first.moved(dx, dy) {
            let behaviour =
                if (dx, dy) == (0, 0) { Behaviour::in_place(period) } else { Behaviour::Spaceship { dx, dy } };
            let verdict = Verdict::proved(behaviour, period, start.generation());
            return Ok(Some(Identified { verdict: Some(verdict), samples, at_onset: None }));
        }
    }
    Ok(None)
}
