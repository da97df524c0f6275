//! The work in the window: its timeline, undo, and what has been saved. Every call here finishes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use lifescope_core::error::{ProgressFn, Result, invalid};
use lifescope_core::platform::writing::is_same_file;
use lifescope_core::warning::{Warning, WarningKind};
use lifescope_engine::{Backend, Replayable, Universe};
use lifescope_formats::{ReadOptions, RuleLibrary};
use lifescope_simulator::measure::Curve;
use lifescope_simulator::source::{Losses, Source, SourceKind, save};

use super::history::{Event, Moment, Revision, Start, Undo};
use super::timeline::Timeline;
use super::{Setup, Span};

/// A file up to this size is kept in memory, so that going back does not depend on it.
const MAX_KEPT_FILE: u64 = 1 << 26;

pub(super) struct Session {
    pub timeline: Timeline,
    pub curve: Curve,
    undo: Undo,
    /// The last event before the last save, the start of its timeline, and the file.
    saved: Option<(Weak<Event>, Weak<Start>, PathBuf)>,
}

impl Session {
    pub fn new(source: Source, backend: &Backend, on_progress: ProgressFn) -> Result<Self> {
        let (universe, first) = begin(source, false, backend, on_progress)?;
        Ok(Self {
            timeline: Timeline::new(universe, first),
            curve: Curve::default(),
            undo: Undo::default(),
            saved: None,
        })
    }

    pub fn universe(&mut self) -> &mut Universe {
        &mut self.timeline.universe
    }

    pub fn start(&self) -> &Arc<Start> {
        &self.timeline.applied().start
    }

    pub fn setup(&self) -> Setup {
        let universe = &self.timeline.universe;
        let saved = self.saved.as_ref().filter(|(_, start, _)| start.as_ptr() == Arc::as_ptr(self.start()));
        let path = saved.map(|(.., path)| path.clone());
        Setup {
            topology: universe.topology(),
            rule: universe.rule().clone(),
            metadata: self.start().metadata.clone(),
            path,
            opened_file: self.start().file_name.clone(),
            engine: universe.backend().kind(),
            is_automatic: universe.backend().is_automatic(),
            hardware: universe.backend().hardware(),
        }
    }

    pub fn span(&self) -> Span {
        let Undo { back, forward } = &self.undo;
        Span {
            first: self.start().generation,
            last: self.timeline.now().end,
            can_undo: !back.is_empty(),
            can_redo: !forward.is_empty(),
            has_unsaved_edits: self.has_unsaved_edits(),
        }
    }

    pub fn has_unsaved_edits(&self) -> bool {
        let tip = self.timeline.now().tip;
        tip.is_edited && self.saved.as_ref().is_none_or(|(saved, ..)| saved.as_ptr() != Arc::as_ptr(&tip))
    }

    /// Tells whether stepping the start under the present rule gives the present cells.
    pub fn has_only_been_stepped(&self) -> bool {
        // A soup has only state 1, so a change of rule before the first step takes none of its cells.
        let is_soup = matches!(self.start().source.content, SourceKind::Soup { .. });
        self.timeline.applied().ancestry().all(|event| match event.change {
            None => true,
            Some((Revision::Rule(_), _)) => is_soup && event.generation == 0,
            Some(_) => false,
        })
    }

    /// Replaces the universe.
    pub fn load(&mut self, source: Source, recovered: bool, on_progress: ProgressFn) -> Result<()> {
        let (universe, first) = begin(source, recovered, self.timeline.universe.backend(), on_progress)?;
        // The empty plane that the window starts with is nothing to go back to.
        if !self.undo.back.is_empty()
            || self.timeline.now().tip.is_edited
            || self.start().source.content != SourceKind::Empty
        {
            self.mark();
        }
        self.timeline.restart(universe, first);
        self.curve = Curve::default();
        Ok(())
    }

    /// Loads other content into the same grid, under the same rule.
    pub fn refill(&mut self, content: SourceKind, soup_size: [u64; 2], on_progress: ProgressFn) -> Result<()> {
        let topology = self.universe().topology();
        let rule = Some(self.universe().rule().clone());
        let source = Source { content, rule, reading: self.reading(), ..Source::default() }.with_topology(topology);
        self.load(Source { size: source.size.or(Some(soup_size)), ..source }, false, on_progress)
    }

    /// Returns how to read anything that joins the present pattern, so that it finds the same rules.
    pub fn reading(&self) -> ReadOptions {
        let rules = RuleLibrary { known: Some(self.timeline.universe.rule().clone()), ..self.start().source.rules() };
        ReadOptions { rules, memory: self.timeline.universe.backend().memory().clone(), ..ReadOptions::default() }
    }

    /// Makes the present a moment that Undo comes back to.
    pub fn mark(&mut self) {
        self.undo.mark(self.timeline.now());
    }

    /// Does the same for a generation that the universe is on its way to.
    pub fn mark_at(&mut self, generation: u64) {
        let now = self.timeline.now();
        self.undo.mark(Moment { generation, end: now.end.max(generation), ..now });
    }

    pub fn change(&mut self, change: Revision, on_progress: ProgressFn) -> Result<()> {
        let before = self.timeline.now();
        self.extend(change, on_progress)?;
        self.undo.mark(before);
        Ok(())
    }

    /// Makes a change that is undone together with the one before.
    pub fn extend(&mut self, change: Revision, on_progress: ProgressFn) -> Result<()> {
        self.timeline.change(change, on_progress)?;
        self.curve.forget_from(self.timeline.universe.generation());
        Ok(())
    }

    pub fn undo(&mut self, on_progress: ProgressFn) -> Result<()> {
        let Some(past) = self.undo.back.back().cloned() else { return Ok(()) };
        let now = self.leave_for(&past, on_progress)?;
        self.undo.back.pop_back();
        self.undo.forward.push(now);
        self.timeline.replay_to(past.generation, on_progress)
    }

    pub fn redo(&mut self, on_progress: ProgressFn) -> Result<()> {
        let Some(undone) = self.undo.forward.last().cloned() else { return Ok(()) };
        let now = self.leave_for(&undone, on_progress)?;
        self.undo.forward.pop();
        self.undo.back.push_back(now);
        self.timeline.replay_to(undone.generation, on_progress)
    }

    /// Goes back to the last edit, or if that is of this generation, to the start with the edits made there. The rule and
    /// the grid stay those that are now in force.
    pub fn reset(&mut self, on_progress: ProgressFn) -> Result<()> {
        let now = self.timeline.now();
        let topology = self.universe().topology();
        let rule = self.universe().rule().clone();
        let is_edit = |event: &&Arc<Event>| matches!(event.change, Some((Revision::Edit(_), _)));
        let last_edit = self.timeline.applied().ancestry().find(is_edit).map(|event| event.generation);
        let goal = last_edit.filter(|&generation| generation < now.generation).unwrap_or(self.start().generation);
        let last = now.tip.ancestry().find(|event| event.generation <= goal).expect("the start is an event");
        let moment = if Arc::ptr_eq(last, &now.tip) { now.moved_to(goal) } else { Moment::at(last.clone()) };
        self.leave_for(&moment, on_progress)?;
        self.undo.mark(now);
        self.curve.forget_from(goal);
        self.timeline.replay_to(goal, on_progress)?;
        if self.universe().topology() != topology {
            self.extend(Revision::Reshape(topology), on_progress)?;
        }
        if *self.universe().rule() != rule {
            self.extend(Revision::Rule(rule), on_progress)?;
        }
        Ok(())
    }

    /// If the universe has gone back to before some changes, they are no longer to come.
    pub fn drop_future(&mut self, on_progress: ProgressFn) -> Result<()> {
        let now = self.timeline.now();
        let applied = self.timeline.applied().clone();
        if !Arc::ptr_eq(&now.tip, &applied) {
            self.leave_for(&Moment { generation: now.generation, end: now.generation, tip: applied }, on_progress)?;
            self.undo.mark(now);
        }
        Ok(())
    }

    /// Goes along the timeline to `generation`, or to its end if that comes sooner.
    pub fn seek(&mut self, generation: u64, on_progress: ProgressFn) -> Result<()> {
        if generation < self.start().generation {
            return Err(invalid!("the pattern starts at generation {}", self.start().generation));
        }
        let now = self.timeline.now();
        let goal = now.moved_to(generation.min(now.end));
        self.timeline.approach(&goal, None, on_progress)?;
        self.timeline.replay_to(goal.generation, on_progress)
    }

    pub fn switch_engine(&mut self, backend: &Backend, on_progress: ProgressFn) -> Result<()> {
        let universe = self.universe();
        *universe = universe.transferred(backend, universe.topology(), on_progress)?;
        Ok(())
    }

    /// A file that does not hold the whole universe is an export, after which the work is still unsaved.
    pub fn save(&mut self, path: &Path, on_progress: ProgressFn) -> Result<Vec<Warning>> {
        let start = self.start().clone();
        // What was opened is never replaced by less.
        let is_in_place = start.metadata.file.as_ref().is_some_and(|file| is_same_file(file, path));
        let losses = if is_in_place { Losses::Refused } else { Losses::Allowed };
        let warnings = save(self.universe(), &start.metadata, path, losses, on_progress)?;
        if warnings.iter().any(|warning| warning.kind == WarningKind::Lossy) {
            return Ok(warnings);
        }
        // A file too large to keep in memory was the start, so the history now begins with what was saved.
        if is_in_place && matches!(start.source.content, SourceKind::File(_)) {
            let source = Source { reading: self.reading(), ..Source::file(path) };
            *self = Self::new(source, self.timeline.universe.backend(), &mut |_| Ok(()))?;
        }
        self.saved = Some((Arc::downgrade(self.timeline.applied()), Arc::downgrade(self.start()), path.into()));
        Ok(warnings)
    }

    /// Moves to the timeline of `moment`, no later than it, and returns the moment left.
    fn leave_for(&mut self, moment: &Moment, on_progress: ProgressFn) -> Result<Moment> {
        let now = self.timeline.now();
        self.timeline.approach(moment, None, on_progress)?;
        if !Arc::ptr_eq(&now.tip.start, &moment.tip.start) {
            self.curve = Curve::default();
        } else if !Arc::ptr_eq(&now.tip, &moment.tip) {
            self.curve.forget_from(now.generation.min(moment.generation));
        }
        Ok(now)
    }
}

impl Replayable for Session {
    fn universe(&mut self) -> &mut Universe {
        &mut self.timeline.universe
    }

    fn replay_on(&mut self, backend: &Backend, on_progress: ProgressFn) -> Result<()> {
        let now = self.timeline.now();
        // Until this much is done there is no universe to be left with, so it cannot be called off.
        self.timeline.approach(&now, Some(backend), &mut |_| Ok(()))?;
        self.timeline.replay_to(now.generation, on_progress)
    }
}

fn begin(
    source: Source,
    recovered: bool,
    backend: &Backend,
    on_progress: ProgressFn,
) -> Result<(Universe, Arc<Event>)> {
    let kept_size = if recovered { u32::MAX.into() } else { MAX_KEPT_FILE.min(backend.memory().limit() / 16) };
    let file = source.path().filter(|_| !recovered).map(PathBuf::from);
    let file_name = match &source.content {
        SourceKind::File(path) if !recovered => path.file_name().map(|name| name.to_string_lossy().into_owned()),
        _ => None,
    };
    let mut source = source.kept(kept_size)?;
    let (universe, mut metadata) = source.load(backend, on_progress)?;
    metadata.file = file;
    // Going back must not depend on a rule file either.
    if universe.rule().as_table().is_some() {
        source.rule = Some(universe.rule().clone());
    }
    let start = Start { source, metadata, file_name, generation: universe.generation(), is_recovered: recovered };
    Ok((universe, Event::first(start)))
}
