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
mod stretch;
mod target;

use std::io;

pub(super) use beginning::find_another_pattern;
pub(crate) use target::Target;

use super::archive::is_zip;
use super::canvas::Canvas;
pub(crate) use super::canvas::Halftone;
use super::fault::{Fault, Parsed, malformed};
use super::input::{Input, as_text};
use super::lines::Lines;
use super::{About, Format, Header};
use crate::atomic_file::WriteResult;
use crate::grid::Run;

/// Golly reads the tail of a very long comment as cells.
const MAX_COMMENT: usize = 4000;

/// Reads the cells that follow a header.
pub(super) type Body = Box<dyn FnOnce(&mut Lines, &mut Canvas) -> Parsed<()>>;

/// Calls its argument with each run of cells, in reading order. One may be followed directly by another.
type Runs<'a> = &'a mut dyn FnMut(&mut dyn FnMut(Run) -> io::Result<()>) -> WriteResult;

/// Recognises the format and reads its header. A fault comes with its line.
pub(super) fn open(mut input: Input) -> Result<(Header, Body, Lines), (Fault, u64)> {
    let before_any_line = |error: io::Error| (Fault::Input(error), 0);
    let start = input.fill_buf().map_err(before_any_line)?;
    if is_zip(start) {
        return Err((malformed!("this is a zip file inside another: unpack it first"), 0));
    }
    if start.starts_with(b"@RULE") {
        return Err((
            malformed!("this is a rule file, not a pattern: name its rule, or open it in the window to install it"),
            0,
        ));
    }
    if picture::is_picture(start) {
        return open_binary(input, Format::Picture, picture::read_header);
    }
    if start.starts_with(snapshot::SIGNATURE) {
        return open_binary(input, Format::Snapshot, snapshot::read_header);
    }
    let text = as_text(input).map_err(before_any_line)?;
    let mut lines = Lines::new(text, stretch::is_header);
    let (header, body) = read_text_header(&mut lines).map_err(|fault| (fault, lines.number))?;
    Ok((header, body, lines))
}

fn open_binary(
    mut input: Input,
    format: Format,
    read_header: fn(&mut Input) -> Parsed<(Header, Body)>,
) -> Result<(Header, Body, Lines), (Fault, u64)> {
    let (mut header, body) = read_header(&mut input).map_err(|fault| (fault, 0))?;
    header.about.format = Some(format);
    Ok((header, body, Lines::new(input, stretch::is_header)))
}

fn read_text_header(lines: &mut Lines) -> Parsed<(Header, Body)> {
    let beginning = beginning::find_pattern(lines)?;
    let (mut header, body) = match beginning.format {
        Format::Plaintext => plaintext::read_header(lines)?,
        Format::Life105 | Format::Life106 => life::read_header(lines)?,
        Format::Macrocell => macrocell::read_header(lines)?,
        Format::MCell => mcell::read_header(lines)?,
        Format::Apgcode => apgcode::read_header(lines)?,
        _ => rle::read_header(lines)?,
    };
    header.about.format = Some(beginning.format);
    header.about.notices = beginning.notices;
    Ok((header, body))
}

/// Cuts `text` into lines that stay comments: they have no control characters, and are not too long.
fn safe_lines(text: &str) -> Vec<String> {
    if text.is_empty() {
        return vec![String::new()];
    }
    let letters = Vec::from_iter(text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }));
    letters.chunks(MAX_COMMENT).map(String::from_iter).collect()
}

/// Puts the name and the author among the comments, for formats that have no other place for them.
/// [`About::add`] reads them back.
fn comment_lines(about: &About) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(name) = &about.name {
        lines.extend(safe_lines(&format!("Name: {name}")));
    }
    if let Some(author) = &about.author {
        lines.extend(safe_lines(&format!("Author: {author}")));
    }
    for comment in &about.comments {
        lines.extend(safe_lines(comment));
    }
    lines
}
