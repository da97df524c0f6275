//! The cells of an RLE file: counts and symbols, up to a `!`.

use lifescope_core::grid::{MAX_COORDINATE, Point};
use lifescope_core::warning::WarningKind;

use crate::canvas::Canvas;
use crate::codecs::Body;
use crate::codecs::detect::end::{COMMENTS_AMONG_CELLS, expect_no_more_cells};
use crate::fault::{Parsed, malformed};
use crate::lines::Lines;

/// The capitals `A` to `X` name this many states, and a letter before one adds a multiple of it.
pub(super) const CAPITALS: u8 = 24;
/// With no count, row or closing mark, a longer line of `b` and `o` is still taken for cells.
const LONGEST_WORD: usize = 8;
/// People shorten a quotation with these. Three dead cells would be written with a count.
const ELLIPSES: [&str; 3] = ["...", "…", "[...]"];

/// `first` is any cells that stood on the line where the header ended, and `height` is what the header claims.
pub(super) fn body_from(first: &str, height: u64) -> Body {
    let first = first.to_owned();
    Box::new(move |lines, canvas| {
        let mut decoder = Decoder::default();
        let has_closing_mark = decoder.read(first.as_bytes(), lines, canvas)?;
        decoder.check_ending(has_closing_mark, height, canvas)
    })
}

#[derive(Default)]
struct Decoder {
    at: Point,
    /// The digits of a count add up here, even across a line break.
    count: i64,
    /// A letter before a capital adds this to the capital's state.
    high_state: u32,
    /// The first count that a space or the closing mark came after is kept for a warning.
    stray_count: Option<i64>,
}

/// Tells whether a line with no header before it can only be meant as cells. After prose it takes more.
pub(super) fn is_plainly_cells(line: &[u8], after_prose: bool) -> bool {
    let cells = up_to_end(line);
    let is_closed = line.get(cells.len()) == Some(&b'!');
    // A word in capitals has no rows, no counts and no dead cells.
    let is_no_word = cells.contains(&b'$') || (is_closed && !cells.iter().all(u8::is_ascii_alphabetic));
    if !after_prose && is_no_word && has_many_states(cells) {
        return true;
    }
    let has_only_cells = cells.iter().all(|symbol| matches!(symbol, b'0'..=b'9' | b'b' | b'o' | b'.' | b'$' | b' '));
    if !has_only_cells || !cells.contains(&b'o') {
        return false;
    }
    let has_rows = cells.contains(&b'$');
    let has_counts = cells.iter().any(u8::is_ascii_digit) && !cells.contains(&b'.');
    if has_rows || has_counts {
        return true;
    }
    !after_prose && (is_closed || cells.len() > LONGEST_WORD)
}

/// Tells whether `cells` are in the letters for more than two states.
fn has_many_states(cells: &[u8]) -> bool {
    let is_cell = |(index, symbol): (usize, &u8)| match symbol {
        b'p'..=b'y' => precedes_capital(cells, index),
        _ => matches!(symbol, b'0'..=b'9' | b'A'..=b'X' | b'.' | b'$'),
    };
    cells.iter().any(u8::is_ascii_uppercase) && cells.iter().enumerate().all(is_cell)
}

/// Returns the part of a line before the closing `!`.
fn up_to_end(line: &[u8]) -> &[u8] {
    &line[..memchr::memchr(b'!', line).unwrap_or(line.len())]
}

/// Bytes past ASCII are the no-break and zero-width spaces that web pages put in.
fn is_symbol(symbol: u8) -> bool {
    matches!(symbol, b'0'..=b'9' | b'b' | b'o'..=b'z' | b'A'..=b'X' | b'.' | b'$' | b' ' | b'\t' | 0x1a | 0x80..)
}

/// Tells whether a letter at `index` is the first half of a state above 24.
fn precedes_capital(cells: &[u8], index: usize) -> bool {
    matches!(cells.get(index + 1), Some(b'A'..=b'X'))
}

impl Decoder {
    /// Returns whether the cells ended with their closing mark.
    fn read(&mut self, first: &[u8], lines: &mut Lines, canvas: &mut Canvas) -> Parsed<bool> {
        let mut rest = self.read_line(first, canvas)?.map(Vec::from);
        while rest.is_none() && lines.advance()? {
            let line = lines.trimmed();
            if lines.is_comment && (lines.continued || line.starts_with(b"#")) {
                canvas.metadata.leave_out(COMMENTS_AMONG_CELLS);
                continue;
            }
            if ELLIPSES.iter().any(|ellipsis| line == ellipsis.as_bytes()) {
                canvas.note_cut_off("a line of dots stands for cells that were left out")?;
                continue;
            }
            if is_prose(line) {
                let is_cells = |line: &[u8]| is_plainly_cells(line, false) && !line.contains(&b' ');
                expect_no_more_cells(lines, canvas.has_cells, &mut canvas.metadata, is_cells)?;
                break;
            }
            rest = self.read_line(line, canvas)?.map(Vec::from);
        }
        let Some(rest) = rest else { return Ok(false) };
        lines.put_back(lines.number, rest);
        Ok(true)
    }

    /// Returns what follows the closing mark, if that is on this line.
    fn read_line<'a>(&mut self, line: &'a [u8], canvas: &mut Canvas) -> Parsed<Option<&'a [u8]>> {
        let cells = up_to_end(line);
        for (index, &symbol) in cells.iter().enumerate() {
            if symbol.is_ascii_digit() {
                self.count = self.count.saturating_mul(10).saturating_add((symbol - b'0').into());
                if self.count > 2 * MAX_COORDINATE {
                    return Err(malformed!("a count is larger than 2^61"));
                }
                continue;
            } else if !symbol.is_ascii() {
                continue;
            }
            let count = std::mem::take(&mut self.count).max(1);
            match symbol {
                b'b' | b'.' => self.at.x += count,
                b'p'..=b'y' if precedes_capital(cells, index) => {
                    // The count is kept for the capital.
                    self.count = count;
                    self.high_state = u32::from(CAPITALS) * u32::from(symbol - b'o');
                }
                b'o'..=b'y' => {
                    canvas.run(self.at, count)?;
                    self.at.x += count;
                }
                b'A'..=b'X' => {
                    let state = self.high_state + u32::from(symbol - b'A' + 1);
                    self.high_state = 0;
                    canvas.run_of_state(self.at, count, state)?;
                    self.at.x += count;
                }
                b'$' => {
                    canvas.move_down(self.at.y, self.at.y + count)?;
                    self.at = Point::new(0, self.at.y + count);
                }
                _ if is_symbol(symbol) => self.note_stray(count),
                _ => return Err(malformed!("'{}' has no meaning in RLE", symbol.escape_ascii())),
            }
            if self.at.x.max(self.at.y) > 2 * MAX_COORDINATE {
                return Err(malformed!("the pattern is more than 2^61 cells across"));
            }
        }
        let rest = line.get(cells.len() + 1..);
        if rest.is_some() {
            self.note_stray(self.count);
        }
        Ok(rest)
    }

    /// Refuses cells that are plainly incomplete, and warns of any doubt. The header claims `height` rows.
    fn check_ending(&self, has_closing_mark: bool, height: u64, canvas: &mut Canvas) -> Parsed<()> {
        if let Some(count) = self.stray_count {
            let message = format!("The count {count} is not directly followed by its cells, and is ignored.");
            canvas.metadata.warn(WarningKind::StrayCount, message);
        }
        let rows = self.at.y as u64 + 1;
        if has_closing_mark {
            Ok(())
        } else if rows < height {
            canvas.note_cut_off(&format!("it has no closing ! and ends in row {rows} of {height}"))
        } else if self.count > 0 {
            canvas.note_cut_off("it has no closing ! and ends in a count")
        } else {
            canvas.metadata.warn(WarningKind::MissingEnd, "The pattern has no closing !, so it may be cut off.");
            Ok(())
        }
    }

    fn note_stray(&mut self, count: i64) {
        if count > 1 {
            self.stray_count.get_or_insert(count);
        }
    }
}

/// A line is words and not damaged cells if it has something foreign to RLE, and no sign of a run or a row.
fn is_prose(line: &[u8]) -> bool {
    let cells = up_to_end(line);
    let is_counted =
        |symbol: u8| matches!(symbol, b'b' | b'o' | b'$') || (symbol.is_ascii_uppercase() && !cells.contains(&b' '));
    let has_run = cells.windows(2).any(|pair| pair[0].is_ascii_digit() && is_counted(pair[1]));
    if has_run || cells.contains(&b'$') {
        return false;
    }
    let other_symbols = cells.iter().filter(|symbol| !b"bo".contains(symbol));
    let is_last_row = line.ends_with(b"!") && !cells.contains(&b' ') && other_symbols.count() < 2;
    // Golly would take a lone p to w for a live cell, but no one writes it so.
    let is_foreign = |(index, &symbol): (usize, &u8)| {
        !is_symbol(symbol) || ((b'p'..=b'w').contains(&symbol) && !precedes_capital(cells, index))
    };
    !is_last_row && cells.iter().enumerate().any(is_foreign)
}
