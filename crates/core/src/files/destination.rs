//! Decides where the bytes for a path go, and whether two paths are one file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use same_file::Handle;

/// No system follows more links than this in a row.
const MAX_LINKS: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub enum Destination {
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
        if is_standard_output(path) {
            Ok(Self::StandardOutput)
        } else if metadata.is_dir() {
            Err(io::ErrorKind::IsADirectory.into())
        } else if is_descriptor || !metadata.is_file() {
            Ok(Self::Stream(path.into()))
        } else if metadata.permissions().readonly() {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        } else {
            Ok(Self::File(resolved(path)?))
        }
    }

    /// Whether writing here would change the ordinary file at `path`.
    pub fn overwrites(&self, path: &Path) -> bool {
        is_same_file(self.path(), path)
    }

    /// Whether what is written to the two would be mixed up, or one would replace the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        self.path() != Path::new("/dev/null")
            && (self == other || is_same_file(self.path(), other.path()) || are_one_stream(self.path(), other.path()))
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
    let path = followed(path)?;
    let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !names_a_folder => Ok(resolved(folder)?.join(name)),
        _ => Err(io::ErrorKind::InvalidFilename.into()),
    }
}

/// Follows the links that the last part of `path` is, whether or not they end in a file.
fn followed(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    Ok(path)
}

/// Windows cannot resolve a path on some drives, such as a RAM disk, though it can write there.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| if path.exists() { std::path::absolute(path) } else { Err(error) })
}

fn is_standard_output(path: &Path) -> bool {
    let standard = Path::new("/dev/stdout");
    path != Path::new("/dev/null") && (is_same_file(path, standard) || are_one_stream(path, standard))
}

/// Tells whether two paths lead to one ordinary file. `/dev/stdin` and `/dev/stdout` do so on every system.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    ordinary_file(one).is_some_and(|one| Some(one) == ordinary_file(other))
}

fn ordinary_file(path: &Path) -> Option<Handle> {
    let handle = match path.to_str() {
        Some("/dev/stdin") => Handle::stdin(),
        Some("/dev/stdout") => Handle::stdout(),
        // Opening a pipe would wait for its other end.
        _ if !path.is_file() => return None,
        _ => Handle::from_path(path),
    };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
}

/// A pipe or a device cannot be opened just to compare it, so these go by where their links end.
fn are_one_stream(one: &Path, other: &Path) -> bool {
    let end = |path: &Path| {
        let end = followed(path).ok()?;
        // On Linux a pipe has a name in a folder of each process, but no file.
        let name = end.file_name()?.to_str().filter(|name| name.contains(":["));
        Some(name.map(PathBuf::from).unwrap_or(end))
    };
    !one.is_file() && end(one).is_some_and(|one| Some(one) == end(other))
}
