//! The commands that replace the universe by another.

use std::path::Path;

use lifescope_core::error::{Result, invalid};
use lifescope_formats::Halftone;
use lifescope_simulator::Simulator;
use lifescope_simulator::link::Link;
use lifescope_simulator::source::{Source, SourceKind};

use super::Worker;
use crate::simulation::backup::Backup;
use crate::simulation::{ArchiveChoice, Reply};

impl Worker {
    /// A file that opens is reported to the window, for its list of recent ones.
    pub(super) fn open_and_remember(&mut self, source: Source, fit: bool) -> Result<()> {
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
        self.show_loaded(fit)?;
        if let Some(path) = path.filter(|path| path.is_file()) {
            self.outbox.send(Reply::Opened(path));
        }
        Ok(())
    }

    pub(super) fn open_link(&mut self, link: Box<Link>) -> Result<()> {
        self.load(|simulator| simulator.open(&link.source))?;
        // A link comes from someone else, so it may never cost the user a drawing.
        self.keep_safe(|backup, _| backup.keep_for_good());
        self.show_loaded(false)?;
        self.outbox.send(Reply::LinkOpened(link));
        Ok(())
    }

    /// Loads other content into the same grid, under the same rule.
    pub(super) fn refill(&mut self, content: SourceKind, soup_size: [u64; 2], fit: bool) -> Result<()> {
        let source = self.in_present_setup(Source { reading: self.simulator.read_options(), ..Source::new(content) });
        let source = Source { size: source.size.or(Some(soup_size)), ..source };
        self.load(|simulator| simulator.open(&source))?;
        self.show_loaded(fit)
    }

    pub(super) fn redraw(&mut self, halftone: Halftone) -> Result<()> {
        let picture = self.simulator.source().ok_or_else(|| invalid!("the picture has to be opened again"))?;
        let mut source = self.in_present_setup(picture.clone());
        source.reading.halftone = halftone;
        self.load(|simulator| simulator.open(&source))?;
        self.show_loaded(false)
    }

    pub(super) fn recover(&mut self, path: &Path) -> Result<()> {
        self.load(|simulator| simulator.recover(path))?;
        let adopted = self.backup.as_mut().map_or(Ok(()), |backup| backup.adopt(path, &self.simulator));
        self.show_loaded(true).and(adopted)
    }

    fn in_present_setup(&self, source: Source) -> Source {
        source.with_rule(self.simulator.rule().clone()).with_topology(self.simulator.topology())
    }

    fn load(&mut self, work: impl FnOnce(&mut Simulator) -> Result<()>) -> Result<()> {
        self.keep_safe(Backup::flush);
        self.outbox.task("Loading", || work(&mut self.simulator))
    }

    fn show_loaded(&mut self, fit: bool) -> Result<()> {
        self.replaced()?;
        if fit {
            self.outbox.send(Reply::Fit);
        }
        Ok(())
    }
}
