//! Undo, redo, and going to any generation of the timeline.

use std::sync::Arc;

use lifescope_core::error::{Result, invalid};
use lifescope_engine::Checkpoint;

use super::Simulator;
use crate::timeline::{Bookmark, Change, Event, Moment, Origin};

/// How far a simulator can go from the present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The first generation of the timeline.
    pub first: u64,
    /// The furthest generation that the timeline has reached.
    pub last: u64,
    /// Whether there is anything to undo.
    pub can_undo: bool,
    /// Whether there is anything to redo.
    pub can_redo: bool,
    /// Whether the timeline has edits that no file has.
    pub has_unsaved_edits: bool,
}

impl Simulator {
    /// From now on every change and every step can be undone. It fails if the cells are too many for a copy.
    ///
    /// The past is made again from checkpoints, which take at most a quarter of the memory budget.
    pub fn keep_history(&mut self) -> Result<()> {
        let is_at_the_start = self.timeline.applied().change.is_none() && self.generation() == self.span().first;
        let has_a_start = is_at_the_start && self.timeline.start().origin.is_in_memory();
        if !self.timeline.keeps_history && !has_a_start {
            let checkpoint = self.supervised(Checkpoint::take_or_refuse)?;
            self.timeline.begin_again_from(Origin::Checkpoint(checkpoint));
        }
        self.timeline.keeps_history = true;
        Ok(())
    }

    /// How far [`undo`](Self::undo), [`redo`](Self::redo) and [`go_to`](Self::go_to) can go.
    pub fn span(&self) -> Span {
        let Bookmark { tip, end, .. } = self.timeline.now();
        Span {
            first: self.timeline.start().generation,
            last: end,
            can_undo: !self.undo.back.is_empty(),
            can_redo: !self.undo.forward.is_empty(),
            has_unsaved_edits: self.is_unsaved() || self.is_unsaved_in(&tip, end),
        }
    }

    /// Takes back the last change or step, and tells whether there was one. It needs [`keep_history`](Self::keep_history).
    pub fn undo(&mut self) -> Result<bool> {
        self.check_keeps_history()?;
        let Some(past) = self.undo.back.back().cloned() else { return Ok(false) };
        let now = self.leave_for(&past)?;
        self.undo.back.pop_back();
        self.undo.forward.push(now);
        self.timeline.selection = past.selection;
        self.replay_to(past.generation).map(|()| true)
    }

    /// Does again what was last undone, and tells whether there was anything.
    pub fn redo(&mut self) -> Result<bool> {
        self.check_keeps_history()?;
        let Some(undone) = self.undo.forward.last().cloned() else { return Ok(false) };
        let now = self.leave_for(&undone)?;
        self.undo.forward.pop();
        self.undo.back.push_back(now);
        self.timeline.selection = undone.selection;
        self.replay_to(undone.generation).map(|()| true)
    }

    /// Goes to a generation within the [`span`](Self::span). Stepping on from there makes the later changes again, and a
    /// new change replaces them.
    pub fn go_to(&mut self, generation: u64) -> Result<()> {
        self.check_keeps_history()?;
        let Span { first, last, .. } = self.span();
        if generation < first {
            return Err(invalid!("the pattern starts at generation {first}"));
        }
        if generation > last {
            return Err(invalid!("the pattern has only been stepped to generation {last}"));
        }
        self.leave_for(&self.timeline.now().moved_to(generation))?;
        self.replay_to(generation)
    }

    /// Goes back to the last edit. If that is of this generation, it goes to the start, with the edits made there.
    /// The rule, the grid, the name and the comments stay as they are now.
    pub fn reset(&mut self) -> Result<()> {
        self.check_keeps_history()?;
        let now = self.timeline.now();
        let applied = self.timeline.applied().clone();
        let is_edit = |event: &&Arc<Event>| matches!(event.change, Some((Change::Edit(_), _)));
        let last_edit = applied.ancestry().find(is_edit).map(|event| event.generation());
        let goal = last_edit.filter(|&generation| generation < now.generation).unwrap_or(applied.start.generation);
        let last = now.tip.ancestry().find(|event| event.generation() <= goal).expect("the start is an event");
        self.go_back_with_the_setup(&if Arc::ptr_eq(last, &now.tip) {
            now.moved_to(goal)
        } else {
            Bookmark::at(last.clone())
        })
    }

    /// Goes one generation back. A rule or a grid that has been chosen since then stays.
    #[doc(hidden)]
    pub fn step_back(&mut self) -> Result<()> {
        let generation = self.generation().saturating_sub(1).max(self.span().first);
        let mut since = self.timeline.applied().ancestry().take_while(|event| event.generation() > generation);
        let has_a_new_setup =
            since.any(|event| matches!(event.change, Some((Change::Rule(_) | Change::Topology(_), _))));
        drop(since);
        if has_a_new_setup {
            self.go_back_with_the_setup(&self.timeline.now().moved_to(generation))
        } else {
            self.go_to(generation)
        }
    }

    fn go_back_with_the_setup(&mut self, goal: &Bookmark) -> Result<()> {
        let topology = self.topology();
        let rule = self.rule().clone();
        let metadata = self.timeline.metadata().clone();
        let before = self.leave_for(goal)?;
        self.undo.mark(before);
        self.replay_to(goal.generation)?;
        if self.topology() != topology {
            self.extend_change(Change::Topology(topology))?;
        }
        if *self.rule() != rule {
            self.extend_change(Change::Rule(rule))?;
        }
        if *self.metadata() != *metadata {
            self.extend_change(Change::Metadata(metadata))?;
        }
        Ok(())
    }

    /// Names the present cells.
    #[doc(hidden)]
    pub fn moment(&self) -> Moment {
        self.timeline.applied().moment_in(self.generation())
    }

    /// Names the end of the timeline, after any changes that lie ahead.
    #[doc(hidden)]
    pub fn last_moment(&self) -> Moment {
        let Bookmark { tip, end, .. } = self.timeline.now();
        tip.moment_in(end)
    }

    /// Tells whether the last edit before `moment` has been left behind: the timeline lacks it, and it was not just undone.
    #[doc(hidden)]
    pub fn has_abandoned(&self, moment: Moment) -> bool {
        let undone = self.undo.forward.last().map(|bookmark| &bookmark.tip);
        !std::iter::once(&self.timeline.now().tip).chain(undone).any(|tip| tip.has_last_edit_of(moment))
    }

    /// Makes undo come back to `generation`, which is the present one or one that stepping is on its way to.
    #[doc(hidden)]
    pub fn mark_for_undo(&mut self, generation: u64) {
        if self.timeline.keeps_history {
            self.undo.mark(self.timeline.now().moved_to(generation));
        }
    }

    /// Makes a change that is undone by itself.
    pub(super) fn change(&mut self, change: Change) -> Result<()> {
        let before = self.timeline.keeps_history.then(|| self.timeline.now());
        self.extend_change(change)?;
        if let Some(before) = before {
            self.undo.mark(before);
        }
        Ok(())
    }

    /// Makes a change that is undone together with the one before.
    pub(super) fn extend_change(&mut self, change: Change) -> Result<()> {
        let clock = self.universe().clock();
        let started = clock.now();
        let on_progress = &mut self.reporter();
        self.supervised_timeline(|timeline| timeline.change(change.clone(), on_progress))?;
        self.settled_at = None;
        self.timeline.note_work(clock.since(started)).or_else(|error| self.rescue(error))
    }

    pub(super) fn replay_to(&mut self, generation: u64) -> Result<()> {
        let on_progress = &mut self.reporter();
        self.supervised_timeline(|timeline| timeline.replay_to(generation, on_progress))
    }

    /// Moves to the timeline of `goal`, no later than it, and returns the place left.
    fn leave_for(&mut self, goal: &Bookmark) -> Result<Bookmark> {
        let now = self.timeline.now();
        let on_progress = &mut self.reporter();
        self.supervised_timeline(|timeline| timeline.approach(goal, None, on_progress))?;
        self.settled_at = None;
        Ok(now)
    }

    fn check_keeps_history(&self) -> Result<()> {
        if self.timeline.keeps_history { Ok(()) } else { Err(invalid!("there is no history: call keep_history first")) }
    }
}
