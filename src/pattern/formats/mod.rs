//! One file for each format, and the choice among them: by content to read, by name to write.

mod apgcode;
mod beginning;
mod ending;
mod life;
mod macrocell;
mod mcell;
mod picture;
mod plaintext;
mod rle;
mod snapshot;
mod target;

use std::io;

pub(super) use beginning::find_another_pattern;
pub(crate) use picture::Halftone;
pub(crate) use target::Target;

use super::canvas::Canvas;
use super::fault::{Fault, Parsed, malformed};
use super::input::{Input, as_text};
use super::lines::Lines;
use super::{About, Header};
use crate::atomic_file::WriteResult;
use crate::grid::Run;

/// Golly reads the tail of a very long comment as cells.
const MAX_COMMENT: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
    MCell,
    Apgcode,
    Picture,
    Snapshot,
}

impl Format {
    pub fn is_text(self) -> bool {
        !matches!(self, Self::Picture | Self::Snapshot)
    }

    /// Whether a file can give the same cell more than once.
    pub fn may_repeat_cells(self) -> bool {
        matches!(self, Self::Life105 | Self::Life106)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rle => "rle",
            Self::Plaintext => "plaintext",
            Self::Life105 => "life-1.05",
            Self::Life106 => "life-1.06",
            Self::Macrocell => "macrocell",
            Self::MCell => "mcell",
            Self::Apgcode => "apgcode",
            Self::Picture => "picture",
            Self::Snapshot => "snapshot",
        }
    }
}

/// Reads the cells that follow a header.
pub(super) type Body = Box<dyn FnOnce(&mut Lines, &mut Canvas) -> Parsed<()>>;

/// Calls its argument with each run of cells, in reading order. One may be followed directly by another.
type Runs<'a> = &'a mut dyn FnMut(&mut dyn FnMut(Run) -> io::Result<()>) -> WriteResult;

/// Recognises the format and reads its header. A fault comes with its line.
pub(super) fn open(mut input: Input) -> Result<(Header, Body, Lines), (Fault, u64)> {
    let before_any_line = |error: io::Error| (Fault::Input(error), 0);
    let start = input.fill_buf().map_err(before_any_line)?;
    if start.starts_with(b"PK\x03\x04") {
        return Err((malformed!("this is a zip archive: unpack it, and open a pattern from inside"), 0));
    }
    let mut notices = Vec::new();
    let (format, parsed, lines) = if picture::is_picture(start) {
        (Format::Picture, picture::read_header(&mut input), Lines::new(input))
    } else if start.starts_with(snapshot::SIGNATURE) {
        (Format::Snapshot, snapshot::read_header(&mut input), Lines::new(input))
    } else {
        let mut lines = Lines::new(as_text(input).map_err(before_any_line)?);
        let beginning = beginning::find_pattern(&mut lines).map_err(|fault| (fault, lines.number))?;
        let format = beginning.format;
        notices = beginning.notices;
        let parsed = match format {
            Format::Plaintext => plaintext::read_header(&mut lines),
            Format::Life105 | Format::Life106 => life::read_header(&mut lines),
            Format::Macrocell => macrocell::read_header(&mut lines),
            Format::MCell => mcell::read_header(&mut lines),
            Format::Apgcode => apgcode::read_header(&mut lines),
            _ => rle::read_header(&mut lines),
        };
        (format, parsed, lines)
    };
    let (mut header, body) = parsed.map_err(|fault| (fault, lines.number))?;
    header.about.format = Some(format);
    header.about.notices = notices;
    Ok((header, body, lines))
}

/// `text` as lines that stay comments: with no control characters, and not too long.
fn safe_lines(text: &str) -> Vec<String> {
    let letters = Vec::from_iter(text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }));
    letters.chunks(MAX_COMMENT).map(String::from_iter).chain(letters.is_empty().then(String::new)).collect()
}

/// For formats that have only plain comments. [`About::add`] reads them back.
fn comment_lines(about: &About) -> impl Iterator<Item = String> {
    let titles = [("Name", &about.name), ("Author", &about.author)];
    let titles = titles.into_iter().filter_map(|(label, text)| Some(format!("{label}: {}", text.as_ref()?)));
    titles.chain(about.comments.iter().cloned()).flat_map(|text| safe_lines(&text))
}
