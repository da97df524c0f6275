//! Looks at the rows of one tile: reads them out, counts them and hashes them.

use std::ops::Range;

use lifescope_core::grid::{Bitmap, Point, digest_term};

use super::row::{PAYLOAD, Row};
use super::side::Rows;
use crate::Layer;
use crate::tiled::{Bands, Reading, TileCensus};

/// Reads one bit of each cell in row `y`. `other` is the same tile on the other side.
#[inline]
pub(super) fn read_row(tile: &[Rows], other: &[Rows], y: usize, reading: Reading) -> Row {
    match reading {
        Reading::Plane(plane) => tile[plane][y],
        Reading::Layer(Layer::Cells) => occupied(tile, y),
        Reading::Layer(Layer::Activity) => {
            tile.iter().zip(other).fold(Row::EMPTY, |changed, (rows, other)| changed | (rows[y] ^ other[y]))
        }
    }
}

/// Counts the tile's cells and finds their bounds. All of them must lie within `bands`.
pub(super) fn census(tile: &[Rows], bands: Bands) -> TileCensus {
    let has_cells = |&y: &usize| !occupied(tile, y).is_empty();
    let Some(top) = rows_of(bands).find(has_cells) else { return TileCensus::default() };
    let last = rows_of(bands).rfind(has_cells).unwrap_or(top);
    let mut columns = Row::EMPTY;
    let mut population = 0;
    for y in top..=last {
        let row = occupied(tile, y);
        columns = columns | row;
        population += row.population();
    }
    let columns = columns.extent();
    TileCensus { population, bounds: [columns.start as u16, top as u16, columns.end as u16, last as u16 + 1] }
}

/// Returns the tile's share of the digest, as [`DigestPart`](crate::tiled::DigestPart) describes it.
pub(super) fn digest(tile: &[Rows], east: &[Rows], bands: Bands, corner: Point, offset: i64) -> u64 {
    // With two states, all masks but the first are empty.
    let masks = if tile.len() == 1 { 1 } else { tile.len() + 1 };
    let mut digest: u64 = 0;
    for mask in 0..masks {
        for y in rows_of(bands) {
            let rows = [tile, east].map(|tile| mask_row(tile, y, mask));
            if rows.iter().all(Row::is_empty) {
                continue;
            }
            let [own_words, east_words] = rows.map(Row::to_plain);
            let own = Bitmap { corner: Point::new(0, 0), words_per_row: 8, words: &own_words };
            let beside = Bitmap { corner: Point::new(PAYLOAD, 0), words_per_row: 8, words: &east_words };
            for x in (offset..PAYLOAD).step_by(64) {
                let start = Point::new(corner.x + x, corner.y + y as i64);
                let word = own.word_at(x, 0) | beside.word_at(x, 0);
                digest = digest.wrapping_add(digest_term(mask, start, word));
            }
        }
    }
    digest
}

fn mask_row(tile: &[Rows], y: usize, mask: usize) -> Row {
    match mask {
        0 => occupied(tile, y),
        1 => occupied(tile, y) & !tile[0][y],
        _ => tile[mask - 1][y],
    }
}

/// Returns the cells of a row that are in any state but 0.
#[inline]
fn occupied(tile: &[Rows], y: usize) -> Row {
    tile[1..].iter().fold(tile[0][y], |all, rows| all | rows[y])
}

fn rows_of(bands: Bands) -> Range<usize> {
    let rows = bands.span();
    rows.start as usize..rows.end as usize
}
