//! Cells that are held for pasting.

use std::ops::RangeInclusive;
use std::sync::Arc;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{CellData, Cells, PasteMode, Point, Rect, Turn};

use super::Sketch;
use crate::lettering::Typeface;

/// Cells to stamp, and how to show them until then.
#[derive(Debug, PartialEq, Eq)]
pub struct Stencil {
    /// The cells' positions count from the stencil's top-left corner.
    pub contents: CellData,
    pub width: i64,
    pub height: i64,
    pub sketch: Sketch,
}

impl Stencil {
    /// Makes a stencil with no margin, or returns `None` if there are no cells.
    pub fn around(contents: &CellData) -> Result<Option<Arc<Self>>> {
        let Some(bounds) = contents.bounds() else { return Ok(None) };
        Ok(Some(Self::new(contents.moved(bounds.corner(), Point::default())?, bounds)))
    }

    /// Makes a stencil of the whole of `area`, in which `contents` lie.
    pub fn of_area(contents: &CellData, area: Rect) -> Result<Arc<Self>> {
        Ok(Self::new(contents.moved(area.corner(), Point::default())?, area))
    }

    /// Makes a stencil of words, in which a line is `height` cells high.
    pub fn of_words(text: &str, height: i64) -> Result<Arc<Self>> {
        const HEIGHTS: RangeInclusive<i64> = 8..=512;
        const MAX_LETTERS: usize = 500;
        /// Thin strokes would break if half of a cell had to be covered.
        const LEAST_COVERED: f32 = 0.4;
        if !HEIGHTS.contains(&height) || text.chars().count() > MAX_LETTERS {
            return Err(invalid!(
                "words can be {} to {} cells high, and have up to {MAX_LETTERS} letters",
                HEIGHTS.start(),
                HEIGHTS.end()
            ));
        }
        if let Some(letter) = Typeface::Sturdy.first_missing(text) {
            return Err(invalid!("the font has no {letter:?}"));
        }
        let mut cells = Cells::new();
        Typeface::Sturdy.draw(text, height as f32, |cell, covered| {
            if covered >= LEAST_COVERED {
                cells.insert(cell);
            }
        });
        Self::around(&cells.into())?.ok_or_else(|| invalid!("there are no words to stamp"))
    }

    pub fn area_at(&self, corner: Point) -> Rect {
        Rect::new(corner.x, corner.y, self.width, self.height)
    }

    pub fn turned(&self, turn: Turn) -> Result<Arc<Self>> {
        let area = self.area_at(Point::default());
        Ok(Self::new(self.contents.turned(turn, area, Point::default())?, turn.area_after(area)))
    }

    fn new(contents: CellData, size: Rect) -> Arc<Self> {
        Arc::new(Self { sketch: Sketch::of(&contents), contents, width: size.width(), height: size.height() })
    }
}

/// A stencil with its corner at a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub stencil: Arc<Stencil>,
    pub at: Point,
    pub mode: PasteMode,
}

impl Stamp {
    pub fn area(&self) -> Rect {
        self.stencil.area_at(self.at)
    }
}
