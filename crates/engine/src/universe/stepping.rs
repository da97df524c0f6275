//! Steps a universe: up to the edge of the plane, and on `auto` with whichever engine is faster.

use std::time::Duration;

use lifescope_core::error::{Error, ProgressFn, Result, invalid};
use lifescope_core::grid::{MAX_COORDINATE, Rect, Topology};
use lifescope_core::platform::threads::{block_on, yield_now};

use super::Universe;
use crate::expansion::bytes_as_tiles;
use crate::switching::{Sizes, Stepped, probe_rate};
use crate::{AnyEngine, Backend, Engine, EngineKind, StepRequest, with_engine};

/// A goal that is reached as quickly as this leaves nothing for another engine to gain.
const NO_TIME: Duration = Duration::from_millis(2);

impl Universe {
    /// Steps exactly this many generations. If memory runs out, or a cell reaches the edge of the open plane, it
    /// stops at a whole one, which [`generation`](Self::generation) gives and which can still be read.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with_progress(generations, &mut |_| Ok(()))
    }

    pub fn goal_after(&self, generations: u64) -> Result<u64> {
        let now = self.generation();
        now.checked_add(generations)
            .ok_or_else(|| invalid!("{generations} more than generation {now} is past 2^64 - 1"))
    }

    pub fn warm_up(&mut self, generations: u64) -> Result<()> {
        with_engine!(&mut self.engine, engine => block_on(engine.warm_up(generations)))
    }

    pub fn advance_with_progress(&mut self, generations: u64, on_progress: ProgressFn) -> Result<()> {
        let start = self.generation();
        let goal = self.goal_after(generations)?;
        while self.generation() < goal {
            on_progress(self.counters().done_since(start) / generations as f64)?;
            self.advance_toward(StepRequest::new(goal, StepRequest::SLICE))?;
        }
        Ok(())
    }

    /// Steps for about the request's budget, which may not finish a generation. Short of the goal, work is left in
    /// flight, so that a card stays busy until the next call.
    pub fn advance_toward(&mut self, request: StepRequest) -> Result<()> {
        let stepped = self.goal_short_of_the_edge(request.goal).and_then(|goal| {
            let request = StepRequest { goal, ..request };
            if self.may_switch() { self.advance_on_auto(request) } else { self.advance_engine(request) }
        });
        stepped.map_err(|error| match error {
            Error::TooLarge(cause) => Error::TooLarge(format!("stopped at generation {}: {cause}", self.generation())),
            other => other,
        })
    }

    /// Waits for the work in flight.
    pub fn finish(&mut self) -> Result<()> {
        with_engine!(&mut self.engine, engine => block_on(engine.finish()))
    }

    /// Tells whether it is on a dense engine that it is not about to leave.
    pub fn stays_dense(&self) -> bool {
        self.tree().is_none() && (!self.may_switch() || self.switching.has_stayed_dense())
    }

    pub(super) fn may_switch(&self) -> bool {
        self.backend.is_automatic() && self.topology == Topology::OPEN && self.rule.as_range().is_none()
    }

    /// To be called before cells are put within `area`.
    pub(super) fn note_cells_within(&mut self, area: Rect) {
        if self.topology.grid().is_none() {
            self.inside_until =
                self.inside_until.min(self.generation().saturating_add(self.generations_to_the_edge(area)));
        }
    }

    /// A change spreads no faster than the rule reaches, so the bounds seldom need looking at.
    fn goal_short_of_the_edge(&mut self, goal: u64) -> Result<u64> {
        let generation = self.generation();
        if generation >= self.inside_until && goal > generation {
            let remaining = self.census()?.bounds.map_or(u64::MAX, |bounds| self.generations_to_the_edge(bounds));
            if remaining == 0 {
                return Err(Error::TooLarge("a cell has reached the edge of the plane, 2^60 from the origin".into()));
            }
            self.inside_until = generation.saturating_add(remaining);
        }
        Ok(goal.min(self.inside_until))
    }

    /// Returns for how many generations cells within `area` are sure to stay on the plane.
    fn generations_to_the_edge(&self, area: Rect) -> u64 {
        let furthest = [-area.left, -area.top, area.right, area.bottom].into_iter().fold(0, i64::max);
        ((MAX_COORDINATE - furthest).max(0) / self.rule.reach()) as u64
    }

    fn advance_engine(&mut self, request: StepRequest) -> Result<()> {
        // The reference looks across twisted edges by itself.
        if self.topology.is_twisted() && self.backend.kind() != EngineKind::Reference {
            return self.advance_with_border(request);
        }
        self.move_to_tiles_if_needed(0)?;
        with_engine!(&mut self.engine, engine => block_on(engine.advance(request)))?;
        if self.generation() >= request.goal { self.finish() } else { Ok(()) }
    }

    fn advance_on_auto(&mut self, request: StepRequest) -> Result<()> {
        if let Some(rate) = self.switching.rate_if_due()
            && let Some(other) = self.backend.swapped()
        {
            self.try_other_engine(&other, request, rate)?;
            if let AnyEngine::HashLife(engine) = &mut self.engine {
                engine.leave_room_for_tiles();
            }
        }
        match self.timed(StepRequest { budget: request.budget.min(self.switching.budget()), ..request }) {
            Ok(stepped) if stepped.time < NO_TIME && self.generation() >= request.goal => {}
            Ok(stepped) => self.switching.note_stepping(stepped),
            Err(error @ Error::TooLarge(_)) => self.move_for_room().ok_or(error)?,
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn timed(&mut self, request: StepRequest) -> Result<Stepped> {
        let start = self.generation();
        let done_before = self.counters().done_since(start);
        let updates_before = self.counters().updates;
        let started = self.backend.clock().now();
        self.advance_engine(request)?;
        let generations = self.counters().done_since(start) - done_before;
        let updates = self.counters().updates.saturating_sub(updates_before) as f64;
        Ok(Stepped { generations: generations.max(0.0), updates, time: self.backend.clock().since(started) })
    }

    /// The other engine may have room where this one has none, unless it has run out in this generation too.
    fn move_for_room(&mut self) -> Option<()> {
        let generation = self.generation();
        if self.switching.ran_out_at.replace(generation) == Some(generation) {
            return None;
        }
        self.switch_engine(&mut |_| Ok(())).ok()
    }

    fn try_other_engine(&mut self, other: &Backend, request: StepRequest, rate: f64) -> Result<()> {
        let sizes = Sizes { packed_bytes: self.packed_size() as f64, limit: other.memory_for_cells().room() as f64 };
        let Some(tree) = self.tree() else {
            let remaining = if request.is_watched { 0 } else { request.goal.saturating_sub(self.generation()) };
            if self.switching.begins_trial(rate, remaining, sizes) {
                match self.switch_engine(&mut |_| Ok(())) {
                    Err(Error::TooLarge(_)) => self.switching.stay_dense(),
                    switched => switched?,
                }
            }
            return Ok(());
        };
        let tree_bytes = tree.forest.bytes() as f64;
        let tile_bytes = bytes_as_tiles(tree);
        let Some(budget) = self.switching.probe_time(rate, tree_bytes, tile_bytes, sizes) else { return Ok(()) };
        let probed = self.probe(other, StepRequest { budget, ..request }, rate);
        if matches!(probed, Err(Error::Gpu(_))) {
            self.backend.give_up_alternative_gpu();
        }
        let dense_rate = probed.as_ref().map_or(0.0, |&(_, rate)| rate);
        if self.switching.prefers_dense(rate, dense_rate) {
            self.adopt_engine_of(probed?.0, other);
        }
        Ok(())
    }

    /// Steps a copy on `backend`, and returns it with its generations a second.
    fn probe(&mut self, backend: &Backend, request: StepRequest, hashlife_rate: f64) -> Result<(Self, f64)> {
        let mut copy = self.transferred(&backend.pinned(), self.topology, &mut |_| Ok(()))?;
        copy.warm_up(copy.stride())?;
        let rate = probe_rate(copy.stride(), hashlife_rate, || {
            yield_now();
            (copy.generation() < request.goal).then(|| copy.timed(request)).transpose()
        })?;
        Ok((copy, rate))
    }
}
