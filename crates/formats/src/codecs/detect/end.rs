//! Finds where a pattern's cells give way to prose.

use crate::Metadata;
use crate::fault::{Parsed, malformed};
use crate::lines::{Lines, excerpt, starts_with_in_any_case};

pub(crate) const COMMENTS_AMONG_CELLS: &str = "comments among the cells";

/// Moves to the next line of a format whose cells are written without words. Returns false where the
/// text ends, or goes on with prose alone or with another pattern.
pub(crate) fn advance_among_cells(lines: &mut Lines, has_cells: bool, metadata: &mut Metadata) -> Parsed<bool> {
    if !lines.advance()? {
        return Ok(false);
    }
    if lines.continued {
        return Ok(true);
    }
    if lines.is_comment {
        let begins_another = has_cells && is_first_comment(lines);
        if begins_another {
            lines.repeat();
        }
        return Ok(!begins_another);
    }
    // The digits in a header may well outnumber its letters, so it need not count as words.
    let has_equals_sign = lines.trimmed().contains(&b'=');
    let ends_cells = is_words(lines.trimmed()) || (has_equals_sign && lines.is_header());
    if !ends_cells {
        return Ok(true);
    }
    let is_label = has_cells && lines.follows_blank_line && lines.trimmed().ends_with(b":");
    if is_label {
        lines.repeat();
    } else {
        expect_no_more_cells(lines, has_cells, metadata, is_cells)?;
    }
    Ok(false)
}

/// Tells whether the current comment is one that files begin with.
fn is_first_comment(lines: &Lines) -> bool {
    let text = lines.text();
    ["!Name:", "#Life 1.0", "#MCell"].iter().any(|start| starts_with_in_any_case(&text, start))
}

fn is_cell(symbol: u8) -> bool {
    b"0123456789+-.*$OoXx".contains(&symbol)
}

/// An ellipsis or a ruled line does not count as cells.
fn is_cells(line: &[u8]) -> bool {
    let has_only_cells = line.iter().all(|&symbol| is_cell(symbol) || symbol == b' ');
    has_only_cells && line.iter().any(|symbol| !b".-".contains(symbol))
}

/// Tells whether a line is mostly letters, and so not just a damaged line of cells.
fn is_words(line: &[u8]) -> bool {
    let is_letter = |symbol: u8| symbol.is_ascii_alphabetic() || !symbol.is_ascii();
    let Some(&first) = line.first() else { return false };
    if is_cell(first) && !is_letter(first) {
        return false;
    }
    let weight = |&symbol: &u8| if is_cell(symbol) { -1 } else { i64::from(is_letter(symbol)) };
    let surplus_of_letters: i64 = line.iter().map(weight).sum();
    surplus_of_letters > 1
}

/// Prose, such as the current line, may follow some cells, but it may not stand in their place or among them.
pub(crate) fn expect_no_more_cells(
    lines: &mut Lines,
    has_cells: bool,
    metadata: &mut Metadata,
    is_cells: impl Fn(&[u8]) -> bool,
) -> Parsed<()> {
    let number = lines.number;
    let prose = excerpt(lines.trimmed());
    if !has_cells {
        return Err(malformed!("expected cells, found '{prose}'"));
    }
    // From another pattern's header on, cells are that pattern's.
    while !lines.is_header() {
        metadata.leave_out("text around the pattern");
        if !lines.advance()? {
            return Ok(());
        }
        if is_cells(lines.trimmed()) {
            lines.number = number;
            return Err(malformed!("'{prose}' interrupts the cells"));
        }
    }
    lines.repeat();
    Ok(())
}
