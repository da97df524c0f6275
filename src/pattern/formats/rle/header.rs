//! The comments and the `x = 3, y = 3, rule = B3/S23` line before the cells.

use super::body::{body_from, is_plainly_cells};
use crate::grid::{MAX_COORDINATE, Point};
use crate::pattern::Header;
use crate::pattern::fault::{Parsed, malformed};
use crate::pattern::formats::Body;
use crate::pattern::lines::{Lines, excerpt};

/// Reads up to the first cells, passing over any prose that comes before them.
pub(in crate::pattern) fn read_header(lines: &mut Lines) -> Parsed<(Header, Body)> {
    let mut header = Header::default();
    let (mut at_top, mut first_prose) = (true, None);
    while lines.advance_in_preamble()? {
        lines.drop_code_tag();
        let text = lines.text();
        let line = text.as_str();
        if line.is_empty() || lines.continued {
            continue;
        }
        if ["<!doctype", "<html"].iter().any(|tag| strip_prefix_in_any_case(line, tag).is_some()) {
            return Err(malformed!("this is a web page, not a pattern; save the link's target instead"));
        } else if line.ends_with("= golly()") || line.starts_with("import golly") {
            return Err(malformed!("this is a script for Golly, not a pattern"));
        } else if let Some(fields) = line.strip_prefix("#CXRLE") {
            // Golly heeds it only ahead of all other comments.
            if at_top {
                read_extension(fields, &mut header)?;
            }
        } else if let Some(comment) = line.strip_prefix('#') {
            read_comment(comment, &mut header);
            at_top = false;
        } else if field(line, "x").is_some() {
            let cells = read_sizes_and_rule(line, &mut header)?;
            return Ok((header, body_from(cells)));
        } else if is_plainly_cells(line.as_bytes(), first_prose.is_some()) {
            return Ok((header, body_from(line)));
        } else {
            first_prose.get_or_insert((lines.number, excerpt(line.as_bytes())));
        }
    }
    let Some((number, prose)) = first_prose else { return Err(malformed!("there is no pattern in it")) };
    lines.number = number;
    Err(malformed!("expected a pattern, found '{prose}'"))
}

fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// What follows `name =` at the start of `text`.
fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let text = text.trim_start_matches([' ', ',', ';']);
    Some(strip_prefix_in_any_case(text, name)?.trim_start().strip_prefix('=')?.trim_start())
}

fn read_comment(comment: &str, header: &mut Header) {
    let about = &mut header.about;
    let (tag, text) = match comment.split_at_checked(1) {
        Some((tag, text)) if text.is_empty() || text.starts_with(' ') => (tag, text.strip_prefix(' ').unwrap_or(text)),
        Some(("C", text)) => ("C", text),
        _ => ("C", comment.trim_start()),
    };
    match tag {
        "N" if about.name.is_none() && !text.is_empty() => about.name = Some(text.trim().to_owned()),
        "O" if about.author.is_none() && !text.is_empty() => about.author = Some(text.trim().to_owned()),
        "r" => header.rule = Some(text.trim().to_owned()),
        // Positions for other programs, which Golly ignores.
        "R" | "P" => {}
        _ => about.comments.push(text.to_owned()),
    }
}

fn read_extension(fields: &str, header: &mut Header) -> Parsed<()> {
    let fields = fields.replace(" =", "=").replace("= ", "=").replace(", ", ",");
    for entry in fields.split_whitespace() {
        if let Some(position) = field(entry, "Pos") {
            let coordinate =
                |text: &str| text.parse().ok().filter(|value: &i64| (-MAX_COORDINATE..MAX_COORDINATE).contains(value));
            let point = position.split_once(',').and_then(|(x, y)| Some(Point::new(coordinate(x)?, coordinate(y)?)));
            header.position =
                Some(point.ok_or_else(|| malformed!("'{entry}' is not a position within 2^60 of the origin"))?);
        } else if let Some(generation) = field(entry, "Gen") {
            let generation = generation.replace(',', "").parse();
            header.generation =
                generation.map_err(|_| malformed!("'{entry}' is not a generation from 0 to 2^64 - 1"))?;
        }
    }
    Ok(())
}

/// Returns any cells on the same line, as a paste that lost its line breaks has them.
fn read_sizes_and_rule<'a>(mut line: &'a str, header: &mut Header) -> Parsed<&'a str> {
    for (name, size) in ["x", "y"].into_iter().zip(&mut header.size) {
        if let Some(value) = field(line, name) {
            let digits = value.find(|letter: char| !letter.is_ascii_digit() && letter != '-').unwrap_or(value.len());
            // The sizes only help to centre the pattern, so nonsense there does no harm.
            (*size, line) = (value[..digits].parse().unwrap_or(0), &value[digits..]);
        }
    }
    let Some(rest) = field(line, "rule") else {
        let cells = line.trim_start_matches([' ', ',', ';']);
        if cells.is_empty() || is_plainly_cells(cells.as_bytes(), false) {
            return Ok(cells);
        }
        return Err(malformed!("expected 'rule = ...' in the header, found '{}'", excerpt(cells.as_bytes())));
    };
    let cells_at = rest.match_indices(' ').map(|(at, _)| at).find(|&at| {
        let word = rest[at..].split_whitespace().next().unwrap_or_default();
        word.contains(['$', '!'])
    });
    let (rule, cells) = rest.split_at(cells_at.unwrap_or(rest.len()));
    let rule = rule.trim_end_matches([' ', ',', ';']);
    if rule.is_empty() {
        return Err(malformed!("the header's rule is empty"));
    }
    header.rule = Some(rule.to_owned());
    Ok(cells)
}
