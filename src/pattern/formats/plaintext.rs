//! Plaintext (`.cells`): `!` comments, and rows of `.` and `O`.

use std::io::{self, Write};

use super::ending::advance_among_cells;
use super::{Body, Runs, comment_lines};
use crate::atomic_file::WriteResult;
use crate::error::invalid;
use crate::grid::{Point, Run};
use crate::pattern::Header;
use crate::pattern::canvas::Canvas;
use crate::pattern::fault::{Parsed, malformed};
use crate::pattern::lines::{Lines, excerpt, unquoted};

/// The file has a byte for every cell, dead or alive, so its area is limited.
const MAX_WRITTEN_CELLS: u128 = 1 << 32;
/// A pattern this close to the origin is padded, which keeps its place.
const MAX_PADDING: i64 = 4096;

const LIVE: [char; 5] = ['O', 'o', '*', 'X', 'x'];

pub(super) fn is_row(text: &str) -> bool {
    text.chars().all(|symbol| matches!(symbol, '.' | ' ') || LIVE.contains(&symbol))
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
    for run in row.chunk_by(|a, b| a == b) {
        match run[0] {
            b'O' | b'o' | b'*' | b'X' | b'x' => canvas.run(start, run.len() as i64)?,
            b'.' => {}
            _ => return Err(malformed!("expected a row of . and O or *, found '{}'", excerpt(row))),
        }
        start.x += run.len() as i64;
    }
    Ok(start)
}

pub(super) fn read_header(lines: &mut Lines) -> Parsed<(Header, Body)> {
    let mut header = Header::default();
    while lines.advance_in_preamble()? {
        let text = lines.text();
        let Some(comment) = text.strip_prefix('!') else {
            lines.repeat();
            break;
        };
        header.about.add(comment.strip_prefix(' ').unwrap_or(comment));
    }
    Ok((header, Box::new(read_rows)))
}

fn read_rows(lines: &mut Lines, canvas: &mut Canvas) -> Parsed<()> {
    let mut at = Point::new(0, -1);
    while advance_among_cells(lines, canvas.has_cells)? {
        if !lines.is_comment {
            if !lines.continued {
                canvas.move_down(at.y, at.y + 1)?;
                at = Point::new(0, at.y + 1);
            }
            at = read_row(lines.trimmed(), at, canvas)?;
        }
    }
    Ok(())
}

/// Returns where the file's first cell is: the origin if that is near, else the pattern's own corner.
pub(super) fn corner(header: &Header) -> Point {
    let can_pad = |coordinate: i64| (0..=MAX_PADDING).contains(&coordinate);
    let position = header.position.unwrap_or_default();
    if can_pad(position.x) && can_pad(position.y) { Point::default() } else { position }
}

pub(super) fn write(out: &mut dyn Write, header: &Header, runs: Runs) -> WriteResult {
    let [width, height] = header.size;
    if u128::from(width) * u128::from(height) > MAX_WRITTEN_CELLS {
        return Err(invalid!("{width}x{height} cells are too many for a .cells file: use .rle or .mc").into());
    }
    let mut comments = comment_lines(&header.about);
    if header.about.is_empty() {
        // Golly takes a file without a comment for another format, in which an empty first row is lost.
        comments.push(String::new());
    }
    for line in comments {
        // Reading drops one space after the mark, so a comment that begins with a space gets another.
        let padding = if line.starts_with(' ') { " " } else { "" };
        writeln!(out, "!{padding}{line}")?;
    }
    let corner = corner(header);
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
