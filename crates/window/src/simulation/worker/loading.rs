//! The commands that replace the universe by another.

use std::path::Path;

use lifescope_core::error::{ProgressFn, Result};
use lifescope_formats::Halftone;
use lifescope_simulator::link::Link;
use lifescope_simulator::source::{Source, SourceKind};

use super::Worker;
use crate::simulation::{ArchiveChoice, Reply, Session};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Chosen,
    Recovered,
    /// A link comes from someone else, so it may never cost the user a drawing.
    Link,
}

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
        self.open(source, Origin::Chosen, fit)?;
        if let Some(path) = path.filter(|path| path.is_file()) {
            self.outbox.send(Reply::Opened(path));
        }
        Ok(())
    }

    pub(super) fn open_link(&mut self, link: Box<Link>) -> Result<()> {
        self.open(link.source.clone(), Origin::Link, false)?;
        self.outbox.send(Reply::LinkOpened(link));
        Ok(())
    }

    pub(super) fn redraw(&mut self, halftone: Halftone) -> Result<()> {
        let topology = self.session.universe().topology();
        let rule = Some(self.session.universe().rule().clone());
        let mut source = Source { rule, ..self.session.start().source.clone() }.with_topology(topology);
        source.reading.halftone = halftone;
        self.load(false, |session, on_progress| session.load(source, false, on_progress))
    }

    pub(super) fn recover(&mut self, path: &Path) -> Result<()> {
        self.open(Source { reading: self.session.reading(), ..Source::file(path) }, Origin::Recovered, true)?;
        self.keep_safe(|backup, _| backup.adopt(path))
    }

    /// Opening something is not meant as throwing away a drawing, as clearing is.
    fn open(&mut self, source: Source, origin: Origin, fit: bool) -> Result<()> {
        let was_unsaved = self.session.has_unsaved_edits();
        let keeps_for_good = self.session.start().is_recovered || origin == Origin::Link;
        self.load(fit, |session, on_progress| session.load(source, origin == Origin::Recovered, on_progress))?;
        if was_unsaved && let Some(backup) = &mut self.backup {
            backup.set_aside(keeps_for_good);
        }
        Ok(())
    }

    pub(super) fn load(&mut self, fit: bool, work: impl FnOnce(&mut Session, ProgressFn) -> Result<()>) -> Result<()> {
        self.outbox.task("Loading", |on_progress| work(&mut self.session, on_progress))?;
        self.reporter.forget();
        self.replaced()?;
        if fit {
            self.outbox.send(Reply::Fit);
        }
        Ok(())
    }
}
