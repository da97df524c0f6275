//! Cells that are held for pasting.

use std::sync::Arc;

use lifescope_core::error::Result;
use lifescope_core::grid::{CellData, PasteMode, Point, Rect, Turn};

use super::Sketch;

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
