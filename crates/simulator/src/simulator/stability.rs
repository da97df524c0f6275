//! Finds out what a pattern comes to, and steps it there.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::Duration;

use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_core::grid::{Frame, Picture, Rect, Topology};
use lifescope_core::platform::threads::block_on;
use lifescope_engine::{Backend, Census, Layer, Sample, Universe};

use super::{OnProgress, Simulator, go_on, reporting_to};
use crate::EngineChoice;
use crate::edit::read_selection;
use crate::measure::{Behaviour, Identification, Identified, Verdict, identify};

/// Identifying gives up on cells that take more than so many bytes, and this many times as much as at first.
const ALWAYS_FOLLOWED: u64 = 16 << 20;
const MOST_GROWTH: u64 = 16;

/// What a search for a repetition has found.
pub struct Stability {
    pub verdict: Option<Verdict>,
    /// The last generation that was looked at, within the limit.
    pub reached: u64,
    /// This says why the search ended early, if it did.
    pub ending: Result<()>,
    /// These are populations on the way, in order.
    pub samples: Vec<Sample>,
    /// The search may have left a copy of the pattern in the verdict's generation.
    at_onset: Option<Universe>,
    time: Duration,
}

impl Stability {
    /// Returns the generation from which the pattern repeats, or else the last that was looked at.
    pub fn goal(&self) -> u64 {
        self.verdict.map_or(self.reached, |verdict| verdict.since)
    }
}

/// The copy that a search is following, which can be shown meanwhile.
pub struct SearchCopy<'a>(&'a mut Universe);

impl SearchCopy<'_> {
    pub fn generation(&self) -> u64 {
        self.0.generation()
    }

    pub fn census(&mut self) -> Result<Census> {
        self.0.census()
    }

    pub fn picture(&mut self, frame: Frame) -> Result<Picture> {
        self.0.picture(frame, Layer::Cells)
    }

    pub fn glow(&mut self, frame: Frame) -> Result<Option<Picture>> {
        self.0.ask_for_glow(frame).map(block_on).transpose()
    }
}

impl Simulator {
    /// Finds out whether the pattern dies, settles, oscillates, flies or grows evenly within `limit` more generations.
    /// It follows a copy, so the cells stay as they are, and gives up if that grows 16 times over and past 16 MiB.
    pub fn identify(&mut self, limit: u64) -> Result<Option<Verdict>> {
        self.identify_with_progress(limit, &mut go_on)
    }

    /// Does the same as [`identify`](Self::identify), and calls `on_progress` meanwhile.
    pub fn identify_with_progress(&mut self, limit: u64, on_progress: OnProgress) -> Result<Option<Verdict>> {
        let found = self.follow_while_small(None, limit, on_progress);
        found.ending.map(|()| found.verdict)
    }

    /// Steps to the generation from which the pattern repeats, and tells what it has come to. If that is not within
    /// `limit` more generations, it stops at the last that it has looked at.
    pub fn run_until_stable(&mut self, limit: u64) -> Result<Option<Verdict>> {
        let mut found = self.find_stability(limit, &mut |_| {});
        found.ending.clone()?;
        self.skip_ahead(&mut found)?;
        self.step(found.goal() - self.generation())?;
        Ok(found.verdict)
    }

    /// Does the same as [`identify`](Self::identify), and adds the figures of a period. The cells of an `area` are
    /// taken as if they were alone on the open plane.
    #[doc(hidden)]
    pub fn identify_in_full(&mut self, area: Option<Rect>, limit: u64) -> Result<Identification> {
        let found = self.follow_while_small(area, limit, &mut go_on);
        found.ending?;
        let backend = self.context.following_backend();
        let on_progress = &mut self.reporter();
        self.supervised(|universe| {
            let mut alone = area.map(|area| alone_on_the_plane(universe, area, &backend, on_progress)).transpose()?;
            Identification::of(alone.as_mut().unwrap_or(universe), found.verdict, found.reached, &backend, on_progress)
        })
    }

    /// Does the searching of [`run_until_stable`](Self::run_until_stable). If changes lie ahead on the timeline, it first
    /// goes to the last of them, since they decide what the pattern comes to.
    #[doc(hidden)]
    pub fn find_stability(&mut self, limit: u64, observer: &mut dyn FnMut(&mut SearchCopy)) -> Stability {
        let last = self.generation().saturating_add(limit);
        let last_change = self.timeline.now().tip.generation();
        if last_change > self.generation() {
            let ending = self.step(last_change.min(last) - self.generation());
            if ending.is_err() || last_change > last {
                let reached = self.generation();
                return Stability {
                    verdict: None,
                    reached,
                    ending,
                    samples: Vec::new(),
                    at_onset: None,
                    time: Duration::ZERO,
                };
            }
        }
        let found = self.follow(None, last - self.generation(), observer, &mut go_on);
        let settled = found.verdict.filter(|verdict| verdict.behaviour == Behaviour::Settled);
        self.settled_at = settled.map(|verdict| verdict.since);
        found
    }

    /// Takes over the stepping that the search has done, and tells whether it could. An engine that the user has asked
    /// for does its own stepping.
    #[doc(hidden)]
    pub fn skip_ahead(&mut self, found: &mut Stability) -> Result<bool> {
        let may_skip = matches!(self.context.options().engine, EngineChoice::Auto | EngineChoice::Cpu);
        let Some(mut copy) = found.at_onset.take().filter(|copy| may_skip && copy.generation() > self.generation())
        else {
            return Ok(false);
        };
        let before = self.generation();
        let on_progress = &mut self.reporter();
        match self.supervised_timeline(|timeline| timeline.skip_to(&mut copy, found.time, on_progress)) {
            Err(Error::TooLarge(_)) => return Ok(false),
            skipped => skipped?,
        }
        self.mark_for_undo(before);
        self.timeline.note_work(found.time).or_else(|error| self.rescue(error))?;
        Ok(true)
    }

    /// What fills the plane would take hours and all memory to follow, and has no verdict in the end.
    fn follow_while_small(&mut self, area: Option<Rect>, limit: u64, on_progress: OnProgress) -> Stability {
        let mut most_bytes = None;
        let is_too_large = Cell::new(false);
        let observer = &mut |copy: &mut SearchCopy| {
            let bytes = copy.0.packed_size();
            is_too_large.set(bytes > *most_bytes.get_or_insert(ALWAYS_FOLLOWED.max(MOST_GROWTH.saturating_mul(bytes))));
        };
        let watched = &mut |share| if is_too_large.get() { ControlFlow::Break(()) } else { on_progress(share) };
        let found = self.follow(area, limit, observer, watched);
        if is_too_large.get() && found.ending == Err(Error::Cancelled) {
            Stability { ending: Ok(()), ..found }
        } else {
            found
        }
    }

    fn follow(
        &mut self,
        area: Option<Rect>,
        limit: u64,
        observer: &mut dyn FnMut(&mut SearchCopy),
        on_progress: OnProgress,
    ) -> Stability {
        let backend = self.context.following_backend();
        let started = backend.clock().now();
        let on_progress = &mut reporting_to(self.progress(), on_progress);
        let mut reached = self.generation();
        let last = reached.saturating_add(limit);
        let observer = &mut |copy: &mut Universe| {
            reached = copy.generation().clamp(reached, last);
            observer(&mut SearchCopy(copy));
        };
        let found = self.supervised(|universe| {
            let mut alone = area.map(|area| alone_on_the_plane(universe, area, &backend, on_progress)).transpose()?;
            identify(alone.as_mut().unwrap_or(universe), &backend, limit, observer, on_progress)
        });
        let ending = found.as_ref().map(drop).map_err(Error::clone);
        let Identified { verdict, samples, at_onset } = found.unwrap_or_default();
        let at_onset = at_onset.filter(|_| area.is_none());
        Stability { verdict, reached, ending, samples, at_onset, time: backend.clock().since(started) }
    }
}

fn alone_on_the_plane(
    universe: &mut Universe,
    area: Rect,
    backend: &Backend,
    on_progress: ProgressFn,
) -> Result<Universe> {
    let mut alone = Universe::new(backend, Topology::OPEN, universe.rule())?;
    alone.set_generation(universe.generation());
    alone.add(&read_selection(universe, area)?, on_progress)?;
    Ok(alone)
}
