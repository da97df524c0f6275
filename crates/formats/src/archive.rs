//! Zip files, which hold patterns and the rule files that those need.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::platform::fs::Spool;
use zip::ZipArchive;

use super::input::spooled;
use super::rule_text::{RuleText, is_rule_file};

/// The list of entries comes last, so the whole file is copied before it is read.
const MAX_ARCHIVE: u64 = 1 << 28;
const MAX_PATTERN: u64 = 100 << 20;
/// A message lists at most this many patterns.
const MAX_LISTED: usize = 200;

const PATTERN_EXTENSIONS: [&str; 9] = ["rle", "mc", "lif", "life", "l", "cells", "mcl", "gz", "lifescope"];
/// These are taken for patterns only if there are no others, since they are mostly notes and illustrations.
const DOUBTFUL_EXTENSIONS: [&str; 8] = ["", "txt", "png", "jpg", "jpeg", "gif", "bmp", "webp"];
const SCRIPT_EXTENSIONS: [&str; 3] = ["lua", "py", "pl"];

/// Tells by its extension whether a file may be a pattern, or a zip file of them.
pub fn may_hold_patterns(extension: &str) -> bool {
    let mut known = PATTERN_EXTENSIONS.iter().chain(&DOUBTFUL_EXTENSIONS).chain(&["zip"]);
    known.any(|known| known.eq_ignore_ascii_case(extension))
}

/// An empty zip file begins with its end.
pub(super) fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

pub(super) struct Archive {
    pub name: String,
    zip: RefCell<ZipArchive<Spool>>,
    /// This has the index of each file by its path, without the hidden ones that a Mac adds.
    entries: BTreeMap<String, usize>,
    /// This is the path of the pattern that has been taken.
    taken: PathBuf,
}

impl Archive {
    pub fn read(name: &str, input: impl Read) -> Result<Self> {
        let bytes = spooled(input, MAX_ARCHIVE).map_err(|cause| Error::cannot_read(name, &cause))?;
        let zip = ZipArchive::new(bytes);
        let zip = zip.map_err(|cause| invalid!("{name}: the zip file is cut off or damaged ({cause})"))?;
        let is_shown = |(path, _): &(String, usize)| {
            let file = file_name(path);
            !file.is_empty() && !file.starts_with('.') && !path.split(['/', '\\']).any(|folder| folder == "__MACOSX")
        };
        let paths = zip.file_names_raw().map(|path| String::from_utf8_lossy(path).into_owned());
        let entries = paths.zip(0..).filter(is_shown).collect();
        Ok(Self { name: name.to_owned(), zip: RefCell::new(zip), entries, taken: PathBuf::new() })
    }

    pub fn patterns(&self) -> Vec<&str> {
        let patterns = self.with_extensions(&PATTERN_EXTENSIONS);
        if patterns.is_empty() && self.script().is_none() {
            self.with_extensions(&DOUBTFUL_EXTENSIONS)
        } else {
            patterns
        }
    }

    pub fn script(&self) -> Option<&str> {
        self.with_extensions(&SCRIPT_EXTENSIONS).first().copied()
    }

    /// Returns the name and the contents of the only pattern, or of the `wanted` one.
    pub fn take_pattern(&mut self, wanted: Option<&str>) -> Result<(String, Spool)> {
        let entry = &self.choose(wanted)?.to_owned();
        self.taken = entry.into();
        let name = self.name_of(entry);
        let zip = self.zip.get_mut();
        let contents =
            zip.by_index(self.entries[entry]).map_err(io::Error::from).and_then(|file| spooled(file, MAX_PATTERN));
        let contents = contents.map_err(|cause| Error::cannot_read(&name, &cause))?;
        Ok((name, contents))
    }

    pub fn rule_files(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str).filter(|entry| is_rule_file(Path::new(entry)))
    }

    /// Tells whether it has rule files, and nothing else that is plainly a pattern or a script.
    pub fn holds_only_rules(&self) -> bool {
        self.rule_files().next().is_some()
            && self.script().is_none()
            && self.with_extensions(&PATTERN_EXTENSIONS).is_empty()
    }

    pub fn read_rule_file(&self, entry: &str) -> Result<RuleText> {
        let mut zip = self.zip.borrow_mut();
        RuleText::read(self.name_of(entry), zip.by_index(self.entries[entry]).map_err(io::Error::from))
    }

    /// Finds a rule file in any of the archive's folders. Of several, the nearest to the pattern counts.
    pub fn rule_file(&self, wanted: &str) -> Result<Option<RuleText>> {
        let distance = |entry: &&String| {
            let path = Path::new(entry);
            let shared = path.iter().zip(&self.taken).take_while(|(own, other)| own == other).count();
            (Reverse(shared), path.iter().count())
        };
        let named_so = self.entries.keys().filter(|entry| file_name(entry).eq_ignore_ascii_case(wanted));
        named_so.min_by_key(distance).map(|entry| self.read_rule_file(entry)).transpose()
    }

    /// An entry is named by its path, by its file's name if no other has that, or by its number among the patterns.
    fn choose(&self, wanted: Option<&str>) -> Result<&str> {
        let name = &self.name;
        let patterns = self.patterns();
        let Some(wanted) = wanted else {
            return match (&patterns[..], self.script()) {
                ([only], _) => Ok(only),
                ([], Some(script)) => {
                    Err(invalid!("{}: this is a script for Golly, not a pattern", self.name_of(script)))
                }
                ([], None) if self.holds_only_rules() => {
                    Err(invalid!("{name}: this zip file holds only rules: open it in the window to install them"))
                }
                ([], None) => Err(invalid!("{name}: this zip file holds no pattern")),
                _ => Err(invalid!(
                    "{name} holds {} patterns. Choose one with --entry:{}",
                    patterns.len(),
                    listed(&patterns)
                )),
            };
        };
        let named_so = Vec::from_iter(self.entries.keys().filter(|entry| file_name(entry) == wanted));
        match (self.entries.keys().find(|entry| *entry == wanted), &named_so[..]) {
            (Some(entry), _) | (None, &[entry]) => Ok(entry),
            _ => {
                let numbered = wanted.parse::<usize>().ok().and_then(|number| patterns.get(number.checked_sub(1)?));
                numbered.copied().ok_or_else(|| {
                    invalid!("'{wanted}' does not name one entry of {name}. Its patterns are:{}", listed(&patterns))
                })
            }
        }
    }

    fn with_extensions(&self, extensions: &[&str]) -> Vec<&str> {
        let has_one = |entry: &&str| {
            let extension = Path::new(entry).extension().unwrap_or_default();
            extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        self.entries.keys().map(String::as_str).filter(has_one).collect()
    }

    fn name_of(&self, entry: &str) -> String {
        format!("{}/{}", self.name, printable(entry))
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn printable(entry: &str) -> String {
    entry.replace(char::is_control, " ")
}

fn listed(entries: &[&str]) -> String {
    let lines = String::from_iter(entries.iter().take(MAX_LISTED).map(|entry| format!("\n  {}", printable(entry))));
    if entries.len() > MAX_LISTED { format!("{lines}\n  and {} more", entries.len() - MAX_LISTED) } else { lines }
}
