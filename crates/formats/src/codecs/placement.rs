//! A pattern's position and generation, as Golly's `#CXRLE` line gives them: `Pos=-1,2 Gen=30`.
//!
//! The formats that have no place for them get the same fields in a comment.

use lifescope_core::grid::{MAX_COORDINATE, Point};

use crate::Header;
use crate::fault::{Parsed, malformed};

const COMMENT_MARK: &str = "Lifescope: ";

pub(super) fn read_fields(fields: &str, header: &mut Header) -> Parsed<()> {
    let fields = fields.replace(" =", "=").replace("= ", "=").replace(", ", ",");
    for entry in fields.split_whitespace() {
        let Some((name, value)) = entry.trim_start_matches([',', ';']).split_once('=') else { continue };
        if name.eq_ignore_ascii_case("Pos") {
            let position = parse_position(value);
            header.position =
                Some(position.ok_or_else(|| malformed!("'{entry}' is not a position within 2^60 of the origin"))?);
        } else if name.eq_ignore_ascii_case("Gen") {
            let generation = value.replace(',', "").parse();
            header.generation =
                generation.map_err(|_| malformed!("'{entry}' is not a generation from 0 to 2^64 - 1"))?;
        }
    }
    Ok(())
}

fn parse_position(text: &str) -> Option<Point> {
    let coordinate =
        |text: &str| text.parse().ok().filter(|value: &i64| (-MAX_COORDINATE..MAX_COORDINATE).contains(value));
    let (x, y) = text.split_once(',')?;
    Some(Point::new(coordinate(x)?, coordinate(y)?))
}

pub(super) fn fields(corner: Point, generation: u64) -> String {
    let generation = if generation > 0 { format!(" Gen={generation}") } else { String::new() };
    format!("Pos={},{}{generation}", corner.x, corner.y)
}

/// Makes `comments` give this placement and no other. The origin in generation 0 needs no comment.
pub(super) fn among(mut comments: Vec<String>, corner: Point, generation: u64) -> Vec<String> {
    // Another program may have carried an outdated one along.
    comments.retain(|comment| fields_in(comment).is_none());
    if corner != Point::default() || generation > 0 {
        comments.push(format!("{COMMENT_MARK}{}", fields(corner, generation)));
    }
    comments
}

fn fields_in(comment: &str) -> Option<&str> {
    comment.strip_prefix(COMMENT_MARK).filter(|fields| fields.starts_with("Pos="))
}

/// Takes any comment of such a format, after its mark.
pub(super) fn read_comment(comment: &str, header: &mut Header) -> Parsed<()> {
    let comment = comment.strip_prefix(' ').unwrap_or(comment);
    match fields_in(comment) {
        Some(fields) => read_fields(fields, header)?,
        None => header.metadata.add(comment),
    }
    Ok(())
}
