//! How the universe came to be: a start and the changes made since, each at its generation.
//!
//! Stepping is exact, so these are enough to make any past moment again. Events link back to
//! their start, and an edit made in the past begins a branch that shares what came before.

use std::collections::VecDeque;
use std::sync::Arc;

use lifescope_core::grid::Topology;
use lifescope_core::rule::Rule;
use lifescope_formats::Metadata;
use lifescope_simulator::source::{Source, SourceKind};

use super::Edit;

const MAX_UNDO_STEPS: usize = 1000;
/// Undo keeps at most this much of the files and pastes of patterns that have since been replaced.
const MAX_UNDO_BYTES: u64 = 256 << 20;

pub(super) struct Start {
    pub source: Source,
    pub metadata: Metadata,
    /// This is the name of the file that the user opened, if it was one.
    pub file_name: Option<String>,
    pub generation: u64,
    /// Recovered work exists nowhere else, and so counts as edited.
    pub is_recovered: bool,
}

#[derive(Clone)]
pub(super) enum Revision {
    Edit(Edit),
    Reshape(Topology),
    Rule(Rule),
}

pub(super) struct Event {
    pub start: Arc<Start>,
    pub generation: u64,
    /// What was done, and the event before. The start itself has neither.
    pub change: Option<(Revision, Arc<Event>)>,
    /// Whether the user has drawn anything, up to here.
    pub is_edited: bool,
    /// The memory that this event and those before it hold.
    bytes: u64,
}

impl Event {
    pub fn first(start: Start) -> Arc<Self> {
        let is_edited = start.is_recovered;
        let bytes = if let SourceKind::Bytes { bytes, .. } = &start.source.content { bytes.len() as u64 } else { 0 };
        Arc::new(Self { generation: start.generation, start: Arc::new(start), change: None, is_edited, bytes })
    }

    /// This event and those before it, newest first.
    pub fn ancestry(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        std::iter::successors(Some(self), |event| event.change.as_ref().map(|(_, previous)| previous))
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

/// A generation on a timeline, after all of the events up to it.
#[derive(Clone)]
pub(super) struct Moment {
    pub generation: u64,
    /// The last event of the timeline, and the furthest generation that it has reached.
    pub tip: Arc<Event>,
    pub end: u64,
}

impl Moment {
    pub fn at(event: Arc<Event>) -> Self {
        Self { generation: event.generation, end: event.generation, tip: event }
    }

    /// The same timeline at another generation.
    pub fn moved_to(&self, generation: u64) -> Self {
        Self { generation, ..self.clone() }
    }

    /// The timeline with a change made now, which replaces whatever was to come.
    pub fn with(&self, change: Revision) -> Self {
        let previous = self.tip.ancestry().find(|event| event.generation <= self.generation).unwrap_or(&self.tip);
        let added = if let Revision::Edit(Edit::Stamp(stamp)) = &change { stamp.stencil.contents.bytes() } else { 0 };
        Self::at(Arc::new(Event {
            start: previous.start.clone(),
            generation: self.generation,
            is_edited: previous.is_edited || matches!(change, Revision::Edit(_)),
            bytes: previous.bytes + added + size_of::<Event>() as u64,
            change: Some((change, previous.clone())),
        }))
    }
}

#[derive(Default)]
pub(super) struct Undo {
    pub back: VecDeque<Moment>,
    pub forward: Vec<Moment>,
}

impl Undo {
    /// Notes the moment before something that can be undone.
    pub fn mark(&mut self, before: Moment) {
        self.forward.clear();
        self.back.push_back(before);
        if self.back.len() > MAX_UNDO_STEPS {
            // Mere steps go first, since the timeline reaches those too.
            let is_step = |&at: &usize| Arc::ptr_eq(&self.back[at].tip, &self.back[at + 1].tip);
            self.back.remove((0..MAX_UNDO_STEPS / 2).find(is_step).unwrap_or(0));
        }
        while self.bytes_of_replaced() > MAX_UNDO_BYTES {
            self.back.pop_front();
        }
    }

    fn bytes_of_replaced(&self) -> u64 {
        let pairs = self.back.iter().zip(self.back.iter().skip(1));
        pairs.filter(|(old, new)| !Arc::ptr_eq(&old.tip.start, &new.tip.start)).map(|(old, _)| old.tip.bytes).sum()
    }
}
