//! Life 1.05 (blocks of rows) and Life 1.06 (a cell to a line).

use std::io::Write;

use lifescope_core::files::WriteResult;
use lifescope_core::grid::{Point, Rect, Run};

use super::detect::end::{COMMENTS_AMONG_CELLS, advance_among_cells};
use super::{Body, Runs, comment_lines, placement, plaintext};
use crate::Header;
use crate::canvas::Canvas;
use crate::fault::{Parsed, malformed};
use crate::lines::{Lines, excerpt, starts_with_in_any_case};

/// Reads a line that holds two whole numbers and nothing else.
pub(super) fn coordinates(text: &[u8]) -> Option<Point> {
    let mut numbers = str::from_utf8(text).ok()?.split_whitespace().map(str::parse);
    let x = numbers.next()?.ok()?;
    let y = numbers.next()?.ok()?;
    if numbers.next().is_some() {
        return None;
    }
    let point = Point::new(x, y);
    Rect::EVERYTHING.contains(point).then_some(point)
}

pub(super) fn read_header(lines: &mut Lines, header: &mut Header) -> Parsed<Body> {
    header.position = Some(Point::default());
    while lines.advance_in_preamble()? {
        let text = lines.text();
        match text.split_at_checked(2) {
            Some(("#D" | "#C", comment)) => placement::read_comment(comment, header)?,
            Some(("#N", name)) => {
                header.rule = None;
                header.metadata.comments.extend((!name.is_empty()).then(|| name.trim().into()));
            }
            Some(("#R", rule)) => header.rule = Some(rule.trim().to_owned()),
            _ if text.is_empty() || starts_with_in_any_case(&text, "#Life") => {}
            _ if text.starts_with('#') && !text.starts_with("#P") => header.metadata.add(text[1..].trim_start()),
            _ => {
                lines.repeat();
                break;
            }
        }
    }
    Ok(Box::new(read_cells))
}

fn read_cells(lines: &mut Lines, canvas: &mut Canvas) -> Parsed<()> {
    let mut at = Point::default();
    while advance_among_cells(lines, canvas.has_cells, &mut canvas.metadata)? {
        match lines.trimmed() {
            b"#P" => at = Point::default(),
            [b'#', b'P', rest @ ..] => {
                at = coordinates(rest).ok_or_else(|| malformed!("'{}' is not a position", excerpt(rest)))?;
            }
            [b'#', b'R', ..] => return Err(malformed!("a rule must come before the cells")),
            [] => {}
            [b'#', ..] => canvas.metadata.leave_out(COMMENTS_AMONG_CELLS),
            line @ [b'0'..=b'9' | b'-' | b'+', ..] => {
                let Some(cell) = coordinates(line) else {
                    return Err(malformed!("expected 'x y' within 2^60 of the origin, found '{}'", excerpt(line)));
                };
                canvas.run(cell, 1)?;
            }
            row => {
                plaintext::read_row(row, at, canvas)?;
                at.y += 1;
            }
        }
        canvas.pass_on_if_full()?;
    }
    Ok(())
}

pub(super) fn write(out: &mut dyn Write, header: &Header, runs: Runs) -> WriteResult {
    writeln!(out, "#Life 1.06")?;
    for line in placement::among(comment_lines(&header.metadata), Point::default(), header.generation) {
        writeln!(out, "#D {line}")?;
    }
    if let Some(rule) = &header.rule
        && rule != "B3/S23"
    {
        writeln!(out, "#R {rule}")?;
    }
    runs(&mut |Run { start, length, .. }| {
        for x in start.x..start.x + length {
            writeln!(out, "{x} {}", start.y)?;
        }
        Ok(())
    })
}
