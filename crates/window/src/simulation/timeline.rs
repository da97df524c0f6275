//! A universe that can be brought to any moment of its history.

use std::sync::Arc;
use std::time::Duration;

use lifescope_core::error::{ProgressFn, Result};
use lifescope_engine::{Backend, CheckpointSchedule, StepRequest, Universe};

use super::checkpoints::Checkpoints;
use super::history::{Event, Moment, Revision};

pub(super) struct Timeline {
    /// Others may look at the universe, but changes go through the timeline.
    pub universe: Universe,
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
            applied: first,
            upcoming: Vec::new(),
            checkpoints: Checkpoints::default(),
            checkpoint_schedule: CheckpointSchedule::default(),
        }
    }

    /// Begins another history, and keeps the checkpoints of those before.
    pub fn restart(&mut self, universe: Universe, first: Arc<Event>) {
        *self = Self { checkpoints: std::mem::take(&mut self.checkpoints), ..Self::new(universe, first) };
    }

    pub fn applied(&self) -> &Arc<Event> {
        &self.applied
    }

    pub fn now(&self) -> Moment {
        let tip = self.upcoming.first().unwrap_or(&self.applied).clone();
        Moment { generation: self.universe.generation(), tip, end: self.end }
    }

    /// If it fails, nothing has changed.
    pub fn change(&mut self, change: Revision, on_progress: ProgressFn) -> Result<()> {
        self.catch_up(on_progress)?;
        let started = self.universe.clock().now();
        apply(&mut self.universe, &change, on_progress)?;
        let Moment { tip, end, .. } = self.now().with(change);
        self.applied = tip;
        self.upcoming = Vec::new();
        self.end = end;
        self.note_work_since(started)
    }

    /// Steps for about the request's budget, and makes again any changes that were made on the way.
    pub fn advance_toward(&mut self, request: StepRequest) -> Result<()> {
        let started = self.universe.clock().now();
        let before = self.universe.generation();
        let goal = self.upcoming.last().map_or(request.goal, |next| next.generation.min(request.goal));
        let stepped = self.universe.advance_toward(StepRequest { goal, ..request });
        self.end = self.end.max(self.universe.generation());
        stepped?;
        self.catch_up(&mut |_| Ok(()))?;
        if before < request.goal { self.note_work_since(started) } else { Ok(()) }
    }

    /// Takes the cells of a copy that has been stepping since `started`. No change may lie ahead.
    pub fn skip_to(&mut self, copy: &mut Universe, started: Duration, on_progress: ProgressFn) -> Result<()> {
        self.universe = copy.transferred(self.universe.backend(), copy.topology(), on_progress)?;
        self.end = self.end.max(self.universe.generation());
        self.note_work_since(started)
    }

    /// Makes the universe that of `moment`'s timeline, at or before its generation, from whatever
    /// is nearest: the present, a checkpoint or the start. Given a `backend`, the present is not used.
    pub fn approach(&mut self, moment: &Moment, backend: Option<&Backend>, on_progress: ProgressFn) -> Result<()> {
        let mut upcoming = Vec::new();
        let mut latest = moment.generation;
        for event in moment.tip.ancestry() {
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
                    self.universe = event.start.source.load(backend.unwrap_or(self.universe.backend()), on_progress)?.0
                }
                _ => {
                    latest = latest.min(event.generation);
                    upcoming.push(event.clone());
                    continue;
                }
            }
            self.applied = event.clone();
            break;
        }
        self.upcoming = upcoming;
        self.end = moment.end;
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

    fn catch_up(&mut self, on_progress: ProgressFn) -> Result<()> {
        while let Some(event) =
            self.upcoming.last().filter(|next| next.generation <= self.universe.generation()).cloned()
        {
            let started = self.universe.clock().now();
            if let Some((change, _)) = &event.change {
                apply(&mut self.universe, change, on_progress)?;
            }
            self.upcoming.pop();
            self.applied = event;
            self.note_work_since(started)?;
        }
        Ok(())
    }

    /// Takes a checkpoint if the work makes one due.
    fn note_work_since(&mut self, started: Duration) -> Result<()> {
        let time = self.universe.clock().since(started);
        if let Some(checkpoint) = self.checkpoint_schedule.after(time, &mut self.universe)? {
            self.checkpoints.add(&self.applied, checkpoint, self.universe.backend().memory());
        }
        Ok(())
    }
}

fn apply(universe: &mut Universe, change: &Revision, on_progress: ProgressFn) -> Result<()> {
    match change {
        Revision::Edit(edit) => edit.apply(universe),
        Revision::Rule(rule) => universe.set_rule_with_progress(rule, on_progress),
        Revision::Reshape(topology) => {
            *universe = universe.transferred(&universe.backend().clone(), *topology, on_progress)?;
            Ok(())
        }
    }
}
