//! Finds out whether a pattern dies, settles, oscillates, flies or grows, and from when.
//!
//! Most end as ash, which [`leaping`](super::leaping) finds quickly. The rest are [followed](super::following) a
//! generation at a time. If that foresees a distant collision, the search begins again from there.

use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_core::grid::Edges;
use lifescope_engine::{Backend, Sample, Universe};

use super::cycles::onset_of_period;
use super::following::{Followed, Follower, placeless_digest};
use super::leaping::{LeapOutcome, leap_to_ash};
use super::live_cells::{wall_areas, with_walls, without_walls};
use super::progress::{Limits, StepObserver};
use super::quick_look::quick_repetition;
use super::{Behaviour, Verdict};

/// The most generations that are followed.
const MAX_GENERATIONS: u64 = 1 << 24;
/// The population must repeat for at least this long. That doubles each time the search begins again.
const PATIENCE: usize = 1000;
const MAX_FRESH_STARTS: usize = 8;
/// Cells that have grown beyond this by the time of a distant collision are too many to follow.
const MAX_BYTES_AFTER_A_SKIP: u64 = 128 << 20;
/// A lone spaceship shows itself within this many generations.
const TIME_FOR_A_SPACESHIP: u64 = 2048;
const MAX_SAMPLES: usize = 4096;

/// What identifying has come to.
#[derive(Default)]
pub struct Identified {
    pub verdict: Option<Verdict>,
    /// These are populations on the way, in order.
    pub samples: Vec<Sample>,
    /// The search may have left a copy of the pattern in the verdict's generation.
    pub at_onset: Option<Universe>,
}

/// Finds what `start` comes to within `limit` generations, with copies of it on `backend`. They may be followed for
/// many more. Of a History or Super pattern, only the live cells are judged.
pub fn identify(
    start: &mut Universe,
    backend: &Backend,
    limit: u64,
    observer: StepObserver,
    on_progress: ProgressFn,
) -> Result<Identified> {
    let first = start.generation();
    // This is far enough for a landmark at the limit to come round again.
    let horizon = (2 * limit.min(MAX_GENERATIONS).next_power_of_two()).min(MAX_GENERATIONS).min(u64::MAX - first);
    let limits = Limits { last: first.saturating_add(limit), horizon };
    let mut found = if start.rule().plain().is_some() {
        Identified {
            verdict: judge_live_cells(start, backend, limits, observer, on_progress)?,
            ..Identified::default()
        }
    } else {
        search(start, backend, limits, observer, on_progress)?
    };
    if found.verdict.is_some_and(|verdict| verdict.since > limits.last) {
        found.verdict = None;
        found.at_onset = None;
    }
    Ok(found)
}

fn judge_live_cells(
    start: &mut Universe,
    backend: &Backend,
    limits: Limits,
    observer: StepObserver,
    on_progress: ProgressFn,
) -> Result<Option<Verdict>> {
    let (_, wall_count) = wall_areas(start)?;
    if wall_count == 0 {
        return Ok(
            search(&mut without_walls(start, backend, on_progress)?, backend, limits, observer, on_progress)?.verdict
        );
    }
    let mut walled = with_walls(start, backend, on_progress)?;
    let limits = Limits { horizon: limits.horizon.min(u64::MAX - walled.generation()), ..limits };
    let Some(verdict) = search(&mut walled, backend, limits, observer, on_progress)?.verdict else { return Ok(None) };
    // The walls stay where they are, which hides that all cells have died or that they fly as one.
    let may_fly = verdict.behaviour == Behaviour::Settled && verdict.is_proved();
    if !may_fly && verdict.behaviour != Behaviour::Still {
        return Ok(Some(verdict));
    }
    walled.advance_with_progress(verdict.since - walled.generation(), on_progress)?;
    if walled.census()?.population == wall_count.into() {
        return Ok(Some(Verdict { behaviour: Behaviour::Died, ..verdict }));
    }
    let spaceship =
        if may_fly { as_spaceship(without_walls(&mut walled, backend, on_progress)?, on_progress)? } else { None };
    Ok(spaceship.or(Some(verdict)))
}

fn search(
    start: &mut Universe,
    backend: &Backend,
    mut limits: Limits,
    observer: StepObserver,
    on_progress: ProgressFn,
) -> Result<Identified> {
    if let Some(found) = quick_repetition(start, backend, limits.horizon, on_progress)? {
        return Ok(found);
    }
    let mut later_start: Option<Universe> = None;
    let mut samples = Vec::new();
    for fresh_starts in 0..=MAX_FRESH_STARTS {
        let backend = &if fresh_starts == 0 { backend.clone() } else { backend.on_auto() };
        let from = later_start.as_mut().unwrap_or(&mut *start);
        match leap_to_ash(from, backend, limits, observer, on_progress) {
            Ok(LeapOutcome::ToAsh { verdict, samples: more, at_onset }) => {
                samples.extend(more);
                return Ok(Identified {
                    verdict: Some(verdict),
                    samples,
                    at_onset: (fresh_starts == 0).then_some(*at_onset),
                });
            }
            Ok(LeapOutcome::PastTheLimit) => break,
            // Following closely may use HashLife, which can have room where tiles have none.
            Ok(LeapOutcome::Undecided) | Err(Error::TooLarge(_)) => {}
            Err(error) => return Err(error),
        }
        let first = from.generation();
        let copy = from.transferred(backend, from.topology(), &mut |_| on_progress(0.0))?;
        let mut follower = Follower::new(copy, limits.horizon, PATIENCE << fresh_starts);
        let followed = follower.follow(observer, on_progress)?;
        let populations = follower.into_populations();
        let all_samples = populations.iter().zip(first..=u64::MAX).map(|(&population, at)| Sample::new(at, population));
        samples.extend(all_samples.step_by(populations.len().div_ceil(MAX_SAMPLES)));
        match followed {
            Followed::To(verdict) => {
                // What repeats from the very beginning of a later start may have done so before it too.
                let from = later_start.as_mut().filter(|_| verdict.since > first).unwrap_or(start);
                return Ok(Identified {
                    verdict: Some(with_exact_onset(verdict, first, from, backend, on_progress)?),
                    samples,
                    at_onset: None,
                });
            }
            Followed::ToAChange(mut copy) => {
                observer(&mut copy);
                if copy.generation() > limits.last || copy.packed_size() > MAX_BYTES_AFTER_A_SKIP {
                    break;
                }
                limits.horizon = limits.horizon.min(u64::MAX - copy.generation());
                later_start = Some(*copy);
            }
            Followed::InVain => break,
        }
    }
    Ok(Identified { verdict: None, samples, at_onset: None })
}

/// The population can repeat sooner than the cells do. `verdict` comes from following that began in generation `first`.
fn with_exact_onset(
    verdict: Verdict,
    first: u64,
    from: &mut Universe,
    backend: &Backend,
    on_progress: ProgressFn,
) -> Result<Verdict> {
    let Verdict { behaviour, period, since, .. } = verdict;
    let mut copy_in = |generation: u64, on_progress: ProgressFn| {
        let mut copy = from.transferred(backend, from.topology(), on_progress)?;
        copy.advance_with_progress(generation.saturating_sub(copy.generation()), on_progress).map(|()| copy)
    };
    match behaviour {
        Behaviour::Spaceship { .. } => {
            Ok(Verdict { since: onset_of_flight(copy_in(since, on_progress)?, period, on_progress)?, ..verdict })
        }
        Behaviour::Died if since > first => Ok(verdict),
        Behaviour::Died | Behaviour::Still | Behaviour::Oscillator => {
            let early = copy_in(if since > first { since } else { 0 }, on_progress)?;
            let may_be_a_tour = early.topology().edges() == Edges::Wrap && since == first && period > 2;
            let since = onset_of_period(early, period, on_progress)?;
            // A spaceship that comes round a torus repeats in place too, and a search in long strides sees only that.
            let spaceship = if may_be_a_tour { as_spaceship(copy_in(since, on_progress)?, on_progress)? } else { None };
            Ok(spaceship.unwrap_or(Verdict { since, ..verdict }))
        }
        _ => Ok(verdict),
    }
}

/// Returns a verdict if `universe` is one spaceship.
fn as_spaceship(mut universe: Universe, on_progress: ProgressFn) -> Result<Option<Verdict>> {
    let horizon = TIME_FOR_A_SPACESHIP.min(u64::MAX - universe.generation());
    match Follower::new(universe.copied(on_progress)?, horizon, usize::MAX).follow(&mut |_| {}, on_progress)? {
        Followed::To(verdict) if matches!(verdict.behaviour, Behaviour::Spaceship { .. }) => {
            universe.advance_with_progress(verdict.since - universe.generation(), on_progress)?;
            Ok(Some(Verdict { since: onset_of_flight(universe, verdict.period, on_progress)?, ..verdict }))
        }
        _ => Ok(None),
    }
}

/// Returns the first generation from that of `early` on whose cells come again after `period`, wherever that is.
fn onset_of_flight(mut early: Universe, period: u64, on_progress: ProgressFn) -> Result<u64> {
    let mut late = early.copied(on_progress)?;
    late.advance_with_progress(period, on_progress)?;
    while placeless_digest(&mut early)? != placeless_digest(&mut late)? {
        on_progress(1.0)?;
        early.advance(1)?;
        late.advance(1)?;
    }
    Ok(early.generation())
}
