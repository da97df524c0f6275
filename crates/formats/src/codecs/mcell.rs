//! MCell (`.mcl`): run-length rows on `#L` lines.

use lifescope_core::grid::{Point, Rect, Topology};
use lifescope_core::memory::{MemoryBudget, Reservation};
use lifescope_core::warning::WarningKind;

use super::Body;
use crate::Header;
use crate::canvas::Canvas;
use crate::fault::{Parsed, malformed};
use crate::lines::{Lines, excerpt};

/// The capitals `A` to `X` name this many states, and a letter before one adds a multiple of it.
const CAPITALS: u32 = 24;
/// MCell spells the rules of these families as Golly does.
const FAMILIES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

/// Holds a run as the file gives it, in a state that the rule may not have.
struct WrittenRun {
    start: Point,
    length: i64,
    state: u32,
}

/// The cells are centred by their bounds, so they are all read with the header.
pub(super) fn read_header(lines: &mut Lines, header: &mut Header, memory: &MemoryBudget) -> Parsed<Body> {
    header.metadata.leave_out("the settings of an MCell file");
    let mut memory = memory.buffer();
    let mut board = None;
    let mut wraps = false;
    let mut at = Point::default();
    let mut runs = Vec::new();
    while lines.advance_in_preamble()? {
        let text = lines.text();
        let (keyword, value) = text.split_once(' ').unwrap_or((&text, ""));
        let value = value.trim();
        match keyword.to_uppercase().as_str() {
            "#MCELL" if !runs.is_empty() => {
                lines.repeat();
                break;
            }
            "#RULE" | "#GOLLY" if header.rule.is_none() => header.rule = Some(value.to_owned()),
            "#BOARD" => board = Some(value.to_lowercase().replace('x', ",")),
            "#WRAP" => wraps = value == "1",
            "#D" => header.metadata.add(value),
            "#GAME" if !FAMILIES.iter().any(|family| family.eq_ignore_ascii_case(value)) => {
                header.family = Some(value.into())
            }
            "#L" => {
                memory.resize_for(
                    ((runs.len() + value.len()) * size_of::<WrittenRun>()) as u64,
                    "reading the MCell file",
                )?;
                read_runs(value, &mut at, &mut runs)?;
            }
            _ if !lines.is_comment && text.contains('$') && !text.contains(' ') => {
                return Err(malformed!("'{}' looks like cells, but has no #L before it", excerpt(text.as_bytes())));
            }
            _ => {}
        }
    }
    let rule = header.rule.as_deref().unwrap_or("B3/S23");
    if let Some(board) = board
        && !rule.contains(':')
    {
        let edges = if wraps { 'T' } else { 'P' };
        header.rule = Some(format!("{rule}:{edges}{board}"));
    }
    header.position = centred_corner(header, &runs);
    Ok(Box::new(move |_: &mut Lines, canvas: &mut Canvas| paint(runs, memory, canvas)))
}

/// Returns the corner that puts the runs in the middle of the grid, if the header names one.
fn centred_corner(header: &Header, runs: &[WrittenRun]) -> Option<Point> {
    let grid = header.topology().ok()?.grid()?;
    let bounds = runs.iter().map(|run| Rect::new(run.start.x, run.start.y, run.length, 1)).reduce(Rect::union)?;
    let centred = |start: i64, room: i64, side: i64| start + (room + 1 - side) / 2;
    let x = centred(grid.left, grid.width(), bounds.width());
    let y = centred(grid.top, grid.height(), bounds.height());
    Some(Point::new(x, y))
}

fn paint(runs: Vec<WrittenRun>, _memory: Reservation, canvas: &mut Canvas) -> Parsed<()> {
    if let Some(WrittenRun { state, .. }) = runs.iter().find(|run| !canvas.has_state(run.state)) {
        let message = format!("The rule has no state {state}. As in Golly, such cells are read as state 1.");
        canvas.metadata.warn(WarningKind::StatesChanged, message);
    }
    for WrittenRun { start, length, state } in runs {
        let state = if canvas.has_state(state) { state } else { 1 };
        canvas.run_of_state(start, length, state)?;
        canvas.pass_on_if_full()?;
    }
    Ok(())
}

fn read_runs(text: &str, at: &mut Point, runs: &mut Vec<WrittenRun>) -> Parsed<()> {
    let mut count = 0;
    let mut high_state = 0;
    for symbol in text.bytes() {
        let length = count.max(1);
        match symbol {
            b'0'..=b'9' if count < Topology::MAX_SIDE as i64 => {
                count = 10 * count + i64::from(symbol - b'0');
                continue;
            }
            b'0'..=b'9' => return Err(malformed!("a count is too large")),
            b'a'..=b'j' => {
                high_state = CAPITALS * u32::from(symbol - b'a' + 1);
                continue;
            }
            b'A'..=b'X' => {
                let state = high_state + u32::from(symbol - b'A' + 1);
                runs.push(WrittenRun { start: *at, length, state });
                at.x += length;
            }
            b'.' => at.x += length,
            b'$' => *at = Point::new(0, at.y + length),
            b' ' | b'!' => {}
            _ => return Err(malformed!("'{}' has no meaning in MCell", symbol.escape_ascii())),
        }
        count = 0;
        high_state = 0;
    }
    Ok(())
}
