//! Writes a file completely or not at all. Imports only `error` and `destination`.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::destination::Destination;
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
    /// The error to report for the file at `path`.
    pub fn about(self, path: &Path) -> Error {
        match self {
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => Error::OutputClosed,
            Self::Output(error) => cannot_write(path, &error),
            Self::Source(error) => error,
        }
    }
}

pub(crate) type WriteResult = std::result::Result<(), WriteError>;

/// Writes beside `path` and renames over it, so a failure leaves the old file whole.
pub(crate) fn write_atomically(path: &Path, contents: impl FnOnce(&mut dyn Write) -> WriteResult) -> Result<()> {
    let fill = |file: &mut dyn Write| -> WriteResult {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        contents(&mut buffered)?;
        Ok(buffered.flush()?)
    };
    let write = || match Destination::of(path)? {
        Destination::StandardOutput => fill(&mut io::stdout()),
        Destination::Stream(stream) => fill(&mut OpenOptions::new().append(true).open(stream)?),
        Destination::File(file) => replace(&file, |draft| fill(&mut draft.as_file())),
    };
    write().map_err(|error| error.about(path))
}

/// The same for contents that another program writes, to the file whose name it is given.
pub(crate) fn write_atomically_by_name(path: &Path, contents: impl FnOnce(&Path) -> WriteResult) -> Result<()> {
    if let Destination::File(file) = Destination::of(path).map_err(|error| cannot_write(path, &error))? {
        return replace(&file, |draft| contents(draft.path())).map_err(|error| error.about(path));
    }
    write_atomically(path, |stream| {
        let draft = NamedTempFile::new()?;
        contents(draft.path())?;
        io::copy(&mut File::open(draft.path())?, stream)?;
        Ok(())
    })
}

/// Fails if `path` could not be written now, so that a long run is not wasted.
pub(crate) fn check_writable(path: &Path) -> Result<Destination> {
    let check = || {
        let destination = Destination::of(path)?;
        if let Destination::File(file) = &destination {
            draft_for(file)?;
        }
        Ok(destination)
    };
    check().map_err(|error| cannot_write(path, &error))
}

fn replace(file: &Path, fill: impl FnOnce(&NamedTempFile) -> WriteResult) -> WriteResult {
    let draft = draft_for(file)?;
    fill(&draft)?;
    draft.as_file().sync_all()?;
    draft.persist(file).map_err(|error| error.error)?;
    Ok(())
}

/// `path` is absolute.
fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    // Opened like any new file, since a temporary one would be readable by its owner alone.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let draft = tempfile::Builder::new().prefix(".lifescope-").make_in(folder, create)?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

pub(crate) fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::File(format!("cannot write {}: {cause}", path.display()))
}
