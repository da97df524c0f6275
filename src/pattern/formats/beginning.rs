//! Finds where a pattern begins, and in which format, among the words of a post.

use super::{Format, apgcode, life, plaintext, rle};
use crate::pattern::Header;
use crate::pattern::fault::{Parsed, malformed};
use crate::pattern::lines::{Lines, excerpt};
use crate::pattern::tags::CodeBlock;

/// Passes over prose, and leaves `lines` to begin with the pattern. The header has any RLE comments before it.
pub(super) fn find_pattern(lines: &mut Lines) -> Parsed<(Format, Header)> {
    let (mut context, mut block, mut first_prose) = (Context::default(), CodeBlock::default(), None);
    while lines.advance_in_preamble()? {
        if lines.continued {
            continue;
        }
        let text = lines.text();
        refuse_lookalikes(&text)?;
        let code = block.follow(text.as_bytes(), lines.is_comment);
        if code.start > 0 {
            context = Context { has_prose: context.has_prose, ..Context::default() };
        }
        let (line, code) = (text[code.start..].trim_start(), text[code].trim());
        if let Some(format) = context.format_begun_by(code) {
            lines.begin_pattern(&context.rows, line, block);
            return Ok((format, Header::default()));
        } else if line.starts_with('#') {
            context.comments.get_or_insert_default().add(line)?;
        } else if let Some(start) = rle::start_in(line, code, context.has_prose) {
            lines.begin_pattern("", &line[start..], block);
            return Ok((Format::Rle, context.comments.unwrap_or_default().header));
        } else if !line.is_empty() {
            first_prose.get_or_insert((lines.number, excerpt(line.as_bytes())));
            context.has_prose = true;
        }
    }
    let Some((number, prose)) = first_prose else { return Err(malformed!("there is no pattern in it")) };
    lines.number = number;
    Err(malformed!("expected a pattern, found '{prose}'"))
}

fn refuse_lookalikes(line: &str) -> Parsed<()> {
    let begins_with = |tag: &str| line.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag));
    if begins_with("<!doctype") || begins_with("<html") {
        Err(malformed!("this is a web page, not a pattern; save the link's target instead"))
    } else if (line.ends_with("= golly()") && !line.starts_with(['#', '!'])) || line.starts_with("import golly") {
        Err(malformed!("this is a script for Golly, not a pattern"))
    } else {
        Ok(())
    }
}

/// What has come before a line.
#[derive(Default)]
struct Context {
    has_prose: bool,
    /// Since a code block last opened. Only RLE follows those.
    comments: Option<rle::Comments>,
    /// The latest lines, each with a line feed, if they could begin a plaintext pattern.
    rows: String,
    has_live_row: bool,
}

impl Context {
    /// Any format but RLE.
    fn format_begun_by(&mut self, line: &str) -> Option<Format> {
        if self.comments.is_some() {
            return None;
        }
        if line.starts_with('!') || plaintext::is_row(line.as_bytes()) {
            // Among prose, one line such as *** or *.o is no pattern.
            let is_live = !line.starts_with('!') && line.contains(|symbol| symbol != '.');
            if !self.has_prose || (is_live && self.has_live_row) {
                return Some(Format::Plaintext);
            }
            self.rows.extend([line, "\n"]);
            self.has_live_row |= is_live;
            return None;
        }
        (self.rows, self.has_live_row) = Default::default();
        Some(match line.to_lowercase().as_bytes() {
            [b'#', b'l', b'i', b'f', b'e', .., b'6'] => Format::Life106,
            [b'#', b'l', b'i', b'f', b'e', ..] | [b'#', b'p', b' ', ..] => Format::Life105,
            [b'#', b'm', b'c', b'e', b'l', b'l', ..] => Format::MCell,
            [b'[', b'm', b'2', ..] => Format::Macrocell,
            _ if !self.has_prose && life::coordinates(line.as_bytes()).is_some() => Format::Life106,
            _ if apgcode::columns(line).is_some_and(|columns| !self.has_prose || !columns.contains([' ', '.'])) => {
                Format::Apgcode
            }
            _ => return None,
        })
    }
}
