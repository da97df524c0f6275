//! One file for each format, and the choice among them: by content to read, by name to write.

mod apgcode;
mod carried_rule;
mod detect;
mod life;
mod macrocell;
mod mcell;
mod picture;
mod placement;
mod plaintext;
mod rle;
mod snapshot;
mod soup_address;
mod target;

use std::io;

use detect::start::Beginning;
pub(super) use detect::trailing_text::read_what_follows;
use detect::{classify, start};
use lifescope_core::files::WriteResult;
use lifescope_core::grid::tree::Tree;
use lifescope_core::grid::{Cells, Run};
pub(super) use soup_address::soup_of;
pub use target::Target;

use super::archive::is_zip;
use super::canvas::Canvas;
use super::fault::{Fault, Parsed, malformed};
use super::input::{Input, SIGNATURE_LENGTH, as_text};
use super::lines::Lines;
use super::{Format, Header, Metadata, ReadOptions};

/// Golly reads the tail of a very long comment as cells.
const MAX_COMMENT: usize = 4000;

/// Reads the cells that follow a header.
pub(super) type Body = Box<dyn FnOnce(&mut Lines, &mut Canvas) -> Parsed<()>>;

/// The cells to write. A format that holds no trees takes only blocks, in strips from top to bottom.
pub enum Parts<'a> {
    Tree(&'a Tree),
    Blocks(&'a mut dyn Iterator<Item = lifescope_core::error::Result<Cells>>),
}

/// Calls its argument with each run of cells, in reading order. One may be followed directly by another.
type Runs<'a> = &'a mut dyn FnMut(&mut dyn FnMut(Run) -> io::Result<()>) -> WriteResult;

/// Recognises the format, and reads the header of the pattern with this `number`. A fault comes with its line.
pub(super) fn open<'a>(
    mut input: Input<'a>,
    number: usize,
    options: &ReadOptions,
) -> Result<(Header, Body, Lines<'a>), (Fault, u64)> {
    let start = input.fill_buf().map_err(|error| (Fault::Input(error), 0))?;
    let Some(format) = binary_format(&start[..start.len().min(SIGNATURE_LENGTH)]).map_err(|fault| (fault, 0))? else {
        let mut lines = Lines::new(as_text(input), classify::is_header);
        let (header, body) = find_text_pattern(&mut lines, number, options).map_err(|fault| (fault, lines.number))?;
        return Ok((header, body, lines));
    };
    let opened = match format {
        _ if number > 1 => Err(malformed!("it holds one pattern, so there is no entry {number}")),
        Format::Picture => picture::read_header(&mut input, options),
        _ => snapshot::read_header(&mut input),
    };
    let (mut header, body) = opened.map_err(|fault| (fault, 0))?;
    header.metadata.format = Some(format);
    Ok((header, body, Lines::new(input, classify::is_header)))
}

/// Tells whether `text` is by itself the name of a pattern: an apgcode, or an address on Catagolue.
pub fn is_code_or_address(text: &str) -> bool {
    let is_address =
        text.contains("://") && (apgcode::start_in(text, true).is_some() || soup_address::start_in(text).is_some());
    is_address || apgcode::start_in(text, true) == Some(0)
}

/// Gives `None` for text, and refuses what is neither that nor a pattern.
fn binary_format(start: &[u8]) -> Parsed<Option<Format>> {
    if start.starts_with(snapshot::SIGNATURE) {
        return Ok(Some(Format::Snapshot));
    }
    if picture::is_picture(start) {
        return Ok(Some(Format::Picture));
    }
    // Text may have a stray zero, and old files are padded with them.
    let zeros_within = start.iter().rev().skip_while(|&&byte| byte == 0).filter(|&&byte| byte == 0).count();
    if (zeros_within < 2 && !is_zip(start)) || encoding_rs::Encoding::for_bom(start).is_some() {
        return Ok(None);
    }
    Err(match infer::get(start).map(|kind| kind.extension()) {
        _ if is_zip(start) => malformed!("this is a zip file inside another: unpack it first"),
        Some(kind @ ("tar" | "7z" | "rar" | "xz" | "bz2" | "zst")) => {
            malformed!("this is a {kind} archive: unpack it first")
        }
        Some(kind) => malformed!("this is a {kind} file, not a pattern"),
        None => malformed!(
            "this is no pattern: it is not a known picture, nor text in UTF-8 or in UTF-16 with a byte-order mark"
        ),
    })
}

/// Reads through the patterns before the one with this `number`, and keeps only the rules that stand among them.
fn find_text_pattern(lines: &mut Lines, number: usize, options: &ReadOptions) -> Parsed<(Header, Body)> {
    let mut beginning = start::find_pattern(lines)?;
    let mut earlier_rules = Vec::new();
    for passed in 1..number {
        earlier_rules.append(&mut beginning.rules);
        let (_, body) = read_text_header(lines, beginning, options)?;
        let lenient = ReadOptions { is_paste: true, ..options.clone() };
        body(lines, &mut Canvas::new(&lenient, &mut |_, _| Ok(())))?;
        lines.end_pattern();
        beginning = start::find_next_pattern(lines)?
            .ok()
            .ok_or_else(|| malformed!("there is no entry {number}: the patterns end with number {passed}"))?;
        beginning.metadata.leave_out("another pattern");
    }
    beginning.rules.append(&mut earlier_rules);
    read_text_header(lines, beginning, options)
}

fn read_text_header(lines: &mut Lines, beginning: Beginning, options: &ReadOptions) -> Parsed<(Header, Body)> {
    let Beginning { format, metadata, rules, .. } = beginning;
    let mut header =
        Header { metadata: Metadata { format: Some(format), ..metadata }, carried_rules: rules, ..Header::default() };
    let body = match format {
        Format::Plaintext => plaintext::read_header(lines, &mut header)?,
        Format::Life105 | Format::Life106 => life::read_header(lines, &mut header)?,
        Format::Macrocell => macrocell::read_header(lines, &mut header)?,
        Format::MCell => mcell::read_header(lines, &mut header, &options.memory)?,
        Format::Apgcode => apgcode::read_header(lines, &mut header)?,
        Format::SoupAddress => soup_address::read_header(lines, &mut header)?,
        Format::Rle => rle::read_header(lines, &mut header)?,
        Format::Picture | Format::Snapshot => unreachable!("only text formats are found in text"),
    };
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
/// [`Metadata::add`] reads them back.
fn comment_lines(metadata: &Metadata) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(name) = &metadata.name {
        lines.extend(safe_lines(&format!("Name: {name}")));
    }
    if let Some(author) = &metadata.author {
        lines.extend(safe_lines(&format!("Author: {author}")));
    }
    for comment in &metadata.comments {
        lines.extend(safe_lines(comment));
    }
    lines
}
