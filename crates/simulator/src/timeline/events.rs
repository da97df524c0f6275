//! How a universe came to be: a start, and the changes made since, each at its generation.
//!
//! Stepping is exact, so these are enough to make any past moment again. Each event links to the one before. An edit
//! that is made in the past begins a branch, which shares what came before it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Rect, Topology};
use lifescope_core::rule::Rule;
use lifescope_engine::Universe;
use lifescope_formats::Metadata;

use super::{Moment, Start};
use crate::edit::Edit;

#[derive(Clone)]
pub(crate) enum Change {
    Edit(Edit),
    Topology(Topology),
    Rule(Rule),
    Metadata(Arc<Metadata>),
}

impl Change {
    /// If it fails, nothing has changed.
    pub(super) fn apply(&self, universe: &mut Universe, on_progress: ProgressFn) -> Result<()> {
        match self {
            Self::Edit(edit) => edit.apply(universe),
            Self::Rule(rule) => universe.set_rule_with_progress(rule, on_progress),
            Self::Topology(topology) => {
                *universe = universe.transferred(&universe.backend().clone(), *topology, on_progress)?;
                Ok(())
            }
            Self::Metadata(_) => Ok(()),
        }
    }
}

pub(crate) struct Event {
    pub start: Arc<Start>,
    /// What was done, and the event before. The start itself has neither.
    pub change: Option<(Change, Arc<Event>)>,
    /// The moment just after it.
    pub moment: Moment,
    pub metadata: Arc<Metadata>,
    /// Whether the user has drawn or written anything, up to here.
    is_edited: bool,
    /// The memory that this event and those before it hold.
    pub(super) bytes: u64,
}

impl Event {
    pub fn first(start: Start, metadata: Arc<Metadata>) -> Arc<Self> {
        let number = next_number();
        let moment = Moment {
            start: number,
            last_edit: number,
            last_change: number,
            last_change_of_cells: number,
            generation: start.generation,
        };
        let bytes = start.origin.bytes();
        Arc::new(Self { start: Arc::new(start), change: None, moment, metadata, is_edited: false, bytes })
    }

    /// `metadata` holds from there on, unless the change gives another.
    pub(super) fn followed_by(
        self: &Arc<Self>,
        change: Change,
        generation: u64,
        metadata: &Arc<Metadata>,
    ) -> Arc<Self> {
        let number = next_number();
        let is_edit = matches!(change, Change::Edit(_));
        let last_edit = if is_edit { number } else { self.moment.last_edit };
        let last_change_of_cells =
            if matches!(change, Change::Metadata(_)) { self.moment.last_change_of_cells } else { number };
        let added_bytes = if let Change::Edit(edit) = &change { edit.bytes() } else { 0 };
        Arc::new(Self {
            start: self.start.clone(),
            moment: Moment { last_edit, last_change: number, last_change_of_cells, generation, ..self.moment },
            metadata: if let Change::Metadata(new) = &change { new.clone() } else { metadata.clone() },
            is_edited: self.is_edited || is_edit || matches!(change, Change::Metadata(_)),
            bytes: self.bytes + added_bytes + size_of::<Self>() as u64,
            change: Some((change, self.clone())),
        })
    }

    pub fn generation(&self) -> u64 {
        self.moment.generation
    }

    /// Tells whether it has work in it that could not be had by opening something again.
    pub fn holds_work(&self) -> bool {
        self.is_edited || self.start.is_only_copy.load(Ordering::Relaxed)
    }

    /// This event and those before it, newest first.
    pub fn ancestry(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        std::iter::successors(Some(self), |event| event.change.as_ref().map(|(_, previous)| previous))
    }

    pub fn has_last_edit_of(self: &Arc<Self>, moment: Moment) -> bool {
        // Events are numbered in the order in which they were made.
        let found = self.ancestry().find(|event| event.moment.last_edit <= moment.last_edit);
        found.is_some_and(|event| event.moment.has_same_edits(moment))
    }

    /// Returns the moment to which stepping on from this event leads.
    pub fn moment_in(&self, generation: u64) -> Moment {
        Moment { generation, ..self.moment }
    }
}

/// Events are dropped one at a time, since a long chain would overflow the stack.
impl Drop for Event {
    fn drop(&mut self) {
        let mut link = self.change.take();
        while let Some(mut previous) = link.and_then(|(_, previous)| Arc::into_inner(previous)) {
            link = previous.change.take();
        }
    }
}

fn next_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A generation on a timeline, after all of the events up to it. It keeps that timeline alive.
#[derive(Clone)]
pub(crate) struct Bookmark {
    pub generation: u64,
    /// The last event of the timeline.
    pub tip: Arc<Event>,
    /// The furthest generation that the timeline has reached.
    pub end: u64,
    pub selection: Option<Rect>,
}

impl Bookmark {
    /// Marks the end of a timeline whose last event is `tip`.
    pub fn at(tip: Arc<Event>) -> Self {
        Self { generation: tip.generation(), end: tip.generation(), tip, selection: None }
    }

    /// Marks another generation of the same timeline.
    pub fn moved_to(&self, generation: u64) -> Self {
        Self { generation, end: self.end.max(generation), ..self.clone() }
    }
}
