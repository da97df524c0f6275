//! One file for each format, and the choice among them: by content to read, by name to write.

mod apgcode;
mod life;
mod macrocell;
mod mcell;
mod picture;
mod plaintext;
mod rle;
mod snapshot;
mod target;

use std::io;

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

    /// By the first line that says anything. RLE is the rest, as it can follow prose.
    fn of_text(line: &str) -> Self {
        match line.to_lowercase().as_bytes() {
            [b'#', b'l', b'i', b'f', b'e', .., b'6'] => Self::Life106,
            [b'#', b'l', b'i', b'f', b'e', ..] | [b'#', b'p', b' ', ..] => Self::Life105,
            [b'#', b'm', b'c', b'e', b'l', b'l', ..] => Self::MCell,
            [b'[', b'm', b'2', ..] => Self::Macrocell,
            [b'!', ..] => Self::Plaintext,
            _ if plaintext::is_row(line.as_bytes()) => Self::Plaintext,
            _ if life::coordinates(line.as_bytes()).is_some() => Self::Life106,
            _ if apgcode::columns(line).is_some() => Self::Apgcode,
            _ => Self::Rle,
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
    let (format, parsed, lines) = if picture::is_picture(start) {
        (Format::Picture, picture::read_header(&mut input), Lines::new(input))
    } else if start.starts_with(snapshot::SIGNATURE) {
        (Format::Snapshot, snapshot::read_header(&mut input), Lines::new(input))
    } else {
        let mut lines = Lines::new(as_text(input).map_err(before_any_line)?);
        let format = recognise(&mut lines).map_err(|fault| (fault, lines.number))?;
        let read_header = match format {
            Format::Plaintext => plaintext::read_header,
            Format::Life105 | Format::Life106 => life::read_header,
            Format::Macrocell => macrocell::read_header,
            Format::MCell => mcell::read_header,
            Format::Apgcode => apgcode::read_header,
            _ => rle::read_header,
        };
        (format, read_header(&mut lines), lines)
    };
    let (mut header, body) = parsed.map_err(|fault| (fault, lines.number))?;
    header.about.format = Some(format);
    Ok((header, body, lines))
}

fn recognise(lines: &mut Lines) -> Parsed<Format> {
    while lines.advance_in_preamble()? {
        lines.drop_code_tag();
        if !lines.trimmed().is_empty() {
            lines.repeat();
            return Ok(Format::of_text(&lines.text()));
        }
    }
    Ok(Format::Rle)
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
