//! Plaintext (`.cells`): `!` comments, and rows of `.` and `O`. In David Bell's form, those may have counts.

use std::io::{self, Write};

use lifescope_core::error::Error;
use lifescope_core::files::WriteResult;
use lifescope_core::grid::{Point, Run};
use lifescope_core::rule::Rule;
use lifescope_core::warning::WarningKind;

use super::detect::end::{COMMENTS_AMONG_CELLS, advance_among_cells};
use super::{Body, Runs, comment_lines, placement};
use crate::Header;
use crate::canvas::Canvas;
use crate::fault::{Parsed, malformed};
use crate::lines::{Lines, excerpt, unquoted};

/// The file has a byte for every cell, dead or alive, so its area is limited.
const MAX_WRITTEN_CELLS: u128 = 1 << 32;
/// A pattern this close to the origin is padded, which keeps its place.
const MAX_PADDING: i64 = 4096;

const LIVE: [char; 5] = ['O', 'o', '*', 'X', 'x'];

pub(super) fn is_row(text: &str) -> bool {
    let has_counts = text.ends_with(['.', 'O']) && text.chars().all(|symbol| matches!(symbol, '.' | 'O' | '0'..='9'));
    has_counts
        || is_cursor_move(text.as_bytes())
        || text.chars().all(|symbol| matches!(symbol, '.' | ' ') || LIVE.contains(&symbol))
}

/// Bell's files begin with a command for his editor, such as `3k5h@!`. Golly takes it for an empty row.
fn is_cursor_move(row: &[u8]) -> bool {
    let moves = row.strip_suffix(b"@!").or(row.strip_suffix(b"@"));
    moves.is_some_and(|moves| !moves.is_empty() && moves.iter().all(|symbol| b"0123456789hjkl".contains(symbol)))
}

pub(super) fn has_live_cells(row: &str) -> bool {
    row.contains(LIVE)
}

/// In rows that have no dots, spaces are the dead cells, apart from the indentation that all rows share.
/// Gives such rows with dots for those spaces, or `None` if there are none.
pub(super) fn with_dots_for_spaces(rows: &str) -> Option<String> {
    let is_cells = |line: &&str| has_live_cells(line) && is_row(unquoted(line));
    let live_rows = || rows.lines().filter(is_cells);
    let first_live_column = |row: &str| row.chars().position(|symbol| LIVE.contains(&symbol));
    let indentation = live_rows().filter_map(first_live_column).min()?;
    let cells_of = |row: &str| String::from_iter(row.trim_end().chars().skip(indentation));

    let has_dots = rows.lines().any(|line| line.contains('.') && is_row(unquoted(line)));
    let has_spaces = live_rows().any(|row| cells_of(row).contains(' '));
    if has_dots || !has_spaces {
        return None;
    }
    let dotted = |line: &str| if is_cells(&line) { cells_of(line).replace([' ', '>'], ".") } else { line.into() };
    let dotted_lines = Vec::from_iter(rows.split('\n').map(dotted));
    Some(dotted_lines.join("\n"))
}

/// Paints a row of a picture from `start`, and returns where it ends.
pub(super) fn read_row(row: &[u8], mut start: Point, canvas: &mut Canvas) -> Parsed<Point> {
    let no_row = || malformed!("expected a row of . and O or *, found '{}'", excerpt(row));
    if is_cursor_move(row) {
        return Ok(start);
    }
    let mut count: Option<i64> = None;
    for run in row.chunk_by(|a, b| a == b || (a.is_ascii_digit() && b.is_ascii_digit())) {
        if run[0].is_ascii_digit() {
            count = Some(excerpt(run).parse::<i32>().map_err(|_| no_row())?.into());
            continue;
        }
        let length = count.take().unwrap_or(1).max(1) + run.len() as i64 - 1;
        match run[0] {
            b'O' | b'o' | b'*' | b'X' | b'x' => canvas.run(start, length)?,
            b'.' => {}
            _ => return Err(no_row()),
        }
        start.x += length;
    }
    if count.is_some() { Err(no_row()) } else { Ok(start) }
}

pub(super) fn read_header(lines: &mut Lines, header: &mut Header) -> Parsed<Body> {
    while lines.advance_in_preamble()? {
        let text = lines.text();
        let Some(comment) = text.strip_prefix('!') else {
            lines.repeat();
            break;
        };
        placement::read_comment(comment, header)?;
    }
    if let Some(rule) = header.metadata.comments.iter().find_map(|comment| other_rule_named_in(comment)) {
        let message = format!("A comment names the rule {rule}. As in Golly, that does not set the rule.");
        header.metadata.warn(WarningKind::LineIgnored, message);
    }
    Ok(Box::new(read_rows))
}

/// Finds a rule other than Life in a comment such as `Rule: B36/S23`.
fn other_rule_named_in(comment: &str) -> Option<Rule> {
    let (label, name) = comment.split_once([':', '='])?;
    let rule = label.trim().eq_ignore_ascii_case("rule").then(|| name.trim().parse().ok())??;
    (rule != Rule::LIFE).then_some(rule)
}

fn read_rows(lines: &mut Lines, canvas: &mut Canvas) -> Parsed<()> {
    let mut at = Point::new(0, -1);
    let mut has_comment_below_cells = false;
    let mut is_interrupted = false;
    while advance_among_cells(lines, canvas.has_cells, &mut canvas.metadata)? {
        if lines.is_comment {
            canvas.metadata.leave_out(COMMENTS_AMONG_CELLS);
            has_comment_below_cells = canvas.has_cells;
            continue;
        }
        is_interrupted |= has_comment_below_cells && !lines.trimmed().is_empty();
        if !lines.continued {
            canvas.move_down(at.y, at.y + 1)?;
            at = Point::new(0, at.y + 1);
        }
        at = read_row(lines.trimmed(), at, canvas)?;
    }
    if is_interrupted {
        let message = "A comment stands among the rows. As in Golly, those above and below it are one pattern.";
        canvas.metadata.warn(WarningKind::LineIgnored, message);
    }
    Ok(())
}

/// Returns where the file's first cell is: the origin if that is near, else the pattern's own corner.
fn corner(header: &Header) -> Point {
    let can_pad = |coordinate: i64| (0..=MAX_PADDING).contains(&coordinate);
    let position = header.position.unwrap_or_default();
    if can_pad(position.x) && can_pad(position.y) { Point::default() } else { position }
}

pub(super) fn write(out: &mut dyn Write, header: &Header, runs: Runs) -> WriteResult {
    let [width, height] = header.size;
    if u128::from(width) * u128::from(height) > MAX_WRITTEN_CELLS {
        return Err(
            Error::TooLarge(format!("{width}x{height} cells are too many for a .cells file: use .rle or .mc")).into()
        );
    }
    let corner = corner(header);
    let mut comments = placement::among(comment_lines(&header.metadata), corner, header.generation);
    if comments.is_empty() {
        // Golly takes a file without a comment for another format, in which an empty first row is lost.
        comments.push(String::new());
    }
    for line in comments {
        // Reading drops one space after the mark, so a comment that begins with a space gets another.
        let padding = if line.starts_with(' ') { " " } else { "" };
        writeln!(out, "!{padding}{line}")?;
    }

    let mut at = corner;
    let mut repeat = |text: &[u8], count: i64| (0..count).try_for_each(|_| out.write_all(text));
    runs(&mut |Run { start, length, .. }| -> io::Result<()> {
        if start.y > at.y {
            let mut empty_rows = start.y - at.y;
            if at.x > corner.x {
                repeat(b"\n", 1)?;
                empty_rows -= 1;
            }
            // Golly passes over empty lines at the top, so an empty row is one dead cell.
            repeat(b".\n", empty_rows)?;
            at.x = corner.x;
        }
        repeat(b".", start.x - at.x)?;
        at = Point::new(start.x + length, start.y);
        repeat(b"O", length)
    })?;
    Ok(writeln!(out)?)
}
