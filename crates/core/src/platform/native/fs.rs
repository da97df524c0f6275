//! Files on the disk.

use std::fs::{self, TryLockError};
pub use std::fs::{File, create_dir_all, metadata, read, remove_file, rename};
use std::io;
use std::path::{Path, PathBuf};

pub use dirs::{config_dir, data_dir};

/// Holds bytes that are to be read again: a few in memory, and more in a temporary file.
pub type Spool = tempfile::SpooledTempFile;

pub fn new_spool() -> Spool {
    Spool::new(4 << 20)
}

/// Lists what is in a folder. One that cannot be read has nothing.
pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Returns where a file of `folder` goes that is deleted, so that the user can still open it.
pub fn bin_of(folder: &Path) -> PathBuf {
    folder.join("deleted")
}

/// The system frees a lock however the program ends.
pub struct Lock {
    _file: File,
}

impl Lock {
    pub fn take(path: &Path) -> io::Result<Self> {
        let file = File::create(path)?;
        // A file system that has no locks is still of use.
        _ = file.try_lock();
        Ok(Self { _file: file })
    }

    pub fn is_held(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

/// A file that has been written without an error is there.
pub const SAVES_FOR_CERTAIN: bool = true;

/// Returns what a message calls a file.
pub fn name_for_user(path: &Path) -> String {
    path.display().to_string()
}

/// Tells what to do about a file that is in none of these places.
pub fn advice_on_missing(name: &str, places: &str) -> String {
    format!("There is no {name} in {places}")
}
