//! apgcodes, such as `xq4_153`: bands five rows high, a character to a column.

use super::Body;
use crate::grid::{Point, set_bits};
use crate::pattern::Header;
use crate::pattern::canvas::Canvas;
use crate::pattern::fault::{Parsed, malformed};
use crate::pattern::lines::Lines;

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

pub(super) fn read_header(lines: &mut Lines) -> Parsed<(Header, Body)> {
    lines.advance()?;
    let text = lines.text();
    let code = Code::parse(&text).ok_or_else(|| malformed!("this is not an apgcode"))?;
    let mut header = Header { rule: code.rule.map(str::to_owned), ..Header::default() };
    header.about.name = Some(code.name.into());
    let columns = code.columns.to_owned();
    let promised = code.population;
    let body = move |_: &mut Lines, canvas: &mut Canvas| {
        let population = paint(&columns, canvas)?;
        if let Some(promised) = promised
            && promised != population
        {
            canvas.notices.push(format!("The code may be cut off: it promises {promised} cells and has {population}."));
        }
        Ok(())
    };
    Ok((header, Box::new(body)))
}

/// Paints the columns of a code, and returns the number of live cells.
fn paint(columns: &str, canvas: &mut Canvas) -> Parsed<u64> {
    let mut population = 0;
    let mut at = Point::default();
    let mut values = columns
        .chars()
        .map(|symbol| symbol.to_digit(36).ok_or_else(|| malformed!("'{symbol}' has no meaning in an apgcode")));
    while let Some(value) = values.next().transpose()? {
        match value {
            0..TWO_EMPTY_COLUMNS => {
                for row in set_bits(value.into()) {
                    canvas.run(Point::new(at.x, at.y + row), 1)?;
                }
                population += u64::from(value.count_ones());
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
    Ok(population)
}
