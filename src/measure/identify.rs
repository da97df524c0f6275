//! Finds out whether a pattern dies, settles, oscillates, flies or grows, and from when.
//!
//! Most end as ash, which [`leaping`](super::leaping) finds quickly. Otherwise each generation is compared with a
//! landmark, which moves up at every power of two (Brent's method). What sends out spaceships never repeats, so the
//! population is watched as well.

use super::growth::kind_of_growth;
use super::leaping::{Leapt, leap_to_ash};
use super::progress::{Onlooker, share_done};
use super::series::{changes, periodic_endings};
use super::{Behaviour, Verdict};
use crate::engine::{Backend, Sample, Universe};
use crate::error::{Error, Result, Watch};
use crate::grid::{Edges, Rect, Topology};
use crate::numbers::greatest_common_divisor;

/// The most generations that are followed.
const MAX_GENERATIONS: u64 = 1 << 24;
/// The population must repeat for at least this long.
const PATIENCE: usize = 1000;

/// A generation to compare later ones with.
struct Landmark {
    age: usize,
    bounds: Rect,
    placeless_digest: u64,
}

/// What identifying has come to.
pub(crate) struct Identified {
    pub verdict: Option<Verdict>,
    /// These are populations on the way, in order.
    pub samples: Vec<Sample>,
    /// The search may have left a copy of the pattern in the verdict's generation.
    pub at_onset: Option<Universe>,
}

/// Finds what `start` comes to within `limit` generations, with copies of it on `backend`. They may be followed for
/// many more.
pub(crate) fn identify(
    start: &mut Universe,
    backend: &Backend,
    limit: u64,
    onlooker: Onlooker,
    watch: Watch,
) -> Result<Identified> {
    let first = start.generation();
    // This is far enough for a landmark at the limit to come round again.
    let horizon = (2 * limit.min(MAX_GENERATIONS).next_power_of_two()).min(MAX_GENERATIONS).min(u64::MAX - first);
    let mut found = match leap_to_ash(start, backend, horizon, onlooker, watch) {
        Ok(Some(Leapt { verdict, samples, at_onset })) => {
            Identified { verdict: Some(verdict), samples, at_onset: Some(at_onset) }
        }
        // Following closely may use HashLife, which can have room where tiles have none.
        Ok(None) | Err(Error::TooLarge(_)) => {
            let mut populations = Vec::new();
            let verdict = follow_to_onset(start, backend, horizon, &mut populations, onlooker, watch);
            let samples = populations.into_iter().zip(first..=u64::MAX);
            let samples = samples.map(|(population, generation)| Sample::new(generation, population.into())).collect();
            Identified { verdict: verdict?, samples, at_onset: None }
        }
        Err(error) => return Err(error),
    };
    if found.verdict.is_some_and(|verdict| verdict.since - first > limit) {
        found.verdict = None;
        found.at_onset = None;
    }
    Ok(found)
}

/// `populations` gets that of each generation followed.
pub(super) fn follow_to_onset(
    start: &mut Universe,
    backend: &Backend,
    horizon: u64,
    populations: &mut Vec<u64>,
    onlooker: Onlooker,
    watch: Watch,
) -> Result<Option<Verdict>> {
    let first = start.generation();
    let mut copy = |watch: Watch| start.transferred(backend, start.topology(), &mut |_| watch(0.0));
    let horizon = usize::try_from(horizon).unwrap_or(usize::MAX);
    let Some(mut verdict) = follow(&mut copy(watch)?, horizon, populations, onlooker, watch)? else {
        return Ok(None);
    };
    if matches!(verdict.behaviour, Behaviour::Still | Behaviour::Oscillator | Behaviour::Spaceship { .. }) {
        // The population can repeat a little sooner than the cells do.
        let mut early = copy(watch)?;
        early.advance_watched(verdict.since - first, watch)?;
        let mut late = early.copied(watch)?;
        late.advance_watched(verdict.period, watch)?;
        while placeless_digest(&mut early)? != placeless_digest(&mut late)? {
            watch(1.0)?;
            early.advance(1)?;
            late.advance(1)?;
        }
        verdict.since = early.generation();
    }
    Ok(Some(verdict))
}

/// Steps `universe` until there is a verdict, whose `since` goes by the population alone.
fn follow(
    universe: &mut Universe,
    horizon: usize,
    populations: &mut Vec<u64>,
    onlooker: Onlooker,
    watch: Watch,
) -> Result<Option<Verdict>> {
    let first = universe.generation();
    let topology = universe.topology();
    let mut landmark: Option<Landmark> = None;
    // A flashing background is a part of what has to repeat.
    let beat = 1 + usize::from(universe.rule().alternates());
    let verdict = |behaviour: Behaviour, period: usize, age: usize| {
        Ok(Some(Verdict { behaviour, period: period as u64, since: first + age as u64 }))
    };
    for age in 0..=horizon {
        let share = share_done(age as u64, horizon as u64);
        watch(share)?;
        if age > 0 {
            universe.advance(1)?;
        }
        let census = universe.census()?;
        populations.push(census.population);
        onlooker(universe);
        let Some(bounds) = census.bounds else { return verdict(Behaviour::Died, 1, age) };

        if let Some(old) = &landmark
            && (age - old.age).is_multiple_of(beat)
            && populations[old.age] == census.population
            && (old.bounds.width(), old.bounds.height()) == (bounds.width(), bounds.height())
            && (old.bounds == bounds || can_go_on(topology, old.bounds, bounds))
            && placeless_digest(universe)? == old.placeless_digest
        {
            let period = age - old.age;
            let dx = bounds.left - old.bounds.left;
            let dy = bounds.top - old.bounds.top;
            let behaviour = match (period, dx, dy) {
                (1, 0, 0) => Behaviour::Still,
                (_, 0, 0) => Behaviour::Oscillator,
                _ => Behaviour::Spaceship { dx, dy },
            };
            let repeats = |&age: &usize| populations[age] == populations[age + period];
            return verdict(behaviour, period, (0..old.age).rev().take_while(repeats).last().unwrap_or(old.age));
        }
        if age == 0 || age.is_power_of_two() {
            landmark = Some(Landmark { age, bounds, placeless_digest: placeless_digest(universe)? });
            // On a grid, a glider's lap is first given time to show as an exact period.
            let lap = topology.size().map_or(0, |[across, down]| 4 * across.max(down) as usize);
            let is_long =
                |&(period, since): &(usize, usize)| age - since >= (PATIENCE + 4 * period).max(age / 2).max(2 * lap);
            // A population that repeats is one that grows by nothing in each period.
            let Some((period, since)) = periodic_endings(&changes(populations)).find(is_long) else { continue };
            let Some(growth) = populations[age].checked_sub(populations[age - period]) else { continue };
            let can_grow = || topology.grid().is_none();
            if (growth == 0 || can_grow()) && keeps_its_growth(universe, period as u64, growth, &mut |_| watch(share))?
            {
                if growth == 0 {
                    return verdict(Behaviour::Settled, period, since);
                }
                if let Some((behaviour, period)) = kind_of_growth(universe, period as u64, &mut |_| watch(share))? {
                    return verdict(behaviour, period as usize, since);
                }
            }
        }
    }
    Ok(None)
}

/// Tells whether what has moved like this will do so for ever. A wall would stop it, and a twist would turn it.
fn can_go_on(topology: Topology, from: Rect, to: Rect) -> bool {
    if topology.edges() != Edges::Dead {
        return !topology.is_twisted();
    }
    let [width, height] = topology.sides();
    (width.is_none() || from.left == to.left) && (height.is_none() || from.top == to.top)
}

/// Runs a copy at full speed for as long as a slow spaceship takes to cross the pattern, in case
/// anything is yet to collide. Tells whether it gains `growth` cells in each period all the while.
fn keeps_its_growth(universe: &mut Universe, period: u64, growth: u64, watch: Watch) -> Result<bool> {
    const GENERATIONS_PER_CELL: u64 = 32;
    const LOOKS: u64 = 8;
    let census = universe.census()?;
    let mut copy = universe.copied(watch)?;
    let area = universe.topology().grid().or(census.bounds);
    let [width, height] = area.map_or([1; 2], |area| [area.width() as u64, area.height() as u64]);
    // On a torus a glider goes round until both sides come out even.
    let tour = if universe.topology().edges() == Edges::Wrap {
        4 * width * (height / greatest_common_divisor(width, height))
    } else {
        0
    };
    let generations = width.max(height).saturating_mul(GENERATIONS_PER_CELL).max(tour).min(MAX_GENERATIONS);
    let leg = (generations / LOOKS).next_multiple_of(period * copy.stride());
    if copy.goal_after(LOOKS * leg).is_err() {
        return Ok(false);
    }
    for look in 1..=LOOKS {
        copy.advance_watched(leg, watch)?;
        if copy.census()?.exact_population
            != census.exact_population + u128::from(look * leg / period) * u128::from(growth)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A hash of the cells that does not depend on where they are.
fn placeless_digest(universe: &mut Universe) -> Result<u64> {
    let Some(bounds) = universe.census()?.bounds else { return Ok(0) };
    universe
        .strips()?
        .try_fold(0, |sum: u64, strip| Ok(sum.wrapping_add(strip?.moved(-bounds.left, -bounds.top).digest())))
}
