//! Unsaved work, written out in case the program ends unexpectedly.
//!
//! Each window has a snapshot of its own and holds a lock beside it. The system frees the lock
//! however the program ends, so a snapshot without one is an orphan.

use std::path::{Path, PathBuf};
use std::time::Duration;

use lifescope_core::error::{Error, Result};
use lifescope_core::files::write_atomically;
use lifescope_core::platform::fs::{self, Lock};
use lifescope_formats::{Header, Reader, Target};
use lifescope_simulator::Snapshot;

use super::{Storage, fresh_snapshot_in, make_folder_for, snapshots_in};

/// An orphan is unsaved work that no open window owns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Orphan {
    pub path: PathBuf,
    pub name: Option<String>,
    pub generation: u64,
    pub age: Duration,
}

/// Each window keeps its unsaved work in a place of its own.
pub struct Recovery {
    path: PathBuf,
    lock: Option<Lock>,
}

impl Storage {
    pub fn recovery(&self) -> Recovery {
        Recovery { path: fresh_snapshot_in(&self.recovery_folder()), lock: None }
    }

    /// Lists the orphans, oldest first.
    pub(super) fn orphans(&self) -> Vec<Orphan> {
        let describe = |path: PathBuf| {
            let Header { metadata, generation, .. } = Reader::open(&path).ok()?.header;
            let modified = fs::metadata(&path).ok()?.modified().ok()?;
            let age = modified.elapsed().unwrap_or_default();
            Some(Orphan { path, name: metadata.name, generation, age })
        };
        let snapshots = snapshots_in(&self.recovery_folder());
        snapshots.into_iter().filter(|path| !Lock::is_held(&lock_of(path))).filter_map(describe).collect()
    }

    fn recovery_folder(&self) -> PathBuf {
        self.data.join("recovery")
    }
}

fn lock_of(snapshot: &Path) -> PathBuf {
    snapshot.with_extension("lock")
}

impl Recovery {
    /// Failing to remove a snapshot only means that it is offered again.
    pub fn discard(snapshot: &Path) {
        _ = fs::remove_file(snapshot);
        _ = fs::remove_file(lock_of(snapshot));
    }

    pub fn write(&mut self, snapshot: Snapshot) -> Result<()> {
        self.claim()?;
        let target = Target::for_path(&self.path)?;
        write_atomically(&self.path, |file| snapshot.write(file, target))
    }

    /// Makes an orphan this window's own.
    pub fn adopt(&mut self, orphan: &Path) -> Result<()> {
        self.claim()?;
        fs::rename(orphan, &self.path).map_err(|cause| Error::cannot_write(&self.path, &cause))?;
        Self::discard(orphan);
        Ok(())
    }

    /// Makes what has been written an orphan, and returns it.
    pub fn release(self) -> PathBuf {
        self.path
    }

    pub fn clear(&mut self) {
        if let Some(lock) = self.lock.take() {
            drop(lock);
            Self::discard(&self.path);
        }
    }

    fn claim(&mut self) -> Result<()> {
        if self.lock.is_none() {
            let path = lock_of(&self.path);
            make_folder_for(&path)?;
            // Where there are no locks, the worst is an offer of work that is still open.
            self.lock = Some(Lock::take(&path).map_err(|cause| Error::cannot_write(&path, &cause))?);
        }
        Ok(())
    }
}
