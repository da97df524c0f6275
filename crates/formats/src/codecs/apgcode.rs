//! apgcodes, such as `xq4_153`: bands five rows high, a character to a column.

use lifescope_core::grid::{Bits, Cells, Point, set_bits};

use super::Body;
use crate::Header;
use crate::canvas::Canvas;
use crate::fault::{Parsed, malformed};
use crate::lines::Lines;

const BAND_HEIGHT: i64 = 5;

// A character is a digit in base 36. Those up to `v` are the cells of a column, and these are the rest.
const TWO_EMPTY_COLUMNS: u32 = 32;
const THREE_EMPTY_COLUMNS: u32 = 33;
/// The digit after `y` says how many more than four columns are empty.
const MORE_EMPTY_COLUMNS: u32 = 34;

/// Holds the parts of a code, as in `xq4_153`, or of the address of its page on Catagolue.
struct Code<'a> {
    name: &'a str,
    /// The prefix of a still life gives its number of cells.
    population: Option<u64>,
    columns: &'a str,
    rule: Option<&'a str>,
}

impl<'a> Code<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let mut parts = text.split('/');
        let name = parts.next()?;
        let (prefix, columns) = name.split_once('_')?;
        let (kind, number) = prefix.split_at_checked(2)?;
        if !["xs", "xp", "xq"].contains(&kind) {
            return None;
        }
        let number = number.parse().ok()?;
        Some(Self {
            name,
            population: (kind == "xs").then_some(number),
            columns,
            rule: parts.next().filter(|rule| !rule.is_empty()),
        })
    }
}

/// Returns where a code begins in `text`, which is that code or an address that ends in it.
pub(super) fn start_in(text: &str, after_prose: bool) -> Option<usize> {
    let start = match text.rfind("/x") {
        Some(slash) if !text.contains(' ') => slash + 1,
        _ => 0,
    };
    let code = Code::parse(&text[start..])?;
    // After prose, a code with more on its line is the start of a sentence.
    (!after_prose || !code.columns.contains([' ', '.'])).then_some(start)
}

pub(super) fn read_header(lines: &mut Lines, header: &mut Header) -> Parsed<Body> {
    lines.advance()?;
    let text = lines.text();
    let code = Code::parse(&text).ok_or_else(|| malformed!("this is not an apgcode"))?;
    header.rule = code.rule.map(str::to_owned);
    header.metadata.name = Some(code.name.into());
    // Each layer has one bit of every cell's number.
    let layers: Vec<Bits> = code.columns.split('_').map(cells_of).collect::<Parsed<_>>()?;
    let promised = code.population.filter(|_| layers.len() == 1);
    Ok(Box::new(move |_: &mut Lines, canvas: &mut Canvas| {
        let population = layers[0].count();
        if let Some(promised) = promised.filter(|&promised| promised != population) {
            canvas.note_cut_off(&format!("the code promises {promised} cells and has {population}"))?;
        }
        paint(&layers, canvas)
    }))
}

fn paint(layers: &[Bits], canvas: &mut Canvas) -> Parsed<()> {
    if layers.len() > 1 && canvas.states == 2 {
        return Err(malformed!("the code has several layers, so it needs its rule, which has more states"));
    }
    let mut occupied = Bits::default();
    for layer in layers {
        occupied.add(layer);
    }
    for cell in Cells::from(occupied).iter() {
        let number =
            layers.iter().rfold(0, |number: u32, layer| number.saturating_mul(2) | u32::from(layer.contains(cell)));
        let state = if canvas.has_ageing { generations_state(number, canvas.states.into()) } else { Some(number) };
        canvas.run_of_state(
            cell,
            1,
            state.ok_or_else(|| malformed!("its layers give a state that the rule does not have"))?,
        )?;
    }
    Ok(())
}

/// Catagolue numbers a live cell 1, and a dying cell in state s of n as 4(n - s) - 2.
fn generations_state(number: u32, states: u32) -> Option<u32> {
    match number {
        1 => Some(1),
        _ if number % 4 == 2 => states.checked_sub(number / 4 + 1).filter(|&state| state > 1),
        _ => None,
    }
}

fn cells_of(columns: &str) -> Parsed<Bits> {
    let mut cells = Bits::default();
    let mut at = Point::default();
    let mut values = columns
        .chars()
        .map(|symbol| symbol.to_digit(36).ok_or_else(|| malformed!("'{symbol}' has no meaning in an apgcode")));
    while let Some(value) = values.next().transpose()? {
        match value {
            0..TWO_EMPTY_COLUMNS => {
                for row in set_bits(value.into()) {
                    cells.insert_run(Point::new(at.x, at.y + row), 1);
                }
                at.x += 1;
            }
            TWO_EMPTY_COLUMNS => at.x += 2,
            THREE_EMPTY_COLUMNS => at.x += 3,
            MORE_EMPTY_COLUMNS => {
                let Some(more) = values.next() else { return Err(malformed!("the code ends after 'y'")) };
                at.x += 4 + i64::from(more?);
            }
            // The last digit, `z`, ends a band.
            _ => at = Point::new(0, at.y + BAND_HEIGHT),
        }
    }
    Ok(cells)
}
