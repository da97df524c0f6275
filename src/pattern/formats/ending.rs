//! Finds where a pattern's cells give way to prose.

use super::beginning::is_header;
use crate::pattern::fault::{Parsed, malformed};
use crate::pattern::lines::{Lines, excerpt};

/// Moves to the next line of a format whose cells are written without words. False where the
/// text ends, or goes on with prose alone.
pub(super) fn advance_among_cells(lines: &mut Lines, has_cells: bool) -> Parsed<bool> {
    if !lines.advance()? {
        return Ok(false);
    }
    // The digits in a header may well outnumber its letters.
    let has_equals_sign = lines.trimmed().contains(&b'=');
    if lines.continued
        || lines.is_comment
        || !(is_words(lines.trimmed()) || (has_equals_sign && is_header(&lines.text())))
    {
        return Ok(true);
    }
    expect_no_more_cells(lines, has_cells, is_cells).map(|()| false)
}

fn is_cell(symbol: u8) -> bool {
    b"0123456789+-.*$OoXx".contains(&symbol)
}

/// An ellipsis or a ruled line is not.
fn is_cells(line: &[u8]) -> bool {
    line.iter().all(|&symbol| is_cell(symbol) || symbol == b' ') && line.iter().any(|symbol| !b".-".contains(symbol))
}

/// Mostly letters, and so not just a damaged line of cells.
fn is_words(line: &[u8]) -> bool {
    let is_letter = |symbol: u8| symbol.is_ascii_alphabetic() || !symbol.is_ascii();
    let balance = |&symbol: &u8| if is_cell(symbol) { -1 } else { i64::from(is_letter(symbol)) };
    line.first().is_some_and(|&first| is_letter(first) || !is_cell(first)) && line.iter().map(balance).sum::<i64>() > 1
}

/// Prose, such as the current line, may follow some cells, but it may not stand in their place or among them.
pub(super) fn expect_no_more_cells(lines: &mut Lines, has_cells: bool, is_cells: impl Fn(&[u8]) -> bool) -> Parsed<()> {
    let (number, prose) = (lines.number, excerpt(lines.trimmed()));
    if !has_cells {
        return Err(malformed!("expected cells, found '{prose}'"));
    }
    // From another pattern's header on, cells are that pattern's.
    while !is_header(&lines.text()) {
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
