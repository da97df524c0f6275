//! Tells what one stretch of text is. A stretch is a line, or the part of one between code tags.

use crate::codecs::{Format, apgcode, life, plaintext, rle, soup_address};
use crate::lines::starts_with_in_any_case;

pub(crate) enum Stretch {
    Blank,
    Comment,
    /// The stretch is a row of a picture in dots and letters.
    Row,
    Coordinates,
    /// The stretch holds what only a pattern in this format begins with, from this byte on.
    Start(Format, usize),
    Prose,
}

/// After prose, it takes more evidence for `text` to count as the start of a pattern.
pub(crate) fn classify(text: &str, after_prose: bool) -> Stretch {
    if text.is_empty() {
        Stretch::Blank
    } else if starts_with_in_any_case(text, "#mcell") {
        Stretch::Start(Format::MCell, 0)
    } else if starts_with_in_any_case(text, "[m2") {
        Stretch::Start(Format::Macrocell, 0)
    } else if is_comment(text) {
        Stretch::Comment
    } else if plaintext::is_row(text) {
        Stretch::Row
    } else if life::coordinates(text.as_bytes()).is_some() {
        Stretch::Coordinates
    } else if let Some(start) = rle::start_in(text, after_prose) {
        Stretch::Start(Format::Rle, start)
    } else if let Some(start) = soup_address::start_in(text) {
        Stretch::Start(Format::SoupAddress, start)
    } else if let Some(start) = apgcode::start_in(text, after_prose) {
        Stretch::Start(Format::Apgcode, start)
    } else {
        Stretch::Prose
    }
}

/// Tells whether `text` can only be the start of a pattern, and so not a part of the one before.
pub(crate) fn is_header(text: &str) -> bool {
    match classify(text, true) {
        // RLE may also start with bare cells, which could belong to the pattern before.
        Stretch::Start(Format::Rle, start) => rle::is_header(&text[start..]),
        Stretch::Start(..) => true,
        _ => false,
    }
}

/// Tells whether `text` is mostly the symbols of rows or of RLE, as a damaged line of cells is.
pub(crate) fn looks_like_cells(text: &str) -> bool {
    let has_rows = text.contains('$');
    let is_live = |symbol: char| "oO*Xx".contains(symbol) || (has_rows && symbol.is_ascii_uppercase());
    let is_cell = |&symbol: &char| is_live(symbol) || symbol.is_ascii_digit() || ".$b!".contains(symbol);
    let is_mostly_cells = 4 * text.chars().filter(is_cell).count() >= 3 * text.chars().count();
    let has_dead_cells = has_rows || text.contains("..") || text.contains("bo");
    text.len() >= 4 && is_mostly_cells && has_dead_cells && text.contains(is_live)
}

pub(crate) fn is_comment(text: &str) -> bool {
    let is_markdown_picture = text.starts_with("![") && text.contains("](");
    text.starts_with(['#', '!']) && !is_markdown_picture
}
