//! Writes a file completely or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::destination::Destination;

/// Writes beside `path` and renames over it, so a failure leaves the old file whole.
pub(crate) fn write_whole<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    match Destination::of(path)? {
        Destination::StandardOutput => fill(&mut io::stdout()),
        Destination::Stream(stream) => fill(&mut OpenOptions::new().append(true).open(stream)?),
        Destination::File(file) => replace(&file, |draft| fill(&mut draft.as_file())),
    }
}

/// Does the same for contents that another program writes, to the file whose name it is given.
pub(crate) fn write_whole_by_name<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<(), E> {
    if let Destination::File(file) = Destination::of(path)? {
        return replace(&file, |draft| fill(draft.path()));
    }
    write_whole(path, |stream| {
        let draft = NamedTempFile::new()?;
        fill(draft.path())?;
        io::copy(&mut File::open(draft.path())?, stream)?;
        Ok(())
    })
}

/// Fails if `path` could not be written now, so that a long run is not wasted.
pub(crate) fn check_writable(path: &Path) -> io::Result<Destination> {
    let destination = Destination::of(path)?;
    if let Destination::File(file) = &destination {
        draft_for(file)?;
    }
    Ok(destination)
}

fn replace<E: From<io::Error>>(file: &Path, fill: impl FnOnce(&NamedTempFile) -> Result<(), E>) -> Result<(), E> {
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
