//! MCell (`.mcl`): run-length rows on `#L` lines.

use super::Body;
use crate::grid::{Point, Rect, Topology};
use crate::pattern::Header;
use crate::pattern::canvas::Canvas;
use crate::pattern::fault::{Parsed, malformed};
use crate::pattern::lines::Lines;

/// The cells are centred by their bounds, so they are all read with the header.
pub(super) fn read_header(lines: &mut Lines) -> Parsed<(Header, Body)> {
    let (mut header, mut board, mut wraps) = (Header::default(), None, false);
    let (mut at, mut runs) = (Point::default(), Vec::new());
    while lines.advance_in_preamble()? {
        let text = lines.text();
        let (keyword, value) =
            text.split_once(' ').map_or((text.as_str(), ""), |(keyword, value)| (keyword, value.trim()));
        match keyword.to_uppercase().as_str() {
            "#RULE" | "#GOLLY" if header.rule.is_none() => header.rule = Some(value.to_owned()),
            "#BOARD" => board = Some(value.to_lowercase().replace('x', ",")),
            "#WRAP" => wraps = value == "1",
            "#D" => header.about.add(value),
            "#L" => read_runs(value, &mut at, &mut runs)?,
            _ => {}
        }
    }
    if let Some(board) = board.filter(|_| header.rule.as_ref().is_none_or(|rule| !rule.contains(':'))) {
        header.rule =
            Some(format!("{}:{}{board}", header.rule.as_deref().unwrap_or("B3/S23"), if wraps { 'T' } else { 'P' }));
    }
    let bounds = runs.iter().map(|&(start, length, _)| Rect::new(start.x, start.y, length, 1)).reduce(Rect::union);
    if let (Some(grid), Some(bounds)) = (header.topology().ok().and_then(|topology| topology.grid()), bounds) {
        let centred = |start: i64, room: i64, side: i64| start + (room + 1 - side) / 2;
        header.position = Some(Point::new(
            centred(grid.left, grid.width(), bounds.width()),
            centred(grid.top, grid.height(), bounds.height()),
        ));
    }
    let paint = move |_: &mut Lines, canvas: &mut Canvas| {
        runs.into_iter().try_for_each(|(start, length, state)| {
            // A state too high for the rule counts as 1.
            canvas.run_of_state(start, length, if canvas.has_state(state) { state } else { 1 })?;
            canvas.pass_on_if_full()
        })
    };
    Ok((header, Box::new(paint)))
}

fn read_runs(text: &str, at: &mut Point, runs: &mut Vec<(Point, i64, u32)>) -> Parsed<()> {
    let (mut count, mut high) = (0, 0);
    for symbol in text.bytes() {
        let length = count.max(1);
        match symbol {
            b'0'..=b'9' if count < Topology::MAX_SIDE as i64 => {
                count = 10 * count + i64::from(symbol - b'0');
                continue;
            }
            b'0'..=b'9' => return Err(malformed!("a count is too large")),
            b'a'..=b'j' => {
                high = 24 * u32::from(symbol - b'a' + 1);
                continue;
            }
            b'A'..=b'X' => {
                runs.push((*at, length, high + u32::from(symbol - b'A' + 1)));
                at.x += length;
            }
            b'.' => at.x += length,
            b'$' => *at = Point::new(0, at.y + length),
            b' ' | b'!' => {}
            _ => return Err(malformed!("'{}' has no meaning in MCell", symbol.escape_ascii())),
        }
        (count, high) = (0, 0);
    }
    Ok(())
}
