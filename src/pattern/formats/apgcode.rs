//! apgcodes, such as `xq4_153`: bands five rows high, a character to a column.

use super::Body;
use crate::grid::{Point, set_bits};
use crate::pattern::Header;
use crate::pattern::canvas::Canvas;
use crate::pattern::fault::{Parsed, malformed};
use crate::pattern::lines::Lines;

/// What follows the prefix, if `line` is a code that holds cells.
pub(super) fn columns(line: &str) -> Option<&str> {
    let (prefix, columns) = line.split_once('_')?;
    let number = ["xs", "xp", "xq"].iter().find_map(|kind| prefix.strip_prefix(kind))?;
    number.parse::<u64>().ok().map(|_| columns)
}

pub(super) fn read_header(lines: &mut Lines) -> Parsed<(Header, Body)> {
    lines.advance()?;
    let code = lines.text();
    let mut header = Header::default();
    header.about.name = Some(code.clone());
    Ok((header, Box::new(move |_, canvas| paint(columns(&code).unwrap_or_default(), canvas))))
}

fn paint(columns: &str, canvas: &mut Canvas) -> Parsed<()> {
    let mut at = Point::default();
    let mut values = columns
        .chars()
        .map(|symbol| symbol.to_digit(36).ok_or_else(|| malformed!("'{symbol}' has no meaning in an apgcode")));
    while let Some(value) = values.next().transpose()? {
        match value {
            0..32 => {
                set_bits(value.into()).try_for_each(|row| canvas.run(Point::new(at.x, at.y + row), 1))?;
                at.x += 1;
            }
            // w and x are two and three empty columns, y is four and more, and z ends a band.
            32 | 33 => at.x += i64::from(value) - 30,
            34 => at.x += 4 + i64::from(values.next().ok_or_else(|| malformed!("the code ends after 'y'"))??),
            _ => at = Point::new(0, at.y + 5),
        }
    }
    Ok(())
}
