//! Where a timeline begins, and how its first cells are made again.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use lifescope_core::error::{Error, ProgressFn, Result, invalid};
use lifescope_core::platform::fs;
use lifescope_core::rule::Rule;
use lifescope_engine::{Backend, Checkpoint, Universe};
use lifescope_formats::RuleLibrary;
use web_time::SystemTime;

use crate::source::{Source, SourceKind};

pub(crate) struct Start {
    pub origin: Origin,
    pub generation: u64,
    /// The file that the user opened, if it was one.
    pub file: Option<PathBuf>,
    /// Rules that are named later are looked for where the pattern's own was.
    pub rules: Arc<RuleLibrary>,
    /// Whether these cells exist nowhere else, as when they are recovered work, or their file has been saved over.
    pub is_only_copy: AtomicBool,
}

pub(crate) enum Origin {
    /// A file must not have changed since it was `modified`.
    Source {
        source: Box<Source>,
        modified: Option<SystemTime>,
    },
    Checkpoint(Checkpoint),
    /// The first cells cannot be made again.
    Lost,
}

impl Origin {
    /// `rule` is the one that `source` has turned out to have.
    pub fn of(source: &Source, rule: &Rule) -> Self {
        if !source.can_be_loaded_again() {
            return Self::Lost;
        }
        let mut source = Box::new(source.clone());
        // Going back must not depend on a rule file.
        if rule.as_table().is_some() {
            source.rule = Some(rule.clone());
        }
        Self::Source { modified: source.file_path().and_then(modified), source }
    }

    pub fn source(&self) -> Option<&Source> {
        if let Self::Source { source, .. } = self { Some(source) } else { None }
    }

    /// Returns the file that has to be read to make the cells again.
    pub fn file(&self) -> Option<&Path> {
        self.source()?.file_path()
    }

    pub fn is_in_memory(&self) -> bool {
        !matches!(self, Self::Lost) && self.file().is_none()
    }

    /// Fails if the cells cannot be made again.
    pub fn check(&self) -> Result<()> {
        match (self, self.file()) {
            (Self::Lost, _) => Err(invalid!("the cells were too many for a checkpoint, and cannot be loaded again")),
            (Self::Source { modified: then, .. }, Some(path)) if modified(path) != *then => {
                Err(Error::file(Some(path), format!("{} has changed since it was opened", path.display())))
            }
            _ => Ok(()),
        }
    }

    pub fn restore(&self, backend: &Backend, on_progress: ProgressFn) -> Result<Universe> {
        self.check()?;
        match self {
            Self::Source { source, .. } => Ok(source.load(backend, on_progress)?.0),
            Self::Checkpoint(checkpoint) => checkpoint.restore(backend, on_progress),
            Self::Lost => unreachable!("the check has failed"),
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        match (self, self.source().map(|source| &source.content)) {
            (Self::Checkpoint(checkpoint), _) => checkpoint.bytes(),
            (_, Some(SourceKind::Bytes { bytes, .. })) => bytes.len() as u64,
            _ => 0,
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}
