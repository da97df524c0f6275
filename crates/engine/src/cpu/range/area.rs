//! Copies an area out of the tiles, however many it lies in.

use std::ops::Range;

use lifescope_core::grid::Rect;
use lifescope_core::rule::Sums;

use crate::cpu::lanes::RowLogic;
use crate::cpu::pass::Pass;
use crate::cpu::row::{ROW_CELLS, Row, Shift};
use crate::cpu::side::Rows;
use crate::tiled::{TilePart, VOID, parts_of};

/// This has one bit for each cell of an area. A line of the area is as many [`Row`]s as it takes.
pub(super) struct AreaBits {
    pub area: Rect,
    pub rows_per_line: usize,
    rows: Vec<Row>,
}

impl AreaBits {
    pub fn new(area: Rect) -> Self {
        let rows_per_line = (area.width() as usize).div_ceil(ROW_CELLS as usize);
        Self { area, rows_per_line, rows: vec![Row::EMPTY; rows_per_line * area.height() as usize] }
    }

    #[inline(always)]
    pub fn line(&self, y: i64) -> &[Row] {
        &self.rows[(y - self.area.top) as usize * self.rows_per_line..][..self.rows_per_line]
    }

    #[inline(always)]
    pub fn line_mut(&mut self, y: i64) -> &mut [Row] {
        &mut self.rows[(y - self.area.top) as usize * self.rows_per_line..][..self.rows_per_line]
    }

    /// Lists the rows of a line that hold any of `columns`, each with the shift that moves those to the start.
    pub fn shifts_for(&self, columns: Range<i64>) -> Vec<(usize, Shift)> {
        let offset = columns.start - self.area.left;
        let first = offset.max(0) / ROW_CELLS;
        let last = ((columns.end - 1).min(self.area.right - 1) - self.area.left) / ROW_CELLS;
        (first..=last).map(|index| (index as usize, Shift::new(offset - index * ROW_CELLS))).collect()
    }
}

/// What a rule needs to know of the cells in an area.
pub(super) struct Gathered {
    /// These cells are in state 1.
    pub alive: AreaBits,
    /// These hold each bit of the states, but only if the rule weighs states.
    pub planes: Vec<AreaBits>,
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
            planes.push(copy(lanes, pass, area, |tile| &tile[plane..=plane]));
        }
    }
    Gathered { alive: copy(lanes, pass, area, |tile| tile), planes }
}

/// Copies the cells that are set in the first of the `planes` chosen from a tile, and in none of the others.
#[inline(always)]
fn copy<const PARTS: usize>(
    lanes: impl RowLogic<PARTS>,
    pass: &Pass,
    area: Rect,
    planes: impl Fn(&[Rows]) -> &[Rows],
) -> AreaBits {
    let mut bits = AreaBits::new(area);
    for TilePart { slot, part, corner } in parts_of(pass.tiles, area).into_iter().filter(|part| part.slot != VOID) {
        let (wanted, others) = planes(&pass.source[slot]).split_first().expect("a tile has a plane");
        for index in (corner.x + part.left) / ROW_CELLS..=(corner.x + part.right - 1) / ROW_CELLS {
            let shift = Shift::new(index * ROW_CELLS - corner.x);
            for y in part.top..part.bottom {
                let mut cells = wanted[y as usize];
                for other in others {
                    cells = lanes.difference(cells, lanes.both(cells, other[y as usize]));
                }
                let row = &mut bits.line_mut(area.top + corner.y + y)[index as usize];
                *row = lanes.either(*row, shift.apply(&cells));
            }
        }
    }
    bits
}
