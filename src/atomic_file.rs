//! Writes a file completely or not at all. Imports only `error`.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Why producing a file's contents stopped.
#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteError {
    #[error(transparent)]
    Output(#[from] io::Error),
    #[error(transparent)]
    Source(#[from] Error),
}

impl WriteError {
    fn about(self, path: &Path) -> Error {
        match self {
            Self::Output(error) => cannot_write(path, &error),
            Self::Source(error) => error,
        }
    }
}

pub(crate) type WriteResult = std::result::Result<(), WriteError>;

/// Writes beside `path` and renames over it, so a failure leaves the old file whole.
pub(crate) fn write_atomically(path: &Path, contents: impl FnOnce(&mut dyn Write) -> WriteResult) -> Result<()> {
    let fill = |file: &File| -> WriteResult {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        contents(&mut buffered)?;
        Ok(buffered.flush()?)
    };
    let written = if is_stream(path) {
        OpenOptions::new().append(true).open(path).map_err(WriteError::from).and_then(|stream| fill(&stream))
    } else {
        replace(path, |draft| fill(draft.as_file()))
    };
    written.map_err(|error| error.about(path))
}

/// The same for contents that another program writes, to the file whose name it is given.
pub(crate) fn write_atomically_by_name(path: &Path, contents: impl FnOnce(&Path) -> WriteResult) -> Result<()> {
    let written = if is_stream(path) { contents(path) } else { replace(path, |draft| contents(draft.path())) };
    written.map_err(|error| error.about(path))
}

/// Fails if `path` could not be written now, so that a long run is not wasted.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    if is_stream(path) { Ok(()) } else { draft_for(path).map(drop).map_err(|error| cannot_write(path, &error)) }
}

fn replace(path: &Path, fill: impl FnOnce(&NamedTempFile) -> WriteResult) -> WriteResult {
    // Through a link, it is the file linked to that the user means.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = draft_for(path)?;
    fill(&draft)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(|error| error.error)?;
    Ok(())
}

/// A device or a pipe, which must be written to and never replaced.
fn is_stream(path: &Path) -> bool {
    // These may lead to an ordinary file, which the shell has opened.
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|stream| path.starts_with(stream))
        || fs::metadata(path).is_ok_and(|target| !target.is_file() && !target.is_dir())
}

fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(fs::Metadata::is_dir) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened like any new file, since a temporary one would be readable by its owner alone.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let draft = tempfile::Builder::new().prefix(".lifescope-").make_in(folder, create)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

pub(crate) fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::File(format!("cannot write {}: {cause}", path.display()))
}
