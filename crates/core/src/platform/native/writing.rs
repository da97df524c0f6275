//! Writes a file completely or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::NamedTempFile;

use super::threads::lock;
use crate::files::Destination;
pub use crate::files::is_same_file;

/// These drafts are being written now.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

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
pub fn check_writable(path: &Path) -> io::Result<Destination> {
    let destination = Destination::of(path)?;
    if let Destination::File(file) = &destination {
        draft_for(file)?;
    }
    Ok(destination)
}

/// Ends the program at once, and leaves no draft behind.
pub fn exit_without_drafts(status: i32) -> ! {
    // Holding the lock keeps any other draft from being begun.
    let drafts = lock(&DRAFTS);
    for draft in drafts.iter() {
        _ = fs::remove_file(draft);
    }
    std::process::exit(status)
}

fn replace<E: From<io::Error>>(file: &Path, fill: impl FnOnce(&NamedTempFile) -> Result<(), E>) -> Result<(), E> {
    let mut drafts = lock(&DRAFTS);
    let draft = draft_for(file)?;
    let path = draft.path().to_owned();
    drafts.push(path.clone());
    drop(drafts);
    let written = fill(&draft).and_then(|()| Ok(put_in_place(draft, file)?));
    lock(&DRAFTS).retain(|other| *other != path);
    written
}

fn put_in_place(draft: NamedTempFile, file: &Path) -> io::Result<()> {
    match draft.as_file().sync_all() {
        Err(error) if !is_unsupported(&error) => return Err(error),
        _ => {}
    }
    // Unlike that of `tempfile`, this rename replaces a file that is open for reading on Windows too.
    let mut draft = draft.into_temp_path();
    fs::rename(&draft, file)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Some file systems, such as network shares on macOS, cannot be asked to flush a file. They still hold it.
fn is_unsupported(error: &io::Error) -> bool {
    const NOT_SUPPORTED_ON_MACOS: i32 = 45;
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
        || (cfg!(target_os = "macos") && error.raw_os_error() == Some(NOT_SUPPORTED_ON_MACOS))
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
