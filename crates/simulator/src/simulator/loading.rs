//! Makes a simulator, and replaces its pattern by another.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lifescope_core::error::{Error, ProgressFn, Result};
use lifescope_core::warning::WarningKind;
use lifescope_engine::{Backend, Universe};
use lifescope_formats::{Metadata, ReadOptions, RuleLibrary};

use super::{OnProgress, Simulator, go_on, reporting_to};
use crate::source::{Losses, Source, SourceKind};
use crate::timeline::{Event, Origin, Start, Timeline, Undo};
use crate::{Context, EngineOptions};

/// With a history, a file up to this size is kept in memory, so that going back does not depend on it.
const MAX_KEPT_FILE: u64 = 1 << 26;

/// A pattern that has just been read.
struct Loaded {
    universe: Universe,
    start: Start,
    metadata: Metadata,
}

impl Context {
    /// Loads the cells of `source` into a simulator that shares this context.
    pub fn load(&self, source: &Source) -> Result<Simulator> {
        self.load_with_progress(source, &mut go_on)
    }

    fn load_with_progress(&self, source: &Source, on_progress: OnProgress) -> Result<Simulator> {
        let backend = self.first_backend(source.soup_cells())?;
        let loaded = self.read(source, &backend, &mut reporting_to(self.progress(), on_progress))?;
        let first = Event::first(loaded.start, loaded.metadata.into());
        let mut simulator = Simulator::with_timeline(self.clone(), Timeline::new(loaded.universe, first));
        simulator.warnings = simulator.metadata().warnings.clone();
        simulator.prepare_for_rescue()?;
        Ok(simulator)
    }

    /// If the GPU fails, this reads the source again for the CPU, and adds a warning.
    fn read(&self, source: &Source, backend: &Backend, on_progress: ProgressFn) -> Result<Loaded> {
        let (universe, metadata) = match source.load(backend, on_progress) {
            Err(error @ Error::Gpu(_)) if source.can_be_loaded_again() => {
                let (universe, mut metadata) = source.load(&self.following_backend(), on_progress)?;
                let message = format!("{error}. The CPU engine has taken over.");
                metadata.warnings.push(WarningKind::GpuReplaced.saying(message));
                (universe, metadata)
            }
            loaded => loaded?,
        };
        let start = Start {
            origin: Origin::of(source, universe.rule()),
            generation: universe.generation(),
            file: source.file_path().map(PathBuf::from),
            rules: source.rules().into(),
            is_only_copy: false.into(),
        };
        Ok(Loaded { universe, start, metadata })
    }
}

impl Simulator {
    /// Loads the cells of `source`, in a [`Context`] of its own.
    pub fn load(source: &Source, options: &EngineOptions) -> Result<Self> {
        Context::new(options).load(source)
    }

    /// Does the same as [`load`](Self::load), and calls `on_progress` meanwhile.
    pub fn load_with_progress(source: &Source, options: &EngineOptions, on_progress: OnProgress) -> Result<Self> {
        Context::new(options).load_with_progress(source, on_progress)
    }

    /// Makes another simulator with the present cells, in the same context. It has no history.
    pub fn duplicate(&mut self) -> Result<Self> {
        let on_progress = &mut self.reporter();
        let universe = self.supervised(|universe| universe.copied(on_progress))?;
        let mut timeline = Timeline::new(universe, self.timeline.applied().clone());
        timeline.begin_again_from(Origin::Lost);
        let mut copy = Self::with_timeline(self.context.clone(), timeline);
        copy.prepare_for_rescue()?;
        Ok(copy)
    }

    /// Replaces the pattern by that of `source`, on the same engine. If it fails, nothing has changed.
    pub fn open(&mut self, source: &Source) -> Result<()> {
        let mut loaded = if self.timeline.keeps_history {
            self.read_source(&source.clone().kept(MAX_KEPT_FILE.min(self.context.cpu().memory().limit() / 16))?)?
        } else {
            self.read_source(source)?
        };
        loaded.start.file = source.file_path().map(PathBuf::from);
        loaded.metadata.file = source.path().map(PathBuf::from);
        self.replace_by(loaded)
    }

    /// Does the same for a file that will not last, so its cells count as unsaved work.
    #[doc(hidden)]
    pub fn recover(&mut self, path: &Path) -> Result<()> {
        let source = Source { reading: self.read_options(), ..Source::file(path) };
        let mut loaded = self.read_source(&source.kept(u32::MAX.into())?)?;
        loaded.start.is_only_copy = true.into();
        self.replace_by(loaded)
    }

    /// What the pattern was loaded from, as long as the timeline begins there.
    #[doc(hidden)]
    pub fn source(&self) -> Option<&Source> {
        self.timeline.start().origin.source()
    }

    /// The file that the pattern was opened from.
    #[doc(hidden)]
    pub fn opened_file(&self) -> Option<&Path> {
        self.timeline.start().file.as_deref()
    }

    /// Returns how to read anything that joins the present pattern, so that it finds the same rules.
    #[doc(hidden)]
    pub fn read_options(&self) -> ReadOptions {
        let rules =
            RuleLibrary { known: Some(self.rule().clone()), ..RuleLibrary::clone(&self.timeline.start().rules) };
        ReadOptions { rules, memory: self.context.cpu().memory().clone(), ..ReadOptions::default() }
    }

    fn with_timeline(context: Context, timeline: Timeline) -> Self {
        Self {
            context,
            timeline,
            undo: Undo::default(),
            saved: None,
            losses: Losses::Refused,
            warnings: Vec::new(),
            samples: Vec::new(),
            has_tried_a_card: false,
            settled_at: None,
        }
    }

    fn read_source(&self, source: &Source) -> Result<Loaded> {
        self.context.read(source, self.universe().backend(), &mut self.reporter())
    }

    fn replace_by(&mut self, Loaded { universe, start, metadata }: Loaded) -> Result<()> {
        let is_empty = self.source().is_some_and(|source| source.content == SourceKind::Empty);
        // An empty plane that has never been used is nothing to go back to.
        if !is_empty || !self.undo.back.is_empty() || self.timeline.now().tip.holds_work() {
            self.mark_for_undo(self.generation());
        }
        self.warnings.extend(metadata.warnings.iter().cloned());
        self.settled_at = None;
        self.timeline.universe = universe;
        self.timeline.selection = None;
        self.timeline.begin_with(Event::first(start, Arc::new(metadata)));
        self.prepare_for_rescue()
    }

    /// Cells on a GPU get a checkpoint, unless they can be made again without reading a file.
    pub(super) fn prepare_for_rescue(&mut self) -> Result<()> {
        let is_needed = self.universe().backend().may_use_a_gpu() && !self.timeline.keeps_history;
        if is_needed && !self.timeline.start().origin.is_in_memory() {
            self.supervised_timeline(Timeline::take_checkpoint)?;
        }
        Ok(())
    }
}
