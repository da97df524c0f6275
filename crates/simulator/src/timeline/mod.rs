//! A universe together with its past, from which it can be made again.
//!
//! A timeline keeps either its whole history, for undo, or only what it takes to replace a GPU that fails. In the second
//! case each checkpoint becomes the new start.

mod checkpoints;
mod events;
mod moment;
mod start;
#[cfg(test)]
mod tests;
mod undo;

use std::sync::Arc;
use std::time::Duration;

use checkpoints::Checkpoints;
pub(crate) use events::{Bookmark, Change, Event};
use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::Rect;
use lifescope_engine::{Backend, CheckpointSchedule, StepRequest, Universe};
use lifescope_formats::Metadata;
pub use moment::Moment;
pub(crate) use start::{Origin, Start};
pub(crate) use undo::Undo;

pub(crate) struct Timeline {
    /// Others may read it or move it to another engine. Changes to its cells go through the timeline.
    pub universe: Universe,
    pub keeps_history: bool,
    pub selection: Option<Rect>,
    /// This leaves out compiling and checkpoints.
    pub stepping_time: Duration,
    /// The last event that the universe has had.
    applied: Arc<Event>,
    /// The events that lie ahead because the universe has gone back. The next one is last.
    upcoming: Vec<Arc<Event>>,
    /// The furthest generation that the timeline has reached.
    end: u64,
    checkpoints: Checkpoints,
    checkpoint_schedule: CheckpointSchedule,
}

impl Timeline {
    /// `universe` is what `first` stands for.
    pub fn new(universe: Universe, first: Arc<Event>) -> Self {
        Self {
            end: universe.generation(),
            universe,
            keeps_history: false,
            selection: None,
            stepping_time: Duration::ZERO,
            applied: first,
            upcoming: Vec::new(),
            checkpoints: Checkpoints::default(),
            checkpoint_schedule: CheckpointSchedule::default(),
        }
    }

    /// Begins another history at the present cells, which `first` stands for.
    pub fn begin_with(&mut self, first: Arc<Event>) {
        self.end = first.generation();
        self.applied = first;
        self.upcoming.clear();
    }

    /// Does the same for a pattern that stays the same one, when `origin` gives its present cells.
    pub fn begin_again_from(&mut self, origin: Origin) {
        let old = &self.applied.start;
        let start = Start {
            origin,
            generation: self.universe.generation(),
            file: old.file.clone(),
            rules: old.rules.clone(),
            is_only_copy: self.tip().holds_work().into(),
        };
        self.begin_with(Event::first(start, self.metadata().clone()));
    }

    pub fn applied(&self) -> &Arc<Event> {
        &self.applied
    }

    pub fn start(&self) -> &Arc<Start> {
        &self.applied.start
    }

    /// The name and the comments are those of the whole timeline, so going back does not lose them.
    pub fn metadata(&self) -> &Arc<Metadata> {
        &self.tip().metadata
    }

    fn tip(&self) -> &Arc<Event> {
        self.upcoming.first().unwrap_or(&self.applied)
    }

    pub fn now(&self) -> Bookmark {
        let tip = self.tip().clone();
        Bookmark { generation: self.universe.generation(), tip, end: self.end, selection: self.selection }
    }

    /// Makes a change, which replaces whatever was to come unless it is only of the metadata. If it fails, nothing has changed.
    pub fn change(&mut self, change: Change, on_progress: ProgressFn) -> Result<()> {
        self.catch_up(on_progress)?;
        change.apply(&mut self.universe, on_progress)?;
        let keeps_the_future = matches!(change, Change::Metadata(_));
        let generation = self.universe.generation().max(if keeps_the_future { self.tip().generation() } else { 0 });
        if keeps_the_future && !self.upcoming.is_empty() {
            self.upcoming.insert(0, self.tip().followed_by(change, generation, self.metadata()));
        } else {
            self.applied = self.applied.followed_by(change, generation, self.metadata());
            self.upcoming.clear();
        }
        if !keeps_the_future {
            self.end = generation;
        }
        if !self.needs_its_past() {
            self.begin_again_from(Origin::Lost);
        }
        Ok(())
    }

    /// Steps for about the request's budget, and makes again any changes that were made on the way.
    pub fn advance_toward(&mut self, request: StepRequest) -> Result<()> {
        let before = self.universe.generation();
        let goal = self.upcoming.last().map_or(request.goal, |next| next.generation().min(request.goal));
        let request = StepRequest { goal, ..request };
        self.universe.warm_up(request.next_stop(before).saturating_sub(before))?;
        let time = self.timed(|universe| universe.advance_toward(request))?;
        self.catch_up(&mut |_| Ok(()))?;
        self.note_work(time)
    }

    /// Waits for the work in flight.
    pub fn finish(&mut self) -> Result<()> {
        self.timed(Universe::finish).map(drop)
    }

    /// Takes the cells of a copy that has been stepping for `time`. No change may lie ahead.
    pub fn skip_to(&mut self, copy: &mut Universe, time: Duration, on_progress: ProgressFn) -> Result<()> {
        self.universe = copy.transferred(self.universe.backend(), copy.topology(), on_progress)?;
        self.end = self.end.max(self.universe.generation());
        self.stepping_time += time;
        Ok(())
    }

    /// Brings the universe to the timeline of `goal`, at or before its generation. It comes from whatever is nearest:
    /// the present, a checkpoint or the start. Given a `backend`, the present is not used.
    pub fn approach(&mut self, goal: &Bookmark, backend: Option<&Backend>, on_progress: ProgressFn) -> Result<()> {
        let mut upcoming = Vec::new();
        let mut latest = goal.generation;
        for event in goal.tip.ancestry() {
            let now = self.universe.generation();
            let can_go_on_from_here = backend.is_none() && Arc::ptr_eq(event, &self.applied) && now <= latest;
            let present = can_go_on_from_here.then_some(now);
            match self.checkpoints.latest(event, latest) {
                Some(checkpoint) if present < Some(checkpoint.generation) => match backend {
                    Some(backend) => self.universe = checkpoint.restore(backend, on_progress)?,
                    None => checkpoint.restore_over(&mut self.universe, on_progress)?,
                },
                _ if present.is_some() => {}
                _ if event.change.is_none() => {
                    self.universe =
                        event.start.origin.restore(backend.unwrap_or(self.universe.backend()), on_progress)?;
                }
                _ => {
                    latest = latest.min(event.generation());
                    upcoming.push(event.clone());
                    continue;
                }
            }
            self.applied = event.clone();
            break;
        }
        self.upcoming = upcoming;
        self.end = goal.end;
        Ok(())
    }

    /// If it is stopped, the universe is at an earlier moment of the same timeline.
    pub fn replay_to(&mut self, generation: u64, on_progress: ProgressFn) -> Result<()> {
        let from = self.universe.generation();
        self.catch_up(on_progress)?;
        while self.universe.generation() < generation {
            on_progress(self.universe.counters().done_since(from) / (generation - from) as f64)?;
            self.advance_toward(StepRequest::new(generation, StepRequest::SLICE / 2))?;
        }
        Ok(())
    }

    /// Counts time that a replay would have to spend again, and takes a checkpoint once that is worth its cost.
    pub fn note_work(&mut self, time: Duration) -> Result<()> {
        if self.needs_its_past() && self.checkpoint_schedule.is_due_after(time, &self.universe) {
            self.take_checkpoint()?;
        }
        Ok(())
    }

    /// Does nothing if the universe is too large for one.
    pub fn take_checkpoint(&mut self) -> Result<()> {
        self.finish()?;
        let Some(checkpoint) = self.checkpoint_schedule.take(&mut self.universe)? else { return Ok(()) };
        if self.keeps_history {
            self.checkpoints.add(&self.applied, checkpoint, self.universe.backend().memory());
        } else {
            self.begin_again_from(Origin::Checkpoint(checkpoint));
        }
        Ok(())
    }

    /// The CPU needs no rescue, and a move to a card takes a checkpoint first.
    fn needs_its_past(&self) -> bool {
        self.keeps_history || self.universe.backend().may_use_a_gpu()
    }

    /// Makes the changes that belong to the present generation.
    fn catch_up(&mut self, on_progress: ProgressFn) -> Result<()> {
        let generation = self.universe.generation();
        while let Some(event) = self.upcoming.last().filter(|next| next.generation() <= generation).cloned() {
            let clock = self.universe.clock();
            let started = clock.now();
            if let Some((change, _)) = &event.change {
                change.apply(&mut self.universe, on_progress)?;
            }
            self.upcoming.pop();
            self.applied = event;
            self.note_work(clock.since(started))?;
        }
        Ok(())
    }

    /// Counts the time of `work` as stepping, and returns it.
    fn timed(&mut self, work: impl FnOnce(&mut Universe) -> Result<()>) -> Result<Duration> {
        let clock = self.universe.clock();
        let started = clock.now();
        let result = work(&mut self.universe);
        let time = clock.since(started);
        self.stepping_time += time;
        self.end = self.end.max(self.universe.generation());
        result.map(|()| time)
    }
}
