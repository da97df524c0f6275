//! Lists a folder of patterns for the folder browser, and sums up each of its files.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{CellData, Frame, Picture};
use lifescope_formats::{Metadata, Reader, gollys_patterns, may_hold_patterns, patterns_in_archive};

use super::browsing::{Entry, list};

/// A thumbnail is about this many samples across, at most.
const THUMBNAIL_SIDE: u64 = 96;
/// A larger file or pattern gets no thumbnail, since other work with files would have to wait for it.
const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_PATTERN_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub folder: PathBuf,
    pub entries: Vec<Entry>,
    pub gollys_patterns: Option<PathBuf>,
    /// These are the pattern files in the folder and in those within it, for finding one by name.
    pub files_within: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileSummary {
    /// These are the file's own words, or else why it cannot be opened.
    pub lines: Vec<String>,
    pub thumbnail: Option<Arc<Picture>>,
}

/// With no folder given, it lists Golly's collection, or else the working folder.
pub(super) fn list_patterns(folder: Option<PathBuf>) -> Result<Listing> {
    let gollys_patterns = gollys_patterns();
    let (folder, mut entries) = list(&folder.or(gollys_patterns.clone()).unwrap_or(".".into()))?;
    entries.retain(|entry| entry.is_folder || is_pattern(entry.name.as_ref()));
    Ok(Listing { files_within: files_within(&folder), folder, entries, gollys_patterns })
}

fn is_pattern(name: &Path) -> bool {
    name.extension().is_some_and(|ending| may_hold_patterns(&ending.to_string_lossy()))
}

/// The nearest folders come first, since a home folder has far too many to go through.
fn files_within(folder: &Path) -> Vec<PathBuf> {
    const MOST_FOLDERS: usize = 200;
    const MOST_FILES: usize = 5000;
    let mut files = Vec::new();
    let mut folders = VecDeque::from([folder.to_owned()]);
    for _ in 0..MOST_FOLDERS {
        let Some(folder) = folders.pop_front().filter(|_| files.len() < MOST_FILES) else { break };
        for Entry { name, is_folder } in list(&folder).map(|(_, entries)| entries).unwrap_or_default() {
            if is_folder {
                folders.push_back(folder.join(name));
            } else if is_pattern(name.as_ref()) {
                files.push(folder.join(name));
            }
        }
    }
    files.truncate(MOST_FILES);
    files
}

pub(super) fn sum_up(path: &Path) -> FileSummary {
    try_to_sum_up(path).unwrap_or_else(|error| FileSummary { lines: vec![error.to_string()], thumbnail: None })
}

fn try_to_sum_up(path: &Path) -> Result<FileSummary> {
    // Opening a pipe would wait for a writer.
    let Some(length) = path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len()) else {
        return Ok(FileSummary::default());
    };
    if let patterns @ [_, _, ..] = &patterns_in_archive(path)[..] {
        return Ok(FileSummary { lines: vec![format!("A zip file of {} patterns", patterns.len())], thumbnail: None });
    }
    let reader = Reader::open(path)?;
    let header = reader.header.metadata.clone();
    let read = if length <= MAX_FILE_BYTES { read_if_small(reader) } else { Err(Error::Cancelled) };
    let (thumbnail, metadata) = match read {
        Ok((contents, metadata)) => {
            let picture = |bounds| Arc::new(contents.picture(Frame::fitting(bounds, THUMBNAIL_SIDE)));
            (contents.bounds().map(picture), metadata)
        }
        Err(Error::Cancelled) => (None, header),
        Err(error) => return Err(error),
    };
    Ok(FileSummary {
        lines: metadata.name.into_iter().chain(metadata.author).chain(metadata.comments).collect(),
        thumbnail,
    })
}

fn read_if_small(reader: Reader) -> Result<(CellData, Metadata)> {
    let topology = reader.topology()?;
    let rule = reader.rule()?;
    let mut contents = CellData::default();
    let metadata = reader.read_cells(topology, &rule, &mut |part, _| {
        contents.absorb(part)?;
        let is_large = matches!(contents, CellData::Blocks(_)) && contents.bytes() > MAX_PATTERN_BYTES;
        if is_large { Err(Error::Cancelled) } else { Ok(()) }
    })?;
    Ok((contents, metadata))
}
