//! Copies an area out of the tiles, however many it lies in, into plain rows.

use crate::engine::cpu::lanes::RowLogic;
use crate::engine::cpu::row::{Row, Shift};
use crate::engine::cpu::side::Rows;
use crate::engine::cpu::stepper::Pass;
use crate::engine::tiled::{TilePart, VOID, parts_of};
use crate::grid::{Bitmap, Rect};
use crate::rule::Sums;

const CELLS_PER_ROW: i64 = 512;

/// A patch has one bit for each cell of an area.
pub(super) struct Patch {
    pub area: Rect,
    words_per_row: usize,
    words: Vec<u64>,
}

impl Patch {
    pub fn new(area: Rect, words_per_row: usize) -> Self {
        Self { area, words_per_row, words: vec![0; words_per_row * area.height() as usize] }
    }

    /// `index` counts from the top of the area.
    #[inline(always)]
    pub fn row(&self, index: usize) -> &[u64] {
        &self.words[index * self.words_per_row..][..self.words_per_row]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [u64] {
        &mut self.words[index * self.words_per_row..][..self.words_per_row]
    }

    #[inline(always)]
    pub fn bitmap(&self) -> Bitmap<'_> {
        Bitmap { corner: self.area.corner(), words_per_row: self.words_per_row, words: &self.words }
    }
}

/// What a rule needs to know of the cells in an area.
pub(super) struct Gathered {
    /// These cells are in state 1.
    pub alive: Patch,
    /// These hold each bit of the states, but only if the rule weighs states.
    pub planes: Vec<Patch>,
}

#[inline(always)]
pub(super) fn gather<const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    pass: &Pass,
    area: Rect,
    sums: &Sums,
) -> Gathered {
    let mut planes = Vec::new();
    if sums.values.is_some() {
        for plane in 0..pass.source[VOID].len() {
            planes.push(copy(lanes, pass, area, |tile, y| tile[plane][y]));
        }
    }
    let alive = |tile: &[Rows], y: usize| tile[1..].iter().fold(tile[0][y], |alive, dying| alive & !dying[y]);
    Gathered { alive: copy(lanes, pass, area, alive), planes }
}

/// `read` gives the wanted bit of each cell in a row of a tile.
#[inline(always)]
fn copy<const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    pass: &Pass,
    area: Rect,
    read: impl Fn(&[Rows], usize) -> Row,
) -> Patch {
    let pieces = (area.width() as usize).div_ceil(CELLS_PER_ROW as usize);
    let mut patch = Patch::new(area, 8 * pieces);
    for sources in parts_of(pass.tiles, area) {
        let TilePart { part, corner, .. } = sources[0];
        for piece in 0..pieces {
            let placed = place(pass, &sources, CELLS_PER_ROW * piece as i64);
            for y in part.top..part.bottom {
                let mut row = Row::EMPTY;
                for (tile, shift) in &placed {
                    row = lanes.either(row, shift.apply(&read(tile, y as usize)));
                }
                if !row.is_empty() {
                    patch.row_mut((corner.y + y) as usize).as_chunks_mut().0[piece] = row.to_plain();
                }
            }
        }
    }
    patch
}

/// Lists the tiles that hold any of the 512 cells from `left` on, each with the shift that moves its cells there.
fn place<'a>(pass: &Pass<'a>, sources: &[TilePart], left: i64) -> Vec<(&'a [Rows], Shift)> {
    let overlaps = |TilePart { slot, part, corner }: &&TilePart| {
        *slot != VOID && corner.x + part.right > left && corner.x + part.left < left + CELLS_PER_ROW
    };
    let placed = |source: &TilePart| (&pass.source[source.slot], Shift::new(left - source.corner.x));
    sources.iter().filter(overlaps).map(placed).collect()
}
