//! Follows a pattern a generation at a time.
//!
//! Each generation is compared with a landmark, which moves up at every power of two (Brent's method). What sends out
//! spaceships never repeats, so the population is watched as well.

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Edges, Rect, Topology};
use lifescope_core::text::common_period;
use lifescope_engine::Universe;

use super::cycles::period_of;
use super::dispersal::{Dispersal, dispersal_of};
use super::growth::kind_of_growth;
use super::leaping::LEAP;
use super::look_ahead::{Future, look_ahead};
use super::progress::{StepObserver, share_done};
use super::series::{changes, periodic_endings};
use super::{Behaviour, Verdict};

/// Each generation has its population, its change and its place in the search for their period.
const BYTES_PER_GENERATION: u64 = 36;
/// What is to happen this many times further on than the pattern has been followed is skipped to.
const SKIP_FACTOR: u64 = 8;

pub(super) enum Followed {
    /// For an exact repetition, the verdict's `since` may still be too early.
    To(Verdict),
    /// Nothing new happens until about the generation of this copy.
    ToAChange(Box<Universe>),
    InVain,
}

/// A generation to compare later ones with.
struct Landmark {
    age: usize,
    bounds: Rect,
    placeless_digest: u64,
    /// If cells have crossed the seam of a torus since then, their bounds do not tell how far they have moved.
    is_behind_a_seam: bool,
}

pub(super) struct Follower {
    universe: Universe,
    first: u64,
    horizon: usize,
    /// The population must repeat for at least this long before anything is made of that.
    patience: usize,
    /// There is one for each generation followed.
    populations: Vec<u128>,
}

impl Follower {
    pub fn new(universe: Universe, horizon: u64, patience: usize) -> Self {
        Self { first: universe.generation(), universe, horizon: horizon as usize, patience, populations: Vec::new() }
    }

    pub fn follow(&mut self, observer: StepObserver, on_progress: ProgressFn) -> Result<Followed> {
        let mut memory = self.universe.backend().memory().buffer();
        let mut landmark: Option<Landmark> = None;
        let mut reachable = Rect::EVERYTHING;
        for age in 0..=self.horizon {
            let share = share_done(age as u64, self.horizon as u64);
            on_progress(share)?;
            if age > 0 {
                self.universe.advance(1)?;
            }
            let census = self.universe.census()?;
            self.populations.push(census.population);
            observer(&mut self.universe);
            let Some(bounds) = census.bounds else { return Ok(self.proved(Behaviour::Died, 1, age)) };
            if let Some(old) = &mut landmark {
                old.is_behind_a_seam |= !reachable.encloses(bounds);
                if let Some(repetition) = self.repetition_of(old, bounds)? {
                    return Ok(repetition);
                }
            }
            reachable = bounds.grown(self.universe.rule().reach());
            if age == 0 || age.is_power_of_two() {
                let placeless_digest = placeless_digest(&mut self.universe)?;
                landmark = Some(Landmark { age, bounds, placeless_digest, is_behind_a_seam: false });
                if let Some(followed) = self.judge_by_population(observer, &mut |_| on_progress(share))? {
                    return Ok(followed);
                }
                if !memory.resize(2 * age as u64 * BYTES_PER_GENERATION) {
                    break;
                }
            }
        }
        Ok(Followed::InVain)
    }

    pub fn into_populations(self) -> Vec<u128> {
        self.populations
    }

    fn age(&self) -> usize {
        self.populations.len() - 1
    }

    fn proved(&self, behaviour: Behaviour, period: usize, age: usize) -> Followed {
        Followed::To(Verdict::proved(behaviour, period as u64, self.first + age as u64))
    }

    /// Finds whether the cells, which have these `bounds`, are those of the landmark again.
    fn repetition_of(&mut self, old: &Landmark, bounds: Rect) -> Result<Option<Followed>> {
        let period = self.age() - old.age;
        // A flashing background is a part of what has to repeat.
        let repeats = period.is_multiple_of(1 + usize::from(self.universe.rule().alternates()))
            && self.populations[old.age] == self.populations[self.age()]
            && (old.bounds.width(), old.bounds.height()) == (bounds.width(), bounds.height())
            && (old.bounds == bounds
                || !old.is_behind_a_seam && can_go_on(self.universe.topology(), old.bounds, bounds))
            && placeless_digest(&mut self.universe)? == old.placeless_digest;
        if !repeats {
            return Ok(None);
        }
        let behaviour = match (bounds.left - old.bounds.left, bounds.top - old.bounds.top) {
            (0, 0) => Behaviour::in_place(period as u64),
            (dx, dy) => Behaviour::Spaceship { dx, dy },
        };
        let has_period = |&age: &usize| self.populations[age] == self.populations[age + period];
        let since = (0..old.age).rev().take_while(has_period).last().unwrap_or(old.age);
        Ok(Some(self.proved(behaviour, period, since)))
    }

    /// Returns `None` if following is to go on.
    fn judge_by_population(&mut self, observer: StepObserver, on_progress: ProgressFn) -> Result<Option<Followed>> {
        let age = self.age();
        let topology = self.universe.topology();
        // On a grid, a spaceship is first given time to get clear of the seam.
        let lap = topology.size().map_or(0, |[across, down]| 4 * across.max(down)).min(1 << 24) as usize;
        let is_long = |&(period, since): &(usize, usize)| {
            age - since >= self.patience.saturating_add(4 * period).max(age / 2).max(2 * lap)
        };
        // A population that repeats is one that grows by nothing in each period.
        let Some((period, since)) = periodic_endings(&changes(&self.populations)).find(is_long) else {
            return Ok(None);
        };
        let Some(growth) = self.populations[age].checked_sub(self.populations[age - period]) else { return Ok(None) };
        if topology.grid().is_some() {
            return if growth == 0 {
                self.find_long_period(period as u64, observer, on_progress).map(Some)
            } else {
                Ok(None)
            };
        }
        let kind = if growth > 0 {
            kind_of_growth(&mut self.universe, period as u64, on_progress)?
        } else {
            match dispersal_of(&mut self.universe, u64::MAX, on_progress)? {
                Dispersal::Proved(cycle) => {
                    return Ok((cycle.len() == period).then(|| self.proved(Behaviour::Settled, period, since)));
                }
                Dispersal::AtRest => None,
                Dispersal::Unproved | Dispersal::Until(_) => Some((Behaviour::Settled, period as u64)),
            }
        };
        let Some((behaviour, own_period)) = kind else { return Ok(None) };
        Ok(match look_ahead(&mut self.universe, period as u64, growth, on_progress)? {
            Future::AsExpected(last) => {
                let since = self.first + since as u64;
                Some(Followed::To(Verdict { behaviour, period: own_period, since, followed_to: Some(last) }))
            }
            Future::Changes(copy) => {
                (copy.generation() - self.first > SKIP_FACTOR * age as u64).then_some(Followed::ToAChange(copy))
            }
            Future::OutOfReach => Some(Followed::InVain),
        })
    }

    /// On a finite grid everything repeats exactly in the end, so nothing less counts there.
    fn find_long_period(
        &mut self,
        period_of_population: u64,
        observer: StepObserver,
        on_progress: ProgressFn,
    ) -> Result<Followed> {
        let stride = common_period([LEAP, period_of_population]);
        let remaining = (self.horizon - self.age()) as u64;
        Ok(match period_of(&mut self.universe, stride, remaining, observer, on_progress)? {
            Some(_) if self.universe.census()?.population == 0 => self.proved(Behaviour::Died, 1, 0),
            Some(period) => self.proved(Behaviour::in_place(period), period as usize, 0),
            None => Followed::InVain,
        })
    }
}

/// Tells whether what has moved like this will do so for ever. A wall would stop it, and a twist would turn it.
fn can_go_on(topology: Topology, from: Rect, to: Rect) -> bool {
    if topology.edges() != Edges::Dead {
        return !topology.is_twisted();
    }
    let [width, height] = topology.sides();
    (width.is_none() || from.left == to.left) && (height.is_none() || from.top == to.top)
}

/// A hash of the cells that does not depend on where they are.
pub(super) fn placeless_digest(universe: &mut Universe) -> Result<u64> {
    let Some(bounds) = universe.census()?.bounds else { return Ok(0) };
    universe
        .strips()?
        .try_fold(0, |sum: u64, strip| Ok(sum.wrapping_add(strip?.moved(-bounds.left, -bounds.top).digest())))
}
