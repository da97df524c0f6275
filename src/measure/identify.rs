//! Finds out whether a pattern dies, settles, oscillates or flies, and from when.
//!
//! Each generation is compared with a landmark, which moves up at every power of two (Brent's
//! method). Ash that sends out spaceships never repeats, so the population is watched as well.

use std::fmt;

use crate::engine::Universe;
use crate::error::{Result, Watch};
use crate::grid::Rect;
use crate::numbers::grouped;

/// The most generations that are followed.
const MAX_GENERATIONS: u64 = 1 << 24;
/// The population must repeat for this long, and for the time that a glider takes to cross the pattern.
const PATIENCE: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behaviour {
    Died,
    Still,
    Oscillator,
    Spaceship {
        dx: i64,
        dy: i64,
    },
    /// The population repeats, though the whole does not.
    Settled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub behaviour: Behaviour,
    pub period: u64,
    /// The first generation from which the population repeats with that period.
    pub since: u64,
}

/// A generation to compare later ones with.
struct Landmark {
    age: usize,
    bounds: Rect,
    shape: u64,
}

/// Steps `universe` until there is a verdict, for at most `limit` generations. It may step past
/// `since`. `populations` starts empty, and gets that of each generation.
pub(crate) fn identify(
    universe: &mut Universe,
    limit: u64,
    populations: &mut Vec<u64>,
    watch: Watch,
) -> Result<Option<Verdict>> {
    let (first, limit) = (universe.generation(), limit.min(MAX_GENERATIONS));
    // A flashing background is a part of what has to repeat.
    let beat = 1 + usize::from(universe.rule().alternates());
    // The longer side of each generation's bounds.
    let (mut sides, mut landmark) = (Vec::new(), None::<Landmark>);
    let verdict = |behaviour: Behaviour, period: usize, age: usize| {
        Ok(Some(Verdict { behaviour, period: period as u64, since: first + age as u64 }))
    };
    for age in 0..=limit as usize {
        watch(f64::max(age as f64 / limit as f64, age as f64 / (age as f64 + 20_000.0)))?;
        universe.advance((age > 0).into())?;
        let census = universe.census()?;
        populations.push(census.population);
        let Some(bounds) = census.bounds else { return verdict(Behaviour::Died, 1, age) };
        sides.push(bounds.width().max(bounds.height()) as u64);

        if let Some(old) = &landmark
            && (age - old.age).is_multiple_of(beat)
            && populations[old.age] == census.population
            && (old.bounds.width(), old.bounds.height()) == (bounds.width(), bounds.height())
            && shape(universe, bounds)? == old.shape
        {
            let (period, dx, dy) = (age - old.age, bounds.left - old.bounds.left, bounds.top - old.bounds.top);
            let behaviour = match (period, dx, dy) {
                (1, 0, 0) => Behaviour::Still,
                (_, 0, 0) => Behaviour::Oscillator,
                _ => Behaviour::Spaceship { dx, dy },
            };
            let repeats =
                |&age: &usize| populations[age] == populations[age + period] && sides[age] == sides[age + period];
            return verdict(behaviour, period, (0..=old.age).rev().take_while(repeats).last().unwrap_or(old.age));
        }
        if age == 0 || age.is_power_of_two() {
            landmark = Some(Landmark { age, bounds, shape: shape(universe, bounds)? });
            let crossing =
                |since: usize| 4 * universe.topology().size().map_or(sides[since], |[across, down]| across.max(down));
            let is_convincing = |&(period, since): &(usize, usize)| {
                (age - since) as u64 >= PATIENCE + crossing(since) + 4 * period as u64
            };
            if let Some((period, since)) = periodic_endings(populations).find(is_convincing) {
                return verdict(Behaviour::Settled, period, since);
            }
        }
    }
    Ok(None)
}

/// A hash of the cells that does not depend on where they are.
fn shape(universe: &mut Universe, bounds: Rect) -> Result<u64> {
    universe
        .strips()
        .try_fold(0, |sum: u64, strip| Ok(sum.wrapping_add(strip?.moved(-bounds.left, -bounds.top).digest())))
}

/// Each period, shortest first, with the index from which `series` has it. This is the Z algorithm,
/// run from the end.
fn periodic_endings(series: &[u64]) -> impl Iterator<Item = (usize, usize)> {
    let from_end = |index: usize| series[series.len() - 1 - index];
    let (mut matched, mut furthest) = (vec![0u32], 0..0);
    (1..series.len()).map(move |period| {
        let known = if furthest.contains(&period) {
            (matched[period - furthest.start] as usize).min(furthest.end - period)
        } else {
            0
        };
        let length = (known..series.len() - period)
            .find(|&at| from_end(at) != from_end(at + period))
            .unwrap_or(series.len() - period);
        matched.push(length as u32);
        if period + length > furthest.end {
            furthest = period..period + length;
        }
        (period, series.len() - period - length)
    })
}

impl Verdict {
    /// A spaceship's, as Life's literature writes it: `c/4`, `2c/7` or `(2,1)c/6`.
    pub fn speed(&self) -> Option<String> {
        let Behaviour::Spaceship { dx, dy } = self.behaviour else { return None };
        let (most, least) = (dx.unsigned_abs().max(dy.unsigned_abs()), dx.unsigned_abs().min(dy.unsigned_abs()));
        if least != 0 && least != most {
            return Some(format!("({most},{least})c/{}", self.period));
        }
        let common =
            (1..=most.min(self.period)).rfind(|&factor| most % factor == 0 && self.period.is_multiple_of(factor))?;
        let unless_one =
            |prefix: &str, number: u64| if number == 1 { String::new() } else { format!("{prefix}{number}") };
        Some(format!("{}c{}", unless_one("", most / common), unless_one("/", self.period / common)))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (period, since) = (grouped(self.period), grouped(self.since));
        match self.behaviour {
            Behaviour::Died => write!(out, "Dead from generation {since}."),
            Behaviour::Still => write!(out, "A still life from generation {since}."),
            Behaviour::Oscillator => write!(out, "An oscillator of period {period} from generation {since}."),
            Behaviour::Spaceship { dx, dy } => {
                let speed = self.speed().unwrap_or_default();
                write!(
                    out,
                    "A spaceship of period {period} from generation {since}. It moves by ({dx}, {dy}), at {speed}."
                )
            }
            Behaviour::Settled => {
                write!(
                    out,
                    "Settled from generation {since}: parts of it still travel, and its population has period {period}."
                )
            }
        }
    }
}
