//! Finds when a pattern turns to ash, at nearly the full speed of its engine.
//!
//! It steps in **leaps** until the population stays the same, and proves that nothing more will happen. Then it goes
//! back to the last leap in which something did, and follows that one generation by generation. While spaceships are
//! known only to fly, it skips to where they may meet something, however far off that is.

use std::ops::{ControlFlow, Range};

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::Topology;
use lifescope_engine::{Backend, Checkpoint, Sample, Universe};

use super::dispersal::{Dispersal, dispersal_of};
use super::progress::{Limits, StepObserver, share_done};
use super::series::{changes, periodic_endings};
use super::{Behaviour, Verdict};

/// Nearly every period in ash divides this, and so does the stride of each engine.
pub(super) const LEAP: u64 = 120;
/// A checkpoint costs about as much as one leap over a boiling soup.
const LEAPS_PER_CHECKPOINT: usize = 32;
/// After this many leaps, a population that follows a pattern without being ash is left to be followed closely.
const PATIENCE: usize = 16;

/// A longer way than this is worth trying HashLife on.
const FAR: u64 = 1 << 16;

pub(super) enum LeapOutcome {
    ToAsh {
        verdict: Verdict,
        samples: Vec<Sample>,
        at_onset: Box<Universe>,
    },
    /// Leaping cannot tell, but following each generation may.
    Undecided,
    /// Something is still to happen after the last generation that counts.
    PastTheLimit,
}

/// What has been proved of the last leap.
enum Proof {
    /// The cells repeat.
    Repeats,
    /// They are all objects, some of which fly away. The population goes through these numbers.
    Disperses(Vec<u128>),
}

/// Finds ash whose periods divide a leap.
pub(super) fn leap_to_ash(
    start: &mut Universe,
    backend: &Backend,
    limits: Limits,
    observer: StepObserver,
    on_progress: ProgressFn,
) -> Result<LeapOutcome> {
    // The proof and the way back take a few leaps more.
    if limits.horizon < 2 * LEAP || start.goal_after(limits.horizon + 4 * LEAP).is_err() {
        return Ok(LeapOutcome::Undecided);
    }
    // HashLife gains nothing from such short steps, so cells that are in tiles stay there.
    let backend = if start.tree().is_some() { backend.clone() } else { backend.pinned() };
    let mut universe = start.transferred(&backend, start.topology(), &mut |_| on_progress(0.0))?;
    let mut leaps = Leaps {
        samples: vec![Sample::new(universe.generation(), universe.census()?.population)],
        universe,
        checkpoints: Vec::new(),
        last_digest: None,
        next_census: 0,
        free_flights: Vec::new(),
    };
    for count in 0..limits.horizon / LEAP {
        observer(&mut leaps.universe);
        let share = share_done(count * LEAP, limits.horizon);
        let on_progress: ProgressFn = &mut |_| on_progress(share);
        if let ControlFlow::Break(proof) = leaps.leap(on_progress)? {
            return proof.map_or(Ok(LeapOutcome::Undecided), |proof| leaps.go_back(start, proof, on_progress));
        }
        if !leaps.skip_free_flight(limits.last, on_progress)? {
            observer(&mut leaps.universe);
            return Ok(LeapOutcome::PastTheLimit);
        }
    }
    Ok(LeapOutcome::Undecided)
}

struct Leaps {
    universe: Universe,
    /// There is one for the start, and one after each leap.
    samples: Vec<Sample>,
    /// The first of these is from before the last change of population.
    checkpoints: Vec<Checkpoint>,
    /// This is taken while the population stays the same.
    last_digest: Option<u64>,
    /// There is no use in a census before this generation.
    next_census: u64,
    /// In these generations since the last change of population, every object has gone its own way.
    free_flights: Vec<Range<u64>>,
}

impl Leaps {
    /// Breaks with a proof, or with none if leaping will not find one.
    fn leap(&mut self, on_progress: ProgressFn) -> Result<ControlFlow<Option<Proof>>> {
        self.universe.advance_with_progress(LEAP, on_progress)?;
        let sample = Sample::new(self.universe.generation(), self.universe.census()?.population);
        let has_changed = self.samples.last().is_none_or(|last| last.population != sample.population);
        self.samples.push(sample);
        let leaps = self.samples.len() - 1;
        // So many cells have no digest.
        if sample.population >= u64::MAX.into() {
            return Ok(ControlFlow::Break(None));
        } else if has_changed {
            self.last_digest = None;
            self.next_census = 0;
            self.free_flights.clear();
            self.checkpoints.drain(..self.checkpoints.len().saturating_sub(1));
            if leaps.is_multiple_of(LEAPS_PER_CHECKPOINT) {
                self.checkpoints.extend(Checkpoint::take(&mut self.universe)?);
            }
        } else if let Some(proof) = self.prove(on_progress)? {
            return Ok(ControlFlow::Break(Some(proof)));
        }
        let is_long = |(period, since): (usize, usize)| leaps - since >= (4 * period).max(leaps / 2);
        let populations = || Vec::from_iter(self.samples.iter().map(|sample| sample.population));
        let is_regular = || periodic_endings(&changes(&populations())).any(is_long);
        let is_waiting = self.next_census > self.universe.generation();
        let gives_up = leaps >= PATIENCE && leaps.is_power_of_two() && !is_waiting && is_regular();
        Ok(if gives_up { ControlFlow::Break(None) } else { ControlFlow::Continue(()) })
    }

    /// To be called when a leap has left the population as it was.
    fn prove(&mut self, on_progress: ProgressFn) -> Result<Option<Proof>> {
        let digest = self.universe.digest()?;
        let Some(last_digest) = self.last_digest.replace(digest) else { return Ok(None) };
        if digest == last_digest {
            return Ok(Some(Proof::Repeats));
        }
        let now = self.universe.generation();
        if now < self.next_census {
            return Ok(None);
        }
        match dispersal_of(&mut self.universe, 32, on_progress)? {
            Dispersal::Proved(cycle) if LEAP.is_multiple_of(cycle.len() as u64) => {
                return Ok(Some(Proof::Disperses(cycle)));
            }
            Dispersal::Until(encounter) => {
                self.next_census = now.saturating_add(encounter.end);
                // The last leap of a flight is still looked at, to learn what the population was during it.
                self.free_flights.push(now..now.saturating_add((encounter.start / LEAP).saturating_sub(1) * LEAP));
            }
            _ => {}
        }
        Ok(None)
    }

    /// Goes to the end of a flight that begins now. Returns false if it has stopped at `last`, which comes sooner.
    fn skip_free_flight(&mut self, last: u64, on_progress: ProgressFn) -> Result<bool> {
        let now = self.universe.generation();
        let Some(end) = self.free_flights.last().filter(|flight| flight.start == now).map(|flight| flight.end) else {
            return Ok(true);
        };
        // It may be a near miss, and then the pattern has settled already. A short wait will show that.
        let is_in_reach = end <= last.max(now.saturating_add(FAR)) && end.checked_add(FAR).is_some();
        advance_far(&mut self.universe, if is_in_reach { end } else { last.min(end).max(now) } - now, on_progress)?;
        self.last_digest = None;
        Ok(is_in_reach)
    }

    fn go_back(mut self, start: &mut Universe, proof: Proof, on_progress: ProgressFn) -> Result<LeapOutcome> {
        let last_change = self.samples.windows(2).rposition(|pair| pair[0].population != pair[1].population);
        let restart = self.samples[last_change.unwrap_or(0)].generation;
        let backend = self.universe.backend().clone();
        let mut replay = match self.checkpoints.iter().rfind(|checkpoint| checkpoint.generation <= restart) {
            Some(checkpoint) => checkpoint.restore(&backend, on_progress)?,
            None => start.transferred(&backend, start.topology(), on_progress)?,
        };
        self.checkpoints.clear();
        let generations = restart - replay.generation();
        advance_far(&mut replay, generations, on_progress)?;
        replay.inherit_updates(&self.universe);
        let verdict = match proof {
            Proof::Repeats => onset_of_repetition(&mut replay, &mut self.universe, on_progress)?,
            Proof::Disperses(cycle) => {
                let proved_at = self.universe.generation();
                drop(self.universe);
                onset_of_dispersal(&mut replay, &cycle, proved_at, &self.free_flights, on_progress)?
            }
        };
        Ok(LeapOutcome::ToAsh { verdict, samples: self.samples, at_onset: Box::new(replay) })
    }
}

/// Steps with whichever engine is faster, and ends on the one that it began with.
fn advance_far(universe: &mut Universe, generations: u64, on_progress: ProgressFn) -> Result<()> {
    if generations < FAR || universe.topology() != Topology::OPEN {
        return universe.advance_with_progress(generations, on_progress);
    }
    let backend = universe.backend().clone();
    *universe = universe.transferred(&backend.on_auto(), Topology::OPEN, on_progress)?;
    universe.advance_with_progress(generations, on_progress)?;
    *universe = universe.transferred(&backend, Topology::OPEN, on_progress)?;
    Ok(())
}

/// Steps `replay` up to the first generation in which it is what `ash` comes to be again and again.
fn onset_of_repetition(replay: &mut Universe, ash: &mut Universe, on_progress: ProgressFn) -> Result<Verdict> {
    let beat = 1 + usize::from(ash.rule().alternates());
    let mut cycle = vec![(ash.census()?.population, ash.digest()?)];
    loop {
        ash.advance_with_progress(1, on_progress)?;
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
        replay.advance_with_progress(1, on_progress)?;
    }
    let (behaviour, period) = match cycle[..] {
        [(0, _), ..] => (Behaviour::Died, 1),
        [_] => (Behaviour::Still, 1),
        _ => (Behaviour::Oscillator, cycle.len() as u64),
    };
    Ok(Verdict::proved(behaviour, period, replay.generation()))
}

/// Steps `replay` up to the generation from which its population follows `cycle`, as it does from `proved_at` on.
fn onset_of_dispersal(
    replay: &mut Universe,
    cycle: &[u128],
    proved_at: u64,
    free_flights: &[Range<u64>],
    on_progress: ProgressFn,
) -> Result<Verdict> {
    let period = cycle.len() as u64;
    let mut since = replay.generation();
    let mut copy = replay.copied(on_progress)?;
    while copy.generation() < proved_at {
        let now = copy.generation();
        // All leaps begin in the same phase of the cycle.
        if copy.census()?.population != cycle[((now - replay.generation()) % period) as usize] {
            since = now + 1;
        }
        let flight = free_flights.iter().find(|flight| flight.start == now && !flight.is_empty());
        advance_far(&mut copy, flight.map_or(1, |flight| flight.end - now), on_progress)?;
    }
    drop(copy);
    let generations = since - replay.generation();
    advance_far(replay, generations, on_progress)?;
    Ok(Verdict::proved(Behaviour::Settled, period, since))
}
