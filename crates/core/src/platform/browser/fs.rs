//! Files in a browser, with the part of the standard library's interface that we use.
//!
//! A path that begins with `/` is in the site's storage. Any other is the user's: one that is read has been chosen,
//! dropped or pasted, and one that is written is a download.

use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use web_time::SystemTime;

use super::waiting::wait_for;

/// Each read waits for the browser, so it fetches this much.
const READ_AHEAD: usize = 1 << 20;

/// Holds bytes that are to be read again. A page has no temporary files for them.
pub type Spool = io::Cursor<Vec<u8>>;

pub fn new_spool() -> Spool {
    Spool::default()
}

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    /// This is the browser's `File`.
    pub type Handle;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Handle) -> String;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Handle) -> f64;
    #[wasm_bindgen(method, getter, js_name = lastModified)]
    fn last_modified(this: &Handle) -> f64;

    #[wasm_bindgen(js_name = admit)]
    fn admit_handle(file: &Handle);
    fn find(path: &str) -> Promise;
    #[wasm_bindgen(js_name = readPart)]
    fn read_part(file: &Handle, start: f64, length: usize) -> Promise;
    fn write(path: &str, parts: &Array) -> Promise;
    fn remove(path: &str) -> Promise;
    #[wasm_bindgen(js_name = storedPaths)]
    fn stored_paths() -> Promise;
    #[wasm_bindgen(js_name = takeLock)]
    fn take_lock(name: &str);
    #[wasm_bindgen(js_name = releaseLock)]
    fn release_lock(name: &str);
    #[wasm_bindgen(js_name = isLocked)]
    fn is_locked(name: &str) -> Promise;
}

fn outcome_of(promise: &Promise) -> io::Result<JsValue> {
    wait_for(promise).map_err(|error| io::Error::other(String::from(js_sys::Error::from(error).message())))
}

fn handle_at(path: &Path) -> io::Result<Handle> {
    let found = outcome_of(&find(&path.to_string_lossy()))?;
    if found.is_undefined() {
        Err(io::Error::new(io::ErrorKind::NotFound, "it is no longer there"))
    } else {
        Ok(found.unchecked_into())
    }
}

/// Returns the path under which a file that the user has given can be read.
pub fn admit(file: &Handle) -> PathBuf {
    admit_handle(file);
    file.name().into()
}

/// `parts` are arrays of bytes, or handles.
pub(super) fn write_parts(path: &Path, parts: &Array) -> io::Result<()> {
    outcome_of(&write(&path.to_string_lossy(), parts)).map(drop)
}

pub struct Metadata(Handle);

impl Metadata {
    #[expect(clippy::len_without_is_empty, reason = "it has the names of the standard library")]
    pub fn len(&self) -> u64 {
        self.0.size() as u64
    }

    pub fn is_file(&self) -> bool {
        true
    }

    pub fn modified(&self) -> io::Result<SystemTime> {
        Ok(SystemTime::UNIX_EPOCH + Duration::from_millis(self.0.last_modified() as u64))
    }
}

pub fn metadata(path: &Path) -> io::Result<Metadata> {
    handle_at(path).map(Metadata)
}

struct Unbuffered {
    handle: Handle,
    position: f64,
}

impl Read for Unbuffered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = Uint8Array::new(&outcome_of(&read_part(&self.handle, self.position, buffer.len()))?);
        let count = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..count]);
        self.position += count as f64;
        Ok(count)
    }
}

pub struct File(BufReader<Unbuffered>);

impl File {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(BufReader::with_capacity(READ_AHEAD, Unbuffered { handle: handle_at(path)?, position: 0.0 })))
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The old file goes only once the new one is whole.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    write_parts(to, &Array::of1(handle_at(from)?.as_ref()))?;
    remove_file(from)
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    outcome_of(&remove(&path.as_ref().to_string_lossy())).map(drop)
}

/// A folder is only the beginning of a name.
pub fn create_dir_all(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// Lists what is in a folder. One that cannot be read has nothing.
pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let all = outcome_of(&stored_paths()).map_or_else(|_| Array::new(), Array::unchecked_from_js);
    let paths = all.into_iter().filter_map(|path| path.as_string()).map(PathBuf::from);
    paths.filter(|path| path.parent() == Some(folder)).collect()
}

pub fn config_dir() -> Option<PathBuf> {
    Some("/".into())
}

pub fn data_dir() -> Option<PathBuf> {
    Some("/".into())
}

/// The user cannot reach the storage, so a file that is deleted from there becomes a download.
pub fn bin_of(_folder: &Path) -> PathBuf {
    PathBuf::new()
}

/// The user may cancel a download, and the page is not told.
pub const SAVES_FOR_CERTAIN: bool = false;

/// Returns what a message calls a file. The paths in the storage mean nothing to the user.
pub fn name_for_user(path: &Path) -> String {
    match path.parent().and_then(Path::file_name).and_then(|folder| folder.to_str()).filter(|_| path.has_root()) {
        None => path.display().to_string(),
        Some("presets") => "the preset".into(),
        Some("recovery") => "the unsaved work".into(),
        Some(_) => format!("this browser's {}", path.file_name().unwrap_or_default().display()),
    }
}

/// Tells what to do about a file that is in none of these places.
pub fn advice_on_missing(name: &str, _places: &str) -> String {
    format!("Open {name} here first, and then try again")
}

/// The browser frees a lock however the page ends.
pub struct Lock(String);

impl Lock {
    pub fn take(path: &Path) -> io::Result<Self> {
        let name = path.to_string_lossy().into_owned();
        take_lock(&name);
        Ok(Self(name))
    }

    pub fn is_held(path: &Path) -> bool {
        outcome_of(&is_locked(&path.to_string_lossy())).is_ok_and(|answer| answer.is_truthy())
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        release_lock(&self.0);
    }
}
