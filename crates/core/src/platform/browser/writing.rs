//! Writes a file completely or not at all.

use std::io::{self, Write};
use std::path::Path;

use js_sys::{Array, Uint8Array};

use super::fs::write_parts;
use super::waiting::yield_now;

/// The bytes are gathered by the browser, where they take none of the memory that the cells may need.
struct Draft(Array);

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(&Uint8Array::from(bytes));
        yield_now();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Nothing is stored or downloaded until all of it is there.
pub(crate) fn write_whole<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut draft = Draft(Array::new());
    fill(&mut draft)?;
    Ok(write_parts(path, &draft.0)?)
}

pub(crate) fn write_whole_by_name<E: From<io::Error>>(
    _path: &Path,
    _fill: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<(), E> {
    Err(io::Error::other("this format needs another program, which a web page cannot run: use .gif or .png").into())
}

/// What a page writes is a download, which replaces no file that it has read.
pub fn is_same_file(_one: &Path, _other: &Path) -> bool {
    false
}
