//! Finds when a pattern turns to ash, at nearly the full speed of its engine.
//!
//! It steps in **leaps** until the population stays the same, and proves that nothing more will happen. Then it goes
//! back to the last leap in which something did, and follows that one generation by generation.

use std::ops::ControlFlow;

use super::objects::objects_within;
use super::progress::{Onlooker, share_done};
use super::series::{changes, periodic_endings};
use super::{Behaviour, Verdict};
use crate::census::Stepper;
use crate::engine::{Backend, Checkpoint, Sample, Universe};
use crate::error::{Result, Watch};
use crate::grid::{Rect, Topology};

/// Nearly every period in ash divides this, and so does the stride of each engine.
const LEAP: u64 = 120;
/// A checkpoint costs about as much as one leap over a boiling soup.
const LEAPS_PER_CHECKPOINT: usize = 32;
/// After this many leaps, a population that follows a pattern without being ash is left to be followed closely.
const PATIENCE: usize = 16;

pub(super) struct Leapt {
    pub verdict: Verdict,
    pub samples: Vec<Sample>,
    pub at_onset: Universe,
}

/// What has been proved of the last leap.
#[derive(Clone, Copy, PartialEq)]
enum Proof {
    /// The cells repeat.
    Repeats,
    /// They are all objects, some of which fly away.
    Disperses,
}

/// Returns `None` unless `start` comes to ash within `horizon` generations, with periods that divide a leap.
pub(super) fn leap_to_ash(
    start: &mut Universe,
    backend: &Backend,
    horizon: u64,
    onlooker: Onlooker,
    watch: Watch,
) -> Result<Option<Leapt>> {
    // The proof and the way back take a few leaps more.
    if horizon < 2 * LEAP || start.goal_after(horizon + 4 * LEAP).is_err() {
        return Ok(None);
    }
    // HashLife gains nothing from such short steps, so cells that are in tiles stay there.
    let backend = if start.tree().is_some() { backend.clone() } else { backend.pinned() };
    let mut universe = start.transferred(&backend, start.topology(), &mut |_| watch(0.0))?;
    let mut leaps = Leaps {
        populations: vec![universe.census()?.population],
        first: universe.generation(),
        universe,
        checkpoints: Vec::new(),
        last_digest: None,
        next_census: 0,
    };
    while leaps.age() + LEAP <= horizon {
        onlooker(&mut leaps.universe);
        let share = share_done(leaps.age(), horizon);
        let watch: Watch = &mut |_| watch(share);
        if let ControlFlow::Break(proof) = leaps.leap(watch)? {
            return proof.map(|proof| leaps.go_back(start, proof, watch)).transpose();
        }
    }
    Ok(None)
}

struct Leaps {
    universe: Universe,
    first: u64,
    /// There is one for the start, and one after each leap.
    populations: Vec<u64>,
    /// The first of these is from before the last change of population.
    checkpoints: Vec<Checkpoint>,
    /// This is taken while the population stays the same.
    last_digest: Option<u64>,
    /// There is no use in a census before this generation.
    next_census: u64,
}

impl Leaps {
    fn age(&self) -> u64 {
        self.universe.generation() - self.first
    }

    /// Breaks with a proof, or with none if leaping will not find one.
    fn leap(&mut self, watch: Watch) -> Result<ControlFlow<Option<Proof>>> {
        self.universe.advance_watched(LEAP, watch)?;
        let population = self.universe.census()?.population;
        let has_changed = self.populations.last() != Some(&population);
        self.populations.push(population);
        let leaps = self.populations.len() - 1;
        if population == u64::MAX {
            return Ok(ControlFlow::Break(None));
        } else if has_changed {
            self.last_digest = None;
            self.checkpoints.drain(..self.checkpoints.len().saturating_sub(1));
            if leaps.is_multiple_of(LEAPS_PER_CHECKPOINT) {
                self.checkpoints.extend(Checkpoint::take(&mut self.universe)?);
            }
        } else if let Some(proof) = self.prove(watch)? {
            return Ok(ControlFlow::Break(Some(proof)));
        }
        let is_long = |(period, since): (usize, usize)| leaps - since >= (4 * period).max(leaps / 2);
        let is_regular = || periodic_endings(&changes(&self.populations)).any(is_long);
        let is_waiting = self.next_census > self.universe.generation();
        let gives_up = leaps >= PATIENCE && leaps.is_power_of_two() && !is_waiting && is_regular();
        Ok(if gives_up { ControlFlow::Break(None) } else { ControlFlow::Continue(()) })
    }

    /// To be called when a leap has left the population as it was.
    fn prove(&mut self, watch: Watch) -> Result<Option<Proof>> {
        let digest = self.universe.digest()?;
        let Some(last_digest) = self.last_digest.replace(digest) else { return Ok(None) };
        if digest == last_digest {
            return Ok(Some(Proof::Repeats));
        }
        let generation = self.universe.generation();
        if self.universe.topology() != Topology::OPEN || generation < self.next_census {
            return Ok(None);
        }
        let Ok(stepper) = Stepper::new(self.universe.rule()) else { return Ok(None) };
        let inventory = objects_within(&mut self.universe, Rect::EVERYTHING, 32, watch)?;
        let flies_as_one = inventory.resting_area.is_none() && inventory.spaceships_keep_formation();
        if !inventory.is_settled() || flies_as_one || !LEAP.is_multiple_of(inventory.period()) {
            return Ok(None);
        }
        let last_encounter = inventory.encounters(stepper.linking_distance()).map(|encounter| encounter.end).max();
        self.next_census = generation.saturating_add(last_encounter.unwrap_or(0));
        Ok(last_encounter.is_none().then_some(Proof::Disperses))
    }

    fn go_back(mut self, start: &mut Universe, proof: Proof, watch: Watch) -> Result<Leapt> {
        let last_change = self.populations.windows(2).rposition(|pair| pair[0] != pair[1]).unwrap_or(0);
        let restart = self.first + last_change as u64 * LEAP;
        let backend = self.universe.backend().clone();
        let mut replay = match self.checkpoints.iter().rfind(|checkpoint| checkpoint.generation <= restart) {
            Some(checkpoint) => checkpoint.restore(&backend, watch)?,
            None => start.transferred(&backend, start.topology(), watch)?,
        };
        replay.advance_watched(restart - replay.generation(), watch)?;
        replay.inherit_updates(&self.universe);
        let samples = self.populations.iter().enumerate();
        let samples = samples
            .map(|(leap, &population)| Sample::new(self.first + leap as u64 * LEAP, population.into()))
            .collect();
        let verdict = match proof {
            Proof::Repeats => onset_of_repetition(&mut replay, &mut self.universe, watch)?,
            Proof::Disperses => onset_of_dispersal(&mut replay, &mut self.universe, watch)?,
        };
        Ok(Leapt { verdict, samples, at_onset: replay })
    }
}

/// Steps `replay` up to the first generation in which it is what `ash` comes to be again and again.
fn onset_of_repetition(replay: &mut Universe, ash: &mut Universe, watch: Watch) -> Result<Verdict> {
    let beat = 1 + usize::from(ash.rule().alternates());
    let mut cycle = vec![(ash.census()?.population, ash.digest()?)];
    loop {
        ash.advance_watched(1, watch)?;
        let phase = (ash.census()?.population, ash.digest()?);
        if phase == cycle[0] && cycle.len().is_multiple_of(beat) {
            break;
        }
        cycle.push(phase);
    }
    // The replay begins a whole number of leaps before the cycle does.
    for &(population, digest) in cycle.iter().cycle() {
        if replay.census()?.population == population && replay.digest()? == digest {
            break;
        }
        replay.advance_watched(1, watch)?;
    }
    let (behaviour, period) = match cycle[..] {
        [(0, _), ..] => (Behaviour::Died, 1),
        [_] => (Behaviour::Still, 1),
        _ => (Behaviour::Oscillator, cycle.len() as u64),
    };
    Ok(Verdict { behaviour, period, since: replay.generation() })
}

/// Steps `replay` up to the generation from which its population is that of `ash`, which is within a leap or two.
fn onset_of_dispersal(replay: &mut Universe, ash: &mut Universe, watch: Watch) -> Result<Verdict> {
    let populations = |universe: &mut Universe, generations: u64, watch: Watch| {
        let each = (0..generations).map(|_| {
            let population = universe.census()?.population;
            universe.advance_watched(1, watch).map(|()| population)
        });
        each.collect::<Result<Vec<u64>>>()
    };
    let cycle = populations(ash, LEAP, watch)?;
    let repeats_after = |period: &usize| cycle.chunks(*period).all(|part| part == &cycle[..*period]);
    let period = (1..=cycle.len()).find(repeats_after).unwrap_or(cycle.len());
    let on_the_way = populations(&mut replay.copied(watch)?, 2 * LEAP, watch)?;
    let since =
        (0..on_the_way.len()).rfind(|&age| on_the_way[age] != cycle[age % period]).map_or(0, |age| age as u64 + 1);
    replay.advance_watched(since, watch)?;
    Ok(Verdict { behaviour: Behaviour::Settled, period: period as u64, since: replay.generation() })
}
