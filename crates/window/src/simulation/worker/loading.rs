//! The commands that replace the universe by another.

use std::path::Path;

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::grid::Topology;
use lifescope_core::platform::fs;
use lifescope_core::presentation::Presentation;
use lifescope_formats::Halftone;
use lifescope_simulator::Simulator;
use lifescope_simulator::link::Link;
use lifescope_simulator::source::{Source, SourceKind};

use super::Worker;
use crate::simulation::backup::Backup;
use crate::simulation::{ArchiveChoice, Reply};

impl Worker {
    /// A failure has a reply of its own, since the window may have made a tab for the pattern.
    pub(super) fn open(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = work(self) {
            self.outbox.send(Reply::NotLoaded(error));
        }
    }

    /// A file that opens is reported to the window, for its list of recent ones.
    pub(super) fn open_and_remember(&mut self, source: Source, presentation: Presentation) -> Result<()> {
        if let Some(path) = source.rules_to_install()? {
            self.outbox.send(Reply::FoundRules(path.into()));
            return Ok(());
        }
        if let Some(patterns) = source.choices() {
            self.outbox.send(Reply::Archive(Box::new(ArchiveChoice { source, patterns })));
            return Ok(());
        }
        let path = if let SourceKind::File(path) = &source.content { dunce::canonicalize(path).ok() } else { None };
        self.load(|simulator| simulator.open(&source))?;
        self.show_loaded(&source, presentation)?;
        if let Some(path) = path.filter(|path| path.is_file()) {
            self.outbox.send(Reply::Opened(path));
        }
        Ok(())
    }

    /// The name of its file is only a number, so it is opened as if it had none.
    pub(super) fn open_own_preset(&mut self, path: &Path) -> Result<()> {
        let bytes = fs::read(path).map_err(|cause| Error::cannot_read(path, &cause))?;
        self.open_and_remember(Source::bytes(bytes), Presentation::default())
    }

    pub(super) fn open_link(&mut self, Link { source, presentation }: Link) -> Result<()> {
        self.load(|simulator| simulator.open(&source))?;
        // A link comes from someone else, so it may never cost the user a drawing.
        self.keep_safe(|backup, _| backup.keep_for_good());
        self.show_loaded(&source, presentation)
    }

    /// Loads other content under the same rule.
    pub(super) fn refill(
        &mut self,
        content: SourceKind,
        topology: Topology,
        soup_size: [u64; 2],
        runs: bool,
    ) -> Result<()> {
        let is_open_soup = topology.grid().is_none() && content != SourceKind::Empty;
        let needs_fitting = is_open_soup || topology != self.simulator.topology();
        let source = Source { reading: self.simulator.read_options(), ..Source::new(content) };
        let source = self.in_present_setup(source).with_topology(topology);
        let source = Source { size: source.size.or(Some(soup_size)), ..source };
        self.load(|simulator| simulator.open(&source))?;
        self.replaced()?;
        self.outbox.send(Reply::Refilled { runs });
        if needs_fitting {
            self.outbox.send(Reply::Fit);
        }
        Ok(())
    }

    pub(super) fn redraw(&mut self, halftone: Halftone) -> Result<()> {
        let picture = self.simulator.source().ok_or_else(|| invalid!("the picture has to be opened again"))?;
        let mut source = self.in_present_setup(picture.clone());
        source.reading.halftone = halftone;
        self.load(|simulator| simulator.open(&source))?;
        self.replaced()
    }

    pub(super) fn recover(&mut self, path: &Path) -> Result<()> {
        self.load(|simulator| simulator.recover(path))?;
        let adopted = self.backup.as_mut().map_or(Ok(()), |backup| backup.adopt(path, &self.simulator));
        self.show_loaded(&Source::empty(), Presentation::default()).and(adopted)
    }

    fn in_present_setup(&self, source: Source) -> Source {
        source.with_rule(self.simulator.rule().clone()).with_topology(self.simulator.topology())
    }

    fn load(&mut self, work: impl FnOnce(&mut Simulator) -> Result<()>) -> Result<()> {
        self.keep_safe(Backup::flush);
        self.outbox.task("Loading", || work(&mut self.simulator))
    }

    fn show_loaded(&mut self, source: &Source, presentation: Presentation) -> Result<()> {
        // The new pattern may have its rule from another folder.
        self.rule_file = None;
        self.replaced()?;
        self.outbox.send(Reply::Loaded(presentation.or(source.content.presentation().unwrap_or_default())));
        Ok(())
    }
}
