//! Looks at the file system for the file chooser.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use lifescope_core::error::{Error, Result};
use lifescope_core::sorting::sort_by_key;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: OsString,
    pub is_folder: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    /// A folder is listed without hidden entries, and with its folders first.
    Folder(PathBuf, Vec<Entry>),
    File {
        path: PathBuf,
        exists: bool,
    },
}

/// `typed` counts from `folder`, unless it is absolute or begins with `~`. A file's name that has
/// no extension gets `extension`.
pub(super) fn look_up(folder: &Path, typed: &Path, extension: Option<&str>) -> Result<Found> {
    let mut path = match (typed.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(storage)) => storage.join(rest),
        _ => folder.join(typed),
    };
    if !path.is_dir() {
        if let Some(extension) = extension.filter(|_| !has_an_extension(&path)) {
            path.add_extension(extension);
        }
        return Ok(Found::File { exists: path.exists(), path });
    }
    list(&path).map(|(folder, entries)| Found::Folder(folder, entries))
}

/// What follows the point in "gun v1.2" or "St. John" is a part of the name.
pub fn has_an_extension(name: &Path) -> bool {
    let ending = name.extension().unwrap_or_default().as_encoded_bytes();
    ending.first().is_some_and(u8::is_ascii_alphabetic) && ending.iter().all(u8::is_ascii_alphanumeric)
}

/// Returns the folder's whole path too.
pub(super) fn list(path: &Path) -> Result<(PathBuf, Vec<Entry>)> {
    let unreadable = |cause| Error::cannot_read(path, &cause);
    let mut entries = Vec::new();
    for entry in fs::read_dir(path).map_err(unreadable)?.flatten() {
        let name = entry.file_name();
        let is_hidden = name.as_encoded_bytes().starts_with(b".");
        if !is_hidden {
            entries.push(Entry { name, is_folder: entry.path().is_dir() });
        }
    }
    sort_by_key(&mut entries, |entry| (!entry.is_folder, entry.name.to_string_lossy().to_lowercase()));
    let full_path = dunce::canonicalize(path).map_err(unreadable)?;
    Ok((full_path, entries))
}
