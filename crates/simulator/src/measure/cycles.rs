//! Finds exact repetitions that are too long to follow a generation at a time, as when a glider tours a torus.

use lifescope_core::error::{ProgressFn, Result};
use lifescope_engine::Universe;

use super::progress::StepObserver;

/// Steps `universe` by `stride` until it has been the same twice, and returns its period. It gives up after `horizon`
/// generations. Each look is compared with a landmark, which moves up at every power of two (Brent's method).
pub(super) fn period_of(
    universe: &mut Universe,
    stride: u64,
    horizon: u64,
    observer: StepObserver,
    on_progress: ProgressFn,
) -> Result<Option<u64>> {
    let mut landmark = (0, universe.digest()?);
    let mut last_digest = landmark.1;
    for looks in 1..=horizon / stride {
        universe.advance_with_progress(stride, on_progress)?;
        observer(universe);
        let digest = universe.digest()?;
        if digest == last_digest || digest == landmark.1 {
            let multiple = if digest == last_digest { stride } else { (looks - landmark.0) * stride };
            return least_period(universe, multiple, on_progress).map(Some);
        }
        last_digest = digest;
        if looks.is_power_of_two() {
            landmark = (looks, digest);
        }
    }
    Ok(None)
}

/// `universe` repeats after `multiple` generations. The first of its divisors at which it does so is its period.
fn least_period(universe: &mut Universe, multiple: u64, on_progress: ProgressFn) -> Result<u64> {
    let first = universe.generation();
    let digest = universe.digest()?;
    // A flashing background is a part of what has to repeat.
    let beat = 1 + usize::from(universe.rule().alternates());
    for divisor in (beat as u64..=multiple / 2).step_by(beat).filter(|&divisor| multiple.is_multiple_of(divisor)) {
        universe.advance_with_progress(first + divisor - universe.generation(), on_progress)?;
        if universe.digest()? == digest {
            return Ok(divisor);
        }
    }
    Ok(multiple)
}

/// Returns the first generation from that of `early` on in which it has this `period`. There must be one.
pub(super) fn onset_of_period(mut early: Universe, period: u64, on_progress: ProgressFn) -> Result<u64> {
    let mut late = early.copied(on_progress)?;
    late.advance_with_progress(period, on_progress)?;
    if early.digest()? == late.digest()? {
        return Ok(early.generation());
    }
    // The steps double until one goes too far, and then they halve.
    let mut step = 1;
    let mut has_gone_too_far = false;
    loop {
        let mut further = [early.copied(on_progress)?, late.copied(on_progress)?];
        for copy in &mut further {
            copy.advance_with_progress(step, on_progress)?;
        }
        if further[0].digest()? != further[1].digest()? {
            [early, late] = further;
            step = if has_gone_too_far { step.div_ceil(2) } else { 2 * step };
        } else if step > 1 {
            step /= 2;
            has_gone_too_far = true;
        } else {
            return Ok(early.generation() + 1);
        }
    }
}
