//! The soup of a search, and the address that gives it on Catagolue: `.../hashsoup/SYMMETRY/SEED/RULE`.

use lifescope_core::grid::{Cells, Point, Seed};

use super::Body;
use crate::canvas::Canvas;
use crate::fault::{Parsed, malformed};
use crate::lines::Lines;
use crate::{Header, Metadata};

const MARK: &str = "/hashsoup/";

/// Returns where the part of an address begins that names a soup.
pub(super) fn start_in(text: &str) -> Option<usize> {
    text.find(MARK).filter(|_| !text.contains(' '))
}

pub(super) fn read_header(lines: &mut Lines, header: &mut Header) -> Parsed<Body> {
    lines.advance()?;
    let text = lines.text().replace("%2B", "+");
    let mut parts = text.trim_start_matches(MARK).split('/').filter(|part| !part.is_empty());
    let Some((symmetry, seed)) = parts.next().zip(parts.next()) else {
        return Err(malformed!("the address of a soup needs a symmetry and a seed"));
    };
    let symmetry = symmetry.parse().map_err(|cause| malformed!("{cause}"))?;
    let (soup, body) = soup_of(&Seed { text: seed.into(), symmetry });
    header.rule = parts.next().map(String::from);
    header.metadata.name = soup.metadata.name;
    header.position = soup.position;
    header.size = soup.size;
    Ok(body)
}

pub fn soup_of(seed: &Seed) -> (Header, Body) {
    let area = seed.symmetry.area();
    let name = format!("Soup {} in {}", seed.text.escape_debug(), seed.symmetry);
    let header = Header {
        metadata: Metadata { name: Some(name), ..Metadata::default() },
        position: Some(Point::default()),
        size: [area.width() as u64, area.height() as u64],
        ..Header::default()
    };
    let cells = Cells::from(seed.soup().to_bits());
    (header, Box::new(move |_: &mut Lines, canvas: &mut Canvas| canvas.add(cells)))
}
