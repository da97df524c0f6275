//! Decides where the bytes for a path go, and whether two paths are one file. Imports nothing of the crate.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// No system follows more links than this in a row.
const MAX_LINKS: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// `-`, or any other name for whatever standard output leads to.
    StandardOutput,
    /// A device or a pipe, which must be written to and never replaced.
    Stream(PathBuf),
    /// An ordinary file that may not exist yet, by an absolute path with no links in it.
    File(PathBuf),
}

impl Destination {
    /// Fails for a folder, a read-only file, and a name that no file can have.
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::StandardOutput);
        }
        let metadata = match fs::metadata(path) {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::File(resolve_new(path)?)),
            Err(error) => return Err(error),
        };
        // These may lead to an ordinary file, which the shell has opened.
        let is_descriptor = ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|prefix| path.starts_with(prefix));
        if path != Path::new("/dev/null") && is_same_file(path, Path::new("/dev/stdout")) {
            Ok(Self::StandardOutput)
        } else if metadata.is_dir() {
            Err(io::ErrorKind::IsADirectory.into())
        } else if is_descriptor || !metadata.is_file() {
            Ok(Self::Stream(path.into()))
        } else if metadata.permissions().readonly() {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        } else {
            Ok(Self::File(fs::canonicalize(path)?))
        }
    }

    /// Whether writing here would change the ordinary file at `path`.
    pub fn overwrites(&self, path: &Path) -> bool {
        path.is_file() && is_same_file(self.path(), path)
    }

    /// Whether what is written to the two would be mixed up, or one would replace the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        self.path() != Path::new("/dev/null") && (self == other || is_same_file(self.path(), other.path()))
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::StandardOutput => Path::new("/dev/stdout"),
            Self::Stream(path) | Self::File(path) => path,
        }
    }
}

/// Where a file that does not exist would be made. Through a link, it is the file linked to that the user means.
fn resolve_new(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !names_a_folder => Ok(fs::canonicalize(folder)?.join(name)),
        _ => Err(io::ErrorKind::InvalidFilename.into()),
    }
}

#[cfg(unix)]
fn is_same_file(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

#[cfg(not(unix))]
fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}
